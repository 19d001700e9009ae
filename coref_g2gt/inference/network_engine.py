"""Conversion of tasks to a network's inputs, and of its graphs to predictions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import torch

from coref_g2gt.document import Span
from coref_g2gt.entities.corrections import correct_clusters
from coref_g2gt.entities.speakers import separate_speakers
from coref_g2gt.graph.constraints import MentionConstraints
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.inference.postprocessing import build_constraints, build_prediction
from coref_g2gt.modules.g2gt.network import Network
from coref_g2gt.task import Prediction, Task
from coref_g2gt.text.word_pieces import TokenizedBatch, WordPieceTokenizer


@dataclass(frozen=True)
class _PreparedTask:
    task: Task
    pieces: TokenizedBatch
    word_constraints: MentionConstraints

    @property
    def piece_constraints(self) -> MentionConstraints:
        def convert_to_pieces(graph: CorefGraph) -> CorefGraph:
            if not graph.mentions:
                return graph
            # The mapping from words to pieces is monotonic, so the mentions stay sorted.
            (piece_spans,) = self.pieces.to_piece_clusters([list(graph.mentions)])
            return CorefGraph(tuple(piece_spans), graph.entities)

        return replace(
            self.word_constraints,
            required_mentions=convert_to_pieces(self.word_constraints.required_mentions),
            known_clusters=convert_to_pieces(self.word_constraints.known_clusters),
        )


class NetworkEngine:
    """The `Engine` that runs a G2GT network on the calling thread.

    `singletons` is a boolean, or the names of the conventions for which singletons are output by default.
    With `separates_speakers`, first-person pronouns are clustered by their speaker after the network runs.
    """

    def __init__(
        self,
        network: Network,
        tokenizer: WordPieceTokenizer,
        singletons: bool | Sequence[str],
        separates_speakers: bool = False,
    ) -> None:
        self.network = network
        self.tokenizer = tokenizer
        self._singletons = singletons
        self._separates_speakers = separates_speakers

    @torch.inference_mode()
    def predict(
        self, tasks: Sequence[Task], pieces: Sequence[TokenizedBatch | None] | None = None
    ) -> list[Prediction]:
        """Return one prediction per task.

        `pieces` holds each task's tokenised document, if the caller already has it.
        """
        is_unconstrained = all(task.mentions is None and not task.known_clusters for task in tasks)
        prepared_tasks = (
            self._prepare_task(task, task_pieces)
            for task, task_pieces in zip(tasks, pieces or [None] * len(tasks), strict=True)
        )
        # Concatenating documents is faster only on a GPU.
        if is_unconstrained and self.network.encoder.device.type != "cpu" and len(tasks) > 1:
            return self._predict_concatenated(list(prepared_tasks))
        return [self._predict_concatenated([prepared])[0] for prepared in prepared_tasks]

    @torch.inference_mode()
    def prefetch_encoder_states(
        self, task: Task, pieces: TokenizedBatch | None = None
    ) -> Callable[[], Prediction]:
        """Run the encoder, and return a function that completes the prediction.

        The function holds all of the document's encoder states in memory.
        """
        prepared = self._prepare_task(task, pieces)
        predict_graphs = torch.inference_mode()(self.network.prefetch_encoder_states(prepared.pieces))

        def complete_prediction() -> Prediction:
            network_output = predict_graphs(prepared.piece_constraints)
            return self._build_predictions([prepared], prepared.pieces, network_output)[0]

        return complete_prediction

    def predicts_singletons(self, conventions: str | None) -> bool:
        """Return whether singletons are output by default for `conventions` (None selects the first)."""
        if isinstance(self._singletons, bool):
            return self._singletons
        if not self._singletons:  # The model may define no conventions.
            return False
        return (conventions or self.network.encoder.input_features.conventions[0]) in self._singletons

    def _prepare_task(self, task: Task, pieces: TokenizedBatch | None) -> _PreparedTask:
        conventions = task.conventions or task.document.conventions
        # The encoder validates the name too, but it does not run on an empty document.
        self.network.encoder.input_features.get_conventions_index(conventions)
        if pieces is None:
            pieces = self.tokenizer(task.document)
        document_slice = replace(pieces.document_slices[0], conventions=conventions)
        return _PreparedTask(
            task, replace(pieces, document_slices=(document_slice,)), build_constraints(task)
        )

    def _predict_concatenated(self, prepared_tasks: list[_PreparedTask]) -> list[Prediction]:
        """Call the network once. If there are several tasks, none may have constraints."""
        documents = [prepared.pieces for prepared in prepared_tasks]
        batch = TokenizedBatch.concatenate(documents) if len(documents) > 1 else documents[0]
        network_output = self.network.predict(batch, prepared_tasks[0].piece_constraints)
        return self._build_predictions(prepared_tasks, batch, network_output)

    def _build_predictions(
        self, prepared_tasks: list[_PreparedTask], batch: TokenizedBatch, network_output: GraphPrediction
    ) -> list[Prediction]:
        predictions = []
        for prepared, output in zip(prepared_tasks, _split_by_document(network_output, batch), strict=True):
            task, pieces = prepared.task, prepared.pieces
            if self.network.uses_name_merging:
                output = correct_clusters(task.document, output)
            if self._separates_speakers:
                output = separate_speakers(task.document, output)
            singletons = self.predicts_singletons(pieces.document_slices[0].conventions)
            processed_piece_count = len(pieces) - self.network.count_truncated_pieces(pieces)
            truncated_word_count = pieces.count_words(processed_piece_count, len(pieces))
            predictions.append(
                build_prediction(task, prepared.word_constraints, output, singletons, truncated_word_count)
            )
        return predictions


def _split_by_document(network_output: GraphPrediction, batch: TokenizedBatch) -> Iterator[GraphPrediction]:
    """Yield each document's output, with spans converted to that document's word indices."""
    piece_spans = sorted(network_output.mention_probabilities)
    span_array = np.array(piece_spans, dtype=np.int64).reshape(-1, 2)
    piece_offsets = [0, *(document.piece_range.stop for document in batch.document_slices)]
    word_offsets = batch.word_starts.searchsorted(piece_offsets[:-1])
    distributions = network_output.antecedent_probabilities
    vectors, types = network_output.mention_vectors, network_output.type_probabilities
    span_ranges = pairwise(span_array[:, 0].searchsorted(piece_offsets))
    for document, word_offset, (start, stop) in zip(
        batch.document_slices, word_offsets, span_ranges, strict=True
    ):
        word_spans = map(tuple, (batch.piece_to_word[span_array[start:stop]] - word_offset).tolist())
        span_map: dict[Span, Span] = dict(zip(piece_spans[start:stop], word_spans, strict=True))
        graphs = network_output.iteration_graphs
        if len(batch.document_slices) > 1:
            graphs = [graph.get_subgraph(document.piece_range) for graph in graphs]
        yield GraphPrediction(
            [
                CorefGraph(tuple(span_map[span] for span in graph.mentions), graph.entities)
                for graph in graphs
            ],
            {word_span: network_output.mention_probabilities[span] for span, word_span in span_map.items()},
            {
                word_span: network_output.link_probabilities.get(span, 0.0)
                for span, word_span in span_map.items()
            },
            None
            if distributions is None
            else {
                word_span: {span_map[antecedent]: value for antecedent, value in distributions[span].items()}
                for span, word_span in span_map.items()
            },
            None if vectors is None else vectors[start:stop],
            None if types is None else types[start:stop],
        )
