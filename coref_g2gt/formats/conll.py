"""The CoNLL-2012 format, and its variants with fewer columns."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from coref_g2gt.document import Document
from coref_g2gt.errors import InputError, format_value
from coref_g2gt.formats.brackets import (
    DocumentBuilder,
    format_bracket_cells,
    parse_brackets,
    split_at_document_starts,
)
from coref_g2gt.formats.files import NumberedLines, strip_gzip_suffix, strip_line

BEGIN_DOCUMENT_PATTERN = re.compile(r"#\s*begin document\b(.*)", re.IGNORECASE)
_END_DOCUMENT_PATTERN = re.compile(r"#\s*end document\b", re.IGNORECASE)
_TITLE_PATTERN = re.compile(r"\((.*)\);?(?:\s*part\s+(\d+))?")
_KEY_WITH_PART_PATTERN = re.compile(r"(.+)_(0|[1-9][0-9]{0,2})")
_EMPTY_LABELS = ("-", "_", "*")


class _RowLayout(NamedTuple):
    word_column: int
    has_speaker: bool


def split_documents(lines: NumberedLines) -> Iterator[list[tuple[int, str]]]:
    """Yield the lines of each document without parsing them."""
    return split_at_document_starts(lines, BEGIN_DOCUMENT_PATTERN.match)


def parse_documents(lines: NumberedLines, path: Path, first_document_index: int = 0) -> Iterator[Document]:
    """Parse the documents in `lines`. An error names `path` and the line number.

    The key of an unnamed document comes from its document id column or, without one, from the file's stem
    and its index in the file. `first_document_index` is the number of documents that precede `lines`.
    """
    builder: DocumentBuilder | None = None
    layout = None
    begin_line_number, document_index = 0, first_document_index
    is_named = False
    for line_number, source_line in lines:
        line = strip_line(source_line)
        if not line:
            if builder:
                builder.end_sentence()
        elif begin_match := BEGIN_DOCUMENT_PATTERN.match(line):
            if builder:
                break
            default_key = strip_gzip_suffix(path).stem + (f"_{document_index}" if document_index else "")
            key = _parse_key(begin_match[1].strip())
            builder, is_named = DocumentBuilder(key or default_key, path), bool(key)
            header = source_line.rstrip("\r\n").lstrip("\ufeff")
            builder.conll_header = None if header == _format_default_header(key) else header
            layout, begin_line_number = None, line_number
            document_index += 1
        elif builder and _END_DOCUMENT_PATTERN.match(line):
            yield builder.build_document()
            builder = None
        elif builder and not _is_comment(line):
            columns = _split_columns(line)
            if not is_named and not builder.words:
                builder.key = _parse_key_from_row(columns) or builder.key
            try:
                layout = _add_row(builder, columns, layout, line_number)
            except InputError as error:
                raise InputError.from_line(path, line_number, error) from None
        elif not line.startswith("#") or _END_DOCUMENT_PATTERN.match(line):
            cause = f"expected '#begin document', got {format_value(line)}"
            raise InputError.from_line(path, line_number, cause)
    if builder:
        cause = f"document {builder.key!r} has no '#end document'"
        raise InputError.from_line(path, begin_line_number, cause)


def _parse_key(title: str) -> str:
    """Convert `(name); part 002` to `name_2`. A title in any other form is returned unchanged."""
    match = _TITLE_PATTERN.fullmatch(title)
    if not match:
        return title
    return match[1] if match[2] is None else f"{match[1]}_{int(match[2])}"


def _parse_key_from_row(columns: list[str]) -> str | None:
    """Return the key for a row's document id and part number, or None if it lacks those columns."""
    if len(columns) < 5 or columns[0] in _EMPTY_LABELS or not (columns[1] + columns[2]).isdecimal():
        return None
    part = columns[1].lstrip("0")
    return f"{columns[0]}_{part}" if part else columns[0]


def _is_comment(line: str) -> bool:
    """A row can also start with `#`, but it ends with a coreference label."""
    last_cell = line.split()[-1]
    return (
        line.startswith("#") and last_cell not in _EMPTY_LABELS and not re.search(r"\(\d+$|\d\)$", last_cell)
    )


def _split_columns(line: str) -> list[str]:
    """Split at tabs, which permit empty cells and cells with spaces, or else at spaces, as in OntoNotes."""
    cells = [cell.strip() for cell in line.split("\t")]
    return cells if len(cells) > 1 and " " not in cells[0] else line.split()


