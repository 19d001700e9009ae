"""`allennlp entities`. It reads its input and loads its model as `allennlp predict` does."""

import argparse
import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from itertools import tee
from pathlib import Path
from typing import IO, cast

from coref_g2gt.commands.entities.outputs import (
    OUTPUT_FORMATS,
    SUFFIX_TO_FORMAT,
    SourceDocument,
    write_entities,
)
from coref_g2gt.commands.predict.arguments import add_input_arguments, add_model_arguments
from coref_g2gt.commands.predict.command import create_progress_bar, get_pipe_options, load_resolver
from coref_g2gt.commands.predict.inputs import InputOptions, InputRecord, find_input_files, read_input_records
from coref_g2gt.commands.predict.output_paths import (
    is_own_output,
    is_standard_output,
    reject_overwritten_inputs,
)
from coref_g2gt.commands.predict.outputs import detect_output_format, format_error_message
from coref_g2gt.commands.predict.resuming import ResumeState
from coref_g2gt.entities.collection import link_entities
from coref_g2gt.errors import InputError
from coref_g2gt.formats.files import open_output
from coref_g2gt.resolver import Resolver
from coref_g2gt.results.result import Result
from coref_g2gt.utils.atomic_files import add_path_to_write_errors
from coref_g2gt.utils.progress import use_progress_callback

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `allennlp entities` to `parser`."""
    add_input_arguments(parser)
    parser.add_argument("--output-file", type=Path, help="default: standard output")
    parser.add_argument(
        "--output-format", choices=OUTPUT_FORMATS, help="default: detected from the suffix, or jsonl"
    )
    add_model_arguments(parser)


def run_command(args: argparse.Namespace) -> None:
    """Write the entities of the valid documents, and then raise `InputError` if any document was invalid."""
    paths = find_input_files(args.input_files or ["-"], lambda path: is_own_output(path, args.output_file))
    reject_overwritten_inputs(paths, args.output_file)
    output_format = args.output_format or detect_output_format(args.output_file, SUFFIX_TO_FORMAT)
    input_options = InputOptions(args.input_format, args.text_column, args.markup, use_path_as_key=True)
    input_records = (record for path in paths for record in read_input_records(path, input_options))
    documents: list[SourceDocument] = []
    with _open_output_stream(args.output_file) as file:  # An unwritable path fails before the model runs.
        resolver = load_resolver(args)
        with create_progress_bar(args) as progress_bar, use_progress_callback(progress_bar.update):
            entities = link_entities(
                _resolve_documents(resolver, input_records, args, documents, output_format == "html")
            )
        state = ResumeState(len(documents), sum(document.error_message is not None for document in documents))
        if state.error_count == state.document_count:
            raise InputError(f"{state.format_failure()}, so nothing was written")
        write_entities(file, output_format, entities, documents)
    if state.error_count:
        raise InputError(f"{state.format_failure()}; the output has the entities of the others")


def _resolve_documents(
    resolver: Resolver,
    input_records: Iterable[InputRecord],
    args: argparse.Namespace,
    documents: list[SourceDocument],
    keep_text: bool,
) -> Iterator[Result]:
    """Yield each record's result, and append its description to `documents`.

    An invalid record is logged and yields an empty result, so that later documents keep their indices.
    """
    empty_result = resolver("")
    input_records, prefetched_records = tee(input_records)
    items = (record.item for record in prefetched_records)
    results = resolver.pipe(items, errors="yield", batch_size=args.batch_size, **get_pipe_options(args))
    for result, input_record in zip(results, input_records, strict=True):
        if isinstance(result, InputError):
            message = format_error_message(input_record, result)
            logger.error("%s", message)
            documents.append(SourceDocument(input_record.location, "", message))
            yield empty_result
        else:
            title = result.prediction.document.key or input_record.location
            documents.append(SourceDocument(title, result.text if keep_text else ""))
            yield result


@contextmanager
def _open_output_stream(path: Path | None) -> Iterator[IO[str]]:
    """Open `path` for atomic replacement, or standard output (None) as UTF-8."""
    if path is None or is_standard_output(path):
        with add_path_to_write_errors("standard output"):
            stream = cast(TextIOWrapper, sys.stdout)
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
            yield stream
            stream.flush()
    elif path.is_dir():
        raise InputError(f"--output-file must be a file, but {path} is a directory")
    else:
        with open_output(path) as file:
            yield file
