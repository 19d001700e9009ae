import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

import coref_g2gt
from coref_g2gt.errors import CorruptArchiveError, InputError
from tests.helpers import SAMPLE_CONLL_PATH, STORY_TEXT, get_cli_error


def truncate_file(path):
    path.write_bytes(path.read_bytes()[:15])


def test_missing_archive_is_reported(tmp_path):
    assert "missing.tar.gz' not found" in get_cli_error(
        "predict", tmp_path / "missing.tar.gz", SAMPLE_CONLL_PATH
    )


def test_truncated_archive_is_reported(overlap_archive_path, tmp_path):
    (tmp_path / "truncated.tar.gz").write_bytes(overlap_archive_path.read_bytes()[:5000])
    message_prefix = str(CorruptArchiveError(""))
    assert message_prefix in get_cli_error("predict", tmp_path / "truncated.tar.gz", SAMPLE_CONLL_PATH)


def test_newer_format_version_is_rejected(model_directory):
    (model_directory / "assets/format.json").write_text('{"format_version": 99}')
    assert "format version 99" in get_cli_error("predict", model_directory, SAMPLE_CONLL_PATH)


@pytest.mark.parametrize("name", ["config.json", "weights.th", "assets/format.json", "assets/tokenizer.json"])
@pytest.mark.parametrize("corrupt_file", [Path.unlink, truncate_file])
def test_missing_or_truncated_member_is_reported(model_directory, name, corrupt_file):
    corrupt_file(model_directory / name)
    with pytest.raises(CorruptArchiveError):
        coref_g2gt.load(model_directory)


def test_flipped_bit_is_detected(train_fixture_model, tmp_path):
    content = bytearray((train_fixture_model("g2gt_light") / "model.tar.gz").read_bytes())
    content[len(content) // 2] ^= 1
    (tmp_path / "model.tar.gz").write_bytes(content)
    with pytest.raises(CorruptArchiveError):
        coref_g2gt.load(tmp_path / "model.tar.gz")


def test_url_and_output_directory_load_same_model(train_fixture_model, tmp_path, monkeypatch):
    output_directory = train_fixture_model("g2gt_light")
    monkeypatch.setattr("cached_path.common.CACHE_DIRECTORY", tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=output_directory)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        base_url = f"http://127.0.0.1:{server.server_port}"
        downloaded_resolver = coref_g2gt.load(f"{base_url}/model.tar.gz")
        with pytest.raises(InputError, match="cannot fetch"):
            coref_g2gt.load(f"{base_url}/missing.tar.gz")
        server.shutdown()
    expected = coref_g2gt.load(output_directory)(STORY_TEXT)
    assert expected.clusters
    assert downloaded_resolver(STORY_TEXT) == expected
