"""Atomic output files with a journal, from which an interrupted run can resume."""

import gzip
import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from coref_g2gt.commands.predict.output_paths import OutputPaths, is_standard_output
from coref_g2gt.errors import InputError
from coref_g2gt.formats.files import has_gzip_suffix
from coref_g2gt.utils.atomic_files import (
    add_path_to_write_errors,
    commit_partial_file,
    create_partial_file,
    write_atomically,
)

_JOURNAL_ENTRY_BYTES = 160
"""Each journal entry is padded to this size, so that it completely overwrites the previous one."""


@dataclass
class ResumeState:
    """The progress of a run, as the journal stores it."""

    document_count: int = 0
    error_count: int = 0
    checksum: int = 0
    """The CRC-32 of the model, the options and of the input that has been processed."""
    byte_count: int = 0
    """The size of the output that has been written."""

    def format_failure(self) -> str:
        """Return the message for a run that had errors or no input."""
        if not self.document_count:
            return "the input has no documents"
        return f"{self.error_count} of {self.document_count} documents could not be resolved"


class OutputWriter:
    """Writes UTF-8 text to a binary file, and flushes after each write."""

    def __init__(self, file: BinaryIO, state: ResumeState) -> None:
        self._file = file
        self.state = state

    def write(self, text: str) -> None:
        """Write `text`, and add its size to `state.byte_count`."""
        # JSON input can contain a lone surrogate, which UTF-8 cannot encode.
        self.state.byte_count += self._file.write(text.encode(errors="backslashreplace"))
        self._file.flush()

    def write_footer(self, text: str) -> None:
        """Write `text` without updating `state`, so that a resumed run does not duplicate it."""
        self._file.write(text.encode())
        self._file.flush()


class _JournalledOutputWriter(OutputWriter):
    def __init__(self, file: BinaryIO, state: ResumeState, journal: BinaryIO) -> None:
        super().__init__(file, state)
        self._journal = journal

    def write(self, text: str) -> None:
        """Write `text`, and then save `state` to the journal."""
        super().write(text)
        self._journal.seek(0)
        self._journal.write(json.dumps(asdict(self.state)).encode().ljust(_JOURNAL_ENTRY_BYTES))


@contextmanager
def open_resumable_output(path: Path | None, resume: bool) -> Iterator[OutputWriter]:
    """Yield a writer to `PATH.partial`, which replaces `path` if the block succeeds.

    The journal is `PATH.progress`. With `resume`, the writer starts from the state in an existing journal.
    If no document succeeded, an existing file is kept and `InputError` is raised. Standard output (None), a
    pipe or a device is written to directly.
    """
    if path is None or is_standard_output(path):
        with add_path_to_write_errors("standard output"):
            yield OutputWriter(sys.stdout.buffer, ResumeState())
    elif path.is_dir():
        raise InputError(f"--output-file must be a file, but {path} is a directory")
    elif path.exists() and not path.is_file():
        with add_path_to_write_errors(path), path.open("wb") as stream:
            yield OutputWriter(stream, ResumeState())
    else:
        paths = OutputPaths.from_output(path)
        with _lock_output(paths), add_path_to_write_errors(paths.partial):
            state = _load_resume_state(paths.partial, paths.journal) if resume else ResumeState()
            if not state.byte_count:
                create_partial_file(paths.partial, paths.output)
                create_partial_file(paths.journal, paths.output)
            with paths.partial.open("ab") as file, paths.journal.open("r+b", buffering=0) as journal:
                file.truncate(state.byte_count)
                yield _JournalledOutputWriter(file, state, journal)
            keeps_output = state.error_count == state.document_count and paths.output.exists()
            if not keeps_output:
                _commit_output(paths, is_gzipped=has_gzip_suffix(path))
            paths.partial.unlink(missing_ok=True)
            paths.journal.unlink()
        if keeps_output:
            raise InputError(f"{state.format_failure()}, so {path} is unchanged")


@contextmanager
def _lock_output(paths: OutputPaths) -> Iterator[None]:
    paths.output.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(paths.lock, timeout=0).acquire()
    except Timeout:
        raise InputError(f"--output-file {paths.output} is locked by another process") from None
    try:
        with lock:
            yield
    finally:
        paths.lock.unlink(missing_ok=True)


def _load_resume_state(partial_path: Path, journal_path: Path) -> ResumeState:
    """Return the saved state, or the initial state if either file is missing or invalid."""
    try:
        state = ResumeState(**json.loads(journal_path.read_bytes()))
        return state if state.byte_count <= partial_path.stat().st_size else ResumeState()
    except FileNotFoundError, ValueError, TypeError:
        return ResumeState()


def _commit_output(paths: OutputPaths, is_gzipped: bool) -> None:
    try:
        if not is_gzipped:
            commit_partial_file(paths.partial, paths.output)
            return
        with (
            write_atomically(paths.output) as temporary_path,
            paths.partial.open("rb") as source,
            gzip.open(temporary_path, "wb") as destination,
        ):
            shutil.copyfileobj(source, destination)
    except OSError as error:
        raise InputError(
            f"cannot replace {paths.output}: {error}. The results are in {paths.partial};"
            " repeat the command with --resume to finish"
        ) from error
