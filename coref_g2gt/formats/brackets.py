"""The bracket notation for mentions that CoNLL-2012 and CoNLL-U share."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from coref_g2gt.document import Document, Span, find_crossing_spans
from coref_g2gt.errors import InputError, format_value
from coref_g2gt.formats.files import NumberedLines, strip_line

_BRACKET_PATTERN = re.compile(r"(\()?([^()|]+)(\))?\|?")
_INVALID_CELL_PATTERN = re.compile(r"[\t\r\n\0]|^\s|\s$")


class Bracket(NamedTuple):
    """A mention boundary with its cluster's label. A single-word mention both opens and closes."""

    label: str
    opens: bool
    closes: bool


def parse_brackets(cell: str) -> list[Bracket]:
    """Parse a cell such as `(3|(12)` or `(3(12)`."""
    matches = list(_BRACKET_PATTERN.finditer(cell))
    if "".join(match[0] for match in matches) != cell or not all(match[1] or match[3] for match in matches):
        raise InputError(f"{format_value(cell)} is not a coreference label, such as (3, (3), 3) or -")
    return [Bracket(match[2], bool(match[1]), bool(match[3])) for match in matches]


def split_at_document_starts(
    lines: NumberedLines, is_document_start: Callable[[str], object]
) -> Iterator[list[tuple[int, str]]]:
    """Yield the lines of each document. Comments before the first document are included in it."""
    document_lines: list[tuple[int, str]] = []
    has_content = False
    for line_number, line in lines:
        stripped_line = strip_line(line)
        is_start = is_document_start(stripped_line)
        if is_start and has_content:
            yield document_lines
            document_lines = []
        has_content = has_content or bool(is_start) or stripped_line[:1] not in ("", "#")
        document_lines.append((line_number, line))
    if document_lines:
        yield document_lines


class DocumentBuilder:
    """Accumulates a document's words, and matches its opening and closing brackets."""

    def __init__(self, key: str, path: Path) -> None:
        self.key = key
        self.path = path
        self.conll_header: str | None = None
        self.words: list[str] = []
        self.speakers: list[str | None] = []
        self.clusters: dict[str, list[Span]] = {}
        self._sentence_starts = [0]
        # For each label, a stack of (word index, line number).
        self._open_mentions: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)

    def add_word(self, word: str, speaker: str | None) -> None:
        """Append a word to the current sentence."""
        self.words.append(word)
        self.speakers.append(speaker)

    def end_sentence(self) -> None:
        """Insert a sentence boundary after the last word."""
        self._sentence_starts.append(len(self.words))

    def open_mention(self, label: str, start: int, line_number: int) -> None:
        """Open a mention of the cluster `label` at the word index `start`."""
        self.clusters.setdefault(label, [])
        self._open_mentions[label].append((start, line_number))

    def close_mention(self, label: str) -> Span:
        """Close the innermost open mention of `label` at the last word, and return its span."""
        if not self._open_mentions[label]:
            cause = f"{format_value(label + ')')} closes a mention that was never opened"
            if unclosed_mentions := self._get_unclosed_mentions():
                line_number, open_label = max(unclosed_mentions)
                cause += f"; the last open bracket is {format_value('(' + open_label)} on line {line_number}"
            raise InputError(cause)
        start, _ = self._open_mentions[label].pop()
        return start, len(self.words) - 1

    def _get_unclosed_mentions(self) -> list[tuple[int, str]]:
        """Return the line number and the label of each open mention."""
        return [
            (line_number, label) for label, stack in self._open_mentions.items() for _, line_number in stack
        ]

    def build_document(self) -> Document:
        """Return the document. Raises `InputError` if a mention is still open."""
        if unclosed_mentions := self._get_unclosed_mentions():
            line_number, label = min(unclosed_mentions)
            cause = f"{format_value('(' + label)} opens a mention that is never closed"
            raise InputError.from_line(self.path, line_number, cause)
        clusters = list(self.clusters.values())
        document = Document(self.words, self._sentence_starts, self.speakers, clusters, self.key)
        document.conll_header = self.conll_header
        return document


def format_bracket_cells(
    document: Document, separator: str, format_labels: Callable[[int, Span], tuple[str, str]] | None = None
) -> list[str]:
    """Return each word's brackets, joined by `separator`.

    `format_labels` maps a one-based cluster number and a span to the labels of the opening and the closing
    bracket. By default, both are the cluster number.

    Raises `InputError` if the column formats cannot represent `document`.
    """
    for value in {document.key, *document.words, *filter(None, document.speakers)}:
        if _INVALID_CELL_PATTERN.search(value):
            cause = f"{format_value(value)} has a tab, a line break, or leading or trailing whitespace"
            raise _create_unrepresentable_error(document, cause)
    for cluster in document.clusters:
        if crossing_spans := find_crossing_spans(cluster):
            first_span, second_span = map(list, crossing_spans)
            cause = f"the mentions {first_span} and {second_span} of one cluster cross"
            raise _create_unrepresentable_error(document, cause)

    # Closing brackets (innermost first) sort before opening brackets (outermost first). CorefUD requires a
    # single-word mention to come last if a longer mention opens on its word, and otherwise first.
    opening_words = {start for cluster in document.clusters for start, end in cluster if start < end}
    cells: list[list[tuple[int, int, str]]] = [[] for _ in document.words]
    for number, cluster in enumerate(document.clusters, 1):
        for start, end in cluster:
            opening, closing = format_labels(number, (start, end)) if format_labels else (number, number)
            if start == end:
                cells[start].append((int(start in opening_words), -end, f"({opening})"))
            else:
                cells[start].append((1, -end, f"({opening}"))
                cells[end].append((0, -start, f"{closing})"))
    return [separator.join(bracket for _, _, bracket in sorted(cell)) for cell in cells]


def _create_unrepresentable_error(document: Document, cause: str) -> InputError:
    return InputError(f"document {document.key!r}: {cause}, which CoNLL cannot represent; use jsonlines")
