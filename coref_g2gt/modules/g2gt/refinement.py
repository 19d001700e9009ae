"""The iterative refinement loop (section 5)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from torch import Tensor

from coref_g2gt.document import Span
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.graph.union import GraphUnion
from coref_g2gt.modules.g2gt.linker import LinkerOutput


@dataclass(frozen=True)
class IterationOutput:
    """The prediction of one refinement iteration."""

    graph: CorefGraph
    score: float = 0.0
    """The mean log-probability of the links, which ranks the graphs of a cycle."""
    loss: Tensor | None = None
    link_probabilities: dict[Span, float] = field(default_factory=dict)
    mention_probabilities: dict[Span, float] = field(default_factory=dict)
    antecedent_distributions: Tensor | None = None
    """See `LinkerOutput.distributions`."""

    @classmethod
    def from_linker_output(
        cls, mentions: tuple[Span, ...], linker_output: LinkerOutput, known_clusters: CorefGraph
    ) -> IterationOutput:
        """Build the output from the antecedents of `mentions`, enforcing `known_clusters`."""
        graph = CorefGraph.from_antecedents(mentions, linker_output.antecedents)
        return cls(
            graph.apply_cluster_constraints(known_clusters),
            linker_output.log_probability,
            linker_output.loss,
            dict(zip(mentions, linker_output.probabilities, strict=False)),
            antecedent_distributions=linker_output.distributions,
        )


def refine_graph(
    run_iteration: Callable[[CorefGraph, int], IterationOutput], graph: CorefGraph, iterations: range
) -> Iterator[IterationOutput]:
    """Yield the output of each iteration, starting from `graph`. The last output is the result.

    `run_iteration` receives the previous graph and the iteration number. The loop stops early when a graph
    repeats. If the graphs form a cycle, the result is the cycle's highest-scoring graph, so that it does
    not depend on the parity of T.
    """
    input_graphs: list[CorefGraph] = []
    outputs: list[IterationOutput] = []
    for iteration in iterations:
        output = run_iteration(graph, iteration)
        input_graphs.append(graph)
        outputs.append(replace(output, loss=None))
        graph = output.graph
        # Iteration 1 predicts no links, so an unchanged graph has converged only if it is empty.
        if graph in input_graphs and (iteration > 1 or not graph.mentions):
            best_output = max(outputs[input_graphs.index(graph) :], key=lambda candidate: candidate.score)
            yield replace(best_output, loss=output.loss)
            return
        yield output


def collect_losses(outputs: Iterator[IterationOutput]) -> Iterator[Tensor]:
    """Lazily yield the loss of each output that has one."""
    return (output.loss for output in outputs if output.loss is not None)


def pad_iteration_outputs(
    outputs: Iterator[IterationOutput], iterations: range, output_count: int
) -> list[IterationOutput]:
    """Return the outputs of the last `output_count` of `iterations`, repeating an early-stopped result."""
    completed = list(outputs)
    return (completed + completed[-1:] * (len(iterations) - len(completed)))[-output_count:]


def refine_windows_sequentially(
    windows: list[range], refine_window: Callable[[range, CorefGraph], list[IterationOutput]]
) -> GraphPrediction:
    """Refine overlapping `windows` in order, and return the union of their graphs for each iteration.

    `refine_window` receives a window and the subgraph that it shares with the previous window.
    """
    unions: dict[int, GraphUnion] = {-1: GraphUnion()}  # Keyed by negative iteration index.
    mention_probabilities: dict[Span, float] = {}
    link_probabilities: dict[Span, float] = {}
    for window in windows:
        outputs = refine_window(window, unions[-1].get_shared_subgraph(window))
        for index, output in enumerate(outputs, -len(outputs)):
            unions.setdefault(index, GraphUnion()).add_graph(output.graph)
            mention_probabilities |= output.mention_probabilities
        result = outputs[-1]
        for index, (span, entity) in enumerate(result.graph.labels.items()):
            # A null choice overwrites nothing: the previous window's antecedent may be outside this one.
            if span in result.link_probabilities and (entity != index or span not in link_probabilities):
                link_probabilities[span] = result.link_probabilities[span]
    graphs = [unions[index].to_graph() for index in sorted(unions)]
    return GraphPrediction(graphs, mention_probabilities, link_probabilities)
