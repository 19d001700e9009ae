"""`allennlp predict`. It writes only results to standard output."""

import argparse
import hashlib
import logging
import sys
import zlib
from collections.abc import Iterator, Sequence
from io import TextIOBase
from itertools import islice, tee
from pathlib import Path
from typing import Any

from tqdm import tqdm

from coref_g2gt.archive.files import CONFIG_FILE, WEIGHTS_FILE, read_archive_files, resolve_archive_path
from coref_g2gt.commands.predict.inputs import InputOptions, InputRecord, find_input_files, read_input_records
from coref_g2gt.commands.predict.output_paths import is_own_output, reject_overwritten_inputs
from coref_g2gt.commands.predict.outputs import OutputFormatter, detect_output_format, format_error_message
from coref_g2gt.commands.predict.plugins import import_plugins
from coref_g2gt.commands.predict.resuming import OutputWriter, open_resumable_output
from coref_g2gt.errors import InputError
from coref_g2gt.request import PIPE_OPTION_NAMES
from coref_g2gt.resolver import Resolver
from coref_g2gt.results.result import Result
from coref_g2gt.results.rewriting.options import parse_min_confidence
from coref_g2gt.utils.progress import use_progress_callback

logger = logging.getLogger(__name__)

_REWRITE_OPTION_NAMES = ("noun_phrases", "min_confidence", "possessives", "quotations", "speaker_names")
_LOG_INTERVAL_SECONDS = 10


def run_command(args: argparse.Namespace) -> None:
    """Write a result or an error for each input document, and then raise `InputError` if any was invalid."""
    if args.resume and not args.output_file:
        raise InputError("--resume requires --output-file")
    paths = find_input_files(args.input_files or ["-"], lambda path: is_own_output(path, args.output_file))
    reject_overwritten_inputs(paths, args.output_file)
    output_format = args.output_format or detect_output_format(args.output_file)
    parse_min_confidence(args.min_confidence)
    formatter = OutputFormatter(output_format, args.resolved, _get_given_options(args, _REWRITE_OPTION_NAMES))
    resolver = load_resolver(args)
    options = get_pipe_options(args)
    resolver.pipe([], batch_size=args.batch_size, **options)  # Validate the options before creating a file.

    use_path_as_key = len(paths) > 1 or any(Path(source).is_dir() for source in args.input_files)
    input_options = InputOptions(args.input_format, args.text_column, args.markup, use_path_as_key)
    input_records: Iterator[InputRecord] = (
        record for path in paths for record in read_input_records(path, input_options)
    )
    settings = (_hash_model(args) if args.output_file else None, args.overrides, options, formatter)
    with open_resumable_output(args.output_file, args.resume) as writer:
        _start_or_resume_output(writer, input_records, zlib.crc32(ascii(settings).encode()), formatter.header)
        input_records, prefetched_records = tee(input_records)
        items = (record.item for record in prefetched_records)
        results = resolver.pipe(items, errors="yield", batch_size=args.batch_size, **options)
        with create_progress_bar(args) as progress_bar, use_progress_callback(progress_bar.update):
            for result, input_record in zip(results, input_records, strict=True):
                _write_result(writer, formatter, input_record, result)
        writer.write_footer(formatter.footer)
    if writer.state.error_count:
        raise InputError(writer.state.format_failure())


def get_pipe_options(args: argparse.Namespace) -> dict[str, Any]:
    """Return the options for `Resolver.pipe` that were given and that affect the results."""
    return _get_given_options(args, (*PIPE_OPTION_NAMES, "markup", "speaker_labels"))


def _get_given_options(args: argparse.Namespace, names: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def _hash_model(args: argparse.Namespace) -> list[str]:
    """Return digests of the model's files, because another model can replace them at the same path."""
    archive_path = resolve_archive_path(args.archive_file)
    if archive_path.is_dir():
        contents = list(read_archive_files(archive_path, CONFIG_FILE, WEIGHTS_FILE).values())
        digests, paths = [hashlib.sha256(content).hexdigest() for content in contents], []
    else:
        digests, paths = [], [archive_path]
    for path in paths + ([Path(args.weights_file)] if args.weights_file else []):
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digests


class _ProgressLog(TextIOBase):
    """Writes each update of a progress bar to standard error as a separate line."""

    def write(self, text: str) -> int:
        """Write `text` without its carriage return and padding, unless it is blank."""
        if line := text.strip():
            print(line, file=sys.stderr, flush=True)
        return len(text)


def create_progress_bar(args: argparse.Namespace) -> tqdm:
    """Return a progress bar that counts words, in the style that `args` selects."""
    if args.file_friendly_logging and not args.silent:
        return tqdm(unit=" words", unit_scale=True, file=_ProgressLog(), mininterval=_LOG_INTERVAL_SECONDS)
    return tqdm(unit=" words", unit_scale=True, delay=2, disable=args.silent or None)


def load_resolver(args: argparse.Namespace) -> Resolver:
    """Import the plugins, and load the model that `args` selects."""
    from coref_g2gt.loading import load_engine  # It imports torch.

    import_plugins(args.include_package)
    device = args.device
    if args.cuda_device is not None:
        device = "cpu" if args.cuda_device < 0 else f"cuda:{args.cuda_device}"
    archive_options = {"overrides": args.overrides, "weights_file": args.weights_file}
    return Resolver(*load_engine(args.archive_file, device, args.threads, **archive_options))


def _start_or_resume_output(
    writer: OutputWriter, input_records: Iterator[InputRecord], settings_checksum: int, header: str
) -> None:
    """Write the header of a new run, or consume and verify the records that a resumed run has processed."""
    state, checksum = writer.state, settings_checksum
    if not state.byte_count:
        state.document_count, state.error_count, state.checksum = 0, 0, checksum
        writer.write(header)
    for input_record in islice(input_records, state.document_count):
        checksum = _update_checksum(checksum, input_record)
    if checksum != state.checksum:
        raise InputError(
            f"the model, the options or the first {state.document_count} input documents differ from those of"
            " the interrupted run; omit --resume to start again"
        )


def _write_result(
    writer: OutputWriter, formatter: OutputFormatter, input_record: InputRecord, result: Result | InputError
) -> None:
    state = writer.state
    try:
        if isinstance(result, InputError):
            raise result
        text = formatter.format_result(input_record, result, state.document_count)
    except InputError as error:
        logger.error("%s", format_error_message(input_record, error))
        text = formatter.format_error(input_record, error)
        state.error_count += 1
    state.document_count += 1
    state.checksum = _update_checksum(state.checksum, input_record)
    writer.write(text)


def _update_checksum(checksum: int, input_record: InputRecord) -> int:
    return zlib.crc32(ascii((input_record.item, input_record.source_lines)).encode(), checksum)
