import random
from itertools import chain, combinations

from coref_g2gt.document import find_crossing_spans
from coref_g2gt.graph.crossing import select_non_crossing_spans
from tests.helpers import generate_random_clusters


def are_crossing(first, second):
    return first[0] < second[0] <= first[1] < second[1] or second[0] < first[0] <= second[1] < first[1]


def test_span_selection_matches_brute_force():
    crossing_case_count = 0
    for seed in range(300):
        spans = list(chain.from_iterable(generate_random_clusters(random.Random(seed), 30)))
        expected = []
        for span in spans:
            if not any(are_crossing(span, selected) for selected in expected):
                expected.append(span)
        assert [spans[index] for index in select_non_crossing_spans(spans, 9)] == expected[:9]
        assert bool(find_crossing_spans(spans)) == any(are_crossing(*pair) for pair in combinations(spans, 2))
        crossing_case_count += len(expected) < len(spans)
    assert crossing_case_count > 100
