"""CSV and TSV files with a header row, in which each row is one document."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from more_itertools import peekable

from coref_g2gt.errors import InputError, format_value
from coref_g2gt.formats.files import MAX_RECORD_BYTES, NumberedLines, OversizedText, validate_text

logger = logging.getLogger(__name__)

_PRIMARY_TEXT_NAMES = ("document", "text")
_SECONDARY_TEXT_NAMES = (
    *("content", "contents", "body", "full_text", "raw_text", "article", "passage", "paragraph", "sentence"),
    *("story", "transcript", "review", "review_text", "comment", "message", "abstract", "context"),
)
_IDENTIFIER_NAMES = ("id", "doc_key")
_FORMAT_TO_DELIMITERS = {"csv": ",;\t|", "tsv": "\t,;|"}
_HEADER_CELL_PATTERN = re.compile(r'"[\w .:-]*"|(?:[\w.-]+(?: [\w-]+)?)?')
_MAX_TITLE_LINES = 20
_MAX_HEADER_CHARACTERS = 100_000
_MAX_ROW_CHARACTERS = MAX_RECORD_BYTES // 4
"""The `csv` module uses four bytes per character."""
_MAX_ROW_LINES = 500_000


class _Header(NamedTuple):
    names: list[str]
    delimiter: str
    text_index: int


def find_text_column(names: Iterable[str], text_column: str | None = None) -> str | None:
    """Return the name that equals `text_column` or, by default, that is a usual name of a text column.

    Case and surrounding spaces are ignored. Raises `InputError` if several names are equally likely.
    """
    names = list(names)
    if text_column is not None and names.count(text_column) == 1:
        return text_column
    tiers = [_PRIMARY_TEXT_NAMES, _SECONDARY_TEXT_NAMES] if text_column is None else [(text_column,)]
    for tier in tiers:
        expected_names = set(map(_normalise_name, tier))
        matches = [name for name in names if _normalise_name(name) in expected_names]
        if len(matches) > 1:
            raise InputError(f"the text could be in any of {matches}; select one with --text-column")
        if matches:
            return matches[0]
    return None


def detect_table_format(line: str) -> str | None:
    """Return `csv` or `tsv` if `line` is evidently a header row that has a text column."""
    for delimiter in ",;\t" if len(line) < _MAX_HEADER_CHARACTERS else "":
        cells = line.split(delimiter)
        names = {_normalise_name(cell.strip('"')) for cell in cells}
        has_known_name = not names.isdisjoint(_PRIMARY_TEXT_NAMES + _SECONDARY_TEXT_NAMES + _IDENTIFIER_NAMES)
        if (
            len(cells) > 1
            and cells[-1]
            and has_known_name
            and all(map(_HEADER_CELL_PATTERN.fullmatch, cells))
        ):
            return "tsv" if delimiter == "\t" else "csv"
    return None


def parse_table(
    lines: NumberedLines, path: Path, table_format: str, text_column: str | None = None
) -> Iterator[tuple[int, dict[str, Any] | InputError]]:
    """Yield each row's line number, with its record (`document`, `id` and `doc_key`) or its error.

    Raises `InputError` if no header row has a text column.
    """
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_ROW_CHARACTERS))  # The default is 131,072.
    header = _read_header(lines, path, _FORMAT_TO_DELIMITERS[table_format], text_column)
    if header is None:
        return
    names = list(map(_normalise_name, header.names))
    key_to_index = {name: names.index(name) for name in _IDENTIFIER_NAMES if name in names}
    key_to_index["document"] = header.text_index
    remaining_lines = peekable(lines)
    while remaining_lines:
        line_number = remaining_lines.peek()[0]
        try:
            cells = _read_row(remaining_lines, header)
            if cells == header.names or not any(map(str.strip, cells)):  # Concatenated files repeat headers.
                continue
            if len(cells) <= header.text_index or any(map(str.strip, cells[len(names) :])):
                raise InputError(
                    f"the row has {len(cells)} cells, but the header has {len(names)};"
                    f" quote each cell that contains {header.delimiter!r} or a line break"
                )
            yield (
                line_number,
                {key: cells[index] for key, index in key_to_index.items() if index < len(cells)},
            )
        except InputError as error:
            yield line_number, error


def _normalise_name(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lstrip("\ufeff").casefold())


def _read_header(
    lines: NumberedLines, path: Path, delimiters: str, text_column: str | None
) -> _Header | None:
    """Consume the lines up to the first row that has a text column. Return None if the file is blank."""
    title_lines: list[str] = []
    non_blank_lines = ((number, line) for number, line in lines if line.strip(delimiters + ' "\r\n'))
    for line_number, line in islice(non_blank_lines, _MAX_TITLE_LINES + 1):
        try:
            validate_text(line)
            header = _parse_header(line, delimiters, text_column)
        except InputError as error:
            raise InputError.from_line(path, line_number, error) from None
        # Below a full row, a cell such as "review" is a value and not a column name.
        if header and not any(_is_full_row(title, header) for title in title_lines):
            if title_lines:
                logger.warning("%s: skipped the lines above the header, which is line %d", path, line_number)
            return header
        if not re.fullmatch(r"sep=.\s*", line):  # Excel's delimiter declaration.
            title_lines.append(line[:_MAX_HEADER_CHARACTERS].strip("\r\n"))
    if not title_lines:
        return None
    expected_name = "'text', 'document' or another usual name" if text_column is None else repr(text_column)
    raise InputError(
        f"{path}: the header {format_value(title_lines[0])} has no column named {expected_name};"
        " add a header row, or select a column with --text-column"
    )


def _parse_header(line: str, delimiters: str, text_column: str | None) -> _Header | None:
    if len(line) > _MAX_HEADER_CHARACTERS:
        return None
    rows = {delimiter: _split_line(line, delimiter) for delimiter in delimiters}
    delimiter = max(rows, key=lambda delimiter: len(rows[delimiter]))
    name = find_text_column(rows[delimiter], text_column)
    return None if name is None else _Header(rows[delimiter], delimiter, rows[delimiter].index(name))


def _split_line(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _is_full_row(line: str, header: _Header) -> bool:
    """One cell of a wide row may be empty, because pandas does not name its index column."""
    column_count = len(header.names)
    cell_count = sum(bool(cell.strip()) for cell in _split_line(line, header.delimiter))
    return cell_count >= column_count - (column_count > 2)


def _read_row(lines: peekable[tuple[int, str]], header: _Header) -> list[str]:
    """Consume one row. Not all TSV writers quote cells, so a TSV row with invalid quoting is literal."""
    row_lines: list[tuple[int, str]] = []
    is_tsv, column_count = header.delimiter == "\t", len(header.names)
    source = _record_row_lines(lines, row_lines)
    try:
        cells = next(csv.reader(source, delimiter=header.delimiter, skipinitialspace=not is_tsv, strict=True))
        is_literal = is_tsv and len(row_lines) > 1 and column_count > 1
        is_literal = is_literal and all(line.count("\t") == column_count - 1 for _, line in row_lines)
    except csv.Error as error:
        if not is_tsv:
            raise InputError(
                f"invalid quoting in the row that ends at line {row_lines[-1][0]} ({error});"
                ' write a quotation mark inside a quoted cell as ""'
            ) from None
        is_literal = True
    if is_literal:
        lines.prepend(*row_lines[1:])
        del row_lines[1:]
        cells = row_lines[0][1].rstrip("\r\n").split("\t")
    for _, line in row_lines:
        validate_text(line)
    return cells


def _record_row_lines(lines: NumberedLines, row_lines: list[tuple[int, str]]) -> Iterator[str]:
    """Yield lines and append them to `row_lines`. Raises `InputError` at the size limit of a row."""
    char_count = 0
    for line_number, line in lines:
        row_lines.append((line_number, line))
        char_count += len(line)
        if (
            isinstance(line, OversizedText)
            or char_count > _MAX_ROW_CHARACTERS
            or len(row_lines) > _MAX_ROW_LINES
        ):
            raise InputError(
                f"a row may have at most {_MAX_ROW_CHARACTERS:,} characters and {_MAX_ROW_LINES:,} lines,"
                f" which it exceeds at line {line_number}; split it, or close its quotation mark"
            )
        yield line
