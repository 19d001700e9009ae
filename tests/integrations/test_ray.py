"""Tests of the Ray Data stage on a local cluster."""

import json
import os
import signal
import time
from contextlib import chdir

import pyarrow as pa
import pyarrow.parquet
import pytest
import ray

from coref_g2gt.errors import InputError
from coref_g2gt.integrations import ray_stage
from coref_g2gt.integrations.ray_stage import read_jsonlines, resolve_dataset
from scripts.local_ray import start_local_cluster
from tests.helpers import extract_code_blocks

pytestmark = pytest.mark.slow

# The UTF-8 encoding of U+00C5 ends in 0x85, which `str.splitlines` treats as a line break in Latin-1.
RECORDS = [{"id": str(n), "document": f"Ana sang {n} songs in \u00c5re. She liked them."} for n in range(24)]


@pytest.fixture(scope="module", autouse=True)
def cluster_directory(tmp_path_factory):
    """Start a cluster, and yield its working directory."""
    directory = tmp_path_factory.mktemp("cluster")
    with chdir(directory), start_local_cluster():
        yield directory


def get_clusters_by_id(rows):
    return sorted((row["id"], row["coref"]["clusters"]) for row in rows)


@pytest.fixture
def expected_clusters(default_resolver):
    clusters = {record["id"]: default_resolver(record).to_record()["clusters"] for record in RECORDS}
    assert all(clusters.values())
    return sorted(clusters.items())


def test_jsonlines_results_match_single_process_and_invalid_rows_have_errors(tmp_path, expected_clusters):
    invalid_lines = [b'{"document": 17, "id": "number"}', b"{not json", b'{"document": "caf\xe9"}']
    lines = [json.dumps(record, ensure_ascii=False).encode() for record in RECORDS]
    (tmp_path / "texts.jsonl").write_bytes(
        b"\xef\xbb\xbf" + b"\r\n".join([*lines[:5], *invalid_lines, *lines[5:]])
    )
    rows = resolve_dataset(read_jsonlines(str(tmp_path)), workers=2, batch_size=4).take_all()
    assert get_clusters_by_id(row for row in rows if not row["coref"]["error"]) == expected_clusters
    types = {tuple(row["coref"]["entity_types"][:1]) for row in rows if not row["coref"]["error"]}
    assert types == {("person",)}
    errors = {row["coref"]["error"]: row["id"] for row in rows if row["coref"]["error"]}
    assert len(errors) == 3
    for message, expected_id in (("must be a string", "number"), ("{not json", None), ("UTF-8", None)):
        assert [record_id for error, record_id in errors.items() if message in error] == [expected_id]


def test_actor_crash_neither_loses_nor_duplicates_rows(tmp_path, monkeypatch, expected_clusters):
    marker_path = tmp_path / "killed"

    class CrashingActor(ray_stage._ResolverActor):
        def __call__(self, batch):
            if "13" in batch["id"].to_pylist() and not marker_path.exists():
                marker_path.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return ray_stage._ResolverActor.__call__(self, batch)

    monkeypatch.setattr(ray_stage, "_ResolverActor", CrashingActor)
    (tmp_path / "in").mkdir()
    for start in range(0, len(RECORDS), 8):
        table = pa.Table.from_pylist(RECORDS[start : start + 8])
        pyarrow.parquet.write_table(table, tmp_path / f"in/{start}.parquet")
    texts = ray.data.read_parquet(str(tmp_path / "in"))
    resolve_dataset(texts, batch_size=4).write_parquet(str(tmp_path / "out"))
    assert marker_path.exists()
    assert get_clusters_by_id(pyarrow.parquet.read_table(tmp_path / "out").to_pylist()) == expected_clusters


def test_single_file_is_distributed_across_actors(tmp_path, monkeypatch):
    class BarrierActor(ray_stage._ResolverActor):
        def __call__(self, batch):
            (tmp_path / f"{os.getpid()}.worker").touch()
            deadline = time.monotonic() + 60
            while len(list(tmp_path.glob("*.worker"))) < 2 and time.monotonic() < deadline:
                time.sleep(0.1)
            return batch

    monkeypatch.setattr(ray_stage, "_ResolverActor", BarrierActor)
    (tmp_path / "texts.jsonl").write_text("".join(json.dumps(record) + "\n" for record in RECORDS))
    resolve_dataset(read_jsonlines(str(tmp_path / "texts.jsonl")), workers=2, batch_size=2).materialize()
    assert len(list(tmp_path.glob("*.worker"))) == 2


@pytest.mark.parametrize(("options", "message"), [({"treshold": 1}, "treshold"), ({"threshold": 2}, "got 2")])
def test_invalid_option_is_rejected_before_actors_start(options, message):
    with pytest.raises(InputError, match=message):
        resolve_dataset(ray.data.from_items(RECORDS), **options)


def test_documentation_example(cluster_directory, expected_clusters):
    (cluster_directory / "texts.jsonl").write_text("".join(json.dumps(record) + "\n" for record in RECORDS))
    exec(*extract_code_blocks("docs/ray.md", "python"))
    assert (
        get_clusters_by_id(pyarrow.parquet.read_table(cluster_directory / "resolved").to_pylist())
        == expected_clusters
    )
