import json

import pytest

from coref_g2gt.errors import InputError
from coref_g2gt.formats import read_documents, write_documents
from tests.formats.helpers import write_and_read_documents

TEXT = "Ana sang.  She bowed."
SENTENCES = [["Ana", "sang", "."], ["She", "bowed", "."]]
WORDS = [word for sentence in SENTENCES for word in sentence]
CLUSTERS, CHAR_CLUSTERS = [[[0, 0], [3, 3]]], [[[0, 3], [11, 14]]]
PREDICTED_RECORD = {
    "text": TEXT,
    "document": WORDS,
    "sentence_starts": [0, 3],
    "clusters": CLUSTERS,
    "char_clusters": CHAR_CLUSTERS,
}
RECORD_WITHOUT_TEXT = {"document": WORDS, "clusters": CLUSTERS, "char_clusters": CHAR_CLUSTERS}


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "clusters": CHAR_CLUSTERS},
        {"text": TEXT, "char_clusters": CHAR_CLUSTERS, "tokens": 6},
        {"document": TEXT, "clusters": CLUSTERS, "char_clusters": CHAR_CLUSTERS},
        {"text": TEXT, "tokens": WORDS, "clusters": CLUSTERS},
        {"tokens": SENTENCES, "clusters": CLUSTERS},
        {"words": WORDS, "clusters": CLUSTERS},
        {"sentences": SENTENCES, "mention_clusters": [[[0, 0, 1], [1.0, 0, 1]]]},
        PREDICTED_RECORD,
        PREDICTED_RECORD | {"clusters": None},
        PREDICTED_RECORD | {"char_clusters": None},
        PREDICTED_RECORD | {"text": None, "char_clusters": [[[11, 14], [0, 3]]]},
        RECORD_WITHOUT_TEXT,
    ],
)
def test_layouts_give_same_document(tmp_path, record):
    for name, content in (("a.jsonl", json.dumps(record)), ("a.json", json.dumps([record], indent=1))):
        (document,) = write_and_read_documents(tmp_path / name, content)
        assert (document.sentences, document.clusters) == (SENTENCES, [[(0, 0), (3, 3)]])


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (PREDICTED_RECORD | {"clusters": [[[0, 0], [4, 4]]]}, "disagree"),
        (PREDICTED_RECORD | {"char_clusters": []}, "disagree"),
        (PREDICTED_RECORD | {"text": None, "char_clusters": [[[0, 3], [4, 8]]]}, "disagree"),
        (RECORD_WITHOUT_TEXT | {"clusters": [[[0, 0]], [[3, 3]]]}, "disagree"),
        ({"document": TEXT, "clusters": [], "char_clusters": CHAR_CLUSTERS}, "disagree"),
        (PREDICTED_RECORD | {"sentence_starts": [9]}, "'sentence_starts' must"),
        ({"sentences": SENTENCES, "mention_clusters": [[[0, 2, 4]]]}, r"exclusive end.*\[0, 2, 4\]"),
        ({"sentences": SENTENCES, "coref_chains": []}, "unsupported layout .*'coref_chains'"),
        ({"document": TEXT, "clusters": CLUSTERS}, "unsupported layout"),
        ({"error": "invalid UTF-8"}, "an error from predict"),
    ],
)
def test_inconsistent_or_unknown_layout_is_rejected(tmp_path, record, message):
    with pytest.raises(InputError, match=f"a.jsonl, line 1: .*{message}"):
        write_and_read_documents(tmp_path / "a.jsonl", json.dumps(record))


def test_records_on_one_line_have_distinct_keys(tmp_path):
    documents = write_and_read_documents(tmp_path / "a.json", json.dumps([PREDICTED_RECORD] * 2))
    assert [document.key for document in documents] == ["a_line1", "a_line1-2"]


def test_conversion_through_jsonlines_keeps_conll_header(tmp_path):
    header = "#begin document (a); part 0\n"
    documents = write_and_read_documents(tmp_path / "a.conll", f"{header}0 Hi -\n#end document\n")
    write_documents(documents, tmp_path / "b.jsonl")
    write_documents(read_documents(tmp_path / "b.jsonl"), tmp_path / "c.conll")
    assert (tmp_path / "c.conll").read_text().startswith(header)
