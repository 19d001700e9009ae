"""Tests of the Ray stage's line reader and actor that need no cluster."""

import gzip
import json

import pyarrow as pa

from coref_g2gt.formats import files
from coref_g2gt.integrations import ray_stage
from tests.commands.predict.helpers import TINY_ARCHIVE_PATH


def test_lines_are_split_only_at_line_endings_and_oversized_line_is_error(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_RECORD_BYTES", 2**20)
    words = ["\u00c5re", "\u0105", "\u5165", "a\u2028b"]
    line = json.dumps({"words": words, "id": 7}, ensure_ascii=False).encode()
    path = tmp_path / "a.jsonl.gz"
    path.write_bytes(gzip.compress(b"\r\n".join([line, b"", b"a" * 2**21, b'{"text": "caf\xe9"}', line])))
    (block,) = ray_stage._LineDatasource([str(path)])._read_stream(pa.input_stream(path), str(path))
    rows = ray_stage._ResolverActor(str(TINY_ARCHIVE_PATH), "cpu", 1, {})(block).to_pylist()
    assert [row["coref"]["words"] for row in rows] == [words, None, None, words]
    assert [row["id"] for row in rows] == ["7", None, None, "7"]
    assert "at most" in rows[1]["coref"]["error"]
    assert "invalid UTF-8" in rows[2]["coref"]["error"]
