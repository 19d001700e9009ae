import json

import pytest

from coref_g2gt.errors import InputError
from tests.formats.helpers import get_cluster_texts, write_and_read_documents


def test_character_ranges_may_split_words_or_include_whitespace(tmp_path):
    record = {"document": "Acme/Zenith fell.\r\nIt rose.", "char_clusters": [[[0, 3], [17, 22]]]}
    (document,) = write_and_read_documents(tmp_path / "a.jsonl", json.dumps(record))
    assert get_cluster_texts(document) == [["Acm", "It"]]


@pytest.mark.parametrize(("char_range", "message"), [([0, 99], "not a range"), ([2, 3], "contains no word")])
def test_invalid_character_range_reports_line_and_cause(tmp_path, char_range, message):
    record = {"document": "It rose.", "char_clusters": [[char_range]]}
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        write_and_read_documents(tmp_path / "a.jsonl", json.dumps(record))
