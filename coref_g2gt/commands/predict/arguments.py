"""The arguments of `allennlp predict`, and the choice between this command and AllenNLP's original one."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from coref_g2gt.archive.files import read_archive_config, resolve_archive_path
from coref_g2gt.commands.predict.inputs import INPUT_FORMATS
from coref_g2gt.commands.predict.outputs import OUTPUT_FORMATS
from coref_g2gt.text.raw_text import MARKUP_NAMES

_SUPPORTED_MODEL_TYPES = ("g2gt", "coarse_to_fine")
_SUPPORTED_PREDICTORS = (None, "coref_g2gt", "coreference_resolution")
_SUPPORTED_READER_TYPES = ("conll2012_graph", "conll2012_words", "corpus_mixture", "coref")
"""The input formats of this command include those of these dataset readers."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `allennlp predict` to `parser`."""
    add = parser.add_argument

    def add_switch(flag: str, name: str, value: bool, description: str) -> None:
        add(flag, dest=name, action="store_const", const=value, help=description)

    add_input_arguments(parser)
    add("--output-file", type=Path, help="default: standard output")
    add("--output-format", choices=OUTPUT_FORMATS, help="default: detected from the suffix, or jsonl")
    add("--resume", action="store_true", help="continue an interrupted run that has the same --output-file")
    add("--resolved", action="store_true", help="add the text with pronouns replaced to each jsonl record")
    add("--min-confidence", type=float, help="the minimum confidence of an edit, from 0 to 1")
    add_switch("--noun-phrases", "noun_phrases", True, 'also replace noun phrases such as "the company"')
    add_switch("--keep-possessives", "possessives", False, 'do not replace possessives such as "her"')
    add_switch("--keep-quotations", "quotations", False, "do not edit text between quotation marks")
    add_switch("--speaker-names", "speaker_names", True, 'replace "I" and "you" by the names of the speakers')
    add_model_arguments(parser)
    add("--predictor", help="an AllenNLP predictor; a custom one runs AllenNLP's original command")
    add("--use-dataset-reader", action="store_true", help="read the input with the archive's dataset reader")
    add("--dataset-reader-choice", choices=("train", "validation"), default="validation", help="that reader")


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the positional arguments, and the options that determine how the input is read."""
    add = parser.add_argument
    add("archive_file", help="the model: default, an archive, a training run's directory or a URL")
    add("input_files", nargs="*", help="files, directories or glob patterns (default: -, standard input)")
    add("--input-format", choices=INPUT_FORMATS, help="default: detected from the content and the suffix")
    add("--text-column", help="the column or key that holds a record's text (default: found by its name)")
    add("--markup", choices=MARKUP_NAMES, help="the markup of raw text (default: from the file's suffix)")
    add(
        "--speaker-labels",
        action=argparse.BooleanOptionalAction,
        help="read 'Name:' as a speaker (default: detected)",
    )


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that determine how the model is loaded and run."""
    add = parser.add_argument
    add("--conventions", help="annotation conventions; the default model has ontonotes (default) and litbank")
    add("--singletons", action=argparse.BooleanOptionalAction, help="keep entities with one mention")
    add("--threshold", type=float, help="the minimum confidence of a mention, from 0 to 1")
    add("--device", help="cpu, cuda or cuda:N (default: a GPU if one is available)")
    add("--cuda-device", type=int, help="AllenNLP's equivalent of --device; -1 selects the CPU")
    add("--threads", type=int, help="the number of CPU threads for the model")
    add("--batch-size", type=int, default=64, help="documents per batch; 1 writes each result immediately")
    add("--silent", action="store_true", help="disable the progress bar")
    add("-o", "--overrides", default="", help="JSON or jsonnet that overrides the archive's config")
    add("--weights-file", help="weights to use instead of the archive's")
    add("--include-package", action="append", default=[], help="a package that registers components")
    add("--file-friendly-logging", action="store_true", help="log progress as a new line every 10 seconds")


def requires_allennlp_command(parser: argparse.ArgumentParser, arguments: Sequence[str]) -> bool:
    """Return True if `arguments` select a predictor, a reader or a model that needs AllenNLP's command."""
    args, unknown_arguments = parser.parse_known_intermixed_args(arguments)
    if args.predictor not in _SUPPORTED_PREDICTORS or any(
        argument.startswith("--predictor-args") for argument in unknown_arguments
    ):
        return True
    config = read_archive_config(resolve_archive_path(args.archive_file))
    if (
        args.use_dataset_reader
        and _get_reader_type(config, args.dataset_reader_choice) not in _SUPPORTED_READER_TYPES
    ):
        return True
    model_config = config["model"]
    return not isinstance(model_config, dict) or not (
        model_config.get("type") in _SUPPORTED_MODEL_TYPES or "architecture" in model_config
    )


def _get_reader_type(config: dict[str, Any], choice: str) -> object:
    validation_reader = config.get("validation_dataset_reader") if choice == "validation" else None
    reader = validation_reader or config.get("dataset_reader")
    return reader.get("type") if isinstance(reader, dict) else reader
