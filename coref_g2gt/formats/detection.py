"""Detection of an input file's format from its name and content, for every command."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from coref_g2gt.errors import InputError
from coref_g2gt.formats import conll, gap
from coref_g2gt.formats.binary_formats import BINARY_SUFFIX_TO_NAME, find_binary_format
from coref_g2gt.formats.files import (
    MAX_FRAGMENT_CHARACTERS,
    NumberedFragments,
    read_fragments,
    strip_gzip_suffix,
    strip_line,
)
from coref_g2gt.formats.tables import detect_table_format

CORPUS_SUFFIX_TO_FORMAT = {
    "conll": "conll",  # There is no leading dot, so that OntoNotes' `.v4_gold_conll` matches.
    ".conllu": "conllu",
    ".jsonl": "jsonl",
    ".jsonlines": "jsonl",
    ".ndjson": "jsonl",
}
INPUT_SUFFIX_TO_FORMAT = (
    CORPUS_SUFFIX_TO_FORMAT
    | {".json": "json", ".csv": "csv", ".tsv": "tsv"}
    | dict.fromkeys((".txt", ".text", ".vtt", ".srt"), "text")
    | dict.fromkeys((".md", ".markdown"), "markdown")
    | dict.fromkeys((".html", ".htm", ".xhtml"), "html")
)
MARKUP_FORMATS = ("markdown", "html")
TEXT_FORMATS = ("text", *MARKUP_FORMATS)
"""The formats in which the whole file is one document of raw text."""

_MAX_PEEKED_LINES = 1000
# A leading brace or bracket is not sufficient, because raw text can also start with one.
_JSON_STRING = r'"(?:[^"\\]|\\.)*+"'
_JSON_OBJECT_PATTERN = re.compile(rf"\{{\s*(?:{_JSON_STRING}\s*:|\}}$)")
_JSON_OBJECT_ARRAY_PATTERN = re.compile(rf"\[\s*{_JSON_OBJECT_PATTERN.pattern}")
_JSON_STRING_ARRAY_PATTERN = re.compile(rf'\[\s*{_JSON_STRING}\s*(?:,\s*"|\]$)')
_CONLLU_COMMENT_PATTERN = re.compile(r"#\s*(?:newdoc$|(?:newdoc id|sent_id|global\.\w+)\s*=)")
_CONLLU_ROW_PATTERN = re.compile(r"[01](?:[-.]\d+)?(?:\t[^\t]+){9}")
_CONLL_ROW_PATTERN = re.compile(r"\S+\s+\d+\s+[01]\s+\S+\s.*(?<=\s)(?:-|_|\([\d()|]+)")
_HTML_PATTERN = re.compile(r"<(?:!doctype html|html[\s>])", re.IGNORECASE)


class InputFile(NamedTuple):
    """An open file and its format."""

    format: str
    """A value of `INPUT_SUFFIX_TO_FORMAT`, or `gap`."""
    fragments: NumberedFragments


def open_input(path: Path, file_format: str | None = None) -> InputFile:
    """Open a file, and detect its format unless `file_format` is given. Raises `InputError` for binary files.

    The content takes precedence over the suffix, and the default is `text`. Only the lines that determine the
    format are read, so that a pipe does not block.
    """
    fragments = read_fragments(path)
    peeked_fragments = list(islice(fragments, 1))
    binary_format = find_binary_format(peeked_fragments[0][1]) if peeked_fragments else None
    if binary_format or not file_format:
        binary_format = detect_format_from_path(path, BINARY_SUFFIX_TO_NAME) or binary_format
    if binary_format:
        raise InputError(f"{path}: the format is {binary_format}, which is not supported; use UTF-8 text")
    if not file_format:
        suffix_format = detect_format_from_path(path, INPUT_SUFFIX_TO_FORMAT)
        lines = _peek_non_blank_lines(fragments, peeked_fragments)
        file_format = _detect_format_from_content(lines, suffix_format) or suffix_format or "text"
        if file_format == "xml":
            raise InputError(f"{path}: the format is XML, which is not supported; extract its text")
    return InputFile(file_format, chain(peeked_fragments, fragments))


def detect_format_from_path(path: Path, suffix_to_format: Mapping[str, str]) -> str | None:
    """Return the format for the suffix of `path`, ignoring case and `.gz`, or None if no suffix matches."""
    name = strip_gzip_suffix(path).name.lower()
    return next((value for suffix, value in suffix_to_format.items() if name.endswith(suffix)), None)


def _peek_non_blank_lines(fragments: NumberedFragments, peeked: list[tuple[int, str]]) -> Iterator[str]:
    """Yield the first lines, stripped. Each fragment that is consumed is appended to `peeked`."""
    index = char_count = 0
    while index < min(len(peeked), _MAX_PEEKED_LINES):
        fragment = peeked[index][1]
        if line := strip_line(fragment):
            yield line
        char_count += len(fragment)
        if char_count < MAX_FRAGMENT_CHARACTERS:
            peeked.extend(islice(fragments, 1))
        index += 1


def _detect_format_from_content(lines: Iterator[str], suffix_format: str | None) -> str | None:
    line = next(lines, "")
    if line.startswith(("{", "[")):
        return _detect_json_format(line, lines, suffix_format)
    if line.startswith(gap.HEADER_PREFIX):
        return "gap"
    if line.startswith("<?xml") and suffix_format != "html":
        return "xml"
    if suffix_format in (None, "text"):
        if _HTML_PATTERN.match(line):
            return "html"
        if table_format := detect_table_format(line):
            return table_format
    return _detect_column_format(chain([line], lines), has_table_suffix=suffix_format in ("csv", "tsv"))


def _detect_json_format(first_line: str, lines: Iterator[str], suffix_format: str | None) -> str | None:
    is_pretty_printed = not first_line.strip("[{ ")
    prefix = first_line + "".join(islice(lines, 2)) if is_pretty_printed else first_line
    if _JSON_OBJECT_PATTERN.match(prefix):
        continues = first_line.endswith((",", "[", "{")) and len(first_line) < MAX_FRAGMENT_CHARACTERS // 2
        return "json" if is_pretty_printed or (continues and suffix_format != "jsonl") else "jsonl"
    if _JSON_OBJECT_ARRAY_PATTERN.match(prefix):
        return "json"
    return "json" if suffix_format != "jsonl" and _JSON_STRING_ARRAY_PATTERN.match(prefix) else None


def _detect_column_format(lines: Iterator[str], has_table_suffix: bool) -> str | None:
    for line in lines:
        if conll.BEGIN_DOCUMENT_PATTERN.match(line):
            return "conll"
        if _CONLLU_COMMENT_PATTERN.match(line) or _CONLLU_ROW_PATTERN.fullmatch(line):
            return "conllu"
        if not line.startswith("#"):
            return "conll" if not has_table_suffix and _CONLL_ROW_PATTERN.fullmatch(line) else None
    return None
