"""The architectures that refine mentions and links together, one window at a time (section 6.1)."""

from collections.abc import Iterator
from dataclasses import replace

from torch import Tensor

from coref_g2gt.graph.constraints import MentionConstraints
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.modules.g2gt.detector import MentionDetector
from coref_g2gt.modules.g2gt.linker import Linker, LinkerInput
from coref_g2gt.modules.g2gt.network import Network, NetworkComponents, build_partial_label_constraints
from coref_g2gt.modules.g2gt.refinement import (
    IterationOutput,
    collect_losses,
    pad_iteration_outputs,
    refine_graph,
    refine_windows_sequentially,
)
from coref_g2gt.modules.layers.encoder import compute_window_capacity
from coref_g2gt.text.word_pieces import TokenizedBatch
from coref_g2gt.utils.progress import report_progress
from coref_g2gt.utils.windows import compute_central_ranges


class OverlapNetwork(Network):
    """Refines windows of `window` tokens that overlap by half: independently in training, else in order."""

    def __init__(self, components: NetworkComponents, window: int = 512) -> None:
        super().__init__(components)
        hidden_size = self.encoder.config.hidden_size
        self.detector = MentionDetector(
            components.mention_scorer_factory(hidden_size), components.candidate_config
        )
        self.linker = Linker(
            components.link_scorer_factory(hidden_size), hidden_size, components.linker_config
        )
        self.window_pieces = compute_window_capacity(window, self.encoder, "window")

    def split_into_windows(self, pieces: TokenizedBatch) -> list[range]:
        """Return the ranges of pieces that the network encodes."""
        return pieces.split_into_windows(self.window_pieces, self.window_pieces // 2)

    def compute_losses(self, pieces: TokenizedBatch, gold: CorefGraph) -> Iterator[Tensor]:
        """Yield the loss of each window and iteration."""
        constraints = build_partial_label_constraints(pieces, gold)
        for window in self.split_into_windows(pieces):
            yield from collect_losses(
                self._refine_window(
                    pieces, window, CorefGraph(), constraints.restrict_to_window(window), gold
                )
            )

    def predict(self, pieces: TokenizedBatch, constraints: MentionConstraints) -> GraphPrediction:
        """Refine each window from the subgraph that it shares with the previous one, and merge the graphs."""
        windows = self.split_into_windows(pieces)
        central_ranges = dict(zip(windows, compute_central_ranges(windows), strict=True))

        def refine_window(window: range, shared_graph: CorefGraph) -> list[IterationOutput]:
            report_progress(pieces.count_words(central_ranges[window].start, central_ranges[window].stop))
            window_constraints = constraints.restrict_to_window(window)
            initial_graph = shared_graph.merge_mentions(window_constraints.required_mentions)
            outputs = self._refine_window(pieces, window, initial_graph, window_constraints, None)
            return pad_iteration_outputs(outputs, range(self.iterations), self.iterations - 1)

        return refine_windows_sequentially(windows, refine_window)

    def _refine_window(
        self,
        pieces: TokenizedBatch,
        window: range,
        initial_graph: CorefGraph,
        constraints: MentionConstraints,
        gold: CorefGraph | None,
    ) -> Iterator[IterationOutput]:
        def run_iteration(graph: CorefGraph, iteration: int) -> IterationOutput:
            states = self.encoder.encode_window(pieces, window, graph)
            detection = self.detector(states, pieces, [window], [window], constraints, gold)
            candidates = detection.candidates
            # Keep the input's links, so that the previous window's survive iteration 1, which predicts none.
            candidate_graph = CorefGraph.from_mentions(candidates.spans, graph)
            if iteration == 1:
                return IterationOutput(
                    candidate_graph, -float("inf"), detection.loss, {}, candidates.probabilities
                )
            head_states = states[candidate_graph.heads - window.start]
            linker_output = self.linker(head_states, LinkerInput(pieces, candidates, gold), candidate_graph)
            return replace(
                IterationOutput.from_linker_output(
                    candidates.spans, linker_output, constraints.known_clusters
                ),
                loss=None if gold is None else detection.loss + linker_output.loss,
                mention_probabilities=candidates.probabilities,
            )

        return refine_graph(run_iteration, initial_graph, range(1, self.iterations + 1))


class TruncatedNetwork(OverlapNetwork):
    """Refines only the first `window` tokens of each document."""

    def split_into_windows(self, pieces: TokenizedBatch) -> list[range]:
        """Return the first window of each document."""
        return [
            window
            for window in super().split_into_windows(pieces)
            if window.start == pieces.get_document_slice(window.start).piece_range.start
        ]

    def count_truncated_pieces(self, pieces: TokenizedBatch) -> int:
        """Count the pieces after each document's first window."""
        return len(pieces) - sum(map(len, self.split_into_windows(pieces)))
