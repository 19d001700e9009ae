import pytest

from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.modules.g2gt.refinement import IterationOutput, refine_graph

A, B, C = (CorefGraph.from_clusters([[(token, token)]]) for token in range(3))


def run_refinement(successors, iteration_count, scores=None):
    def run_iteration(graph, iteration):
        return IterationOutput(successors[graph], (scores or {}).get(successors[graph], 0.0), None)

    return [
        output.graph for output in refine_graph(run_iteration, CorefGraph(), range(1, iteration_count + 1))
    ]


def test_refinement_stops_at_the_iteration_limit():
    assert run_refinement({CorefGraph(): A, A: B, B: C}, 2) == [A, B]


def test_refinement_stops_at_a_fixed_point():
    assert run_refinement({CorefGraph(): A, A: B, B: B}, 9) == [A, B, B]


@pytest.mark.parametrize("iteration_count", [4, 5, 6])
@pytest.mark.parametrize("best_graph", [B, C])
def test_cycle_ends_on_its_best_graph_for_any_iteration_limit(iteration_count, best_graph):
    graphs = run_refinement({CorefGraph(): A, A: B, B: C, C: B}, iteration_count, {A: 9.0, best_graph: 1.0})
    assert graphs == [A, B, C, best_graph]
