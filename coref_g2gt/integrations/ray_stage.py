"""A Ray Data stage that runs prediction on a pool of actors. It requires the `ray` extra."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import ray.data
from more_itertools import constrained_batches
from ray.data.datasource import FileBasedDatasource

from coref_g2gt.errors import InputError, format_value
from coref_g2gt.formats.files import (
    OVERSIZED_TEXT,
    OversizedText,
    decode_fragments,
    join_fragments,
    strip_line,
    validate_text,
)
from coref_g2gt.formats.json_records import parse_json_record
from coref_g2gt.formats.jsonlines import Record
from coref_g2gt.request import PIPE_OPTION_NAMES, RequestOptions
from coref_g2gt.resolver import load
from coref_g2gt.results.result import Result

_OPTION_NAMES = (*PIPE_OPTION_NAMES, "markup", "speaker_labels")
_BLOCK_BYTES = 16 * 2**20
_CLUSTERS_TYPE = pa.list_(pa.list_(pa.list_(pa.int64())))
OUTPUT_SCHEMA = pa.schema(
    {
        "words": pa.list_(pa.string()),
        "clusters": _CLUSTERS_TYPE,
        "char_clusters": _CLUSTERS_TYPE,
        "names": pa.list_(pa.string()),
        "entity_types": pa.list_(pa.string()),
        "confidences": pa.list_(pa.list_(pa.float64())),
        "resolved": pa.string(),
        "error": pa.string(),
    }
)
"""The fields of the `coref` column. For an invalid row, only `error` is set."""


def read_jsonlines(paths: str | list[str]) -> ray.data.Dataset:
    """Read each line as undecoded bytes into the column `record`, with its file in the column `path`.

    `resolve_dataset` parses the lines, whereas Ray's own JSON reader aborts the job at a malformed one.
    `record` is null for a line that exceeds the size limit.
    """
    paths = [paths] if isinstance(paths, str) else paths
    # The workers may have a different working directory.
    absolute_paths = [path if "://" in path else str(Path(path).absolute()) for path in paths]
    return ray.data.read_datasource(_LineDatasource(absolute_paths, include_paths=True))


class _LineDatasource(FileBasedDatasource):
    """Streams lines. Ray's text reader loads whole files, and also splits at characters such as U+0085."""

    def _read_stream(self, f: pa.NativeFile, path: str) -> Iterator[pa.Table]:
        records = (
            None if isinstance(line, OversizedText) else line.encode(errors="surrogateescape")
            for _, line in join_fragments(decode_fragments(f))
            if strip_line(line)
        )
        for block in constrained_batches(
            records, _BLOCK_BYTES, get_len=lambda line: len(line or b""), strict=False
        ):
            yield pa.table(
                {"record": pa.array([line and line.rstrip(b"\r\n") for line in block], pa.binary())}
            )


def resolve_dataset(
    dataset: ray.data.Dataset,
    model: str = "default",
    *,
    workers: int = 1,
    cpus: float = 1,
    gpus: float = 0,
    batch_size: int = 64,
    **options: Any,
) -> ray.data.Dataset:
    """Return `dataset` with an additional struct column, `coref`, whose fields are `OUTPUT_SCHEMA`.

    Args:
        dataset: Rows with the keys of a jsonlines record, or the output of `read_jsonlines`.
        model: Any source that `load` accepts. Each actor loads its own copy.
        workers: The number of actors.
        cpus: The number of CPUs reserved for each actor.
        gpus: The number of GPUs reserved for each actor.
        batch_size: The number of rows per batch.
        options: Any of `conventions`, `singletons`, `threshold`, `markup` and `speaker_labels`.
    """
    if unknown_names := set(options).difference(_OPTION_NAMES):
        raise InputError(f"unknown options {sorted(unknown_names)}; choose from {', '.join(_OPTION_NAMES)}")
    RequestOptions(**options)  # Validate the values before any actor starts.
    # Ray sends each block to one actor, and without repartitioning a whole file can be one block.
    repartitioned_dataset = dataset.repartition(target_num_rows_per_block=batch_size)
    return repartitioned_dataset.map_batches(
        _ResolverActor,
        fn_constructor_args=(model, "cuda" if gpus else "cpu", math.ceil(cpus) or 1, options),
        compute=ray.data.ActorPoolStrategy(size=workers),
        batch_size=batch_size,
        batch_format="pyarrow",
        num_cpus=cpus,
        num_gpus=gpus,
    )


class _ResolverActor:
    def __init__(self, model: str, device: str, threads: int, options: dict[str, Any]) -> None:
        self._resolver = load(model, device=device, threads=threads)
        self._options = options

    def __call__(self, batch: pa.Table) -> pa.Table:
        records = list(map(_parse_row, batch.to_pylist()))
        results = self._resolver.pipe(records, errors="yield", **self._options)
        if "record" in batch.column_names:
            batch = batch.drop_columns("record").append_column("id", _build_id_column(records))
        coref_column = pa.array(map(_build_output_fields, results), pa.struct(OUTPUT_SCHEMA))
        return batch.append_column("coref", coref_column)


def _parse_row(row: Record) -> Record | InputError:
    if "record" not in row:
        return row
    line = OVERSIZED_TEXT if row["record"] is None else row["record"].decode(errors="surrogateescape")
    try:
        validate_text(line)
    except InputError as error:  # A row has no line number, so its content identifies it.
        return error if row["record"] is None else InputError(f"{format_value(row['record'])}: {error}")
    try:
        return parse_json_record(line)
    except InputError as error:
        return error


def _build_id_column(records: Iterable[Record | InputError]) -> pa.Array:
    ids = (
        record.get("id", record.get("doc_key")) if isinstance(record, dict) else None for record in records
    )
    return pa.array(
        [None if value is None else _replace_surrogates(str(value)) for value in ids], pa.string()
    )


def _replace_surrogates(text: str) -> str:
    """JSON can contain a lone surrogate, which an Arrow string cannot."""
    return text.encode(errors="replace").decode()


def _build_output_fields(result: Result | InputError) -> dict[str, Any]:
    if isinstance(result, InputError):
        return {"error": _replace_surrogates(str(result))}
    record = result.to_record()
    return {name: record[name] for name in ("clusters", "char_clusters", "entity_types", "confidences")} | {
        "words": list(map(_replace_surrogates, record["document"])),
        "names": list(map(_replace_surrogates, record["names"])),
        "resolved": _replace_surrogates(result.resolved),
    }
