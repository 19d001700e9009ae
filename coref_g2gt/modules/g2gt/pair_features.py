"""Features of mention pairs that an encoder learns only slowly. They are not in the paper."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn

from coref_g2gt.modules.layers.packing import SequencePacking
from coref_g2gt.text import english
from coref_g2gt.text.word_pieces import IndexArray, TokenizedBatch, WordFeatures
from coref_g2gt.utils.ragged import concatenate_ranges

_MENTION_DISTANCE_BOUNDARIES = (1, 2, 3, 4, 5, 8, 16, 32, 64, 128)
_SENTENCE_DISTANCE_BOUNDARIES = (1, 2, 3, 4, 5, 8, 16, 32)
_MIN_SHARED_WORD_LENGTH = 4
_FIRST_PERSON_HASHES, _SECOND_PERSON_HASHES = (
    np.array([WordFeatures.from_word(word).lowercase_hash for word in words])
    for words in (english.FIRST_PERSON_PRONOUNS, english.SECOND_PERSON_PRONOUNS)
)

PAIR_FEATURE_GROUPS = {
    "distance": {
        "mention_distance": len(_MENTION_DISTANCE_BOUNDARIES) + 1,
        "sentence_distance": len(_SENTENCE_DISTANCE_BOUNDARIES) + 1,
        "nesting": 5,
    },
    "speaker": {"speaker": 3, "person": 3},
    "string_match": {"same_string": 8, "shared_words": 5},
}
"""Each group's properties of `MentionPairs`, with their cardinalities. The order fixes the weight layout."""


