"""The prose of a source text, with a mapping from its offsets to the source's."""

import html
import re
from bisect import bisect_right
from html.entities import html5
from operator import attrgetter
from typing import NamedTuple

from coref_g2gt.document import Turn

type CharRange = tuple[int, int]
"""A half-open range of character offsets."""

_CHARACTER_REFERENCE_PATTERN = re.compile(r"&(?:#[0-9]{1,8};?|#[xX][0-9a-fA-F]{1,8};?|([A-Za-z0-9]{2,32};?))")


class _Fragment(NamedTuple):
    prose_start: int
    source_start: int
    source_end: int
    is_aligned: bool
    """Whether the fragment has one character per source character, which a decoded `&amp;` does not."""


class Prose:
    """A text that a parser builds from fragments of a source, which it appends in source order."""

    def __init__(self) -> None:
        self.length = 0
        self.code_ranges: list[CharRange] = []
        """The ranges of inline code, as offsets into the prose."""
        self.turns: list[Turn] = []
        """The turns that the source marks up, as offsets into the prose."""
        self._parts: list[str] = []
        self._fragments: list[_Fragment] = []

    def get_text(self) -> str:
        """Return the concatenated fragments."""
        return "".join(self._parts)

    def append_text(self, text: str, source_start: int, source_end: int | None = None) -> None:
        """Append `text`. Pass `source_end` if the source range is not as long as `text`."""
        if not text:
            return
        source_end = source_start + len(text) if source_end is None else source_end
        is_aligned = source_end - source_start == len(text)
        self._fragments.append(_Fragment(self.length, source_start, source_end, is_aligned))
        self._parts.append(text)
        self.length += len(text)

    def append_escaped_text(self, text: str, source_start: int) -> None:
        """Append `text` with each HTML character reference decoded to one character."""
        offset = 0
        for match in _CHARACTER_REFERENCE_PATTERN.finditer(text):
            if match[1] is None or match[1] in html5:
                self.append_text(text[offset : match.start()], source_start + offset)
                offset = match.end()
                character = html.unescape(match[0])[:1]
                self.append_text(character, source_start + match.start(), source_start + offset)
        self.append_text(text[offset:], source_start + offset)

    def append_code(self, code: str, source_start: int, source_end: int) -> None:
        """Append inline code, which is part of its sentence but is not prose."""
        if code := " ".join(code.split()):
            self.code_ranges.append((self.length, self.length + len(code)))
            self.append_text(code, source_start, source_end)

    def append_separator(self, whitespace: str) -> None:
        """Append whitespace that has no source range."""
        source_end = self._fragments[-1].source_end if self._fragments else 0
        self.append_text(whitespace, source_end, source_end)

    def end_sentence(self) -> None:
        """Append a blank line, which ends a sentence."""
        if self._parts and self._parts[-1] != "\n\n":
            self.append_separator("\n\n")

    def get_source_range(self, start: int, end: int) -> CharRange:
        """Return the source range of a non-empty range of the prose."""
        first, last = self._find_fragment(start), self._find_fragment(end - 1)
        return (
            first.source_start + (start - first.prose_start if first.is_aligned else 0),
            last.source_start + end - last.prose_start if last.is_aligned else last.source_end,
        )

    def get_prose_offset(self, source_offset: int) -> int:
        """Return the offset of the first prose character whose source starts at or after `source_offset`."""
        index = bisect_right(self._fragments, source_offset, key=attrgetter("source_end"))
        if index == len(self._fragments):
            return self.length
        fragment = self._fragments[index]
        return fragment.prose_start + fragment.is_aligned * max(0, source_offset - fragment.source_start)

    def _find_fragment(self, offset: int) -> _Fragment:
        return self._fragments[bisect_right(self._fragments, offset, key=attrgetter("prose_start")) - 1]
