"""Tests of `allennlp entities`."""

import csv
import gzip
import json

import pytest

from tests.helpers import get_cli_error, run_cli

RECORDS = [
    {"id": "=1+1", "text": "Helen Marsh arrived late. She apologised."},
    {"id": "b", "text": "The board thanked Helen Marsh for her work in Zürich."},
]


@pytest.fixture(autouse=True)
def share_resolver(monkeypatch, default_resolver):
    """Avoid loading the model for each command."""
    monkeypatch.setattr("coref_g2gt.commands.entities.command.load_resolver", lambda args: default_resolver)


@pytest.fixture
def input_path(tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in RECORDS))
    return path


def parse_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_jsonlines_equal_python_api(input_path, default_resolver, capsys):
    run_cli("entities", "default", input_path)
    records = parse_lines(capsys.readouterr().out)
    assert records == default_resolver.link_entities(RECORDS).to_records()
    assert records[0]["name"] == "Helen Marsh"
    assert {mention["id"] for mention in records[0]["mentions"]} == {"=1+1", "b"}


def test_csv_has_one_row_per_mention_and_no_formula(input_path, default_resolver, tmp_path):
    run_cli("entities", "default", input_path, "--output-file", tmp_path / "out.csv.gz")
    with gzip.open(tmp_path / "out.csv.gz", "rt", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    expected_rows = default_resolver.link_entities(RECORDS).to_rows()
    assert list(rows[0]) == list(expected_rows[0])
    assert [row["text"] for row in rows] == [row["text"] for row in expected_rows]
    assert {row["id"] for row in rows} == {"'=1+1", "b"}


def test_directory_is_written_as_page_that_a_second_run_does_not_read(tmp_path):
    for name, record in zip("ab", RECORDS, strict=True):
        (tmp_path / f"{name}.txt").write_text(record["text"])
    for _ in range(2):
        run_cli("entities", "default", ".", "--output-file", "out.html", cwd=tmp_path)
        sections = (tmp_path / "out.html").read_text().split("<section ")[1:]
        assert ['data-entity="1"' in section for section in sections] == [True, True]
        assert "<h2>b.txt</h2>" in sections[1]


def test_invalid_document_is_reported_and_keeps_its_index(input_path, tmp_path, caplog):
    input_path.write_text('{"document": 17}\n' + input_path.read_text())
    error = get_cli_error("entities", "default", input_path, "--output-file", tmp_path / "out.jsonl")
    assert "1 of 3 documents could not be resolved" in error
    assert "in.jsonl, line 1" in caplog.text
    first_record, *_ = parse_lines((tmp_path / "out.jsonl").read_text())
    assert {mention["document_index"] for mention in first_record["mentions"]} == {1, 2}


@pytest.mark.parametrize(
    ("output_name", "expected_message"),
    [
        ("out.csv", "1 of 1 documents could not be resolved, so nothing was written"),
        ("in.jsonl", "which is also an input"),
        ("out.xlsx", "unsupported suffix '.xlsx'"),
        ("", "is a directory"),
    ],
)
def test_failed_run_changes_no_file(tmp_path, output_name, expected_message):
    contents = {"in.jsonl": '{"document": 17}\n', "out.csv": "previous"}
    for name, content in contents.items():
        (tmp_path / name).write_text(content)
    error = get_cli_error(
        "entities", "default", tmp_path / "in.jsonl", "--output-file", tmp_path / output_name
    )
    assert expected_message in error
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == contents
