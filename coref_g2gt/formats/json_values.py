"""Streaming of the records in a JSON file: the elements of an array, or a sequence of objects.

`json.load` and incremental parsers hold a whole string in memory, and stop at the first invalid record. This
module only finds each record's boundaries, so that its size is limited and its errors are isolated.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from coref_g2gt.errors import InputError
from coref_g2gt.formats.files import BoundedTextBuffer, NumberedFragments

_SEPARATOR_PATTERN = re.compile(r"[\s,\ufeff]*")
_STRING_CONTENT_PATTERN = re.compile(r'(?:[^"\\]++|\\.)*+', re.DOTALL)
_NESTED_CONTENT_PATTERN = re.compile(rf'(?:[^"\[\]{{}}]++|"{_STRING_CONTENT_PATTERN.pattern}")*+', re.DOTALL)
_SCALAR_PATTERN = re.compile(r'(?:[^"\[\]{},][^\[\]{},\r\n]*)?')


def split_json_values(fragments: NumberedFragments, path: Path) -> Iterator[tuple[int, str]]:
    """Yield the first line number and the source of each top-level value or, for an array, each element.

    Raises `InputError` at the end if an array is not closed.
    """
    buffer, scanner = BoundedTextBuffer(), _ValueScanner()
    array_line_number = value_line_number = 0  # 0 means outside an array or a value.
    for line_number, fragment in fragments:
        index = 0
        while index < len(fragment):
            if not value_line_number:
                index = _skip_pattern(_SEPARATOR_PATTERN, fragment, index)
                if index == len(fragment):
                    break
                if fragment[index] == ("]" if array_line_number else "["):
                    array_line_number = 0 if array_line_number else line_number
                    index += 1
                    continue
                value_line_number = line_number
            end = scanner.find_end(fragment, index)
            buffer.append(fragment[index:end])
            if end is None:
                break
            yield value_line_number, buffer.pop_text()
            value_line_number, index = 0, end
    if value_line_number:
        yield value_line_number, buffer.pop_text()
    elif array_line_number:
        raise InputError.from_line(path, array_line_number, "the JSON array has no closing ']'")


class _ValueScanner:
    """Tracks the nesting depth and the string state of one JSON value across fragments."""

    def __init__(self) -> None:
        self._depth = 0
        self._is_in_string = self._is_escaped = False

    def find_end(self, fragment: str, index: int) -> int | None:
        """Scan from `index`, and return the value's end index, or None if it continues after `fragment`."""
        index, self._is_escaped = index + self._is_escaped, False
        while True:
            if self._is_in_string:
                if '"' not in fragment and "\\" not in fragment:  # This is faster than the pattern.
                    return None
                index = _skip_pattern(_STRING_CONTENT_PATTERN, fragment, index)
            elif self._depth:
                index = _skip_pattern(_NESTED_CONTENT_PATTERN, fragment, index)
            elif (end := _skip_pattern(_SCALAR_PATTERN, fragment, index)) > index:
                return end
            if index == len(fragment):
                return None
            character, index = fragment[index], index + 1
            if character == "\\":
                self._is_escaped = True
                return None
            if character == '"':
                self._is_in_string = not self._is_in_string
            else:
                self._depth = max(0, self._depth + (1 if character in "[{" else -1))
            if not self._depth and not self._is_in_string:
                return index


def _skip_pattern(pattern: re.Pattern[str], text: str, index: int) -> int:
    match = pattern.match(text, index)
    return match.end() if match else index
