import argparse
import json
import sys

import pytest

from coref_g2gt.commands.predict import add_arguments, requires_allennlp_command
from coref_g2gt.formats import read_documents
from tests.commands.predict.helpers import TINY_ARCHIVE_PATH, get_record_clusters
from tests.helpers import SAMPLE_CONLL_PATH, run_cli


@pytest.mark.parametrize(
    "arguments",
    [
        ["--use-dataset-reader"],
        ["--use-dataset-reader", "--dataset-reader-choice", "train"],
        ["--predictor", "coreference_resolution"],
    ],
)
def test_flags_do_not_change_records(run_tiny_predict, arguments):
    records, error = run_tiny_predict(SAMPLE_CONLL_PATH, *arguments)
    assert (records, error) == (run_tiny_predict(SAMPLE_CONLL_PATH)[0], None)
    assert records


@pytest.mark.parametrize(("choice", "expected"), [("train", False), ("validation", True)])
def test_custom_dataset_reader_requires_allennlp_command(tmp_path, choice, expected):
    config = {"dataset_reader": {"type": "conll2012_graph"}, "validation_dataset_reader": {"type": "mine"}}
    (tmp_path / "config.json").write_text(json.dumps(config | {"model": {"type": "g2gt"}}))
    add_arguments(parser := argparse.ArgumentParser())
    arguments = [str(tmp_path), "--use-dataset-reader", "--dataset-reader-choice", choice]
    assert requires_allennlp_command(parser, arguments) is expected


def test_file_friendly_logging_writes_progress_as_lines(capsys):
    run_cli("predict", TINY_ARCHIVE_PATH, SAMPLE_CONLL_PATH, "--file-friendly-logging")
    log = capsys.readouterr().err
    assert " words" in log
    assert "\r" not in log


def test_plugins_and_submodules_are_imported(run_tiny_predict, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "example_package/inner").mkdir(parents=True)
    for name in ("__init__", "__main__", "inner/__init__", "inner/scorers", "../example_plugin"):
        (tmp_path / f"example_package/{name}.py").touch()
    (tmp_path / ".allennlp_plugins").write_text("\nexample_plugin\n")
    assert run_tiny_predict(SAMPLE_CONLL_PATH, "--include-package", "example_package")[1] is None
    assert {"example_plugin", "example_package.inner.scorers"} <= sys.modules.keys()
    assert "example_package.__main__" not in sys.modules


def test_evaluate_predictions_file_has_same_clusters_as_predict(run_tiny_predict, tmp_path):
    archive_path = TINY_ARCHIVE_PATH.with_name("overlap.tar.gz")
    run_cli("evaluate", archive_path, SAMPLE_CONLL_PATH, "--predictions-output-file", tmp_path / "out")
    records, _ = run_tiny_predict(SAMPLE_CONLL_PATH, archive_path=archive_path)
    clusters = {document.key: document.clusters for document in read_documents(tmp_path / "out")}
    assert clusters == {record["doc_key"]: get_record_clusters(record) for record in records}
