import json
import random
from pathlib import Path

import pytest

from coref_g2gt.errors import InputError
from coref_g2gt.formats.json_records import read_json_records


def read_records(text, fragment_length=1000):
    fragments = (
        (line_number, line[start : start + fragment_length])
        for line_number, line in enumerate(text.splitlines(keepends=True), 1)
        for start in range(0, len(line), fragment_length)
    )
    return read_json_records(fragments, Path("a.json"), "json")


def generate_value(rng, depth):
    text = "".join(rng.choices('ab "\\[]{},:\n\u00c5', k=rng.randrange(6)))
    if not depth:
        return rng.choice([text, text, 1.5, None])
    values = [generate_value(rng, rng.randrange(depth)) for _ in range(rng.randrange(4))]
    return rng.choice([values, {text + str(index): value for index, value in enumerate(values)}])


def test_records_equal_json_module_output_for_any_fragment_boundaries():
    for seed in range(300):
        rng = random.Random(seed)
        records = [{"value": generate_value(rng, 3)} for _ in range(rng.randrange(4))]
        indent = rng.choice([None, 0, 2])
        array = json.dumps(records, indent=indent, ensure_ascii=False)
        for text in (array, "\n".join(json.dumps(record, indent=indent) for record in records)):
            assert [record for _, record in read_records(text, rng.choice([1, 2, 3, 1000]))] == records


def test_invalid_element_does_not_affect_others():
    first, number, malformed, last = read_records('["Hi",\n17,\n{"a":\n x},\n{"id": 2}]')
    assert (first, last) == ((1, {"document": "Hi"}), (5, {"id": 2}))
    assert (number[0], str(number[1])) == (2, "expected a JSON object, got '17'")
    assert malformed[0] == 3
    assert "line 2 of the record, column 2" in str(malformed[1])


def test_truncated_array_is_reported():
    with pytest.raises(InputError, match="line 1: the JSON array has no closing"):
        list(read_records('[{"id": 1},\n'))
    assert isinstance(list(read_records('[{"id": 1}, {"id": "'))[1][1], InputError)
