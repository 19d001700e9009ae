"""`allennlp score`. It imports neither AllenNLP nor torch, so it starts quickly."""

import argparse
import json
from pathlib import Path
from typing import Any, get_args

from coref_g2gt.errors import InputError
from coref_g2gt.formats import read_documents
from coref_g2gt.formats.files import open_output
from coref_g2gt.results.html_report import PAGE_FOOTER, render_comparison_section, render_page_header
from coref_g2gt.scoring.alignment import align_documents, compute_corpus_counts
from coref_g2gt.scoring.bootstrap import run_paired_bootstrap
from coref_g2gt.scoring.error_analysis import compute_error_breakdown
from coref_g2gt.scoring.mention_matching import MatchMode, match_mentions
from coref_g2gt.scoring.scores import MEASURE_NAMES, summarise_scores

_METRIC_TITLES = {
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafe": "CEAF-e",
    "coref": "CoNLL mean",
    "ceafm": "CEAF-m",
    "lea": "LEA",
    "mentions": "Mentions",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `allennlp score` to `parser`."""
    add = parser.add_argument
    add("key", help="the gold file, directory or glob pattern: CoNLL-2012, CoNLL-U or jsonlines")
    add("response", help="the predictions, in any of those formats")
    add("second_response", nargs="?", help="other predictions, to compare with a paired bootstrap test")
    add("--json", action="store_true", help="print JSON, with values from 0 to 1")
    add("--match", choices=get_args(MatchMode), default="exact", help="mention matching (default: exact)")
    add("--drop-singletons", action="store_true", help="remove singletons from the key and the responses")
    add("--ignore-words", action="store_true", help="allow aligned documents to have different words")
    add("--errors", action="store_true", help="add an error analysis of the first response")
    add("--html", type=Path, help="write an HTML page that compares the key with the first response")


def run_command(args: argparse.Namespace) -> None:
    """Score each response against the key, and print the report as tables or JSON."""
    key_documents = list(read_documents(args.key))
    sources = [args.response] if args.second_response is None else [args.response, args.second_response]
    if args.html and args.html.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--html must end in .html or .htm, got {args.html}")
    alignments = [
        align_documents(
            key_documents,
            list(read_documents(source, response=True)),
            args.drop_singletons,
            args.ignore_words,
        )
        for source in sources
    ]
    metric_counts = [compute_corpus_counts(pairs, args.match) for pairs in alignments]
    scores = [summarise_scores(document_counts.sum(0)) for document_counts in metric_counts]
    report: dict[str, Any] = dict(scores[0])
    tables = list(map(_format_score_table, scores))
    if args.second_response is not None:
        difference = run_paired_bootstrap(*metric_counts)
        report |= {"second": scores[1], "difference": difference}
        tables = [f"{source}\n{table}" for source, table in zip(sources, tables, strict=True)]
        tables.append(_format_difference(difference, len(key_documents)))
    if args.errors:
        report["errors"] = errors = compute_error_breakdown(
            (key, match_mentions(key, response, args.match)) for key, response in alignments[0]
        )
        tables.append(_format_count_table("", errors["mentions"] | {"entities": errors["entities"]}))
        tables.append(_format_count_table("Sentences apart", errors["sentences_apart"]))
    if args.html:
        with open_output(args.html) as file:
            file.write(render_page_header("Key and response"))
            file.writelines(
                render_comparison_section(key, response.clusters, match_mentions(key, response, args.match))
                for key, response in alignments[0]
            )
            file.write(PAGE_FOOTER)
    print(json.dumps(report, indent=2) if args.json else "\n\n".join(tables))


def _format_score_table(scores: dict[str, float]) -> str:
    lines = [f"{'':<12}{'Precision':>10}{'Recall':>10}{'F1':>10}"]
    for metric, title in _METRIC_TITLES.items():
        cells = (f"{100 * scores[f'{metric}_{measure}']:>10.2f}" for measure in MEASURE_NAMES)
        lines.append(f"{title:<12}" + "".join(cells))
    return "\n".join(lines)


def _format_difference(difference: dict[str, Any], document_count: int) -> str:
    lower_bound, upper_bound = difference["interval"]
    return (
        f"CoNLL F1, second minus first: {100 * difference['coref_f1']:+.2f}"
        f" (95% interval {100 * lower_bound:+.2f} to {100 * upper_bound:+.2f},"
        f" p = {difference['p_value']:.4f}, {document_count} documents)"
    )


def _format_count_table(row_header: str, rows: dict[str, dict[str, int]]) -> str:
    column_names = next(iter(rows.values()))
    lines = [f"{row_header:<16}" + "".join(f"{name.capitalize():>9}" for name in column_names)]
    for row_name, counts in rows.items():
        lines.append(f"{row_name.capitalize():<16}" + "".join(f"{count:>9}" for count in counts.values()))
    return "\n".join(lines)
