"""Tokenization of words into word pieces, with the alignment between the two."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from coref_g2gt.document import Clusters, Document
from coref_g2gt.errors import InputError, format_value
from coref_g2gt.text.normalisation import normalise_word
from coref_g2gt.utils.windows import split_into_windows

IndexArray = NDArray[np.int64]

MAX_PIECES_PER_WORD = 16
"""A longer word, such as a URL, is truncated so that every word fits in a window."""

CASE_TYPE_COUNT = 4
BOUNDARY_TYPE_COUNT = 3
_LOWERCASE, _CAPITALISED, _UPPERCASE, _UNCASED = range(CASE_TYPE_COUNT)
_MAX_CACHE_SIZE = 30_000
_VALIDATION_WORD_COUNT = 20


class WordFeatures(NamedTuple):
    """The orthographic features of a word."""

    case: int
    """0 for lowercase, 1 for capitalised, 2 for uppercase, and 3 for a word without cased characters."""
    lowercase_hash: int
    """The CRC-32 of the lowercased word."""
    char_count: int

    @classmethod
    def from_word(cls, word: str) -> WordFeatures:
        """Compute the features of `word`."""
        if word.isupper() and len(word) > 1:
            case = _UPPERCASE
        elif word[:1].isupper():
            case = _CAPITALISED
        else:
            case = _LOWERCASE if word.upper() != word else _UNCASED
        return cls(case, zlib.crc32(word.lower().encode()), len(word))


@dataclass(frozen=True)
class DocumentSlice:
    """The extent and the annotation attributes of one document in a `TokenizedBatch`."""

    piece_range: range
    conventions: str | None
    partial: bool
    """Whether only some of the document's mentions are labelled."""


@dataclass(frozen=True, eq=False)
class TokenizedBatch:
    """The word pieces of one or more concatenated documents, without padding or special tokens.

    Every word has at least one piece. `len` gives the number of pieces.
    """

    ids: IndexArray  # [pieces]
    piece_counts: IndexArray  # [words]
    word_features: IndexArray  # [words, the fields of WordFeatures]
    speaker_ids: IndexArray  # [words], -1 where unknown
    sentence_start_mask: NDArray[np.bool_]  # [words]
    document_slices: tuple[DocumentSlice, ...]

    @classmethod
    def concatenate(cls, documents: Sequence[TokenizedBatch]) -> TokenizedBatch:
        """Combine batches of one document each into one batch."""
        document_slices, start = [], 0
        for document in documents:
            (document_slice,) = document.document_slices
            document_slices.append(replace(document_slice, piece_range=range(start, start + len(document))))
            start += len(document)
        names = ("ids", "piece_counts", "word_features", "speaker_ids", "sentence_start_mask")
        arrays = {name: np.concatenate([getattr(document, name) for document in documents]) for name in names}
        return cls(**arrays, document_slices=tuple(document_slices))

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def word_starts(self) -> IndexArray:
        """The index of each word's first piece, followed by the piece count: [words + 1]."""
        return np.concatenate([[0], self.piece_counts.cumsum()])

    @cached_property
    def piece_to_word(self) -> IndexArray:
        """The word index of each piece: [pieces]."""
        return np.repeat(np.arange(len(self.piece_counts)), self.piece_counts)

    @cached_property
    def word_to_sentence(self) -> IndexArray:
        """The sentence index of each word: [words]."""
        return self.sentence_start_mask.cumsum() - 1

    @cached_property
    def sentence_starts(self) -> IndexArray:
        """The index of each sentence's first word: [sentences]."""
        return np.flatnonzero(self.sentence_start_mask)

    @cached_property
    def piece_to_document(self) -> IndexArray:
        """The document index of each piece: [pieces]."""
        lengths = [len(document.piece_range) for document in self.document_slices]
        return np.repeat(np.arange(len(lengths)), lengths)

    def count_words(self, start: int, stop: int) -> int:
        """Count the words whose first piece is in `range(start, stop)`."""
        return int(self.word_starts.searchsorted(stop) - self.word_starts.searchsorted(start))

    def get_document_slice(self, piece_index: int) -> DocumentSlice:
        """Return the slice of the document that contains the piece at `piece_index`."""
        return self.document_slices[self.piece_to_document[piece_index]]

    @cached_property
    def case_ids(self) -> IndexArray:
        """The `WordFeatures.case` of each piece's word: [pieces]."""
        return self.word_features[self.piece_to_word, 0]

    @cached_property
    def proper_noun_mask(self) -> NDArray[np.bool_]:
        """Whether each word is capitalised here and in some mid-sentence occurrence in the batch: [words].

        An occurrence is mid-sentence if it follows a lowercase or capitalised word of the same sentence.
        """
        cases, hashes, char_counts = self.word_features.T
        is_capitalised = (cases == _CAPITALISED) & (char_counts > 1)
        is_mid_sentence = ~self.sentence_start_mask & (np.roll(cases, 1) <= _CAPITALISED)
        return is_capitalised & np.isin(hashes, hashes[is_capitalised & is_mid_sentence])

    @cached_property
    def boundary_ids(self) -> IndexArray:
        """For each piece, 1 at a sentence start, 2 if the speaker also changes there, and otherwise 0."""
        boundaries = np.zeros_like(self.ids)
        is_new_speaker = np.diff(self.speaker_ids[self.sentence_starts], prepend=0) != 0
        boundaries[self.word_starts[self.sentence_starts]] = 1 + is_new_speaker
        piece_ranges = [document.piece_range for document in self.document_slices]
        boundaries[[piece_range.start for piece_range in piece_ranges if piece_range]] = 1
        return boundaries

    def split_into_windows(self, max_size: int, max_overlap: int, at_sentences: bool = False) -> list[range]:
        """Split each document into ranges of pieces, at word boundaries.

        With `at_sentences`, sentence boundaries are preferred where they fit.
        """
        sentence_starts = self.word_starts[self.sentence_starts].tolist() if at_sentences else []
        boundary_lists = sentence_starts, self.word_starts.tolist()
        return [
            window
            for document in self.document_slices
            for window in split_into_windows(document.piece_range, max_size, max_overlap, *boundary_lists)
        ]

    def to_json(self) -> list[int]:
        """Return the piece IDs. AllenNLP calls this to write a batch to `--predictions-output-file`."""
        return self.ids.tolist()

    def to_piece_clusters(self, clusters: Clusters) -> Clusters:
        """Convert clusters of word spans to clusters of piece spans."""
        starts = self.word_starts.tolist()
        return [[(starts[first], starts[last + 1] - 1) for first, last in spans] for spans in clusters]


