import gzip
import json
import tracemalloc

import pytest

from coref_g2gt.commands.predict import inputs
from coref_g2gt.commands.predict.inputs import InputOptions, read_input_records
from coref_g2gt.errors import InputError
from coref_g2gt.formats import files, read_documents
from tests.commands.predict.helpers import parse_records
from tests.helpers import REPOSITORY_ROOT, get_cli_error

CASES_DIRECTORY = REPOSITORY_ROOT / "tests/cases/files"
KETTLE_WORDS = ["Ana bought a kettle .", "She said it was broken ."]
ANA_WORDS, OMAR_WORDS = "Ana sang . She bowed .", "Omar sang . He bowed ."


def get_words(records):
    return [" ".join(record["document"]) for record in records]


@pytest.mark.parametrize(
    ("name", "expected_words", "expected_ids"),
    [
        ("rows.csv", KETTLE_WORDS, ["1", "2"]),
        ("rows.tsv", KETTLE_WORDS, ["1", "2"]),
        ("array.json", [ANA_WORDS, "Omar ran . He fell ."], [1, 2]),
        ("array_pretty.json", [ANA_WORDS, "Omar ran . He fell ."], [1, 2]),
        ("obj_pretty.json", [ANA_WORDS], [1]),
        ("textkey.jsonl", [ANA_WORDS], [None]),
        ("records.txt", KETTLE_WORDS, [None, None]),
        ("conll_as.txt", [ANA_WORDS, OMAR_WORDS], [None, None]),
        ("conllu_as.conll", [ANA_WORDS, OMAR_WORDS], [None, None]),
        ("ud_text_first", [ANA_WORDS, OMAR_WORDS], [None, None]),
        ("a.html", [ANA_WORDS], [None]),
    ],
)
def test_file_is_read_as_its_content(run_tiny_predict, name, expected_words, expected_ids):
    records, error = run_tiny_predict(CASES_DIRECTORY / name)
    assert (get_words(records), error) == (expected_words, None)
    assert [record.get("id") for record in records] == expected_ids


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.rtf", "the format is RTF"),
        ("ascii.pdf", "the format is PDF"),
        ("u16.txt", "the format is UTF-16"),
        ("typo.jsonl", "'treshold' is not an option, but is close to 'threshold'"),
    ],
)
def test_rejected_file_names_cause_and_keeps_output(run_tiny_predict, tmp_path, caplog, name, message):
    (tmp_path / "out.jsonl").write_text("existing content")
    _, error = run_tiny_predict(CASES_DIRECTORY / name, "--output-file", "out.jsonl")
    assert "out.jsonl is unchanged" in error
    assert message in caplog.text
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.jsonl": "existing content"}


def test_score_rejects_documents_with_different_words():
    assert "words" in get_cli_error(
        "score", CASES_DIRECTORY / "key.jsonl", CASES_DIRECTORY / "response.jsonl"
    )


def test_html_offsets_refer_to_file_and_tags_are_not_edited(run_tiny_predict):
    record = {"text": (CASES_DIRECTORY / "a.html").read_text()}
    ((output,), _) = run_tiny_predict(CASES_DIRECTORY / "a.html", "--resolved", archive_path="default")
    assert [record["text"][start:end] for start, end in output["word_offsets"]] == output["document"]
    assert output["char_clusters"] == [[[3, 6], [19, 22]]]
    assert output["resolved"] == "<p>Ana sang.</p><p>Ana bowed.</p>"


@pytest.mark.parametrize(
    ("name", "content", "arguments", "expected_words"),
    [
        ("a.md", "# Ana\n\n**She** sang.", [], "Ana She sang ."),
        ("a.md", "# Ana", ["--markup", "text"], "# Ana"),
        ("a.txt", "<b>Ana</b> sang", ["--markup", "html"], "Ana sang"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Kofi>Ana sang\n", [], "Ana sang"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nAna sang\n", [], "Ana sang"),
        ("a.txt", "Kofi: Ana sang", ["--speaker-labels"], "Ana sang"),
        ("a.txt", "id,text", ["--input-format", "text"], "id , text"),
        ("a.json", '[{"Body": "Ana sang"}]', [], "Ana sang"),
        ("a.jsonl", '{"text": "x", "notes": "Ana sang"}', ["--text-column", "notes"], "Ana sang"),
        ("a.csv", "text,notes\nx,Ana sang", ["--text-column", "notes"], "Ana sang"),
    ],
)
def test_suffix_and_options_select_text(run_tiny_predict, tmp_path, name, content, arguments, expected_words):
    (tmp_path / name).write_text(content)
    assert get_words(run_tiny_predict(name, *arguments)[0]) == [expected_words]


