import random

import numpy as np
from scipy.sparse.csgraph import connected_components

from coref_g2gt.document import normalise_clusters
from coref_g2gt.fields.graph_field import GraphField
from coref_g2gt.graph.coref_graph import CorefGraph
from tests.helpers import generate_random_clusters


def get_nonzero_cells(matrix):
    return {tuple(cell) for cell in matrix.nonzero().tolist()}


def test_matrices_of_a_small_example():
    # [[Her]a old boat]b hit [it]b near [her]a
    field = GraphField(CorefGraph.from_clusters([[(0, 0), (6, 6)], [(0, 2), (4, 4)]]), 7)
    assert field.input_matrix().is_sparse
    mention, coreference = field.input_matrix().to_dense()
    assert get_nonzero_cells(mention) == {(0, 0), (0, 1), (1, 1), (2, 1), (4, 4), (6, 6)}
    assert get_nonzero_cells(coreference) == {(0, 6), (6, 0), (1, 4), (4, 1)}
    mention, coreference = field.output_matrix().to_dense()
    assert get_nonzero_cells(mention) == {(0, 0), (2, 0), (4, 4), (6, 6)}
    assert get_nonzero_cells(coreference) == {(0, 0), (1, 1), (4, 1), (6, 0)}


def test_one_cell_can_hold_both_relations():
    matrix = GraphField(CorefGraph.from_clusters([[(0, 1), (1, 1)]]), 2).output_matrix().to_dense()
    assert matrix[:, 1, 0].tolist() == [True, True]


def test_mention_without_a_free_token_uses_its_first_token_as_head():
    assert CorefGraph.from_clusters([[(0, 0)], [(1, 1)], [(0, 1)]]).heads.tolist() == [0, 0, 1]


def test_clusters_round_trip_through_the_field_and_both_matrices():
    decoded_count = 0
    for seed in range(400):
        rng = random.Random(seed)
        length = rng.randint(1, 30)
        clusters = normalise_clusters(generate_random_clusters(rng, length))
        field = GraphField(CorefGraph.from_clusters(clusters), length)
        assert GraphField.tensor_to_graph(field.as_tensor({})).clusters == clusters

        inputs, outputs = field.input_matrix().to_dense().numpy(), field.output_matrix().to_dense().numpy()
        spans = sorted((first, last) for last, first in np.argwhere(outputs[0]).tolist())
        assert spans == sorted(span for cluster in clusters for span in cluster)
        assert not np.triu(outputs, 1).any()
        heads = np.flatnonzero(inputs[0].diagonal())
        if len(heads) < len(spans):  # Two mentions share a head, so the matrices are ambiguous.
            continue
        decoded_count += 1
        for links in (inputs[1], outputs[1]):
            _, component = connected_components(links, directed=False)
            decoded_clusters = {}
            for head in heads:
                tokens = np.flatnonzero(inputs[0][:, head])
                decoded_clusters.setdefault(component[head], []).append((tokens[0], tokens[-1]))
            assert normalise_clusters(decoded_clusters.values()) == clusters
    assert decoded_count > 200
