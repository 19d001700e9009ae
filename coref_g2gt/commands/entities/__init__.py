"""The `allennlp entities` subcommand."""

from coref_g2gt.commands.entities.command import add_arguments, run_command

__all__ = ["add_arguments", "run_command"]
