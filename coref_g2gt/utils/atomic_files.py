"""Atomic replacement of files."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_WRITE_ERROR_NUMBERS = frozenset({errno.ENOSPC, errno.EDQUOT, errno.EFBIG})


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` if the block exits without an exception.

    Missing parent directories are created, and an existing file's permissions are preserved. If only the
    final rename fails, the temporary file is kept, and the error names it. If `path` is a pipe or a device,
    it is yielded itself and never replaced.
    """
    with add_path_to_write_errors(path):
        if path.exists() and not path.is_file():
            yield path
            return
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary_path = path.with_name(f".{path.name}.{os.getpid()}.partial")
        try:
            create_partial_file(temporary_path, path)
            yield temporary_path
        except BaseException:
            temporary_path.unlink(missing_ok=True)
            raise
        commit_partial_file(temporary_path, path)


def create_partial_file(partial_path: Path, path: Path) -> None:
    """Create an empty, writable file at `partial_path` that otherwise has the permissions of `path`."""
    partial_path.unlink(missing_ok=True)  # Truncation would follow a link.
    if path.exists():
        partial_path.touch(mode=0o600, exist_ok=False)
        partial_path.chmod(stat.S_IMODE(path.stat().st_mode) | stat.S_IWUSR)
    else:
        partial_path.touch(exist_ok=False)


def commit_partial_file(partial_path: Path, path: Path) -> None:
    """Flush `partial_path` to the disk, and rename it to `path`, whose permissions are preserved."""
    with partial_path.open("ab") as file:
        os.fsync(file.fileno())
    if path.exists():
        partial_path.chmod(stat.S_IMODE(path.stat().st_mode))
    partial_path.replace(path)


@contextmanager
def add_path_to_write_errors(path: object) -> Iterator[None]:
    """Add `path` to the `OSError` for a full disk or an exceeded quota, which has no file name."""
    try:
        yield
    except OSError as error:
        if error.errno in _WRITE_ERROR_NUMBERS and error.filename is None:
            error.filename = str(path)
        raise
