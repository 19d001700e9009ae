"""The visible text of a span, whose source can have markup between its words."""

import html
import re
from collections.abc import Sequence

from coref_g2gt.document import Span

_TAG_PATTERN = re.compile(r"<[^<>]*>|\]\([^()]*\)|\]\[[^\[\]]*\]")


def get_separator(gap: str, previous_word: str, word: str) -> str | None:
    """Return the " " or "" that a reader sees for the source `gap`, or None if it has code or a URL."""
    visible_text = html.unescape(_TAG_PATTERN.sub("", gap))
    if any(map(str.isalnum, visible_text)):
        return None
    would_join = bool(gap) and previous_word[-1:].isalnum() and word[:1].isalnum()
    return " " if would_join or any(map(str.isspace, visible_text)) else ""


def join_words(text: str, words: Sequence[str], offsets: Sequence[Span], span: Span) -> str:
    """Return the span's words on one line, spaced as in `text` and without markup."""
    first, last = span
    parts = [words[first]]
    for index in range(first + 1, last + 1):
        gap = text[offsets[index - 1][1] : offsets[index][0]]
        separator = get_separator(gap, words[index - 1], words[index])
        parts += [" " if separator is None else separator, words[index]]
    return " ".join("".join(parts).split())
