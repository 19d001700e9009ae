"""Expansion of paths, directories and glob patterns to files."""

import glob
import logging
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from coref_g2gt.errors import InputError
from coref_g2gt.formats.files import strip_gzip_suffix

logger = logging.getLogger(__name__)

_MAX_REPORTED_PATHS = 10


def find_files(
    source: str | os.PathLike[str],
    suffixes: tuple[str, ...],
    is_output: Callable[[Path], bool] = lambda path: False,
) -> list[Path]:
    """Return the sorted files that match a path or glob pattern, and log a warning for those it skips.

    Args:
        source: A file, a directory or a glob pattern.
        suffixes: A directory is searched recursively for names that end in one of these, or in it and `.gz`.
        is_output: Identifies the caller's output files, which are skipped unless `source` is that file.
    """
    path = Path(source).expanduser()
    if str(source) and path.exists() and not path.is_dir():
        return [path]
    matches = _expand_pattern(path) if str(source) else []
    if not matches:
        raise InputError(f"{str(source) or 'the empty path'}: no such file or directory")
    selected_paths, skipped_paths = dict[Path, None](), dict[Path, None]()
    for match in matches:
        for file, is_selected in _search_directory(match, suffixes) if match.is_dir() else [(match, True)]:
            (selected_paths if is_selected else skipped_paths)[file] = None
    output_paths = [file for file in selected_paths | skipped_paths if is_output(file)]
    _report_skipped_paths(source, output_paths, "this command's output")
    _report_skipped_paths(
        source,
        [file for file in skipped_paths if file not in selected_paths and file not in output_paths],
        "hidden, not a regular file, or without a supported suffix",
    )
    files = [file for file in selected_paths if file not in output_paths]
    if not files:
        raise InputError(f"{source}: found no input file whose name ends in {', '.join(suffixes)}")
    return files


def _expand_pattern(pattern: Path) -> list[Path]:
    """The longest prefix of `pattern` that exists is literal, so its names may contain brackets."""
    root = next((prefix for prefix in (pattern, *pattern.parents) if prefix.exists()), None)
    if root is None or root == pattern:
        return [root] if root else []
    # Unlike `Path.glob`, this function does not match hidden files.
    names = glob.glob(str(pattern.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207
    return sorted(root / name for name in names)


def _search_directory(directory: Path, suffixes: tuple[str, ...]) -> Iterator[tuple[Path, bool]]:
    """Yield each file, hidden directory and directory link, with True if it is an input file."""
    for path in sorted(directory.iterdir()):
        if path.name.startswith("."):  # Editors and macOS store backups and metadata in hidden files.
            yield path, False
        elif path.is_dir(follow_symlinks=False):
            yield from _search_directory(path, suffixes)
        else:
            yield path, path.is_file() and strip_gzip_suffix(path).name.lower().endswith(suffixes)


def _report_skipped_paths(source: object, paths: list[Path], reason: str) -> None:
    if paths:
        names = ", ".join(repr(str(path)) for path in paths[:_MAX_REPORTED_PATHS])
        ellipsis = ", ..." if len(paths) > _MAX_REPORTED_PATHS else ""
        plural = "s" * (len(paths) > 1)
        logger.warning(
            "%s: skipped %d path%s (%s): %s%s", source, len(paths), plural, reason, names, ellipsis
        )
