"""Mention links (Eq. 4): scoring the spans of windows, and selecting candidates."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from coref_g2gt.document import Span
from coref_g2gt.graph.constraints import MentionConstraints
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.crossing import select_non_crossing_spans
from coref_g2gt.modules.g2gt.config import CandidateConfig
from coref_g2gt.modules.layers.packing import SequencePacking
from coref_g2gt.text.word_pieces import IndexArray, TokenizedBatch
from coref_g2gt.utils.ragged import concatenate_ranges

# Few spans are mentions. Initialising near that prior avoids large early gradients in the encoder.
_PRIOR_LOGIT = -4.0
_REQUIRED_MENTION_LOGIT = 6.0
# In a very short window, most words can be mentions, as in "I love you".
_MIN_CANDIDATE_LIMIT = 8


@dataclass(frozen=True, eq=False)
class MentionCandidates:
    """Candidate mentions with their detection logits."""

    spans: tuple[Span, ...]
    """Sorted spans of piece indices."""
    logits: Tensor  # [candidates]

    @classmethod
    def concatenate(cls, batches: list[MentionCandidates]) -> MentionCandidates:
        """Combine the candidates of consecutive batches of windows."""
        spans = tuple(span for batch in batches for span in batch.spans)
        return cls(spans, torch.cat([batch.logits for batch in batches]))

    def select_by_indices(self, indices: list[int]) -> MentionCandidates:
        """Return the candidates at `indices`, which must be ascending."""
        return MentionCandidates(tuple(self.spans[index] for index in indices), self.logits[indices])

    @cached_property
    def span_array(self) -> IndexArray:
        """The spans as an array of shape [candidates, 2]."""
        return np.array(self.spans, dtype=np.int64).reshape(-1, 2)

    @property
    def probabilities(self) -> dict[Span, float]:
        """The probability that each span is a mention."""
        return dict(zip(self.spans, self.logits.detach().sigmoid().tolist(), strict=True))


@dataclass(frozen=True)
class DetectorOutput:
    """The candidates of a batch of windows, with the hidden states from which they were detected."""

    candidates: MentionCandidates
    states: Tensor  # [the windows' pieces, hidden size]
    state_spans: IndexArray
    """[candidates, 2], as rows of `states`. A required mention is truncated at the end of its window."""
    loss: Tensor | None

    @classmethod
    def concatenate(cls, outputs: list[DetectorOutput]) -> DetectorOutput:
        """Combine the outputs of consecutive batches of windows, discarding their losses."""
        offsets = np.cumsum([0, *(len(output.states) for output in outputs[:-1])])
        return cls(
            MentionCandidates.concatenate([output.candidates for output in outputs]),
            torch.cat([output.states for output in outputs]),
            np.concatenate(
                [output.state_spans + offset for output, offset in zip(outputs, offsets, strict=True)]
            ),
            None,
        )

    def detach(self) -> DetectorOutput:
        """Return a copy that is detached from the autograd graph and has no loss."""
        candidates = MentionCandidates(self.candidates.spans, self.candidates.logits.detach())
        return DetectorOutput(candidates, self.states.detach(), self.state_spans, None)


class _SpanTable:
    """Every span of whole words within one sentence and one window, ordered by last word and then width.

    A packed word index refers to the concatenation of all the windows' words.
    """

    def __init__(self, pieces: TokenizedBatch, windows: list[range]) -> None:
        # [windows]
        starts, stops = np.array([(window.start, window.stop) for window in windows]).T
        self._window_first_words = pieces.piece_to_word[starts]
        self.word_counts = pieces.piece_to_word[stops - 1] + 1 - self._window_first_words
        self._word_offsets = self.word_counts.cumsum() - self.word_counts
        self.state_offsets = (stops - starts).cumsum() - stops  # Converts a piece index to a state row.

        # [packed words]
        words = concatenate_ranges(self._window_first_words, self.word_counts)
        window_indices = np.repeat(np.arange(len(windows)), self.word_counts)
        self._first_pieces, self._last_pieces = pieces.word_starts[words], pieces.word_starts[words + 1] - 1
        # The state rows of each word's last and first piece: [2, packed words].
        self.endpoint_rows = (
            np.stack([self._last_pieces, self._first_pieces]) + self.state_offsets[window_indices]
        )
        indices_in_window = words - self._window_first_words[window_indices]
        indices_in_sentence = words - pieces.sentence_starts[pieces.word_to_sentence[words]]
        self._span_counts = np.minimum(indices_in_sentence, indices_in_window) + 1  # Spans ending at a word.
        self._span_offsets = np.concatenate([[0], self._span_counts.cumsum()])

        # [spans]
        self._last_words = np.repeat(np.arange(len(words)), self._span_counts)
        self._first_words = self._last_words - concatenate_ranges(np.zeros_like(words), self._span_counts)
        # Each span's index in the flattened scores [windows, last word, first word].
        max_word_count = self.word_counts.max()
        score_rows = (window_indices * max_word_count + indices_in_window)[self._last_words]
        self.score_indices = score_rows * max_word_count + indices_in_window[self._first_words]

    def get_window_slice(self, window_index: int) -> slice:
        """Return the slice of the table that holds one window's spans."""
        start = self._word_offsets[window_index]
        return slice(self._span_offsets[start], self._span_offsets[start + self.word_counts[window_index]])

    def get_piece_spans(self, span_indices: IndexArray) -> list[Span]:
        """Return the spans at `span_indices`, in piece indices."""
        starts = self._first_pieces[self._first_words[span_indices]]
        ends = self._last_pieces[self._last_words[span_indices]]
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    def find_span_indices(self, window_index: int, word_spans: IndexArray) -> IndexArray:
        """Return the table indices of a window's `word_spans`, omitting any that cross a sentence end."""
        starts, ends = word_spans.T
        last_words = ends - self._window_first_words[window_index] + self._word_offsets[window_index]
        return (self._span_offsets[last_words] + ends - starts)[ends - starts < self._span_counts[last_words]]


