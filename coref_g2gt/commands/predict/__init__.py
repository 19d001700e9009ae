"""The `allennlp predict` subcommand."""

from coref_g2gt.commands.predict.arguments import add_arguments, requires_allennlp_command
from coref_g2gt.commands.predict.command import run_command

__all__ = ["add_arguments", "requires_allennlp_command", "run_command"]
