"""Reading of the input files of `allennlp predict`. An invalid document becomes an error record."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from io import StringIO
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from coref_g2gt.document import Document
from coref_g2gt.errors import InputError, format_value
from coref_g2gt.formats import conll, conllu
from coref_g2gt.formats.detection import (
    INPUT_SUFFIX_TO_FORMAT,
    MARKUP_FORMATS,
    TEXT_FORMATS,
    detect_format_from_path,
    open_input,
)
from coref_g2gt.formats.file_search import find_files
from coref_g2gt.formats.files import (
    MAX_RECORD_BYTES,
    OVERSIZED_TEXT,
    STDIN_PATH,
    NumberedFragments,
    NumberedLines,
    join_fragments,
    validate_lines,
)
from coref_g2gt.formats.json_records import JSON_FORMATS, read_json_records
from coref_g2gt.formats.jsonlines import Record, get_identifiers
from coref_g2gt.formats.record_keys import CONTENT_KEYS
from coref_g2gt.formats.tables import find_text_column, parse_table
from coref_g2gt.request import validate_document_length

logger = logging.getLogger(__name__)

INPUT_FORMATS = ("text", "jsonl", "json", "csv", "tsv", "conll", "conllu")
COLUMN_FORMATS = {"conll": conll, "conllu": conllu}

_DOCUMENT_START_PATTERN = re.compile(r"\W*#\s*(?:begin document|newdoc)", re.IGNORECASE)
_MIN_BYTES_PER_LINE = 32
"""A shorter line counts as this size, because its memory is mostly object overhead."""


@dataclass(frozen=True)
class InputOptions:
    """The command-line options that determine how files are read."""

    format: str | None = None
    """One of `INPUT_FORMATS`, or None to detect the format."""
    text_column: str | None = None
    """The column or key that holds a record's text, or None to find it by its name."""
    markup: str | None = None
    """The markup of a raw text file, or None to detect it."""
    use_path_as_key: bool = False
    """Whether a raw text file gets its path as its `doc_key`."""


@dataclass(frozen=True)
class InputRecord:
    """One input document, with its location in the input file."""

    path: Path
    line_number: int | None
    """The document's first line, or None if the document is the whole file."""
    format: str
    item: Record | Document | InputError
    """The item to resolve, or the read error, whose message includes the location."""
    source_lines: Sequence[str] = ()
    """The document's original lines, for the `COLUMN_FORMATS`."""
    identifiers: Record = field(default_factory=dict)
    """The `id` and `doc_key` of a record that `item` replaces with an error."""
    index_in_line: int = 0
    """The number of earlier records on the same line, which only a JSON file can have."""

    @property
    def location(self) -> str:
        """The path and the line number, for use in messages."""
        line_suffix = f", line {self.line_number}" if self.line_number else ""
        return f"{self.path}{line_suffix}" + (
            f", record {self.index_in_line + 1}" if self.index_in_line else ""
        )


def find_input_files(sources: Sequence[str], is_output: Callable[[Path], bool]) -> list[Path]:
    """Expand each source to paths with `find_files`. `-` becomes `STDIN_PATH`."""
    suffixes = tuple(INPUT_SUFFIX_TO_FORMAT)
    return [
        path
        for source in sources
        for path in ([STDIN_PATH] if source == "-" else find_files(source, suffixes, is_output))
    ]


def read_input_records(path: Path, options: InputOptions) -> Iterator[InputRecord]:
    """Read one record per document, lazily."""
    try:
        input_format, fragments = open_input(path, options.format)
        suffix_format = detect_format_from_path(path, INPUT_SUFFIX_TO_FORMAT)
        if input_format in TEXT_FORMATS:
            if options.text_column is not None and not options.format and not suffix_format:
                raise InputError(
                    f"{path}: --text-column requires records; select csv or tsv with --input-format"
                )
            detected_markups = [name for name in (input_format, suffix_format) if name in MARKUP_FORMATS]
            markup = options.markup or next(iter(detected_markups), None)
            record = {"document": _read_text(fragments, path), "markup": markup}
            yield InputRecord(
                path, None, "text", record | ({"doc_key": str(path)} if options.use_path_as_key else {})
            )
            return
        if suffix_format in TEXT_FORMATS and not options.format:
            logger.warning("%s: detected the format %s; --input-format overrides it", path, input_format)
        if input_format in COLUMN_FORMATS:
            records = _read_column_records(join_fragments(fragments), path, input_format)
        else:
            records = _read_keyed_records(fragments, path, input_format, options.text_column)
        if first_record := next(records, None):
            yield first_record
            yield from records
        else:
            logger.warning("%s: no documents found", path)
    except InputError as error:
        yield InputRecord(path, None, "text", error)


