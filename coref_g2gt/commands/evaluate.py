"""`allennlp evaluate`."""

import argparse
import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from allennlp.commands import Subcommand, evaluate
from allennlp.common.params import parse_overrides
from allennlp.common.util import sanitize
from allennlp.data import DataLoader
from allennlp.evaluation.serializers.serializers import Serializer, SimpleSerializer

from coref_g2gt.archive.files import read_archive_config, resolve_archive_path
from coref_g2gt.formats import jsonlines
from coref_g2gt.utils.config_overrides import flatten_overrides


@Subcommand.register("evaluate", exist_ok=True)
class EvaluateCommand(evaluate.Evaluate):
    """AllenNLP's `evaluate` command, extended with `--conventions` and `--gold-mentions`."""

    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        """Add the subcommand to `parser`, and return its subparser."""
        subparser = super().add_subparser(parser)
        subparser.add_argument("--conventions", help="the data's annotation conventions, such as litbank")
        subparser.add_argument(
            "--gold-mentions", action="store_true", help="use the gold spans, and predict only links"
        )
        subparser.set_defaults(func=run_command)
        return subparser


@Serializer.register("coref_documents")
class DocumentSerializer(SimpleSerializer):
    """Writes one jsonlines record per document, which `score` reads, instead of one per batch."""

    def __call__(
        self,
        batch: dict[str, Any],
        output_dict: dict[str, Any],
        data_loader: DataLoader,
        output_postprocess_function: Callable[[dict[str, Any]], dict[str, Any]] | None = None,
    ) -> str:
        """Return the batch's lines, without the last line ending, which the evaluator adds."""
        output = output_postprocess_function(output_dict) if output_postprocess_function else output_dict
        if not {"document", "clusters"} <= output.keys():  # The model is not a coreference model.
            return super().__call__(batch, output, data_loader)
        if "source" in batch:
            documents = zip(batch["source"], output["clusters"], strict=True)
            lines = [
                jsonlines.format_document(replace(source, clusters=clusters))
                for source, clusters in documents
            ]
            return "".join(lines).removesuffix("\n")
        # The reader of allennlp-models keeps neither document keys nor sentences.
        return "\n".join(
            json.dumps(sanitize({"document": words, "clusters": clusters}))
            for words, clusters in zip(output["document"], output["clusters"], strict=True)
        )


def run_command(args: argparse.Namespace) -> None:
    """Evaluate the model, and print its scores as JSON."""
    config = read_archive_config(resolve_archive_path(args.archive_file))
    overrides = flatten_overrides(parse_overrides(args.overrides), config)
    if args.conventions or args.gold_mentions:
        overrides["model.evaluation"] = {"conventions": args.conventions, "gold_mentions": args.gold_mentions}
    if "evaluation" not in config:
        overrides.setdefault("evaluation", {"batch_serializer": {"type": "coref_documents"}})
    args.overrides = json.dumps(overrides)
    print(json.dumps(evaluate.evaluate_from_args(args), indent=2))