class WordPieceTokenizer:
    """Tokenizes each word of a document separately. A word that yields no piece gets `unknown_id`."""

    def __init__(self, tokenizer: Tokenizer, unknown_id: int) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self.unknown_id = unknown_id
        self._cache: dict[str, tuple[list[int], WordFeatures]] = {}

    def __call__(self, document: Document) -> TokenizedBatch:
        """Return a batch that holds only `document`."""
        word_to_row = {word: row for row, word in enumerate(dict.fromkeys(document.words))}
        rows = [word_to_row[word] for word in document.words]
        entries = [self._cache.get(word) or self._tokenize_word(word) for word in word_to_row]
        ids = np.fromiter(chain.from_iterable([entries[row][0] for row in rows]), np.int64)
        table = np.array([(len(piece_ids), *features) for piece_ids, features in entries], dtype=np.int64)
        word_table = table.reshape(-1, 1 + len(WordFeatures._fields))[rows]
        unique_speakers = dict.fromkeys([None, *document.speakers])
        speaker_to_id = {speaker: index for index, speaker in enumerate(unique_speakers, -1)}
        speaker_ids = np.array([speaker_to_id[speaker] for speaker in document.speakers], dtype=np.int64)
        sentence_start_mask = np.zeros(len(rows), dtype=np.bool_)
        sentence_start_mask[document.sentence_starts] = True
        document_slice = DocumentSlice(range(len(ids)), document.conventions, document.partial)
        return TokenizedBatch(
            ids, word_table[:, 0], word_table[:, 1:], speaker_ids, sentence_start_mask, (document_slice,)
        )

    def _tokenize_word(self, word: str) -> tuple[list[int], WordFeatures]:
        # Treat "[SEP]" in the input as plain text. This is set here because pickling a Tokenizer resets it.
        self.tokenizer.encode_special_tokens = True
        normalised_word = normalise_word(word)
        # Byte-level vocabularies mark the start of a word with a space; the others ignore it.
        ids = self.tokenizer.encode(" " + normalised_word, add_special_tokens=False).ids
        entry = ids[:MAX_PIECES_PER_WORD] or [self.unknown_id], WordFeatures.from_word(normalised_word)
        if len(self._cache) >= _MAX_CACHE_SIZE:
            self._cache.clear()
        self._cache[word] = entry
        return entry

    def validate_tokenization(self, pieces: TokenizedBatch, document: Document) -> None:
        """Raise `InputError` unless `pieces` starts with this tokenizer's IDs for `document`.

        IDs from another vocabulary would cause no error in training, but the model would not learn.
        """
        expected_ids = self(Document(document.words[:_VALIDATION_WORD_COUNT], [0])).ids
        actual_ids = pieces.ids[: len(expected_ids)]
        if not np.array_equal(expected_ids, actual_ids):
            raise InputError(
                "dataset_reader.encoder and model.encoder must name the same encoder: the reader produced "
                f"the piece IDs {format_value(actual_ids.tolist())}, "
                f"and the model expected {format_value(expected_ids.tolist())}"
            )
