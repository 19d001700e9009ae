"""Reading and writing of optionally gzipped UTF-8 files, with bounded memory per line."""

import gzip
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import IO, Any

from coref_g2gt.errors import InputError
from coref_g2gt.utils.atomic_files import write_atomically

NumberedLines = Iterator[tuple[int, str]]
"""Pairs of a one-based line number and a line, including its line ending."""

NumberedFragments = Iterator[tuple[int, str]]
"""Like `NumberedLines`, but a long line is split into several fragments that have the same line number."""

STDIN_PATH = Path("stdin")
"""A sentinel for standard input. It is compared by identity, so a file may also be named `stdin`."""

MAX_FRAGMENT_CHARACTERS = 2**20
MAX_RECORD_BYTES = 64 * 2**20
"""The size limit of one line or record. It fits the longest document with a JSON escape per character."""

# `surrogateescape` decodes an invalid byte to a lone surrogate, and text has no NUL byte.
_INVALID_BYTE_PATTERN = re.compile("[\0\udc80-\udcff]")
_LINE_ENDINGS = ("\n", "\r")


class OversizedText(str):
    """The placeholder for a line or a record that exceeds `MAX_RECORD_BYTES`. `validate_text` rejects it."""


OVERSIZED_TEXT = OversizedText("<oversized>\n")


class BoundedTextBuffer:
    """Concatenates fragments, and discards them once their size exceeds `MAX_RECORD_BYTES`."""

    def __init__(self) -> None:
        self._content: bytearray | None = bytearray()

    def append(self, fragment: str) -> None:
        """Append `fragment`, which was decoded with `surrogateescape`."""
        if self._content is not None:
            self._content += fragment.encode(errors="surrogateescape")
            if len(self._content) > MAX_RECORD_BYTES:
                self._content = None

    def pop_text(self) -> str:
        """Return the text or `OVERSIZED_TEXT`, and clear the buffer."""
        content, self._content = self._content, bytearray()
        return OVERSIZED_TEXT if content is None else content.decode(errors="surrogateescape")


def has_gzip_suffix(path: Path) -> bool:
    """Return True if `path` ends in `.gz`, ignoring case."""
    return path.suffix.lower() == ".gz"


def strip_gzip_suffix(path: Path) -> Path:
    """Return `path` without its `.gz` suffix, if it has one."""
    return path.with_suffix("") if has_gzip_suffix(path) else path


def strip_line(line: str) -> str:
    """Strip surrounding whitespace and a byte order mark, which any line of concatenated files can have."""
    return line.strip().lstrip("\ufeff")


def read_fragments(path: Path) -> NumberedFragments:
    """Read a file lazily, with its line endings unchanged. The caller must apply `validate_text`."""
    source = os.dup(sys.stdin.fileno()) if path is STDIN_PATH else path
    try:
        with _get_open_function(path)(source, "rb") as file:
            yield from decode_fragments(file)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def decode_fragments(stream: IO[bytes]) -> NumberedFragments:
    """Decode `stream` as UTF-8, and close it. Only LF, CRLF and CR end a line."""
    with TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
        line_number = 1
        while fragment := file.readline(MAX_FRAGMENT_CHARACTERS):
            yield line_number, fragment
            line_number += fragment.endswith(_LINE_ENDINGS)


def join_fragments(fragments: NumberedFragments) -> NumberedLines:
    """Yield whole lines. A line that exceeds `MAX_RECORD_BYTES` becomes `OVERSIZED_TEXT`."""
    for line_number, line in fragments:
        if len(line) == MAX_FRAGMENT_CHARACTERS:
            buffer = BoundedTextBuffer()
            while line:
                buffer.append(line)
                line = "" if line.endswith(_LINE_ENDINGS) else next(fragments, (0, ""))[1]
            line = buffer.pop_text()
        yield line_number, line


def validate_text(text: str) -> None:
    """Raise `InputError` if `text` is oversized, or was decoded with `surrogateescape` from invalid UTF-8."""
    if isinstance(text, OversizedText):
        raise InputError(f"a line or a record may have at most {MAX_RECORD_BYTES:,} bytes; split it")
    if match := _INVALID_BYTE_PATTERN.search(text):
        column = match.start() - text.rfind("\n", 0, match.start())
        cause = "the file is binary or UTF-16" if match[0] == "\0" else "the file has another encoding"
        raise InputError(
            f"invalid UTF-8 text (byte 0x{ord(match[0]) & 0xFF:02x} at column {column}):"
            f" {cause}; save it as UTF-8 text"
        )


def validate_lines(lines: Iterable[tuple[int, str]], path: Path) -> NumberedLines:
    """Yield `lines` after checking each with `validate_text`. An error names `path` and the line number."""
    for line_number, line in lines:
        try:
            validate_text(line)
        except InputError as error:
            raise InputError.from_line(path, line_number, error) from None
        yield line_number, line


def read_lines(path: Path) -> NumberedLines:
    """Read and validate a file's lines lazily, with their line endings unchanged."""
    return validate_lines(join_fragments(read_fragments(path)), path)


def read_text(path: Path) -> str:
    """Return a file's content, without a byte order mark and with its line endings unchanged."""
    return "".join(line for _, line in read_lines(path))


@contextmanager
def open_output(path: Path) -> Iterator[IO[str]]:
    """Open a UTF-8 text file that atomically replaces `path` if the block succeeds."""
    open_file = _get_open_function(path)
    with (
        write_atomically(path) as temporary_path,
        open_file(temporary_path, "wt", encoding="utf-8", errors="backslashreplace", newline="\n") as file,
    ):
        yield file


def _get_open_function(path: Path) -> Callable[..., Any]:
    return gzip.open if has_gzip_suffix(path) else open
