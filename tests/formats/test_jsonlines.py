import json

import pytest

from coref_g2gt.errors import InputError
from tests.formats.helpers import get_cluster_texts, write_and_read_documents


@pytest.mark.parametrize(
    ("speakers", "expected"),
    [
        (["A", None], ["A", "A", None]),
        ([["A", "_"], ["-"]], ["A", None, None]),
        (["", [2]], [None, None, "2"]),
        (None, [None] * 3),
    ],
)
def test_speakers_are_expanded_to_words(tmp_path, speakers, expected):
    record = {"sentences": [["a", "b"], ["c"]], "speakers": speakers, "clusters": []}
    assert write_and_read_documents(tmp_path / "a.jsonl", json.dumps(record))[0].speakers == expected


def test_span_indices_may_be_integral_floats(tmp_path):
    line = '{"sentences": [["a", "b"]], "clusters": [[[0.0, %s]]]}'
    assert repr(write_and_read_documents(tmp_path / "a.jsonl", line % "1.0")[0].clusters) == "[[(0, 1)]]"
    for end in ("0.5", "NaN", "Infinity", "true"):
        with pytest.raises(InputError, match="pairs of integers"):
            write_and_read_documents(tmp_path / "a.jsonl", line % end)


def test_reader_parses_tne_records(tmp_path):
    char_ranges = [(0, 7), (12, 16), (21, 23)]
    phrases = [{"id": i, "first_char": start, "last_char": end} for i, (start, end) in enumerate(char_ranges)]
    record = {"id": "r1", "text": "The vet saw cats and he left.", "nps": phrases}
    record["coref"] = [{"members": [0, 2]}, {"members": [1]}]
    (document,) = write_and_read_documents(tmp_path / "tne.jsonl", json.dumps(record))
    assert get_cluster_texts(document) == [["The vet", "he"], ["cats"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('\n{"sentences": [["a"]]', "line 2: expected one JSON object"),
        ("[1]", r"line 1: expected one JSON object per line, got '\[1\]'"),
        ('{"id": %s}' % ("9" * 5000), "line 1: .* digits"),
        ('{"sentences": [["a"]]}', r"line 1: unsupported layout with the keys \['sentences'\]"),
        ('{"sentences": ["a b"], "clusters": []}', r"line 1: 'sentences' must be .* got \['a b'\]"),
        ('{"sentences": [["a"]], "clusters": [[0, 0]]}', r"line 1: 'clusters\[0\]' must be .* element 0"),
        ('{"sentences": [["a"]], "clusters": [[[0, 1]]]}', r"line 1: the mention \[0, 1\] is not"),
        ('{"sentences": [["a"]], "clusters": [], "speakers": ["A", "B"]}', "line 1: 'speakers'"),
        ('{"sentences": [["a"]], "clusters": [], "subtoken_map": [0]}', "line 1: .* word pieces"),
    ],
    ids=lambda value: value[:60],
)
def test_parse_error_reports_file_line_and_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=f"a.jsonl, {message}"):
        write_and_read_documents(tmp_path / "a.jsonl", content)
