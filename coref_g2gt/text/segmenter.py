"""Segmentation of raw text into words and sentences, with exact character offsets."""

import re
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from coref_g2gt.document import Document
from coref_g2gt.errors import InputError
from coref_g2gt.text.normalisation import CHARACTER_NORMALISATION_TABLE, normalise_word

_ZERO_WIDTH = "[\u00ad\u200b-\u200f\u2060\ufeff]"
_ZERO_WIDTH_AT_BOUNDARY_PATTERN = re.compile(
    rf"(?<!\S){_ZERO_WIDTH}+|(?<!{_ZERO_WIDTH}){_ZERO_WIDTH}++(?!\S)"
)
# spaCy takes quadratic time on such a token, which is never prose. CJK prose has no spaces, so it is exempt.
_OVERLONG_TOKEN_PATTERN = re.compile(r"(?<![^\s\u3000-\u9fff])[^\s\u3000-\u9fff]{200,}")
_SENTENCE_TERMINATOR_PATTERN = re.compile(r"[.!?\u3002\uff01\uff1f\u0964\u061f]+")
_MAX_VOCAB_SIZE = 60_000
_CLOSING_PUNCTUATION = frozenset("\"')]}\u00bb\u300d\u300f_*")


class Segmenter:
    """Split text into words with spaCy's tokenizer for `language`, and into sentences by rule.

    Terminal punctuation or a blank line ends a sentence. An instance is thread-safe.
    """

    def __init__(self, language: str = "en") -> None:
        self._language = language
        self._lock = threading.Lock()  # spaCy's tokenizer writes to its cache.
        self._reset_tokenizer()

    def _reset_tokenizer(self) -> None:
        import spacy  # The import is slow, and pre-tokenised input does not need it.

        try:
            if not str(self._language).isalpha():  # spaCy imports a module by this name.
                raise ImportError("it is not a language code")
            self._tokenizer = spacy.blank(self._language).tokenizer
        except ImportError as error:
            raise InputError(f"spaCy has no tokenizer for language={self._language!r}: {error}") from None

    def __call__(self, text: str, boundaries: Sequence[int] = ()) -> Document:
        """Segment `text`, and also split words at the sorted character offsets in `boundaries`."""
        # Each substitution preserves the length, so offsets into `normalised` are valid for `text`.
        normalised = _ZERO_WIDTH_AT_BOUNDARY_PATTERN.sub(
            lambda match: " " * len(match[0]), text.translate(CHARACTER_NORMALISATION_TABLE)
        )
        normalised = normalised.replace("``", "''")
        normalised = _OVERLONG_TOKEN_PATTERN.sub(lambda match: "x" * len(match[0]), normalised)
        with self._lock:
            tokens = self._tokenizer(normalised)
            attributes = tokens.to_array(["IDX", "LENGTH", "IS_SPACE"]).tolist()
            if len(tokens.vocab.strings) > _MAX_VOCAB_SIZE:  # spaCy never evicts a string.
                self._reset_tokenizer()
        offsets = [(start, start + length) for start, length, is_space in attributes if not is_space]
        if boundaries:
            offsets = [part for start, end in offsets for part in _split_range(start, end, boundaries)]
        words = [text[start:end] for start, end in offsets]
        return Document(words, find_sentence_starts(normalised, offsets), offsets=offsets)


@cache
def get_segmenter(language: str = "en") -> Segmenter:
    """Return the process's shared `Segmenter` for a spaCy language code."""
    return Segmenter(language)


def find_sentence_starts_in_words(words: list[str]) -> list[int]:
    """Return `find_sentence_starts` for pre-tokenised words, whose whitespace is unknown.

    A quotation mark after a full stop belongs to that sentence only if it closes a quotation.
    """
    parts, offsets = [], []
    offset, in_quotation = 0, False
    for word in map(normalise_word, words):
        is_attached = word in _CLOSING_PUNCTUATION and (word != '"' or in_quotation)
        in_quotation ^= word == '"'
        offset += not is_attached
        parts.append(word if is_attached else f" {word}")
        offsets.append((offset, offset + len(word)))
        offset += len(word)
    return find_sentence_starts("".join(parts), offsets)


def find_sentence_starts(text: str, offsets: list[tuple[int, int]]) -> list[int]:
    """Return the index of each word that follows a sentence boundary.

    `offsets` has each word's half-open character range in `text`.
    """
    starts = []
    sentence_ended, previous_end = False, 0
    for index, (start, end) in enumerate(offsets):
        word, gap = text[start:end], text[previous_end:start]
        is_terminator = word != "..." and bool(_SENTENCE_TERMINATOR_PATTERN.fullmatch(word))
        is_trailing = is_terminator or (not gap and word in _CLOSING_PUNCTUATION)
        if (sentence_ended and not is_trailing) or _has_blank_line(gap):
            starts.append(index)
        sentence_ended = is_terminator or (sentence_ended and is_trailing)
        previous_end = end
    return starts


def _split_range(start: int, end: int, boundaries: Sequence[int]) -> list[tuple[int, int]]:
    inner_boundaries = boundaries[bisect_right(boundaries, start) : bisect_left(boundaries, end)]
    return list(pairwise([start, *inner_boundaries, end]))


def _has_blank_line(gap: str) -> bool:
    return len(gap) > 1 and len(f"{gap}.".splitlines()) > 2