def _read_text(fragments: NumberedFragments, path: Path) -> str:
    text = StringIO(newline="")
    for line_number, fragment in validate_lines(fragments, path):
        try:
            validate_document_length(text.tell() + len(fragment))
        except InputError as error:
            raise InputError.from_line(path, line_number, error) from None
        text.write(fragment)
    return text.getvalue()


def _read_keyed_records(
    fragments: NumberedFragments, path: Path, input_format: str, text_column: str | None
) -> Iterator[InputRecord]:
    is_json = input_format in JSON_FORMATS
    if is_json:
        records = read_json_records(fragments, path, input_format)
    else:
        table_format = "csv" if input_format == "csv" else "tsv"  # GAP is also a table of texts.
        records = parse_table(join_fragments(fragments), path, table_format, text_column)
    for line_number, line_records in groupby(records, itemgetter(0)):
        for index, (_, record) in enumerate(line_records):
            input_record = InputRecord(path, line_number, input_format, record, index_in_line=index)
            try:
                if isinstance(record, InputError):
                    raise record
                yield (
                    replace(input_record, item=_select_text(record, text_column)) if is_json else input_record
                )
            except InputError as error:
                identifiers = {} if isinstance(record, InputError) else get_identifiers(record)
                located_error = InputError(f"{input_record.location}: {error}")
                yield replace(input_record, item=located_error, identifiers=identifiers)


def _select_text(record: Record, text_column: str | None) -> Record:
    """Return `record` with a content key. The value of `text_column` replaces any other content."""
    if text_column is None and any(record.get(key) is not None for key in CONTENT_KEYS):
        return record
    if text_column is None and {"role", "content"} <= record.keys():
        raise InputError('the record is one chat message; write a chat as {"messages": [...]}')
    key = find_text_column((key for key, value in record.items() if isinstance(value, str)), text_column)
    if key is None:
        expected_keys = ", ".join(map(repr, CONTENT_KEYS if text_column is None else [text_column]))
        raise InputError(
            f"a record must have its text under {'one of ' * (text_column is None)}{expected_keys},"
            f" got {format_value(record)}; select a key whose value is a string with --text-column"
        )
    options = {name: value for name, value in record.items() if name != key and name not in CONTENT_KEYS}
    return options | {"document": record[key]}


def _read_column_records(lines: NumberedLines, path: Path, input_format: str) -> Iterator[InputRecord]:
    format_module = COLUMN_FORMATS[input_format]
    for document_index, document_lines in enumerate(format_module.split_documents(_limit_documents(lines))):
        first_line_number = document_lines[0][0]
        try:
            source_lines = [line for _, line in validate_lines(document_lines, path)]
            for document in format_module.parse_documents(iter(document_lines), path, document_index):
                yield InputRecord(path, first_line_number, input_format, document, source_lines)
        except InputError as error:
            yield InputRecord(path, first_line_number, input_format, error)


def _limit_documents(lines: NumberedLines) -> NumberedLines:
    """Replace a document's lines beyond `MAX_RECORD_BYTES` with one `OVERSIZED_TEXT`."""
    size = 0
    for line_number, line in lines:
        if _DOCUMENT_START_PATTERN.match(line, 0, 100):
            size = 0
        if size <= MAX_RECORD_BYTES:
            size += max(len(line), _MIN_BYTES_PER_LINE)
            yield line_number, line if size <= MAX_RECORD_BYTES else OVERSIZED_TEXT
