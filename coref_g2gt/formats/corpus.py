"""Reading and writing of labelled documents in any supported format."""

import logging
import os
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from coref_g2gt.document import Document
from coref_g2gt.errors import InputError
from coref_g2gt.formats import conll, conllu, gap, jsonlines
from coref_g2gt.formats.detection import CORPUS_SUFFIX_TO_FORMAT, detect_format_from_path, open_input
from coref_g2gt.formats.file_search import find_files
from coref_g2gt.formats.files import (
    NumberedFragments,
    join_fragments,
    open_output,
    strip_gzip_suffix,
    validate_lines,
)
from coref_g2gt.formats.json_records import JSON_FORMATS, read_json_records
from coref_g2gt.formats.labelled_records import parse_labelled_record

logger = logging.getLogger(__name__)

_FORMAT_MODULES = {"conll": conll, "conllu": conllu, "gap": gap, "jsonl": jsonlines}


def read_documents(
    source: str | os.PathLike[str], *, response: bool = False, language: str = "en"
) -> Iterator[Document]:
    """Read labelled documents lazily. Raises `InputError` if a file is malformed or there is no document.

    Args:
        source: A file, a directory or a glob pattern.
        response: Whether a jsonlines record's `predicted_clusters` take precedence over its `clusters`.
        language: The language of the tokenizer for raw text that is labelled with character offsets.
    """
    document_count = duplicate_count = 0
    for path in _drop_duplicate_auto_files(find_files(source, tuple(CORPUS_SUFFIX_TO_FORMAT))):
        for document in _read_file(path, response, language):
            document_count += 1
            duplicate_count += document.repeated_mentions
            yield document
    if not document_count:
        raise InputError(f"{source}: no documents found")
    if duplicate_count:
        logger.warning(
            "%s: removed %d duplicate spans; each is kept only in its first cluster", source, duplicate_count
        )


def write_documents(documents: Iterable[Document], destination: str | os.PathLike[str]) -> None:
    """Write `documents` atomically, in the format that the suffix of `destination` selects."""
    path = Path(destination)
    file_format = detect_format_from_path(path, CORPUS_SUFFIX_TO_FORMAT)
    if file_format is None:
        raise InputError(f"destination must end in one of {', '.join(CORPUS_SUFFIX_TO_FORMAT)}, got {path}")
    with open_output(path) as file:
        format_document = _FORMAT_MODULES[file_format].format_document
        file.writelines(format_document(document, index) for index, document in enumerate(documents))


def format_default_key(path: Path, line_number: int | None, index_in_line: int = 0) -> str:
    """Return the key of a document that has none. One line of a JSON array can have several documents."""
    line_suffix = f"_line{line_number}" if line_number else ""
    return strip_gzip_suffix(path).stem + line_suffix + (f"-{index_in_line + 1}" if index_in_line else "")


def _drop_duplicate_auto_files(paths: list[Path]) -> list[Path]:
    """Drop each `_auto_conll` file that has a `_gold_conll` version. OntoNotes has both for each document."""
    duplicate_paths = {
        path.with_name(path.name.replace("_gold_conll", "_auto_conll"))
        for path in paths
        if "_gold_conll" in path.name
    }
    unique_paths = [path for path in paths if path not in duplicate_paths]
    if skipped_count := len(paths) - len(unique_paths):
        logger.info("Skipped %d _auto_conll files that have a _gold_conll version", skipped_count)
    return unique_paths


def _read_file(path: Path, response: bool, language: str) -> Iterator[Document]:
    file_format, fragments = open_input(path)
    if file_format in JSON_FORMATS:
        return _parse_json_documents(fragments, path, file_format, response, language)
    lines = validate_lines(join_fragments(fragments), path)
    if file_format in _FORMAT_MODULES:
        return _FORMAT_MODULES[file_format].parse_documents(lines, path)
    if any(line.strip() for _, line in lines):
        raise InputError(
            f"{path}: the format is {file_format}, which has no coreference labels;"
            " labelled data must be CoNLL-2012, CoNLL-U, jsonlines, JSON or GAP"
        )
    return iter(())


def _parse_json_documents(
    fragments: NumberedFragments, path: Path, json_format: str, response: bool, language: str
) -> Iterator[Document]:
    for line_number, line_records in groupby(read_json_records(fragments, path, json_format), itemgetter(0)):
        for index, (_, record) in enumerate(line_records):
            try:
                if isinstance(record, InputError):
                    raise record
                key = jsonlines.get_document_key(record, format_default_key(path, line_number, index))
                yield parse_labelled_record(record, key, response, language)
            except InputError as error:
                raise InputError.from_line(path, line_number, error) from None
