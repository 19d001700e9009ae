"""The files that `allennlp predict` writes, and the check that none of them is an input."""

import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any, NamedTuple

from coref_g2gt.errors import InputError
from coref_g2gt.formats.files import STDIN_PATH

type _FileId = tuple[int, int]


class OutputPaths(NamedTuple):
    """The output file, and the auxiliary files that exist during a run."""

    output: Path
    partial: Path
    journal: Path
    lock: Path

    @classmethod
    def from_output(cls, path: Path) -> OutputPaths:
        """Follow a symbolic link, so that the partial file is on the file system of its target."""
        path = path.resolve() if path.is_symlink() else path
        return cls(path, *(Path(f"{path}.{suffix}") for suffix in ("partial", "progress", "lock")))


def is_standard_output(path: Path) -> bool:
    """Return True if standard output is redirected to the regular file `path`, as `/dev/stdout` can be."""
    file_id = _get_file_id(path)
    return file_id is not None and file_id == _get_file_id(sys.stdout)


def is_own_output(path: Path, output_file: Path | None) -> bool:
    """Return True if `path` is the output, or an auxiliary file of an interrupted run."""
    if output_file is None:
        return is_standard_output(path)
    paths = OutputPaths.from_output(output_file)
    own_paths = paths if paths.journal.exists() and paths.partial.exists() else [paths.output]
    return _get_file_id(path) in set(map(_get_file_id, own_paths)) - {None}


def reject_overwritten_inputs(input_paths: Iterable[Path], output_file: Path | None) -> None:
    """Raise `InputError` if the run would write to one of `input_paths`, under any name."""
    targets = [sys.stdout] if output_file is None else OutputPaths.from_output(output_file)
    target_ids = set(map(_get_file_id, targets)) - {None}
    for path in input_paths:
        if _get_file_id(sys.stdin if path is STDIN_PATH else path) in target_ids:
            option = "standard output" if output_file is None else f"--output-file {output_file}"
            raise InputError(f"{option} would overwrite {path}, which is also an input; choose another path")


def _get_file_id(file: Path | IO[Any] | None) -> _FileId | None:
    """Return the device and inode numbers of a regular file, or None for anything else."""
    if file is None:
        return None
    try:
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
