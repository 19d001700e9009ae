"""Hooks that the bundled AllenNLP calls during `load_archive`, so that an archive cannot execute code."""

import os
import pickle
import tarfile
import zlib
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import Any

from coref_g2gt.archive.files import WEIGHTS_FILE, read_archive_config, resolve_archive_path
from coref_g2gt.errors import CorruptArchiveError, InputError

_is_loading = ContextVar("is_loading", default=False)

_WEIGHTS_ERROR_MARKERS = ("PytorchStreamReader", "loading state")
"""Substrings that identify a `RuntimeError` caused by a corrupt or mismatched weights file."""


def wrap_load_archive(load_archive: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap `load_archive` to validate the config first, block imports and raise `CorruptArchiveError`."""

    @wraps(load_archive)
    def load_archive_safely(archive_file: str | os.PathLike[str], *args: Any, **kwargs: Any) -> Any:
        path = resolve_archive_path(archive_file)
        read_archive_config(path)
        token = _is_loading.set(True)
        try:
            return load_archive(path, *args, **kwargs)
        except (tarfile.TarError, EOFError, zlib.error, FileNotFoundError) as error:
            raise CorruptArchiveError(error) from error
        except pickle.UnpicklingError as error:
            raise CorruptArchiveError(f"{WEIGHTS_FILE} contains objects other than tensors") from error
        except RuntimeError as error:
            if not any(marker in str(error) for marker in _WEIGHTS_ERROR_MARKERS):
                raise
            raise CorruptArchiveError(error) from error
        finally:
            _is_loading.reset(token)

    return load_archive_safely


def is_loading_archive() -> bool:
    """Return whether the caller is running inside `load_archive`."""
    return _is_loading.get()


def reject_import_during_load(name: str) -> None:
    """Raise `InputError` inside `load_archive`, where resolving `name` would import a module."""
    if is_loading_archive():
        raise InputError(
            f"the archive refers to {name!r}, but loading never imports modules;"
            " register the component, and import it yourself or with --include-package"
        )
