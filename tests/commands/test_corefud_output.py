"""Tests that udapi reads the CoNLL-U output of `allennlp predict`."""

import udapi

from tests.helpers import REPOSITORY_ROOT, SAMPLE_CONLL_PATH, run_cli

ARCHIVE_PATH = REPOSITORY_ROOT / "tests/compatibility/format_1/overlap.tar.gz"


def predict_entities(output_path, *input_paths):
    run_cli("predict", ARCHIVE_PATH, *input_paths, "--output-file", output_path)
    return udapi.Document(str(output_path)).coref_entities


def test_entities_of_different_documents_stay_apart(tmp_path):
    entities = predict_entities(tmp_path / "converted.conllu", SAMPLE_CONLL_PATH)
    assert entities
    input_paths = (tmp_path / "converted.conllu", SAMPLE_CONLL_PATH)
    assert len(predict_entities(tmp_path / "twice.conllu", *input_paths)) == 2 * len(entities)
