"""Reading of the records in a jsonlines or JSON file. An invalid record does not affect the others."""

import json
from collections.abc import Iterator
from pathlib import Path

from coref_g2gt.errors import InputError, format_value
from coref_g2gt.formats.files import NumberedFragments, join_fragments, strip_line, validate_text
from coref_g2gt.formats.json_values import split_json_values
from coref_g2gt.formats.jsonlines import Record

JSON_FORMATS = ("jsonl", "json")


def read_json_records(
    fragments: NumberedFragments, path: Path, json_format: str
) -> Iterator[tuple[int, Record | InputError]]:
    """Yield each record's first line number, with the record or its error."""
    is_jsonlines = json_format == "jsonl"
    for line_number, source in (
        join_fragments(fragments) if is_jsonlines else split_json_values(fragments, path)
    ):
        try:
            validate_text(source)
            if strip_line(source):
                yield line_number, parse_json_record(source, is_jsonlines)
        except InputError as error:
            yield line_number, error


def parse_json_record(source: str, is_jsonlines: bool = True) -> Record:
    """Decode one JSON object, or raise `InputError`. In a JSON array, a string is a record's `document`."""
    source = strip_line(source)
    expectation = "expected one JSON object per line" if is_jsonlines else "expected a JSON object"
    try:
        record = json.loads(source)
    except json.JSONDecodeError as error:
        location = f"line {error.lineno} of the record, " * (error.lineno > 1) + f"column {error.colno}"
        raise InputError(f"{expectation}, got {format_value(source)} ({error.msg}, at {location})") from None
    except RecursionError:
        raise InputError(f"the JSON is nested too deeply: {format_value(source)}") from None
    except ValueError as error:  # An integer exceeds Python's limit on the number of digits.
        raise InputError(str(error)) from None
    if isinstance(record, str) and not is_jsonlines:
        return {"document": record}
    if not isinstance(record, dict):
        raise InputError(f"{expectation}, got {format_value(source)}")
    return record
