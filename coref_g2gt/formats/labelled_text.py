"""Tokenisation of raw text whose mentions are labelled with character offsets."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from coref_g2gt.document import Clusters, Document, Span
from coref_g2gt.errors import InputError
from coref_g2gt.text.placeholders import PlaceholderRemover
from coref_g2gt.text.raw_text import segment_raw_text


def segment_with_labels(
    text: str, char_clusters: Clusters, language: str = "en", markup: str | None = None
) -> tuple[Document, Clusters]:
    """Tokenise `text` as a resolver does, and convert half-open character ranges to inclusive word spans.

    A word is split wherever a range starts or ends inside it. Returns the unlabelled document, and the word
    spans in the order of `char_clusters`.
    """
    char_ranges = flatten_char_clusters(text, char_clusters)
    document, placeholders = segment_raw_text(text, language, markup=markup, labelled_ranges=char_ranges)
    document = PlaceholderRemover(placeholders).convert_document(document)
    return document, convert_to_word_spans(document, char_clusters)


def flatten_char_clusters(text: str, char_clusters: Clusters) -> list[Span]:
    """Return all character ranges. Raises `InputError` if one is empty or is not within `text`."""
    char_ranges = [char_range for cluster in char_clusters for char_range in cluster]
    for start, end in char_ranges:
        if not 0 <= start < end <= len(text):
            raise InputError(
                f"[{start}, {end}] is not a range of the text's {len(text)} characters (the end is exclusive)"
            )
    return char_ranges


def convert_to_word_spans(document: Document, char_clusters: Clusters) -> Clusters:
    """Convert each character range to the span of the words that lie inside it."""
    word_starts = [start for start, _ in document.char_offsets]
    word_ends = [end for _, end in document.char_offsets]

    def convert_range(start: int, end: int) -> Span:
        first_word, last_word = bisect_left(word_starts, start), bisect_right(word_ends, end) - 1
        if first_word > last_word:
            raise InputError(f"the character range [{start}, {end}] contains no word")
        return first_word, last_word

    return [[convert_range(*char_range) for char_range in cluster] for cluster in char_clusters]


def build_labelled_document(
    text: str,
    char_clusters: Clusters,
    key: str,
    partial: bool = False,
    language: str = "en",
    markup: str | None = None,
) -> Document:
    """Tokenise `text` into a document whose clusters are the half-open ranges in `char_clusters`."""
    document, clusters = segment_with_labels(text, char_clusters, language, markup)
    return replace(document, clusters=clusters, key=key, partial=partial)
