"""Tests of fine-tuning, non-English training and distributed training."""

import json
from dataclasses import replace

import pytest

import coref_g2gt
from coref_g2gt.formats import read_documents, write_documents
from tests.helpers import (
    SAMPLE_CONLL_PATH,
    build_annotated_result,
    get_mention_texts,
    run_cli,
    run_cli_subprocess,
)


def write_character_labelled_records(path, annotated_texts):
    results = map(build_annotated_result, annotated_texts)
    records = (
        {"document": result.text, "char_clusters": result.to_record()["char_clusters"]} for result in results
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def read_metrics(output_directory):
    return json.loads((output_directory / "metrics.json").read_text())


@pytest.mark.slow
def test_fine_tuning_learns_new_conventions(tmp_path, monkeypatch, default_resolver):
    """The training data labels only animals, including singletons."""
    data_path = tmp_path / "animals.jsonl"
    write_character_labelled_records(
        data_path,
        [
            f"{name} fed [1 the {subject}] before she left. [1 It] chased [2 a {target}]."
            for name in ("Ana", "Ingrid")
            for subject, target in (("dog", "hen"), ("cat", "mouse"), ("goat", "duck"))
        ],
    )
    for variable in ("COREF_TRAIN_DATA", "COREF_DEV_DATA"):
        monkeypatch.setenv(variable, str(data_path))
    overrides = '{"trainer.num_epochs": 3, "trainer.checkpointer": null, "trainer.optimizer.lr": 1e-3}'
    run_cli("train", "training_config/fine_tune.jsonnet", "-s", tmp_path / "run", "-o", overrides)
    text, expected = "Mei fed the fox before she left. It chased a rabbit.", [["the fox", "It"], ["a rabbit"]]
    assert get_mention_texts(default_resolver(text)) != expected
    assert get_mention_texts(coref_g2gt.load(tmp_path / "run")(text)) == expected
    assert (tmp_path / "run/model.tar.gz").stat().st_size < 45e6


@pytest.mark.slow
def test_french_model_requires_only_encoder_and_language(tmp_path):
    data_path = tmp_path / "french.jsonl"
    text = "[1 L'institutrice] a perdu [2 [1 son] v\u00e9lo]. [1 Elle] [2 l']a retrouv\u00e9 hier."
    write_character_labelled_records(data_path, [text] * 8)
    (tmp_path / "french.jsonnet").write_text(f"""
local g2gt = import '{SAMPLE_CONLL_PATH.parent.parent}/training_config/g2gt.libsonnet';
g2gt(
  'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2', {{ type: 'overlap' }}, language='fr',
  train='{data_path}', dev='{data_path}', epochs=6, encoder_rate=1e-4, model={{ iterations: 2 }},
  trainer={{ no_grad: ['piece_embedding'], checkpointer: null }},
)""")
    run_cli("train", tmp_path / "french.jsonnet", "-s", tmp_path / "run")
    result = coref_g2gt.load(tmp_path / "run")(build_annotated_result(text).text)
    assert get_mention_texts(result) == [["L'institutrice", "son", "Elle"], ["son v\u00e9lo", "l'"]]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["g2gt_overlap", "g2gt_light", "coarse_to_fine"])
def test_distributed_metrics_match_single_process(tmp_path, capsys, name):
    """The documents differ in length and in iteration count, and their number is odd."""
    documents = list(read_documents(SAMPLE_CONLL_PATH))
    short_document = replace(documents[0].slice_words(range(3)), key="short")
    write_documents([*documents, short_document][len(documents) % 2 :], data_path := tmp_path / "data.jsonl")
    overrides = {
        "train_data_path": str(data_path),
        "validation_data_path": str(data_path),
        "trainer.num_epochs": 25,
    }
    overrides |= {"distributed": {"cuda_devices": [-1, -1]}, "quantise": False}
    arguments = ["train", f"fixtures/{name}.jsonnet", "-s", tmp_path / "run", "-o", json.dumps(overrides)]
    process = run_cli_subprocess(*arguments, env={"OMP_NUM_THREADS": "1"})
    assert process.returncode == 0, process.stderr[-3000:]
    run_cli("evaluate", tmp_path / "run/model.tar.gz", data_path)
    expected = json.loads(capsys.readouterr().out)
    metrics = read_metrics(tmp_path / "run")
    assert expected["coref_f1"] > 0.2
    assert "early!" not in process.stderr + process.stdout
    assert {name: metrics[f"best_validation_{name}"] for name in expected} == pytest.approx(expected)
