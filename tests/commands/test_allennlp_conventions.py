"""Tests of what users of AllenNLP expect: overrides, predictor names, archives and `evaluate`'s output."""

import json
import tarfile

import pytest
import torch
from allennlp.common import Params
from allennlp.predictors import Predictor

import coref_g2gt.plugin  # noqa: F401
from coref_g2gt.formats import read_documents
from tests.helpers import REPOSITORY_ROOT, SAMPLE_CONLL_PATH, STORY_TEXT, TINY_BERT, get_cli_error, run_cli

ARCHIVE_DIRECTORY = REPOSITORY_ROOT / "tests/compatibility/format_1"
OVERLAP_ARCHIVE_PATH = ARCHIVE_DIRECTORY / "overlap.tar.gz"


@pytest.fixture(scope="module")
def upstream_archive_path(tmp_path_factory):
    """An allennlp-models archive whose weights have `position_ids`, as transformers 4.20 saved them."""
    directory = tmp_path_factory.mktemp("upstream")
    transformer = {"type": "pretrained_transformer_mismatched", "model_name": TINY_BERT}
    feedforward = {"num_layers": 1, "hidden_dims": 4, "activations": "relu"}
    config = {
        "dataset_reader": {"type": "coref", "max_span_width": 2, "token_indexers": {"tokens": transformer}},
        "train_data_path": str(SAMPLE_CONLL_PATH),
        "model": {
            "type": "coref",
            "text_field_embedder": {"token_embedders": {"tokens": transformer | {"train_parameters": False}}},
            "context_layer": {"type": "pass_through", "input_dim": 128},
            "mention_feedforward": feedforward | {"input_dim": 3 * 128 + 4},
            "antecedent_feedforward": feedforward | {"input_dim": 3 * (3 * 128 + 4) + 4},
            "feature_size": 4,
            "max_span_width": 2,
            "spans_per_word": 0.4,
            "max_antecedents": 5,
        },
        "data_loader": {"batch_size": 2, "shuffle": True},
        "trainer": {"num_epochs": 1, "optimizer": "adam", "run_confidence_checks": False},
    }
    (directory / "config.json").write_text(json.dumps(config))
    run_cli("train", directory / "config.json", "-s", directory / "run")
    weights = torch.load(directory / "run/best.th")
    prefix = next(name for name in weights if "word_embeddings" in name).partition("word_embeddings")[0]
    torch.save(weights | {prefix + "position_ids": torch.arange(512)[None]}, directory / "run/weights.th")
    with tarfile.open(directory / "model.tar.gz", "w:gz", compresslevel=0) as archive:
        for name in ("config.json", "weights.th", "vocabulary"):
            archive.add(directory / "run" / name, name)
    return directory / "model.tar.gz"


def evaluate_and_score(archive_path, predictions_path, capsys, *score_options):
    capsys.readouterr()
    options = ("--predictions-output-file", predictions_path, "--batch-size", 2)
    run_cli("evaluate", archive_path, SAMPLE_CONLL_PATH, *options)
    evaluation_scores = json.loads(capsys.readouterr().out)
    run_cli("score", SAMPLE_CONLL_PATH, predictions_path, "--json", *score_options)
    return evaluation_scores, json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("name", ["overlap", "truncated", "baseline"])
def test_score_reads_predictions_of_evaluate(tmp_path, capsys, name):
    path = tmp_path / "predictions"
    expected, scores = evaluate_and_score(ARCHIVE_DIRECTORY / f"{name}.tar.gz", path, capsys)
    assert scores == pytest.approx(expected)
    assert scores["coref_f1"] > 0
    assert [d.sentences for d in read_documents(path)] == [
        d.sentences for d in read_documents(SAMPLE_CONLL_PATH)
    ]


def test_score_reads_predictions_of_upstream_model(upstream_archive_path, tmp_path, capsys):
    expected, scores = evaluate_and_score(upstream_archive_path, tmp_path / "predictions", capsys)
    assert scores["coref_f1"] == pytest.approx(expected["coref_f1"])


def test_upstream_archive_with_position_ids_loads(upstream_archive_path):
    output = Predictor.from_path(upstream_archive_path).predict(STORY_TEXT)
    assert output["document"][:2] == ["Marit", "Olsen"]


def test_upstream_predictor_name_works_with_our_archive():
    predictor = Predictor.from_path(OVERLAP_ARCHIVE_PATH, "coreference_resolution")
    assert predictor.predict(STORY_TEXT) == Predictor.from_path(OVERLAP_ARCHIVE_PATH).predict(STORY_TEXT)


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({"a": {"b": {"c": 3}}}, {"type": "t", "b": {"c": 3, "d": 2}}),
        ({"a": {"b.c": 3, "e": {"f": 4}}}, {"type": "t", "b": {"c": 3, "d": 2}, "e": {"f": 4}}),
        ({"a": {"b": {"c": 3}}, "a.b.d": 4}, {"type": "t", "b": {"c": 3, "d": 4}}),
        ({"a": {}}, {"type": "t", "b": {"c": 1, "d": 2}}),
        ({"a": {"type": "u"}}, {"type": "u"}),
        ({"a.b": {"c": 3}}, {"type": "t", "b": {"c": 3}}),
    ],
)
def test_nested_overrides_are_merged(tmp_path, overrides, expected):
    (tmp_path / "config.json").write_text(json.dumps({"a": {"type": "t", "b": {"c": 1, "d": 2}}}))
    assert Params.from_file(tmp_path / "config.json", overrides).as_dict(quiet=True) == {"a": expected}


def test_nested_overrides_reach_archived_model(capsys):
    overrides = '{"model": {"iterations": 2}}'
    assert Predictor.from_path(OVERLAP_ARCHIVE_PATH, overrides=overrides)._model.iterations == 2
    run_cli("evaluate", OVERLAP_ARCHIVE_PATH, SAMPLE_CONLL_PATH, "-o", overrides, "--gold-mentions")
    assert json.loads(capsys.readouterr().out)["mentions_precision"] == 1


@pytest.mark.parametrize("command", ["evaluate", "predict"])
@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ('{"model": {"iterations": 1}}', "iterations must be at least 2"),
        ('{"model": {"iteratons": 2}}', "iteratons"),
        ('{"model.iterations.limit": 2}', "overrides for 'model.iterations"),
        ("[1]", "overrides must be a JSON object"),
    ],
)
def test_invalid_overrides_give_error_message(command, overrides, message):
    assert message in get_cli_error(command, OVERLAP_ARCHIVE_PATH, SAMPLE_CONLL_PATH, "-o", overrides)
