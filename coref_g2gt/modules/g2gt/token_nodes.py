"""Refinement over the paper's reduced document: one node per candidate token, plus separators."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.graph.reduced_document import ReducedDocument
from coref_g2gt.modules.g2gt.detector import DetectorOutput
from coref_g2gt.modules.g2gt.linker import Linker, LinkerInput
from coref_g2gt.modules.g2gt.refinement import (
    IterationOutput,
    collect_losses,
    pad_iteration_outputs,
    refine_graph,
    refine_windows_sequentially,
)
from coref_g2gt.modules.g2gt.refiners import Refiner, build_input_projection
from coref_g2gt.modules.layers.encoder import EncoderConfig
from coref_g2gt.modules.layers.graph_attention import build_token_attention_inputs
from coref_g2gt.text.word_pieces import TokenizedBatch
from coref_g2gt.utils.windows import split_into_windows


class _ReducedBatch:
    """A batch's reduced document, with the pieces and the detector output that its nodes index."""

    def __init__(self, pieces: TokenizedBatch, detection: DetectorOutput) -> None:
        self.pieces = pieces
        self.detector_states = detection.states
        self.candidates = detection.candidates
        self.document = ReducedDocument.from_candidates(self.candidates.spans, detection.state_spans)
        self.unlinked_graph = CorefGraph.from_mentions(self.document.mentions)

    def split_into_windows(self, max_size: int) -> list[range]:
        """Split each document's nodes into windows that overlap by half."""
        piece_indices = self.document.piece_indices
        windows = []
        for document_slice in self.pieces.document_slices:
            piece_range = document_slice.piece_range
            start, stop = piece_indices.searchsorted([piece_range.start, piece_range.stop]).tolist()
            # Exclude the separator between this document and the next.
            nodes = range(start, stop - (stop < len(piece_indices)))
            windows += split_into_windows(nodes, max_size, max_size // 2, self.document.split_points)
        return windows


class TokenNodes(nn.Module):
    """Links candidates by refining a graph over their tokens.

    As in the overlap architecture, windows of `window_capacity` nodes overlap by half and are decoded in
    order.
    """

    def __init__(
        self, encoder_config: EncoderConfig, refiner: Refiner, linker: Linker, window_capacity: int
    ) -> None:
        super().__init__()
        self.special_ids = encoder_config.start_id, encoder_config.separator_id
        self.projection = build_input_projection(encoder_config.hidden_size, refiner)
        self.refiner = refiner
        self.linker = linker
        self.window_capacity = window_capacity

    def compute_losses(
        self,
        pieces: TokenizedBatch,
        detection: DetectorOutput,
        gold: CorefGraph,
        iterations: range,
        joint: bool,
    ) -> Iterator[Tensor]:
        """Yield the link loss of each window and iteration. `joint` has no effect on token nodes."""
        batch, empty_graph = _ReducedBatch(pieces, detection), CorefGraph()
        for window in batch.split_into_windows(self.window_capacity):
            outputs = self._refine_window(batch, window, empty_graph, empty_graph, gold, iterations)
            yield from collect_losses(outputs)

    def predict(
        self,
        pieces: TokenizedBatch,
        detections: Iterable[DetectorOutput],
        known_clusters: CorefGraph,
        iterations: range,
    ) -> GraphPrediction:
        """Link the candidates of consecutive `detections`, subject to `known_clusters`."""
        batch = _ReducedBatch(pieces, DetectorOutput.concatenate(list(detections)))
        piece_spans, node_spans = batch.candidates.spans, batch.document.mentions
        to_piece_span = dict(zip(node_spans, piece_spans, strict=True))
        known_node_clusters = CorefGraph.from_labels(
            {
                node_span: known_clusters.labels[piece_span]
                for node_span, piece_span in to_piece_span.items()
                if piece_span in known_clusters.labels
            }
        )

        def refine_window(window: range, shared_graph: CorefGraph) -> list[IterationOutput]:
            outputs = self._refine_window(batch, window, shared_graph, known_node_clusters, None, iterations)
            return pad_iteration_outputs(outputs, iterations, len(iterations))

        prediction = refine_windows_sequentially(
            batch.split_into_windows(self.window_capacity), refine_window
        )
        # Restore the candidates that are longer than a window, which no window's graph contains.
        graphs = [CorefGraph.from_mentions(node_spans, graph) for graph in prediction.iteration_graphs]
        return GraphPrediction(
            [replace(graph, mentions=piece_spans) for graph in graphs],
            batch.candidates.probabilities,
            {to_piece_span[span]: probability for span, probability in prediction.link_probabilities.items()},
        )

    def _refine_window(
        self,
        batch: _ReducedBatch,
        window: range,
        shared_graph: CorefGraph,
        known_clusters: CorefGraph,
        gold: CorefGraph | None,
        iterations: range,
    ) -> Iterator[IterationOutput]:
        indices = batch.unlinked_graph.get_mention_indices_within(window)
        mentions = tuple(batch.unlinked_graph.mentions[index] for index in indices)
        linker_input = LinkerInput(batch.pieces, batch.candidates.select_by_indices(indices), gold)

        def run_iteration(graph: CorefGraph, iteration: int) -> IterationOutput:
            # Recompute the embeddings: losses that are backpropagated separately cannot share activations.
            embedded, offset = self._embed_window(batch, window), window.start - 1
            attention_inputs = build_token_attention_inputs(graph, offset, len(embedded), embedded.device)
            states = self.refiner(embedded, attention_inputs)
            linker_output = self.linker(states[graph.heads - offset], linker_input, graph)
            return IterationOutput.from_linker_output(mentions, linker_output, known_clusters)

        initial_graph = CorefGraph.from_mentions(mentions, shared_graph)
        return refine_graph(
            run_iteration, initial_graph.apply_cluster_constraints(known_clusters), iterations
        )

    def _embed_window(self, batch: _ReducedBatch, window: range) -> Tensor:
        """Return the embeddings of [CLS], the window's nodes and [SEP], as [nodes + 2, hidden size]."""
        nodes, states = slice(window.start, window.stop), batch.detector_states
        piece_indices = batch.document.piece_indices[nodes]
        state_indices = batch.document.state_indices[nodes]
        start_id, separator_id = self.special_ids
        node_ids = np.where(state_indices < 0, separator_id, batch.pieces.ids[piece_indices])
        offsets = piece_indices - piece_indices[0] + 1
        node_inputs = np.array(
            [[start_id, *node_ids, separator_id], [0, *offsets, offsets[-1] + 1], [-1, *state_indices, -1]]
        )
        ids, positions, state_rows = torch.from_numpy(node_inputs).to(states.device)
        vectors = states[state_rows] * (state_rows >= 0)[:, None]
        return self.refiner.embed_nodes(ids, positions, self.projection(vectors))
