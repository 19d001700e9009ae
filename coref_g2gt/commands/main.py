"""The `allennlp` entry point. Imports are deferred, so that each subcommand loads only its dependencies."""

import argparse
import logging
import os
import re
import signal
import sys
from importlib import import_module

from coref_g2gt.errors import InputError

_COMMAND_DESCRIPTIONS = {
    "train": "Train a model from a config.",
    "evaluate": "Score a model on labelled documents.",
    "predict": "Predict coreference clusters for text, jsonlines, CoNLL or CoNLL-U.",
    "entities": "List the entities of a collection of documents, as jsonlines, CSV or HTML.",
    "score": "Score predicted clusters against gold clusters.",
    "build-vocab": "Build a vocabulary from a config.",
    "cached-path": "Cache remote files.",
    "count-instances": "Count the training instances of a config.",
    "diff": "Compare two checkpoints.",
    "find-lr": "Find a range for the learning rate.",
    "print-results": "Print the metrics of several runs.",
    "test-install": "Test the installation.",
}
# jsonnet and AllenNLP raise built-in exceptions for config errors, so only the message identifies them.
_CONFIG_ERROR_PREFIXES = (
    "STATIC ERROR",
    "RUNTIME ERROR",
    "overrides dict contains",
    "overrides for",
    "Error loading state dict",
)
_MISSING_VARIABLE_PATTERN = re.compile(r"undefined external variable: (\w+)", re.IGNORECASE)


def main() -> None:
    """Run the subcommand in `sys.argv`. A user error exits with a message instead of a traceback."""
    debug = bool(os.environ.get("ALLENNLP_DEBUG"))
    log_level = "DEBUG" if debug else os.environ.get("ALLENNLP_LOG_LEVEL", "WARNING")
    logging.basicConfig(format="%(levelname)s: %(message)s", level=log_level.upper())
    try:
        _dispatch_command(*(sys.argv[1:] or ["--help"]))
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again at exit.
        sys.exit(141)
    except Exception as error:
        if debug or (message := _format_user_error(error)) is None:
            raise
        sys.exit(f"allennlp: error: {message}")


def _format_user_error(error: Exception) -> str | None:
    """Return the message for an error that the user caused, or None for any other exception."""
    # The class is compared by name, because importing AllenNLP takes seconds.
    if isinstance(error, InputError | OSError) or type(error).__name__ == "ConfigurationError":
        return str(error)
    if match := _MISSING_VARIABLE_PATTERN.search(str(error)):
        return f"the config requires the environment variable {match[1]}, which is not set"
    if str(error).startswith(_CONFIG_ERROR_PREFIXES):
        return f"in the config or its overrides: {error}"
    return None


def _dispatch_command(command: str, *arguments: str) -> None:
    if command in ("-h", "--help"):
        print("usage: allennlp [--version] COMMAND [--help] ...\n\ncommands:")
        print("\n".join(f"  {name:<17}{description}" for name, description in _COMMAND_DESCRIPTIONS.items()))
    elif command in ("predict", "entities", "score"):  # These start faster without importing AllenNLP.
        module = import_module(f"coref_g2gt.commands.{command}")
        parser = argparse.ArgumentParser(f"allennlp {command}", description=_COMMAND_DESCRIPTIONS[command])
        module.add_arguments(parser)
        if command == "predict" and module.requires_allennlp_command(parser, arguments):
            _run_allennlp_command()
        else:
            module.run_command(parser.parse_intermixed_args(arguments))
    else:
        _run_allennlp_command()


def _run_allennlp_command() -> None:
    import allennlp.commands
    from allennlp.common.util import SigTermReceived, install_sigterm_handler

    # These imports replace AllenNLP's subcommands, which must happen before the arguments are parsed.
    from coref_g2gt.commands import evaluate, train  # noqa: F401

    install_sigterm_handler()
    # A data loader's workers would otherwise inherit the SIGTERM handler, and never terminate.
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
    try:
        allennlp.commands.main(prog="allennlp")
    except SigTermReceived:
        sys.exit(143)
