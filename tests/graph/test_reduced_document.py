import random
from itertools import chain

import numpy as np

from coref_g2gt.graph.reduced_document import ReducedDocument
from tests.helpers import generate_random_clusters

STATE_OFFSET = 7


def build_reduced_document(spans):
    return ReducedDocument.from_candidates(spans, np.array(spans).reshape(-1, 2) + STATE_OFFSET)


def test_reduced_document_of_a_small_example():
    reduced = build_reduced_document(((2, 2), (2, 4), (5, 5), (9, 10)))
    assert reduced.piece_indices.tolist() == [2, 3, 4, 4, 5, 5, 9, 10]
    assert (reduced.state_indices < 0).nonzero()[0].tolist() == [3, 5]
    assert reduced.mentions == ((0, 0), (0, 2), (4, 4), (6, 7))
    assert reduced.split_points == [4, 6]


def test_every_candidate_keeps_its_tokens_in_the_reduced_document():
    for seed in range(200):
        spans = tuple(sorted(chain.from_iterable(generate_random_clusters(random.Random(seed), 30))))
        reduced = build_reduced_document(spans)
        assert list(reduced.mentions) == sorted(reduced.mentions)
        for (start, end), (first, last) in zip(spans, reduced.mentions, strict=True):
            assert reduced.piece_indices[first : last + 1].tolist() == list(range(start, end + 1))
            assert reduced.state_indices[first : last + 1].tolist() == list(
                range(start + STATE_OFFSET, end + STATE_OFFSET + 1)
            )
