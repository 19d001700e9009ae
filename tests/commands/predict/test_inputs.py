import gzip
import json

import pytest

from coref_g2gt.formats import read_documents, write_documents
from tests.commands.predict.helpers import (
    parse_records,
    write_story_records,
)
from tests.helpers import (
    SAMPLE_CONLL_PATH,
    STORY_TEXT,
    get_cli_error,
    run_cli,
    run_cli_subprocess,
)


def test_files_and_directories_are_read_in_order(run_predict, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    (tmp_path / "in/a.txt").write_text(STORY_TEXT)
    (tmp_path / "in/deep/b.TXT.gz").write_bytes(gzip.compress(b"Rain"))
    records = parse_records(
        run_predict(tmp_path / "in", "--threshold", "0.1", write_story_records(tmp_path / "c.jsonl", 1))
    )
    expected_keys = [str(tmp_path / "in/a.txt"), str(tmp_path / "in/deep/b.TXT.gz"), None]
    assert [record.get("doc_key") for record in records] == expected_keys
    assert records[0]["clusters"] == records[2]["clusters"] != []


@pytest.mark.parametrize(
    "content",
    [
        STORY_TEXT,
        json.dumps({"document": STORY_TEXT}),
        "[Draft] " + STORY_TEXT,
        SAMPLE_CONLL_PATH.read_text(),
    ],
    ids=["text", "jsonl", "text-with-bracket", "conll"],
)
def test_standard_input_format_is_detected(content):
    process = run_cli_subprocess("predict", "default", "-", "--output-format", "text", stdin=content)
    assert (process.returncode, process.stderr) == (0, "")
    assert "Olsen painted" in process.stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"text_body": "Lea left."}', "a record must have its text under one of 'document'"),
        (b'{"document": 17}', "'document' must be a string"),
        (b'{"document": "Hi", "speakers": ["A"]}', "'speakers' requires 'sentences'"),
        (b'{"document": "Hi", "conventions": "x"}', "'x'"),
        (b'{"document": "caf\xe9"}', "invalid UTF-8"),
        (b"Lea left.", "expected one JSON object"),
        (b"[" * 100_000, "the JSON is nested too deeply"),
    ],
    ids=range(7),
)
def test_invalid_line_is_replaced_by_error_record(light_archive_path, tmp_path, line, message):
    valid_line = json.dumps({"document": STORY_TEXT}).encode()
    (tmp_path / "in.jsonl").write_bytes(b"\n".join([valid_line, line, valid_line]))
    error = get_cli_error(
        "predict", light_archive_path, tmp_path / "in.jsonl", "--output-file", tmp_path / "out.jsonl"
    )
    assert "1 of 3 documents" in error
    first, error_record, last = parse_records((tmp_path / "out.jsonl").read_text())
    assert error_record["error"].startswith(f"{tmp_path / 'in.jsonl'}, line 2: ")
    assert message in error_record["error"]
    assert (error_record["line"], first) == (2, last)
    assert first["clusters"]


def test_invalid_conll_document_does_not_affect_later_documents(light_archive_path, tmp_path):
    (tmp_path / "in.conll").write_text(
        "#begin document (bad);\n0 Hi (1\n#end document\n" + SAMPLE_CONLL_PATH.read_text()
    )
    error = get_cli_error(
        "predict", light_archive_path, tmp_path / "in.conll", "--output-file", tmp_path / "out.conll"
    )
    assert "error: 1 of " in error
    assert "line 2: '(1' opens a mention" in (tmp_path / "out.conll").read_text()
    assert len(list(read_documents(tmp_path / "out.conll"))) == len(list(read_documents(SAMPLE_CONLL_PATH)))


def test_conll_input_equals_jsonlines_input(run_predict, tmp_path):
    documents = list(read_documents(SAMPLE_CONLL_PATH))
    write_documents(documents, tmp_path / "in.jsonl")
    records = parse_records(run_predict(SAMPLE_CONLL_PATH))
    assert [record["doc_key"] for record in records] == [document.key for document in documents]
    assert records == parse_records(run_predict(tmp_path / "in.jsonl"))


def test_error_has_location_if_message_starts_with_file_name(light_archive_path, tmp_path):
    (tmp_path / "a").write_text('{"id": 7}')
    with pytest.raises(SystemExit, match="1 of 1 documents"):
        run_cli("predict", light_archive_path, "a", "--output-file", "out.jsonl", cwd=tmp_path)
    (record,) = parse_records((tmp_path / "out.jsonl").read_text())
    assert record["id"] == 7
    assert record["error"].startswith("a, line 1: a record must have")
