"""Writing of CSV files whose text a spreadsheet does not evaluate."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import IO

_BYTE_ORDER_MARK = "\ufeff"
"""Excel needs it to decode a CSV file as UTF-8."""

# Some spreadsheets ignore leading whitespace and control characters, or accept the full-width operators.
_FORMULA_START = r"(?=[\s\0-\x1f\ufeff\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])"
# A spreadsheet that splits at semicolons or tabs ignores our quoting, so a cell can also start after those.
_UNSAFE_POSITION_PATTERN = re.compile(rf"^(?=[\t\r\n])|^{_FORMULA_START}|(?<=[;\t\r\n])(?=[ \"]*[=+\-@])")


def escape_formula(text: str) -> str:
    """Insert an apostrophe wherever a spreadsheet could start to parse `text` as a formula."""
    return _UNSAFE_POSITION_PATTERN.sub("'", text)


def write_csv(file: IO[str], column_names: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Write a header and `rows`. None becomes an empty cell, and a list or a dict becomes JSON."""
    file.write(_BYTE_ORDER_MARK)
    writer = csv.DictWriter(file, column_names)
    writer.writeheader()
    writer.writerows({name: _format_cell(value) for name, value in row.items()} for row in rows)


def _format_cell(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    return escape_formula(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
