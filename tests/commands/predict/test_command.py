import json
import shutil
from dataclasses import replace

import pytest
import torch
from allennlp_models.coref import CoreferenceResolver

from coref_g2gt.formats import read_documents, write_documents
from tests.commands.predict.helpers import OLSEN_MENTIONS, get_record_mentions, parse_records
from tests.helpers import SAMPLE_CONLL_PATH, STORY_TEXT, get_cli_error, mark_slow, run_cli, run_cli_subprocess


@pytest.fixture
def predict_file(overlap_archive_path, tmp_path, capsys):
    """A function that writes `content` to the file `name`, and returns the output records for it."""

    def run_command(name, content, archive_path=overlap_archive_path):
        (tmp_path / name).write_bytes(content.encode())
        capsys.readouterr()
        run_cli("predict", archive_path, tmp_path / name)
        return parse_records(capsys.readouterr().out)

    return run_command


def test_copied_archive_loads_offline_without_cache(overlap_archive_path, tmp_path):
    shutil.copy(overlap_archive_path, tmp_path)
    (tmp_path / "story.txt").write_text(STORY_TEXT)
    offline_environment = {
        "HF_HUB_OFFLINE": "1",
        "HF_HOME": str(tmp_path / "empty"),
        "HOME": str(tmp_path / "empty"),
    }
    process = run_cli_subprocess(
        "predict", "model.tar.gz", "story.txt", cwd=tmp_path, env=offline_environment
    )
    assert (process.returncode, process.stderr) == (0, "")
    assert get_record_mentions(STORY_TEXT, json.loads(process.stdout))[0] == OLSEN_MENTIONS


def test_character_offsets_are_exact_with_bom_and_crlf(predict_file):
    text = STORY_TEXT.replace(" it ", "  it\n").replace("\n", "\r\n")
    (output,) = predict_file("story.txt", "\ufeff" + text)
    (reference,) = predict_file("reference.txt", STORY_TEXT)
    assert output["clusters"] == reference["clusters"] != []
    assert get_record_mentions(text, output) == get_record_mentions(STORY_TEXT, reference)


def test_allennlp_models_decodes_antecedents_to_same_clusters(predict_file):
    (output,) = predict_file("story.txt", STORY_TEXT)
    tensors = {
        key: torch.tensor([output[key]])
        for key in ("top_spans", "antecedent_indices", "predicted_antecedents")
    }
    (clusters,) = CoreferenceResolver.make_output_human_readable(None, tensors)["clusters"]
    assert sorted([list(span) for span in cluster] for cluster in clusters) == output["clusters"] != []


def test_jsonlines_input_accepts_raw_and_pretokenised_records(predict_file):
    sentences = [["Marit", "Olsen", "bought", "an", "old", "ferry", ""], [], ["She", "painted", "it"]]
    records = [
        {"document": STORY_TEXT, "id": 7},
        {"document": "", "doc_key": None},
        {"sentences": sentences, "speakers": ["Kofi", None, ["-", "_", ""]], "doc_key": "d"},
    ]
    story, empty, pretokenised = predict_file("in.jsonl", "\n\n".join(map(json.dumps, records)))
    assert (story["id"], get_record_mentions(STORY_TEXT, story)[0]) == (7, OLSEN_MENTIONS)
    assert (empty["document"], empty["clusters"]) == ([], [])
    words = [word for sentence in sentences for word in sentence]
    assert (pretokenised["doc_key"], pretokenised["document"]) == ("d", words)
    expected = [
        [" ".join(words[start : end + 1]) for start, end in cluster] for cluster in pretokenised["clusters"]
    ]
    assert get_record_mentions(" ".join(words), pretokenised) == expected != []


@pytest.mark.parametrize("name", ["g2gt_overlap", "g2gt_light", "coarse_to_fine", *mark_slow("g2gt_reduced")])
def test_predict_then_score_equals_evaluate(train_fixture_model, tmp_path, capsys, name):
    archive_path = train_fixture_model(name) / "model.tar.gz"
    # The labels differ from the training labels, so that the scores are below 1.
    gold = tmp_path / "gold.conll"
    write_documents([replace(d, clusters=d.clusters[1:]) for d in read_documents(SAMPLE_CONLL_PATH)], gold)
    capsys.readouterr()
    run_cli("evaluate", archive_path, gold, "--predictions-output-file", tmp_path / "batches.jsonl")
    evaluation_scores = json.loads(capsys.readouterr().out)
    run_cli("predict", archive_path, gold, "--output-file", tmp_path / "out.jsonl")
    run_cli("score", gold, tmp_path / "out.jsonl", "--json")
    assert json.loads(capsys.readouterr().out) == pytest.approx(evaluation_scores)
    assert 0.3 < evaluation_scores["coref_f1"] < 1


def test_truncated_model_is_scored_on_full_document_and_reports_unread_words(
    train_fixture_model, predict_file, capsys, caplog
):
    archive_path = train_fixture_model("g2gt_truncated") / "model.tar.gz"
    capsys.readouterr()
    run_cli("evaluate", archive_path, SAMPLE_CONLL_PATH, "-o", '{"model.architecture.window": 34}')
    assert json.loads(capsys.readouterr().out)["mentions_recall"] < 0.7
    (output,) = predict_file("long.txt", "it " * 200, archive_path)
    assert output["unread_words"] == 74
    assert "did not process the last 74 of 200 words" in caplog.text


@pytest.mark.parametrize("command", ["predict", "evaluate"])
@pytest.mark.parametrize("overrides", ["{model.iterations", '{"modle.iterations": 2}'])
def test_invalid_overrides_report_error(overlap_archive_path, command, overrides):
    assert "in the config or its overrides" in get_cli_error(
        command, overlap_archive_path, SAMPLE_CONLL_PATH, "-o", overrides
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--threshold", "2"], "from 0 to 1"),
        (["--resume"], "requires --output-file"),
        (["--device", "cuda:99"], "cuda:99"),
        (["--threads", "0"], "at least 1"),
        (["--batch-size", "0"], "at least 1"),
        (["--conventions", "x"], "'x'"),
        (["--output-file", SAMPLE_CONLL_PATH], "also an input"),
        (["--output-file", SAMPLE_CONLL_PATH.parent], "is a directory"),
        (["--include-package", "absent"], "No module named"),
        (["absent.txt"], "no such file"),
    ],
)
def test_invalid_arguments_report_error(light_archive_path, arguments, message):
    assert message in get_cli_error("predict", light_archive_path, SAMPLE_CONLL_PATH, *arguments)
