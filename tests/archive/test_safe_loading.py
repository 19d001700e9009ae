import json
import pickle
import tarfile
from pathlib import Path

import pytest
import torch
from allennlp.models import load_archive

import coref_g2gt.plugin
from coref_g2gt.errors import InputError
from tests.helpers import SAMPLE_CONLL_PATH, get_cli_error


class CreatesFileWhenUnpickled:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def save_with_pickle(value, path):
    path.write_bytes(pickle.dumps(value, 2))


@pytest.mark.parametrize(
    ("name", "member_type", "link_target", "message"),
    [
        ("../escaped", tarfile.REGTYPE, "", "outside the destination"),
        ("escaped", tarfile.SYMTYPE, "..", "is a link"),
        # The "data" extraction filter alone accepts links whose target is inside the destination.
        ("escaped", tarfile.SYMTYPE, "config.json", "is a link"),
        ("escaped", tarfile.LNKTYPE, "config.json", "is a link"),
    ],
)
def test_extraction_rejects_path_traversal_and_links(
    overlap_archive_path, tmp_path, monkeypatch, name, member_type, link_target, message
):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temporary"))
    with tarfile.open(tmp_path / "model.tar.gz", "w:gz") as archive:
        archive.add(overlap_archive_path.with_name("config.json"), "config.json")
        member = tarfile.TarInfo(name)
        member.type, member.linkname = member_type, link_target
        archive.addfile(member)
    assert message in get_cli_error("predict", tmp_path / "model.tar.gz", SAMPLE_CONLL_PATH)
    assert not (tmp_path / "temporary/escaped").exists()


@pytest.mark.parametrize("save", [torch.save, save_with_pickle])
def test_weights_cannot_execute_code(model_directory, tmp_path, save):
    save({"weight": CreatesFileWhenUnpickled(tmp_path / "marker")}, model_directory / "weights.th")
    for load in (coref_g2gt.load, load_archive):
        with pytest.raises(InputError, match="other than tensors"):
            load(model_directory)
    assert not (tmp_path / "marker").exists()


@pytest.mark.parametrize("setting", ["link_scorer", "architecture"])
def test_config_cannot_import_module(model_directory, tmp_path, monkeypatch, setting):
    (tmp_path / "untrusted_module.py").write_text(f"open({str(tmp_path / 'marker')!r}, 'w')")
    monkeypatch.syspath_prepend(tmp_path)
    config = json.loads((model_directory / "config.json").read_text())
    config["model"][setting] = {"type": "untrusted_module.Component"}
    (model_directory / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="never imports"):
        coref_g2gt.load(model_directory)
    assert not (tmp_path / "marker").exists()


def test_config_is_not_evaluated_as_jsonnet(model_directory):
    (model_directory / "config.json").write_text("{model: importstr 'meta.json'}")
    with pytest.raises(InputError, match="plain JSON"):
        coref_g2gt.load(model_directory)
