import random

import numpy as np
from scipy.sparse.csgraph import connected_components

from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.union import GraphUnion


def test_union_merges_clusters_transitively_across_windows():
    union = GraphUnion()
    union.add_graph(CorefGraph.from_clusters([[(0, 0), (4, 4), (6, 6)]]))
    union.add_graph(CorefGraph.from_clusters([[(4, 4), (8, 8)], [(6, 6), (9, 9)], [(10, 10)]]))
    assert union.get_shared_subgraph(range(8, 16)).clusters == [[(8, 8), (9, 9)], [(10, 10)]]
    assert union.to_graph().clusters == [[(0, 0), (4, 4), (6, 6), (8, 8), (9, 9)], [(10, 10)]]


def test_union_matches_connected_components():
    for seed in range(50):
        rng, union, adjacency = random.Random(seed), GraphUnion(), np.zeros((30, 30), dtype=bool)
        for _ in range(5):
            labels = {token: rng.randrange(5) for token in rng.sample(range(30), 8)}
            union.add_graph(CorefGraph.from_labels({(token, token): labels[token] for token in labels}))
            for token, label in labels.items():
                adjacency[token, [other for other in labels if labels[other] == label]] = True
        _, components = connected_components(adjacency, directed=False)
        tokens = np.flatnonzero(adjacency.diagonal()).tolist()
        expected = CorefGraph.from_labels({(token, token): components[token] for token in tokens})
        assert union.to_graph() == expected
