import hashlib
import os
import zipfile

import pytest

from scripts.upstream.build_hook import CHANGED_NOTICE, apply_edit, download_wheel


def test_edits_replace_every_match_and_add_one_notice(tmp_path):
    path = tmp_path / "module.py"
    path.write_text("x = 1\ny = 1\n")
    apply_edit(path, "1", "2")
    apply_edit(path, "x", "z")
    assert path.read_text() == "z = 2\ny = 2\n" + CHANGED_NOTICE


def test_edit_without_match_fails_the_build(tmp_path):
    path = tmp_path / "module.py"
    path.write_text("x = 1\n")
    with pytest.raises(RuntimeError, match="no longer applies"):
        apply_edit(path, "y = 1", "y = 2")


@pytest.fixture
def wheel_entry(tmp_path, monkeypatch):
    """A `[[wheel]]` entry for a wheel in `local index/sample`. pip's default index is an empty directory."""
    for name in list(os.environ):
        if name.startswith(("PIP_", "UV_")):
            monkeypatch.delenv(name)
    (tmp_path / "empty").mkdir()
    empty_url = (tmp_path / "empty").as_uri()
    (tmp_path / "pip.conf").write_text(f"[global]\nindex-url = {empty_url}\nextra-index-url = {empty_url}\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    path = tmp_path / "local index/sample/sample-1-py3-none-any.whl"
    path.parent.mkdir(parents=True)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("sample-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: sample\nVersion: 1\n")
        archive.writestr("sample-1.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    path.with_name("index.html").write_text(f'<!DOCTYPE html><a href="{path.name}">{path.name}</a>')
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    return {"package": "sample", "requirement": "sample==1", "sha256": digest}


@pytest.mark.parametrize(
    ("variable", "template"),
    [
        ("UV_DEFAULT_INDEX", "{path}"),
        ("UV_INDEX", "mirror={url}"),
        ("UV_FIND_LINKS", "{path},{path}/sample"),
        ("PIP_INDEX_URL", "{url}"),
    ],
)
def test_download_uses_index_variables(tmp_path, monkeypatch, wheel_entry, variable, template):
    index_path = tmp_path / "local index"
    monkeypatch.setenv(variable, template.format(path=index_path, url=index_path.as_uri()))
    assert download_wheel(wheel_entry, tmp_path) == tmp_path / "sample-1-py3-none-any.whl"


def test_failed_download_names_variables_to_set(tmp_path, monkeypatch, wheel_entry):
    monkeypatch.setenv("UV_DEFAULT_INDEX", str(tmp_path / "local index"))
    monkeypatch.setenv("UV_OFFLINE", "1")
    with pytest.raises(RuntimeError, match=r"cannot download sample==1.*PIP_INDEX_URL.*PIP_FIND_LINKS"):
        download_wheel(wheel_entry, tmp_path)
