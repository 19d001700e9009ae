"""Refinement over one node per candidate mention. This variant is not in the paper."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from coref_g2gt.document import Span
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.modules.g2gt.detector import DetectorOutput, MentionCandidates
from coref_g2gt.modules.g2gt.entity_memory import EntityMemory
from coref_g2gt.modules.g2gt.entity_type_head import EntityTypeHead
from coref_g2gt.modules.g2gt.linker import Linker, LinkerInput, extract_antecedent_probabilities
from coref_g2gt.modules.g2gt.refinement import (
    IterationOutput,
    collect_losses,
    pad_iteration_outputs,
    refine_graph,
)
from coref_g2gt.modules.g2gt.refiners import Refiner, build_input_projection
from coref_g2gt.modules.layers.encoder import EncoderConfig
from coref_g2gt.modules.layers.graph_attention import build_mention_attention_inputs
from coref_g2gt.modules.layers.span_extractor import SpanExtractor
from coref_g2gt.task import AntecedentProbabilities
from coref_g2gt.text.word_pieces import TokenizedBatch

_MAX_EMBEDDED_WIDTH, _WIDTH_EMBEDDING_SIZE = 32, 20
_MAX_POSITION_GAP = 16
"""In pieces. Retrieved mentions are far apart, but their positions must match the training distribution."""


class MentionNodes(nn.Module):
    """Links candidates by refining a graph that has one node per candidate.

    If a document has more than `window_capacity` candidates, prediction adds earlier mentions from an
    `EntityMemory` to each window after the first.
    """

    def __init__(
        self, encoder_config: EncoderConfig, refiner: Refiner, linker: Linker, window_capacity: int
    ) -> None:
        super().__init__()
        hidden_size = encoder_config.hidden_size
        self.span_vectors = SpanExtractor(
            hidden_size, hidden_size, _MAX_EMBEDDED_WIDTH, _WIDTH_EMBEDDING_SIZE
        )
        self.projection = build_input_projection(self.span_vectors.output_size, refiner)
        self.refiner = refiner
        self.linker = linker
        self.window_capacity = window_capacity
        self.type_head: EntityTypeHead | None = None

    def _load_from_state_dict(self, state_dict: dict[str, Tensor], prefix: str, *args: Any) -> None:
        # No config trains the type head, so it exists only if the weights have one, and is frozen.
        if self.type_head is None and any(key.startswith(f"{prefix}type_head.") for key in state_dict):
            with torch.random.fork_rng(devices=[]):
                type_head = EntityTypeHead(self.span_vectors.output_size)
            self.type_head = type_head.requires_grad_(False).to(next(self.parameters()).device)
        super()._load_from_state_dict(state_dict, prefix, *args)

    def compute_losses(
        self,
        pieces: TokenizedBatch,
        detection: DetectorOutput,
        gold: CorefGraph,
        iterations: range,
        joint: bool,
    ) -> Iterator[Tensor]:
        """Yield the link loss of each window and iteration.

        With `joint`, the losses share activations. Otherwise only one window's are in memory at a time.
        """
        candidates = detection.candidates
        windows = [
            window
            for nodes in _split_nodes_by_document(pieces, candidates)
            for window in _split_nodes_evenly(nodes, self.window_capacity)
        ]
        # On a CPU, padding costs more than one call per window.
        use_single_batch = joint and windows and not detection.states.is_cpu
        for batch in [windows] if use_single_batch else [[window] for window in windows]:
            nodes = range(batch[0].start, batch[-1].stop)
            linker_input = LinkerInput(
                pieces, candidates.select_by_indices(list(nodes)), gold, list(map(len, batch))
            )
            get_vectors = partial(
                self._compute_node_vectors, detection.states, detection.state_spans[nodes.start : nodes.stop]
            )
            outputs = self._refine_windows(
                pieces, linker_input, cache(get_vectors) if joint else get_vectors, CorefGraph(), iterations
            )
            yield from collect_losses(outputs)

    def predict(
        self,
        pieces: TokenizedBatch,
        detections: Iterable[DetectorOutput],
        known_clusters: CorefGraph,
        iterations: range,
    ) -> GraphPrediction:
        """Link the candidates of consecutive `detections`, subject to `known_clusters`."""
        # Keep only the node vectors: the hidden states of a whole novel would take gigabytes.
        candidate_batches, vector_batches, type_batches = [], [], []
        for detection in detections:
            span_vectors = self._extract_span_vectors(detection.states, detection.state_spans)
            candidate_batches.append(detection.candidates)
            vector_batches.append(self.projection(span_vectors))
            if self.type_head is not None:
                type_batches.append(self.type_head(span_vectors).softmax(1))
        candidates, vectors = MentionCandidates.concatenate(candidate_batches), torch.cat(vector_batches)
        del candidate_batches, vector_batches
        entities_by_iteration: list[list[int]] = [[] for _ in iterations]
        link_probabilities: dict[Span, float] = {}
        antecedent_probabilities: AntecedentProbabilities = {}
        for nodes in _split_nodes_by_document(pieces, candidates):
            memory = EntityMemory(pieces, candidates.span_array, nodes, self.window_capacity)
            for chunk in memory.split_into_chunks():
                window_nodes = [*memory.retrieve_context_mentions(chunk), *chunk]
                linker_input = LinkerInput(pieces, candidates.select_by_indices(window_nodes), None)
                get_vectors = partial(vectors.__getitem__, window_nodes)
                outputs = pad_iteration_outputs(
                    self._refine_windows(pieces, linker_input, get_vectors, known_clusters, iterations),
                    iterations,
                    len(iterations),
                )
                for entities, output in zip(entities_by_iteration, outputs, strict=True):
                    entities += memory.assign_entity_ids(window_nodes, output.graph.entities, chunk)
                memory.store_mentions(chunk, entities_by_iteration[-1][chunk.start :])
                link_probabilities |= {
                    span: outputs[-1].link_probabilities[span]
                    for span in candidates.spans[chunk.start : chunk.stop]
                }
                distributions = outputs[-1].antecedent_distributions
                assert distributions is not None
                antecedent_probabilities |= extract_antecedent_probabilities(
                    linker_input.candidates.spans, distributions, len(window_nodes) - len(chunk)
                )
        graphs = [
            CorefGraph.from_labels(dict(zip(candidates.spans, entities, strict=True)))
            for entities in entities_by_iteration
        ]
        return GraphPrediction(
            graphs,
            candidates.probabilities,
            link_probabilities,
            antecedent_probabilities,
            vectors.numpy(force=True),
            torch.cat(type_batches).numpy(force=True) if type_batches else None,
        )

    def _compute_node_vectors(self, states: Tensor, state_spans: np.ndarray) -> Tensor:
        return self.projection(self._extract_span_vectors(states, state_spans))

    def _extract_span_vectors(self, states: Tensor, state_spans: np.ndarray) -> Tensor:
        if not len(state_spans):
            return states.new_zeros(0, self.span_vectors.output_size)
        return self.span_vectors(states, states, torch.from_numpy(state_spans).to(states.device))

    def _refine_windows(
        self,
        pieces: TokenizedBatch,
        linker_input: LinkerInput,
        get_vectors: Callable[[], Tensor],
        known_clusters: CorefGraph,
        iterations: range,
    ) -> Iterator[IterationOutput]:
        spans, starts = linker_input.candidates.spans, linker_input.candidates.span_array[:, 0]
        offsets = np.minimum(np.diff(starts, prepend=starts[0]), _MAX_POSITION_GAP).cumsum()
        node_inputs = np.stack([pieces.ids[starts], offsets - offsets[linker_input.window_starts]])
        ids, positions = torch.from_numpy(node_inputs).to(linker_input.packing.device)

        def run_iteration(graph: CorefGraph, iteration: int) -> IterationOutput:
            embedded = self.refiner.embed_nodes(ids, positions, get_vectors())
            states = self.refiner(embedded, build_mention_attention_inputs(graph, linker_input.packing))
            linker_output = self.linker(states, linker_input, graph)
            return IterationOutput.from_linker_output(spans, linker_output, known_clusters)

        return refine_graph(run_iteration, CorefGraph.from_mentions(spans, known_clusters), iterations)


def _split_nodes_by_document(pieces: TokenizedBatch, candidates: MentionCandidates) -> list[range]:
    """Return the range of candidate indices of each document that has candidates."""
    piece_boundaries = [0, *(document.piece_range.stop for document in pieces.document_slices)]
    node_boundaries = candidates.span_array[:, 0].searchsorted(piece_boundaries).tolist()
    return [range(start, stop) for start, stop in pairwise(node_boundaries) if stop > start]


def _split_nodes_evenly(nodes: range, max_size: int) -> list[range]:
    window_count = math.ceil(len(nodes) / max_size)
    boundaries = (len(nodes) * index // window_count for index in range(window_count + 1))
    return [nodes[start:stop] for start, stop in pairwise(boundaries)]
