"""Replacement of word spans, with the document's labels realigned."""

from dataclasses import replace

from coref_g2gt.document import Document, Span


def replace_spans(document: Document, replacements: dict[Span, list[str]]) -> Document:
    """Return `document` with each span of `replacements` replaced by its list of words.

    The spans must not overlap. A mention that loses all its words is dropped.
    """
    replacements_by_start = {start: (end, new_words) for (start, end), new_words in replacements.items()}
    words: list[str] = []
    speakers: list[str | None] = []
    # For each original word, the first and the last index of its replacement.
    new_starts: list[int] = []
    new_ends: list[int] = []
    while (start := len(new_starts)) < len(document.words):
        end, new_words = replacements_by_start.get(start) or (start, [document.words[start]])
        new_starts += [len(words)] * (end - start + 1)
        words += new_words
        new_ends += [len(words) - 1] * (end - start + 1)
        speakers += [document.speakers[start]] * len(new_words)
    return replace(
        document,
        words=words,
        speakers=speakers,
        sentence_starts=[new_starts[start] for start in document.sentence_starts],
        clusters=[
            [(new_starts[start], new_ends[end]) for start, end in spans if new_starts[start] <= new_ends[end]]
            for spans in document.clusters
        ],
        offsets=None,
    )
