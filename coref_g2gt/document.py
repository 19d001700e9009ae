"""The tokenised document that all readers produce and all writers and scorers consume."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from coref_g2gt.errors import InputError

Span = tuple[int, int]
"""The indices of the first and last element, both inclusive."""

Clusters = list[list[Span]]

_UNKNOWN_SPEAKERS = frozenset({None, "", "-", "_"})
_GENRE_PATTERN = re.compile(r"GUM_([a-z]+)_|([^/]+)/")


class Turn(NamedTuple):
    """One message of a chat, or one utterance of a transcript."""

    start_char: int
    end_char: int
    """With `start_char`, the utterance's half-open range in the text, without a transcript's label."""
    speaker: str
    is_named: bool
    """Whether `speaker` is a name. It is False for a role or a placeholder, such as "user" or "Speaker 1"."""


@dataclass
class Document:
    """A tokenised document with optional coreference labels.

    Construction validates the fields and sorts the clusters in text order.
    """

    words: list[str]
    sentence_starts: list[int]
    """The index of each sentence's first word."""
    speakers: Sequence[str | None] = ()
    """The speaker of each word, or None where it is unknown."""
    clusters: Clusters = field(default_factory=list)
    key: str = ""
    """The document's identifier. For CoNLL-2012, it is the name and the part: `bc/cnn/00/cnn_0001_2`."""
    offsets: list[tuple[int, int]] | None = None
    """Each word's half-open character range, if the document was tokenised from raw text."""
    conventions: str | None = None
    """The name of the annotation conventions that `clusters` follows, for a model that learns several."""
    partial: bool = False
    """Whether the labels are incomplete, so that an unlabelled span may also be a mention."""
    markup: str | None = None
    """The markup language of the raw text: "markdown" or "html". Markup is not among the words."""
    turns: tuple[Turn, ...] = ()
    """The turns of a chat or a transcript, in text order."""
    is_chat: bool = False
    """Whether the input was a list of messages, in which case `turns` has one element per message."""
    mention_heads: dict[Span, int] | None = field(default=None, compare=False, repr=False)
    """The word index of each mention's annotated head, if the file has heads."""
    dependency_parents: list[int | None] | None = field(default=None, compare=False, repr=False)
    """The word index of each word's parent: -1 for a root, and None in a sentence without a parse."""
    conll_header: str | None = field(default=None, compare=False, repr=False)
    """The `#begin document` line, if the document was read from CoNLL-2012 and the line is non-standard."""
    repeated_mentions: int = field(default=0, init=False, compare=False)
    """The number of duplicate spans that were removed from `clusters`."""

    def __post_init__(self) -> None:
        speakers = self.speakers or [None] * len(self.words)
        if len(speakers) != len(self.words):
            raise InputError(
                f"speakers must have one entry per word, got {len(speakers)} for {len(self.words)} words"
            )
        self.speakers = [None if speaker in _UNKNOWN_SPEAKERS else speaker for speaker in speakers]
        self.sentence_starts = sorted({0, *self.sentence_starts} - {len(self.words)})
        spans = [span for cluster in self.clusters for span in cluster]
        self.validate_spans(spans)
        self.clusters = normalise_clusters(self.clusters)
        self.repeated_mentions = len(spans) - sum(map(len, self.clusters))

    def validate_spans(self, spans: Iterable[Span]) -> None:
        """Raise `InputError` if a span is reversed or out of range."""
        for start, end in spans:
            if not 0 <= start <= end < len(self.words):
                raise InputError(
                    f"the mention [{start}, {end}] is not a span of the {len(self.words)} words"
                    " (indices are inclusive, zero-based and relative to the whole document)"
                )

    @property
    def sentence_ranges(self) -> list[range]:
        """The word indices of each sentence."""
        return [range(start, stop) for start, stop in pairwise([*self.sentence_starts, len(self.words)])]

    @property
    def sentences(self) -> list[list[str]]:
        """The words of each sentence."""
        return [self.words[sentence.start : sentence.stop] for sentence in self.sentence_ranges]

    @property
    def char_offsets(self) -> list[tuple[int, int]]:
        """Each word's half-open range in the raw text or, without one, in the words joined by spaces."""
        if self.offsets is not None:
            return self.offsets
        starts = accumulate((len(word) + 1 for word in self.words), initial=0)
        return [(start, next_start - 1) for start, next_start in pairwise(starts)]

    def slice_words(self, word_range: range) -> Document:
        """Return the sub-document for `word_range`, with the mentions that lie entirely inside it."""
        offset = word_range.start
        return Document(
            self.words[offset : word_range.stop],
            [start - offset for start in self.sentence_starts if start in word_range],
            self.speakers[offset : word_range.stop],
            [
                [
                    (start - offset, end - offset)
                    for start, end in cluster
                    if start in word_range and end in word_range
                ]
                for cluster in self.clusters
            ],
            self.key,
            conventions=self.conventions,
            partial=self.partial,
        )

    def to_json(self) -> str:
        """Return the key. AllenNLP calls this method to serialise `--predictions-output-file`."""
        return self.key

    @property
    def genre(self) -> str | None:
        """The genre in the key: `bc` for `bc/cnn/...`, or `news` for `GUM_news_...`."""
        match = _GENRE_PATTERN.match(self.key)
        return (match[1] or match[2]) if match else None


def normalise_clusters(clusters: Iterable[Iterable[Span]]) -> Clusters:
    """Sort the clusters and their mentions, keeping a duplicate span only in its first cluster."""
    seen_spans: set[Span] = set()
    normalised_clusters = []
    for cluster in clusters:
        spans = {(start, end) for start, end in cluster} - seen_spans
        seen_spans |= spans
        if spans:
            normalised_clusters.append(sorted(spans))
    return sorted(normalised_clusters)


def remove_singletons(clusters: Clusters) -> Clusters:
    """Return the clusters that have more than one mention."""
    return [cluster for cluster in clusters if len(cluster) > 1]


def find_crossing_spans(spans: Iterable[Span]) -> tuple[Span, Span] | None:
    """Return two spans that overlap without nesting, or None if there are none."""
    enclosing_spans: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        while enclosing_spans and enclosing_spans[-1][1] < span[0]:
            enclosing_spans.pop()
        if enclosing_spans and enclosing_spans[-1][1] < span[1]:
            return enclosing_spans[-1], span
        enclosing_spans.append(span)
    return None
