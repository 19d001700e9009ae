"""Archives and results written by version 0.1.0 (commit 22c6700) must load with unchanged output.

Each archive has a one-layer BERT encoder of hidden size 32, trained from random weights on
fixtures/sample.conll. The `Result` is the default model's. Never regenerate the files in format_1/.
"""

import json
import pickle
import tarfile
from pathlib import Path

import pytest
from allennlp.models import load_archive

import coref_g2gt.plugin
from coref_g2gt import Result
from coref_g2gt.archive.encoder_assets import EncoderAssets
from coref_g2gt.archive.files import write_format_version

DATA_DIRECTORY = Path(__file__).with_name("format_1")
EXPECTED = json.loads((DATA_DIRECTORY / "expected.json").read_bytes())

parametrize_archives = pytest.mark.parametrize(
    "name", ["truncated", "overlap", "reduced", "reduced_quantised", "baseline"]
)


@parametrize_archives
def test_archive_predicts_recorded_clusters_and_confidences(name):
    resolver = coref_g2gt.load(DATA_DIRECTORY / f"{name}.tar.gz", device="cpu")
    record, expected = resolver(EXPECTED["text"]).to_record(), EXPECTED["archives"][name]
    assert record["clusters"] == expected["clusters"] != []
    # The int8 kernels round differently on different CPUs.
    tolerance = 0.02 if name == "reduced_quantised" else 1e-3
    assert record["confidences"] == [pytest.approx(row, abs=tolerance) for row in expected["confidences"]]


@parametrize_archives
def test_model_has_recorded_state_dict_keys(name):
    model = load_archive(DATA_DIRECTORY / f"{name}.tar.gz").model
    assert sorted(model.state_dict()) == EXPECTED["archives"][name]["state_dict_keys"]


def test_encoder_config_is_saved_with_format_1_keys(tmp_path):
    archive_path = DATA_DIRECTORY / "overlap.tar.gz"
    write_format_version(tmp_path)
    EncoderAssets.load(str(archive_path), None).save(tmp_path)
    with tarfile.open(archive_path) as archive:
        expected = json.load(archive.extractfile("assets/encoder.json"))
    assert json.loads((tmp_path / "assets/encoder.json").read_bytes()) == expected


def test_pickled_and_json_results_load_with_all_fields():
    record = json.loads((DATA_DIRECTORY / "result.json").read_bytes())
    unpickled = pickle.loads((DATA_DIRECTORY / "result.pickle").read_bytes())
    parsed = Result.from_json(record)
    assert unpickled == parsed
    # The pickle holds the cached `Cluster` and `Mention` objects; the parsed result builds new ones.
    assert unpickled.clusters == parsed.clusters != []
    for result in (unpickled, parsed):
        assert result.to_json() == record | {"entity_types": [None] * len(record["clusters"])}
        # The rewriting rules are not part of the format, so only an edit that they still make is compared.
        first_line = EXPECTED["resolved"].splitlines()[0]
        assert result.rewrite(min_confidence=0).text.startswith(first_line)
        assert "Marit Olsen painted" in result.resolved