class MentionDetector(nn.Module):
    """Scores every span of whole words within a sentence, of any width, and selects the candidates.

    Args:
        scorer: A pair scorer, applied to the states of a span's last and first piece.
        config: The criteria for candidates.
        soft_target: The training target of a span that is not a mention.
        use_gold_mention_fallback: Whether, in training, a window's gold mentions replace its candidates
            if their recall is below 0.5.
    """

    def __init__(
        self,
        scorer: nn.Module,
        config: CandidateConfig,
        soft_target: float = 0.0,
        use_gold_mention_fallback: bool = False,
    ) -> None:
        super().__init__()
        self.scorer = scorer
        self.config = config
        self.soft_target = soft_target
        self.use_gold_mention_fallback = use_gold_mention_fallback

    def forward(
        self,
        states: Tensor,
        pieces: TokenizedBatch,
        windows: list[range],
        central_ranges: list[range],
        constraints: MentionConstraints,
        gold: CorefGraph | None,
    ) -> DetectorOutput:
        """Detect the candidate mentions of `windows`.

        Args:
            states: [the windows' pieces, hidden size], concatenated.
            pieces: The batch that `windows` index.
            windows: Ranges of piece indices.
            central_ranges: For each window, the range in which its candidates must start.
            constraints: The mentions that must be candidates.
            gold: The gold graph, or None to compute no loss.
        """
        table = _SpanTable(pieces, windows)
        packing = SequencePacking(table.word_counts.tolist(), states.device)
        endpoint_rows = torch.from_numpy(table.endpoint_rows).to(states.device)
        scores = self.scorer(*(packing.pad(states.index_select(0, rows)) for rows in endpoint_rows))
        logits = scores.flatten().index_select(0, torch.from_numpy(table.score_indices).to(states.device))
        logits = logits + _PRIOR_LOGIT  # [spans]
        probabilities = logits.detach().sigmoid().cpu().numpy()

        required_logit_index = len(logits)  # `_REQUIRED_MENTION_LOGIT` is appended there below.
        logit_indices: dict[Span, int] = {}
        candidate_counts = []
        for window_index, central_range in enumerate(central_ranges):
            required_spans = constraints.required_mentions.get_mentions_starting_in(central_range)
            selected = (
                {}
                if constraints.is_exhaustive
                else self._select_candidates(table, window_index, probabilities, required_spans)
            )
            selected |= dict.fromkeys(required_spans, required_logit_index)
            if self.use_gold_mention_fallback and gold is not None:
                gold_spans = gold.get_mentions_starting_in(central_range)
                if 2 * len(selected.keys() & gold_spans) < len(gold_spans):
                    selected = dict.fromkeys(gold_spans, required_logit_index)
            central_spans = sorted(span for span in selected if span[0] in central_range)
            logit_indices |= {span: selected[span] for span in central_spans}
            candidate_counts.append(len(central_spans))
        indices = torch.tensor(list(logit_indices.values()), dtype=torch.long, device=logits.device)
        candidates = MentionCandidates(
            tuple(logit_indices), functional.pad(logits, (0, 1), value=_REQUIRED_MENTION_LOGIT)[indices]
        )
        last_pieces = np.repeat([window.stop - 1 for window in windows], candidate_counts)
        state_offsets = np.repeat(table.state_offsets, candidate_counts)
        state_spans = np.minimum(candidates.span_array, last_pieces[:, None]) + state_offsets[:, None]
        loss = None if gold is None else self._compute_loss(logits, table, pieces, windows, gold)
        return DetectorOutput(candidates, states, state_spans, loss)

    def _select_candidates(
        self,
        table: _SpanTable,
        window_index: int,
        probabilities: np.ndarray,
        required_spans: tuple[Span, ...],
    ) -> dict[Span, int]:
        """Map a window's most probable spans that cross no required or better span to their table indices."""
        window_slice = table.get_window_slice(window_index)
        indices = np.flatnonzero(probabilities[window_slice] > self.config.threshold) + window_slice.start
        limit = max(math.ceil(self.config.per_word * table.word_counts[window_index]), _MIN_CANDIDATE_LIMIT)
        ranked_indices = indices[np.argsort(-probabilities[indices], kind="stable")[: 4 * limit]]
        spans, span_indices = table.get_piece_spans(ranked_indices), ranked_indices.tolist()
        required_count = len(required_spans)
        selected = select_non_crossing_spans([*required_spans, *spans], required_count + limit)
        ranks = [index - required_count for index in selected if index >= required_count]
        return {spans[rank]: span_indices[rank] for rank in ranks}

    def _compute_loss(
        self,
        logits: Tensor,
        table: _SpanTable,
        pieces: TokenizedBatch,
        windows: list[range],
        gold: CorefGraph,
    ) -> Tensor:
        targets = np.full(len(logits), self.soft_target, dtype=np.float32)
        weights = np.ones_like(targets)
        for window_index, window in enumerate(windows):
            gold_word_spans = pieces.piece_to_word[gold.spans[gold.get_mention_indices_within(window)]]
            targets[table.find_span_indices(window_index, gold_word_spans)] = 1
            if pieces.get_document_slice(window.start).partial:
                weights[table.get_window_slice(window_index)] = 0
        target, weight = torch.from_numpy(np.stack([targets, weights])).to(logits)
        return functional.binary_cross_entropy_with_logits(logits, target, weight, reduction="sum")