@pytest.mark.parametrize(
    ("arguments", "expected_messages"),
    [
        (["--min-confidence", "0"], ["Ana's van broke.", 'Ana said, "Ana is late."', "I left."]),
        (["--min-confidence", "0", "--keep-quotations"], [None, 'Ana said, "She is late."', None]),
        (["--min-confidence", "0", "--speaker-names"], [None, None, "Kofi left."]),
    ],
)
def test_rewrite_options_apply_to_messages(run_tiny_predict, tmp_path, arguments, expected_messages):
    contents = ["Ana's van broke.", 'She said, "She is late."', "I left."]
    messages = [{"role": "user", "name": "Kofi", "content": content} for content in contents]
    record = {"messages": messages, "known_char_clusters": [[[0, 3], [18, 21], [29, 32]]]}
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    ((output,), _) = run_tiny_predict("a.jsonl", *arguments)
    for message, expected_message in zip(output["resolved_messages"], expected_messages, strict=True):
        assert expected_message in (None, message)


def test_keep_possessives_disables_possessive_edits(run_tiny_predict, tmp_path):
    record = {"text": "Ana sang. Her van broke.", "known_char_clusters": [[[0, 3], [10, 13]]]}
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    assert run_tiny_predict("a.jsonl", "--resolved")[0][0]["resolved"] == "Ana sang. Ana's van broke."
    assert run_tiny_predict("a.jsonl", "--keep-possessives")[0][0]["resolved"] == record["text"]


def test_corrected_output_is_labelled_data(run_tiny_predict, tmp_path):
    (tmp_path / "a.html").write_text('<p title="Ana">Ana &amp; Tom sang</p><p>She bowed</p>')
    (tmp_path / "b.txt").write_text("Kofi: Ana and Tom sang\nMarta: She bowed")
    run_tiny_predict("a.html", "b.txt", "--speaker-labels", "--output-file", tmp_path / "out.jsonl")
    assert len(list(read_documents(tmp_path / "out.jsonl"))) == 2
    for record in parse_records((tmp_path / "out.jsonl").read_text()):
        starts = [record["text"].rindex(word) for word in ("Ana", "She")]
        record["char_clusters"] = [[[start, start + 3] for start in starts]]
        (tmp_path / "fixed.jsonl").write_text(json.dumps(record | {"clusters": [[[2, 2], [4, 4]]]}))
        with pytest.raises(InputError, match="disagree"):
            list(read_documents(tmp_path / "fixed.jsonl"))
        (tmp_path / "fixed.jsonl").write_text(json.dumps(record | {"clusters": None}))
        (document,) = read_documents(tmp_path / "fixed.jsonl")
        assert (document.clusters, document.sentence_starts) == ([[(0, 0), (4, 4)]], [0, 4])
    assert document.speakers == ["Kofi"] * 4 + ["Marta"] * 2


@pytest.mark.parametrize(
    ("name", "prefix", "suffix"),
    [
        ("a.jsonl", '{"text": "', '"}\n{"text": "Hi"}'),
        ("a.json", '[{"text": "', '"}, {"text": "Hi"}]'),
        ("a.csv", "text\n", "\nHi"),
        ("a.conll", "#begin document (a);\n", "\n#end document\n#begin document (b);\n0 Hi -\n#end document"),
        ("a.conllu", "# newdoc id = a\n", "\n\n# newdoc id = b\n1\tHi" + "\t_" * 8),
    ],
    ids=lambda value: value[:8],
)
def test_oversized_record_is_rejected_in_bounded_memory(tmp_path, monkeypatch, name, prefix, suffix):
    for module in (files, inputs):
        monkeypatch.setattr(module, "MAX_RECORD_BYTES", 2**21)
    line_length, path = 2**25, tmp_path / f"{name}.gz"
    path.write_bytes(gzip.compress((prefix + "a" * line_length + suffix).encode(), compresslevel=1))
    tracemalloc.start()
    try:
        oversized, valid = read_input_records(path, InputOptions())
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "at most" in str(oversized.item)
    assert not isinstance(valid.item, InputError)
    assert peak_bytes < line_length / 2


def test_line_longer_than_fragment_is_read_whole(tmp_path):
    text = "\u00c5 " * files.MAX_FRAGMENT_CHARACTERS
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": text}, ensure_ascii=False) + '\n{"text": "Hi"}')
    records = list(read_input_records(tmp_path / "a.jsonl", InputOptions()))
    assert [(record.line_number, record.item["text"]) for record in records] == [(1, text), (2, "Hi")]
