"""Detection of the words that are inside quotation marks."""

from coref_g2gt.document import Document

_OPENING_MARKS = {"\u201c": '"', "\u201e": '"', "\u00ab": '"', "``": '"', "\u2018": "'", "`": "'"}
_CLOSING_MARKS = {"\u201d": '"', "\u00bb": '"', "''": '"', "\u2019": "'"}
_SYMMETRIC_MARKS = frozenset("\"'")
_MARKS = frozenset({*_OPENING_MARKS, *_CLOSING_MARKS, *_SYMMETRIC_MARKS})
_MAX_QUOTATION_WORD_COUNT = 600
"""A longer run after an opening mark means that the mark is stray."""


def find_quoted_words(document: Document) -> list[bool]:
    """Return, for each word, whether it is between an opening quotation mark and its closing mark.

    A quotation of several paragraphs repeats its opening mark. A mark that is not closed within its
    speaker's turn opens no quotation.
    """
    is_quoted = [False] * len(document.words)
    open_indices: dict[str, int] = {}  # By the kind of mark: double or single.
    for index, word in enumerate(document.words):
        if index and document.speakers[index] != document.speakers[index - 1]:
            open_indices.clear()
        if word not in _MARKS:
            continue
        kind = _OPENING_MARKS.get(word) or _CLOSING_MARKS.get(word) or word
        start = open_indices.pop(kind, None)
        if start is not None and index - start > _MAX_QUOTATION_WORD_COUNT:
            start = None
        if start is not None:
            is_quoted[start + 1 : index] = [True] * (index - start - 1)
        if _is_opening_mark(document, index, is_open=start is not None):
            open_indices[kind] = index
    return is_quoted


def _is_opening_mark(document: Document, index: int, is_open: bool) -> bool:
    word, offsets = document.words[index], document.offsets
    if word not in _SYMMETRIC_MARKS:
        return word in _OPENING_MARKS
    if offsets is not None:
        joins_previous = index > 0 and offsets[index - 1][1] == offsets[index][0]
        joins_next = index + 1 < len(offsets) and offsets[index][1] == offsets[index + 1][0]
        if joins_previous != joins_next:
            return joins_next
    # Without spacing, double marks alternate, and a single mark after a word is an apostrophe.
    follows_word = index > 0 and document.words[index - 1][-1:].isalnum()
    return not is_open and not (word == "'" and follows_word)
