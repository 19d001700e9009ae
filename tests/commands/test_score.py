import json
import subprocess
import sys
from dataclasses import replace

import pytest

from coref_g2gt.formats import read_documents, write_documents
from tests.helpers import SAMPLE_CONLL_PATH, get_cli_error, run_cli


@pytest.fixture
def documents():
    return list(read_documents(SAMPLE_CONLL_PATH))


@pytest.fixture
def run_score(capsys):
    """A function that runs `allennlp score --json`, and returns the parsed report."""

    def run_command(*arguments):
        run_cli("score", *arguments, "--json")
        return json.loads(capsys.readouterr().out)

    return run_command


@pytest.mark.parametrize("suffix", ["conll", "conllu", "jsonl.gz"])
def test_documents_are_aligned_by_key_in_every_format(tmp_path, documents, run_score, suffix):
    write_documents(reversed(documents), tmp_path / f"response.{suffix}")
    assert run_score(SAMPLE_CONLL_PATH, tmp_path / f"response.{suffix}")["coref_f1"] == 1.0


def test_table_shows_percentages(capsys):
    run_cli("score", SAMPLE_CONLL_PATH, SAMPLE_CONLL_PATH)
    assert "CoNLL mean      100.00    100.00    100.00" in capsys.readouterr().out


def test_missing_response_document_reduces_recall(tmp_path, documents, run_score):
    write_documents(documents[:1], tmp_path / "response.jsonl")
    scores = run_score(SAMPLE_CONLL_PATH, tmp_path / "response.jsonl")
    mention_counts = [sum(map(len, document.clusters)) for document in documents]
    assert scores["mentions_recall"] == pytest.approx(mention_counts[0] / sum(mention_counts))
    assert scores["mentions_precision"] == 1.0


def test_mismatched_response_is_rejected(tmp_path, documents):
    path = tmp_path / "response.jsonl"
    for response, message in (
        ([*documents, replace(documents[0], key="other")], "such as 'other'"),
        ([*documents, documents[1]], "2 documents named"),
        ([documents[0].slice_words(range(5))], "words in the key but 5"),
    ):
        write_documents(response, path)
        assert message in get_cli_error("score", SAMPLE_CONLL_PATH, path)


def test_predicted_clusters_take_precedence_in_response(tmp_path, run_score):
    record = {"sentences": [list("abc")], "clusters": [[[0, 0], [1, 1]]], "predicted_clusters": [[[2, 2]]]}
    (tmp_path / "both.jsonl").write_text(json.dumps(record))
    assert run_score(tmp_path / "both.jsonl", tmp_path / "both.jsonl")["coref_f1"] == 0.0


def test_drop_singletons_ignores_response_singletons(tmp_path, documents, run_score):
    documents[-1].clusters = [[(0, 0)]]
    write_documents(documents, tmp_path / "response.jsonl")
    assert run_score(SAMPLE_CONLL_PATH, tmp_path / "response.jsonl")["coref_f1"] < 1.0
    assert run_score(SAMPLE_CONLL_PATH, tmp_path / "response.jsonl", "--drop-singletons")["coref_f1"] == 1.0


def test_bootstrap_is_paired(tmp_path, documents, run_score):
    key_path, response_path = tmp_path / "key.jsonl", tmp_path / "response.jsonl"
    documents = [replace(documents[index % 3], key=str(index)) for index in range(12)]
    write_documents(documents, key_path)
    write_documents(
        [replace(document, clusters=document.clusters[1:]) for document in documents], response_path
    )
    assert run_score(key_path, response_path, response_path)["difference"] == {
        "coref_f1": 0.0,
        "interval": [0.0, 0.0],
        "p_value": 1.0,
    }

    scores = run_score(key_path, response_path, key_path)
    difference = scores["difference"]
    assert difference["coref_f1"] == pytest.approx(1 - scores["coref_f1"])
    assert 0 < difference["interval"][0] < difference["coref_f1"] < difference["interval"][1]
    assert difference["p_value"] < 0.001


def test_score_does_not_import_torch():
    program = (
        "import sys; from coref_g2gt.commands.main import main; main(); assert 'torch' not in sys.modules"
    )
    command = [sys.executable, "-c", program, "score", SAMPLE_CONLL_PATH, SAMPLE_CONLL_PATH]
    process = subprocess.run(command, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    assert "CoNLL mean" in process.stdout


def write_record(path, words, **fields):
    path.write_text(json.dumps({"sentences": [words.split()], "clusters": [[[0, 0], [2, 2]]]} | fields))
    return path


@pytest.mark.parametrize("response_name", ["a", "other"])
def test_different_words_are_rejected(tmp_path, run_score, response_name):
    key_path = write_record(tmp_path / "key.jsonl", "Ana sang She", doc_key="a")
    response_path = write_record(tmp_path / "response.jsonl", "Ana swam She", doc_key=response_name)
    assert "word 1 is 'sang' in the key but 'swam'" in get_cli_error("score", key_path, response_path)
    assert run_score(key_path, response_path, "--ignore-words")["coref_f1"] == 1


@pytest.mark.parametrize("key_words", ["Ana -LRB- She", "_ _ _"])
def test_escaped_or_masked_words_are_accepted(tmp_path, run_score, key_words):
    key_path = write_record(tmp_path / "key.jsonl", key_words)
    assert run_score(key_path, write_record(tmp_path / "response.jsonl", "Ana ( She"))["coref_f1"] == 1


def test_documents_without_shared_names_are_aligned_by_words(tmp_path, documents, run_score):
    renamed = [replace(document, key=str(index)) for index, document in enumerate(reversed(documents))]
    write_documents(renamed, tmp_path / "response.jsonl")
    assert run_score(SAMPLE_CONLL_PATH, tmp_path / "response.jsonl")["coref_f1"] == 1


@pytest.mark.parametrize(("match", "expected_missed"), [("exact", 1), ("head", 0), ("partial", 0)])
def test_match_option_applies_to_scores_and_errors(tmp_path, run_score, match, expected_missed):
    words = "the old ferry lost its mast"
    key_path = write_record(tmp_path / "key.jsonl", words, clusters=[[[0, 2], [4, 4]]])
    response_path = write_record(tmp_path / "response.jsonl", words, clusters=[[[1, 2], [4, 4]]])
    report = run_score(key_path, response_path, "--match", match, "--errors", "--html", tmp_path / "a.html")
    assert report["muc_f1"] == 1 - expected_missed
    assert report["errors"]["mentions"]["noun"]["missed"] == expected_missed
