import errno
import os
import shutil
import stat
from pathlib import Path

import pytest

from coref_g2gt.commands.predict.outputs import OutputFormatter
from coref_g2gt.commands.predict.resuming import OutputWriter
from tests.commands.predict.helpers import TINY_ARCHIVE_PATH, parse_records

RECORD_LINE = '{"document": "Ana sang."}\n'


@pytest.fixture(autouse=True)
def write_input(tmp_path):
    (tmp_path / "in.jsonl").write_text(RECORD_LINE * 2)


def raise_error(error):
    def call_function(*arguments):
        raise error

    return call_function


def test_empty_input_keeps_existing_output(run_tiny_predict, tmp_path, caplog):
    (tmp_path / "empty.jsonl").touch()
    assert "no documents" in run_tiny_predict("empty.jsonl", "--output-file", "in.jsonl")[1]
    assert (tmp_path / "in.jsonl").read_text() == RECORD_LINE * 2
    assert "empty.jsonl: no documents found" in caplog.text


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz"])
def test_failed_rename_keeps_partial_file_with_output_permissions(run_tiny_predict, tmp_path, name):
    (tmp_path / name).touch(mode=0o600)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "replace", raise_error(PermissionError(errno.EACCES, "Permission denied")))
        assert f"results are in {name}.partial" in run_tiny_predict("in.jsonl", "--output-file", name)[1]
    assert len(parse_records((tmp_path / f"{name}.partial").read_text())) == 2
    assert stat.S_IMODE((tmp_path / f"{name}.partial").stat().st_mode) == 0o600
    assert run_tiny_predict("in.jsonl", "--output-file", name, "--resume")[1] is None
    assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600
    assert len(run_tiny_predict(name)[0]) == 2


@pytest.mark.parametrize("suffix", ["partial", "progress", "lock"])
def test_input_with_name_of_auxiliary_file_is_preserved(run_tiny_predict, tmp_path, suffix):
    (tmp_path / f"out.jsonl.{suffix}").write_text(RECORD_LINE)
    for source in (f"out.jsonl.{suffix}", "out.*"):
        assert "also an input" in run_tiny_predict(source, "--output-file", "out.jsonl")[1]
    assert (tmp_path / f"out.jsonl.{suffix}").read_text() == RECORD_LINE


@pytest.mark.parametrize("source", [".", "*.jsonl"])
def test_search_skips_own_output(run_tiny_predict, tmp_path, caplog, source):
    for _ in range(2):
        assert run_tiny_predict(source, "--output-file", "out.jsonl")[1] is None
        assert len(parse_records((tmp_path / "out.jsonl").read_text())) == 2
    assert "this command's output" in caplog.text


@pytest.mark.parametrize("name", ["out.docx", "out.csv", "out.pdf.gz"])
def test_unknown_output_suffix_requires_format(run_tiny_predict, tmp_path, name):
    assert "unsupported suffix" in run_tiny_predict("in.jsonl", "--output-file", name)[1]
    assert not (tmp_path / name).exists()
    assert run_tiny_predict("in.jsonl", "--output-file", name, "--output-format", "text")[1] is None


def test_resume_rejects_other_model_at_same_path(run_tiny_predict, tmp_path):
    archive_path = shutil.copy(TINY_ARCHIVE_PATH, tmp_path / "model.tar.gz")
    arguments = ("in.jsonl", "--output-file", "out.html", "--resume")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(OutputFormatter, "format_result", raise_error(KeyboardInterrupt))
        assert run_tiny_predict(*arguments, archive_path=archive_path)[1] == "130"
    shutil.copy(TINY_ARCHIVE_PATH.with_name("truncated.tar.gz"), archive_path)
    assert "the model, the options or" in run_tiny_predict(*arguments, archive_path=archive_path)[1]
    assert run_tiny_predict(*arguments)[1] is None


def test_full_disk_error_names_file(run_tiny_predict, monkeypatch):
    monkeypatch.setattr(OutputWriter, "write", raise_error(OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))))
    assert "'out.jsonl.partial'" in run_tiny_predict("in.jsonl", "--output-file", "out.jsonl")[1]


def test_conllu_entity_ids_are_unique_across_documents(run_tiny_predict, tmp_path):
    line = '{"words": ["Ana", "she"], "known_clusters": [[[0, 0], [1, 1]]]}\n'
    (tmp_path / "in.jsonl").write_text(line * 2)
    run_tiny_predict("in.jsonl", "--output-file", "out.conllu")
    rows = [row for row in (tmp_path / "out.conllu").read_text().splitlines() if "\tAna\t" in row]
    assert len({row.split("\t")[-1] for row in rows}) == 2
