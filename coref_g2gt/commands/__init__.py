"""The `allennlp` entry point and its subcommands."""
