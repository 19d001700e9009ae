"""Locating, reading and validating model archives. Reading executes no code and extracts no file to disk."""

import json
import os
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from coref_g2gt.errors import CorruptArchiveError, InputError, format_value

DEFAULT_ARCHIVE_PATH = Path(__file__).parents[1] / "pretrained" / "default.tar.gz"

FORMAT_VERSION = 1
ASSETS_DIRECTORY = "assets"
CONFIG_FILE = "config.json"
WEIGHTS_FILE = "weights.th"
FORMAT_FILE = f"{ASSETS_DIRECTORY}/format.json"
ONNX_GRAPH_FILE = f"{ASSETS_DIRECTORY}/encoder.onnx"
_BEST_WEIGHTS_FILE = "best.th"


def resolve_archive_path(source: str | os.PathLike[str]) -> Path:
    """Return the local path of `source`: `default`, a file, a directory, or a URL, which is downloaded."""
    if source == "default":
        return DEFAULT_ARCHIVE_PATH
    if isinstance(source, str) and "://" in source:
        from cached_path import cached_path  # Deferred, because it is slow to import.

        try:
            return cached_path(source, quiet=True)
        except Exception as error:  # Each URL scheme's client raises its own exception types.
            raise InputError(f"cannot fetch {source}: {error}") from error
    path = Path(source).expanduser()
    if not path.exists() or not str(source):
        raise InputError(
            f"model {str(source)!r} not found; expected an archive, a directory, a URL or 'default'"
        )
    # A finished run's archive may be quantised, unlike the other files in its output directory.
    return path / "model.tar.gz" if (path / "model.tar.gz").is_file() else path


def is_archive_name(name: str) -> bool:
    """Return True if `name` is `default` or ends in `.tar.gz`, unlike the name of a Hugging Face model."""
    return name == "default" or name.endswith(".tar.gz")


def read_archive_files(path: Path, *names: str) -> dict[str, bytes]:
    """Return the contents of the named files in an archive or directory, omitting those that are absent."""
    if path.is_dir():
        file_paths = {name: path / name for name in names}
        if WEIGHTS_FILE in file_paths and not file_paths[WEIGHTS_FILE].exists():
            file_paths[WEIGHTS_FILE] = path / _BEST_WEIGHTS_FILE
        return {name: file.read_bytes() for name, file in file_paths.items() if file.is_file()}
    contents = {}
    try:
        with tarfile.open(path, "r:gz") as archive:
            for member in archive:
                name = member.name.removeprefix("./")
                if name in names and member.isfile() and (file := archive.extractfile(member)):
                    contents[name] = file.read()
                if names == (CONFIG_FILE,) and contents:
                    return contents
            # gzip verifies its checksum only at the end of the stream.
            archive.fileobj.read()  # type: ignore[call-arg]
    except (tarfile.TarError, EOFError, zlib.error, OSError) as error:
        raise CorruptArchiveError(error) from error
    return contents


def read_archive_config(path: Path) -> dict[str, Any]:
    """Return an archive's config, rejecting any that is not plain JSON or that sets `trust_remote_code`.

    AllenNLP would evaluate other content as jsonnet, which can read local files.
    """
    try:
        config = json.loads(read_archive_files(path, CONFIG_FILE)[CONFIG_FILE])
        if not isinstance(config["model"], dict | str):
            raise TypeError
    except InputError:
        raise
    except KeyError, ValueError, TypeError, RecursionError:
        raise CorruptArchiveError(f"{CONFIG_FILE} is missing, is not plain JSON, or has no model") from None
    for key, value in _iterate_nested_items(config):
        if key == "trust_remote_code" and value:
            raise InputError(
                f"the archive sets trust_remote_code={format_value(value)}, but loading runs no remote code"
            )
    return config


def _iterate_nested_items(value: Any) -> Iterator[tuple[Any, Any]]:
    """Yield the key or index, and the value, of every item at any depth of a JSON value."""
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield key, item
        yield from _iterate_nested_items(item)


def validate_format_version(content: bytes | None) -> None:
    """Raise `InputError` unless `content`, that of `FORMAT_FILE`, holds a supported format version."""
    try:
        version = int(json.loads(content or b"")["format_version"])
    except ValueError, KeyError, TypeError:
        raise CorruptArchiveError(f"{FORMAT_FILE} is missing or has no integer format_version") from None
    if version > FORMAT_VERSION:
        raise InputError(
            f"the archive has format version {version}, but this coref_g2gt supports versions up to"
            f" {FORMAT_VERSION}; upgrade coref_g2gt"
        )


def write_format_version(model_directory: Path) -> None:
    """Create the assets directory in `model_directory`, and write `FORMAT_FILE` to it."""
    (model_directory / ASSETS_DIRECTORY).mkdir(parents=True, exist_ok=True)
    (model_directory / FORMAT_FILE).write_text(
        json.dumps({"format_version": FORMAT_VERSION}), encoding="utf-8"
    )