def _add_row(
    builder: DocumentBuilder, columns: list[str], expected_layout: _RowLayout | None, line_number: int
) -> _RowLayout:
    """Add a row's word and brackets to `builder`, and return the row's layout."""
    if len(columns) < 2:
        raise InputError(f"expected at least a word and a coreference label, got {format_value(columns)}")
    layout = _RowLayout(word_column=min(len(columns) - 2, 3), has_speaker=len(columns) > 10)
    if expected_layout and layout != expected_layout:
        raise InputError(f"this row has {len(columns)} columns, which is inconsistent with the previous rows")
    builder.add_word(columns[layout.word_column], columns[9] if layout.has_speaker else None)
    if columns[-1] in _EMPTY_LABELS:
        return layout
    # The official scorer processes single-word mentions, then opening brackets, then closing brackets.
    brackets = sorted(
        parse_brackets(columns[-1]), key=lambda bracket: (not bracket.opens, not bracket.closes)
    )
    for bracket in brackets:
        if bracket.opens:
            builder.open_mention(bracket.label, len(builder.words) - 1, line_number)
        if bracket.closes:
            span = builder.close_mention(bracket.label)
            builder.clusters[bracket.label].append(span)
    return layout


def _split_key(key: str) -> tuple[str, int | None]:
    """Return the name and the part number, or None if `key` does not end in one."""
    match = _KEY_WITH_PART_PATTERN.fullmatch(key)
    return (match[1], int(match[2])) if match else (key, None)


def _format_default_header(key: str) -> str:
    name, part = _split_key(key)
    return f"#begin document ({name});" + ("" if part is None else f" part {part:03}")


def _format_header(document: Document) -> str:
    """Return the original `#begin document` line, unless it names a key other than the document's.

    The official scorer pairs documents by the exact text of this line.
    """
    header = document.conll_header or ""
    match = BEGIN_DOCUMENT_PATTERN.fullmatch(header.strip())
    if match and not re.search(r"[\r\n]", header) and _parse_key(match[1].strip()) in ("", document.key):
        return header
    return _format_default_header(document.key)


def format_document(document: Document, document_index: int = 0) -> str:
    """Return `document` in the 12-column CoNLL-2012 format, with placeholders for tags and parses.

    `document_index` is unused. It exists for the signature to match `conllu.format_document`.
    """
    labels = format_bracket_cells(document, "|")
    name, part = _split_key(document.key)
    lines = [_format_header(document)]
    document_id = re.sub(r"[\s#]", "_", name) or "-"
    for sentence in document.sentence_ranges:
        for word_number, index in enumerate(sentence):
            word, speaker, label = (
                document.words[index],
                document.speakers[index] or "-",
                labels[index] or "-",
            )
            # OntoNotes uses the tag XX for a word without a part of speech or a parse.
            lines.append(
                f"{document_id}\t{part or 0}\t{word_number}\t{word}\tXX\t*\t-\t-\t-\t{speaker}\t*\t{label}"
            )
        lines.append("")
    return "\n".join([*lines, "#end document\n"])


def relabel_lines(lines: Sequence[str], document: Document, document_index: int = 0) -> str:
    """Return the source `lines` of `document`, with the last column replaced by its clusters.

    `document_index` is unused. It exists for the signature to match `conllu.relabel_lines`.
    """
    labels = iter(format_bracket_cells(document, "|"))
    output_lines = []
    for line in lines:
        line = line.rstrip("\r\n").lstrip("\ufeff")
        output_lines.append(_relabel_row(line, next(labels)) if _is_row(line.strip()) else line)
    return "".join(line + "\n" for line in output_lines)


def _is_row(line: str) -> bool:
    return bool(line) and not (
        BEGIN_DOCUMENT_PATTERN.match(line) or _END_DOCUMENT_PATTERN.match(line) or _is_comment(line)
    )


def _relabel_row(line: str, label: str) -> str:
    columns = _split_columns(line.strip())
    old_label = columns[-1]
    # LitBank's last column is empty for a word without a label.
    if line.endswith("\t") and old_label in _EMPTY_LABELS and len(columns) > 10:
        return line + label
    empty_label = old_label if old_label in _EMPTY_LABELS else "-"
    return line.rstrip().removesuffix(old_label) + (label or empty_label)