class MentionPairs:
    """Lazily computed categorical features, each of shape [windows, later, earlier].

    Args:
        pieces: The batch that `spans` index.
        spans: [mentions, 2], sorted piece spans.
        packing: The division of the mentions into windows.
    """

    def __init__(self, pieces: TokenizedBatch, spans: IndexArray, packing: SequencePacking) -> None:
        self.packing = packing
        self._pieces = pieces
        self._first_words, self._last_words = pieces.piece_to_word[spans].T
        self._widths = self._last_words - self._first_words + 1
        self._word_features = pieces.word_features[concatenate_ranges(self._first_words, self._widths)]

    def pad_values(self, values: np.ndarray) -> Tensor:
        """Convert an array [mentions] to a padded tensor [windows, mentions]."""
        return self.packing.pad(torch.from_numpy(values).to(self.packing.device))

    def _compare_pairwise(self, values: np.ndarray) -> Tensor:
        padded = self.pad_values(values)
        return (padded[:, :, None] == padded[:, None]).byte()

    def _bucket_distances(self, positions: IndexArray, boundaries: Sequence[int]) -> Tensor:
        padded = self.pad_values(positions)
        buckets = torch.from_numpy(np.digitize(np.arange(boundaries[-1] + 1), boundaries)).to(padded.device)
        return buckets.take((padded[:, :, None] - padded[:, None]).clamp_(0, boundaries[-1]))

    @cached_property
    def antecedent_mask(self) -> Tensor:
        """True where the column's mention precedes the row's, and the row is not padding."""
        max_length, padding_mask = max(self.packing.lengths), self.packing.padding_mask
        mask = torch.ones(1, max_length, max_length, dtype=torch.bool, device=self.packing.device).tril(-1)
        return mask if padding_mask is None else mask & padding_mask[:, :, None]

    @cached_property
    def mention_distance(self) -> Tensor:
        """The bucketed distance in mentions."""
        return self._bucket_distances(np.arange(len(self._first_words)), _MENTION_DISTANCE_BOUNDARIES)

    @cached_property
    def sentence_distance(self) -> Tensor:
        """The bucketed distance in sentences."""
        sentence_indices = self._pieces.word_to_sentence[self._first_words]
        return self._bucket_distances(sentence_indices, _SENTENCE_DISTANCE_BOUNDARIES)

    @cached_property
    def nesting(self) -> Tensor:
        """0 for disjoint spans. Otherwise 1, plus 1 for a common start and 2 for a common end."""
        starts, ends = self._first_words, self._last_words
        is_overlapping = self.pad_values(starts)[:, :, None] <= self.pad_values(ends)[:, None]
        return is_overlapping * (1 + self._compare_pairwise(starts) + 2 * self._compare_pairwise(ends))

    @cached_property
    def speaker(self) -> Tensor:
        """0 if either speaker is unknown, 1 if the speakers differ, and 2 if they are the same."""
        speaker_ids = self._pieces.speaker_ids[self._first_words]
        is_known = self.pad_values(speaker_ids >= 0)
        return (is_known[:, :, None] & is_known[:, None]) * (1 + self._compare_pairwise(speaker_ids))

    @cached_property
    def person(self) -> Tensor:
        """For first- and second-person pronouns with known speakers, 2 for the same participant, else 1.

        Other pairs get 0. The value is an interaction of grammatical person and speaker, which a sum of
        separate scores cannot express.
        """
        hashes = self._pieces.word_features[self._first_words, 1:2]
        is_first_person = (hashes == _FIRST_PERSON_HASHES).any(1)
        is_second_person = (hashes == _SECOND_PERSON_HASHES).any(1)
        speaker_ids = self._pieces.speaker_ids[self._first_words]
        mask = self.pad_values(
            (is_first_person | is_second_person) & (self._widths == 1) & (speaker_ids >= 0)
        )
        is_same_participant = self._compare_pairwise(is_first_person) == self._compare_pairwise(speaker_ids)
        return (mask[:, :, None] & mask[:, None]) * (1 + is_same_participant)

    @cached_property
    def same_string(self) -> Tensor:
        """Bit flags for case-insensitive matches: 1 for all words, 2 for the first and 4 for the last."""
        hashes, stops = self._word_features[:, 1], self._widths.cumsum()
        starts = stops - self._widths
        return (
            self._compare_pairwise(np.add.reduceat(hashes, starts))
            + 2 * self._compare_pairwise(hashes[starts])
            + 4 * self._compare_pairwise(hashes[stops - 1])
        )

    @cached_property
    def shared_words(self) -> Tensor:
        """The overlap of two mentions' words of at least `_MIN_SHARED_WORD_LENGTH` characters.

        It is 0 for no overlap. Otherwise it is 1, plus 1 if all the later mention's words are shared and
        2 if all the earlier mention's are.
        """
        is_long = self._word_features[:, 2] >= _MIN_SHARED_WORD_LENGTH
        vocabulary, columns = np.unique(self._word_features[is_long, 1], return_inverse=True)
        rows = np.repeat(np.arange(len(self._widths)), self._widths)[is_long]
        bags_of_words = torch.zeros(len(self._widths), len(vocabulary), device=self.packing.device)
        flat_indices = torch.from_numpy(rows * len(vocabulary) + columns).to(self.packing.device)
        bags_of_words.view(-1).index_fill_(0, flat_indices, 1)
        bags_of_words = self.packing.pad(bags_of_words)
        shared_counts, word_counts = bags_of_words @ bags_of_words.mT, bags_of_words.sum(2)
        is_later_subset = shared_counts == word_counts[:, :, None]
        is_earlier_subset = shared_counts == word_counts[:, None]
        return (shared_counts > 0) * (1 + is_later_subset.byte() + 2 * is_earlier_subset.byte())


class PairFeatures(nn.Module):
    """Scores the pair features in `group_names`, with weights predicted from the anaphor's hidden state.

    The weights can therefore favour distance for a pronoun, and string match for a name.
    """

    def __init__(self, group_names: Sequence[str], input_size: int) -> None:
        super().__init__()
        self._cardinalities = {
            feature: cardinality
            for group_name in group_names
            for feature, cardinality in PAIR_FEATURE_GROUPS[group_name].items()
        }
        self.weights = nn.Linear(input_size, sum(self._cardinalities.values()))

    def forward(self, states: Tensor, pairs: MentionPairs) -> Tensor:
        """Map `states` [windows, mentions, input size] to scores [windows, later, earlier]."""
        feature_weights = self.weights(states).split(list(self._cardinalities.values()), 2)
        first_scores, *other_scores = (
            weights.gather(2, getattr(pairs, feature).long())
            for feature, weights in zip(self._cardinalities, feature_weights, strict=True)
        )
        return sum(other_scores, first_scores)
