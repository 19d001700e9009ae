"""Print the paper's Tables 2 and 3, in Markdown, from a directory of training runs."""

import argparse
import json
import sys
from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import numpy as np
from allennlp.models import load_archive
from matplotlib.figure import Figure

import coref_g2gt.plugin  # noqa: F401
from coref_g2gt.document import Document
from coref_g2gt.errors import InputError
from coref_g2gt.formats import read_documents
from coref_g2gt.scoring.alignment import align_documents, compute_corpus_counts
from coref_g2gt.scoring.bootstrap import (
    compute_confidence_interval,
    run_paired_bootstrap,
    sample_bootstrap_f1,
)
from coref_g2gt.scoring.metrics import MetricCounts
from coref_g2gt.scoring.scores import compute_conll_scores, compute_metric_scores
from coref_g2gt.task import Task

SYSTEMS = ("baseline", "truncated", "overlap", "reduced", "reduced_light", "reduced_light_l12")
SEED_RUNS = ("reduced_light_seed2", "reduced_light_seed3")
"""A run named SYSTEM_seedN repeats a system with another seed, and appears only in its table of seeds."""
ITERATIONS = (2, 3, 4, 5)
AS_TRAINED = "as trained"

Evaluations = dict[str, MetricCounts]
"""Per-document counts, keyed by AS_TRAINED and, for a G2GT model, by each iteration count T ("2", "3"...)."""


def evaluate_archive(archive_path: Path, documents: list[Document], cuda_device: int) -> Evaluations:
    """Score an archive on `documents` without singletons, as trained and at each T in ITERATIONS."""
    archive = load_archive(archive_path, cuda_device)
    model = archive.model.eval()

    def compute_counts() -> MetricCounts:
        predictions = model.predict(list(map(Task, documents)), archive.validation_dataset_reader)
        responses = [replace(prediction.document, clusters=prediction.clusters) for prediction in predictions]
        return compute_corpus_counts(align_documents(documents, responses, drop_singletons=True))

    if not hasattr(model, "network"):
        return {AS_TRAINED: compute_counts()}
    trained_iterations, evaluations = model.network.iterations, {}
    for model.network.iterations in sorted({*ITERATIONS, trained_iterations}):
        evaluations[str(model.network.iterations)] = compute_counts()
    return evaluations | {AS_TRAINED: evaluations[str(trained_iterations)]}


def load_or_compute_counts(
    archive: Path, cache_path: Path, documents: list[Document], cuda_device: int
) -> Evaluations:
    """Return `evaluate_archive`, cached in `cache_path` so that the tables need no archive."""
    gold_hash = sha256(
        json.dumps([[document.words, document.clusters] for document in documents]).encode()
    ).hexdigest()
    record = json.loads(cache_path.read_bytes()) if cache_path.exists() else {}
    if archive.exists():
        hashes = {"gold": gold_hash, "archive": sha256(archive.read_bytes()).hexdigest()}
        if not hashes.items() <= record.items():
            counts = evaluate_archive(archive, documents, cuda_device)
            record = hashes | {
                "counts": {iterations: values.round(4).tolist() for iterations, values in counts.items()}
            }
            cache_path.parent.mkdir(parents=True, exist_ok=True)
            cache_path.write_text(json.dumps(record, separators=(",", ":")) + "\n")
    elif record["gold"] != gold_hash:
        raise InputError(f"{cache_path} holds counts for other documents, and {archive} does not exist")
    return {iterations: np.array(values) for iterations, values in record["counts"].items()}


def compute_conll_f1(counts: MetricCounts) -> float:
    """Return the corpus CoNLL F1 of per-document counts, as a percentage."""
    return 100 * compute_conll_scores(counts.sum(0))[-1]


def format_difference(first: MetricCounts, second: MetricCounts) -> str:
    """Format the F1 of `second` minus that of `first` with its 95% interval, or "" for the same object."""
    if first is second:
        return ""
    difference = run_paired_bootstrap(first, second)
    low, high = difference["interval"]
    return f"{100 * difference['coref_f1']:+.1f} ({100 * low:+.1f} to {100 * high:+.1f})"


def format_markdown_table(header: list[str], rows: Iterable[list[str]]) -> str:
    """Format rows of cells as a Markdown table."""
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def format_iterations_table(g2gt_systems: dict[str, Evaluations]) -> str:
    """Format the paper's Table 2: each system's F1 by iteration count."""
    rows = [
        [
            name,
            iterations,
            *(f"{100 * f1:.1f}" for f1 in compute_metric_scores(evaluations[iterations].sum(0))[:3, -1]),
            f"{compute_conll_f1(evaluations[iterations]):.1f}",
            format_difference(evaluations["2"], evaluations[iterations]),
        ]
        for name, evaluations in g2gt_systems.items()
        for iterations in map(str, ITERATIONS)
    ]
    return format_markdown_table(["System", "T", "MUC", "B-cubed", "CEAF-e", "CoNLL F1", "Against T=2"], rows)


def format_systems_table(systems: dict[str, Evaluations]) -> str:
    """Format the paper's Table 3: each system as trained, compared with the first."""
    reference = next(iter(systems))
    rows = []
    for name, evaluations in systems.items():
        counts = evaluations[AS_TRAINED]
        low, high = compute_confidence_interval(100 * sample_bootstrap_f1(counts))
        metrics = [
            " / ".join(f"{100 * value:.1f}" for value in row)
            for row in compute_metric_scores(counts.sum(0))[:3]
        ]
        mean = f"{compute_conll_f1(counts):.1f} ({low:.1f} to {high:.1f})"
        rows.append([name, *metrics, mean, format_difference(systems[reference][AS_TRAINED], counts)])
    titles = [f"{metric} P / R / F1" for metric in ("MUC", "B-cubed", "CEAF-e")]
    return format_markdown_table(["System", *titles, "CoNLL F1", f"Against {reference}"], rows)


def format_seeds_table(runs: dict[str, Evaluations]) -> str:
    """Format one system's gain from refinement for each seed.

    The last row pools each document's counts, so its interval excludes the variance between seeds.
    """
    pooled = {
        iterations: np.sum([evaluations[iterations] for evaluations in runs.values()], 0)
        for iterations in ("2", AS_TRAINED)
    }
    rows = [
        [
            name,
            *(f"{compute_conll_f1(evaluations[iterations]):.1f}" for iterations in pooled),
            format_difference(evaluations["2"], evaluations[AS_TRAINED]),
        ]
        for name, evaluations in (runs | {"pooled": pooled}).items()
    ]
    return format_markdown_table(["Run", "T=2", "As trained", "Gain"], rows)


def plot_refinement_gains(g2gt_systems: dict[str, Evaluations], path: Path) -> None:
    """Plot each system's F1 gain over T=2, with 95% intervals, to the image file `path`."""
    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.add_subplot(xlabel="Iterations (T)", ylabel="CoNLL F1 gain over T=2", xticks=ITERATIONS)
    axes.axhline(0, color="grey", linewidth=0.8)
    for index, (name, evaluations) in enumerate(g2gt_systems.items()):
        gains = [
            run_paired_bootstrap(evaluations["2"], evaluations[str(iterations)]) for iterations in ITERATIONS
        ]
        positions = np.array(ITERATIONS) + 0.04 * index
        (line,) = axes.plot(
            positions,
            [100 * difference["coref_f1"] for difference in gains],
            marker="os^Dv"[index % 5],
            label=name,
        )
        axes.vlines(
            positions,
            *(100 * np.array([difference["interval"] for difference in gains]).T),
            color=line.get_color(),
        )
    figure.legend(loc="outside upper center", ncols=3)
    figure.savefig(path, dpi=120)


def main() -> None:
    """Print the tables, and write the plot if --plot is given."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, help=f"the directory of the training runs: {', '.join(SYSTEMS)}")
    parser.add_argument("data", help="the gold documents; singletons are dropped from both sides")
    parser.add_argument("--plot", type=Path, help="the image file for a plot of Table 2, with 95%% intervals")
    parser.add_argument(
        "--systems",
        nargs="+",
        default=SYSTEMS + SEED_RUNS,
        help="the names of the runs; the first is the reference",
    )
    parser.add_argument("--counts", type=Path, help="the directory for cached counts (default: `runs`)")
    parser.add_argument("--cuda-device", type=int, default=-1)
    args = parser.parse_args()
    paths = {
        name: (args.runs / name / "model.tar.gz", (args.counts or args.runs) / f"{name}.json")
        for name in args.systems
    }
    try:
        documents = list(read_documents(args.data))
        systems = {
            name: load_or_compute_counts(archive, cache_path, documents, args.cuda_device)
            for name, (archive, cache_path) in paths.items()
            if archive.exists() or cache_path.exists()
        }
    except InputError as error:
        sys.exit(f"error: {error}")
    if not systems:
        sys.exit(f"error: {args.runs} has no archive or cached counts for any of {', '.join(args.systems)}")
    if missing := [name for name in args.systems if name not in systems]:
        print(f"Not trained: {', '.join(missing)}\n")
    runs_by_system: dict[str, dict[str, Evaluations]] = {}
    for name, evaluations in systems.items():
        runs_by_system.setdefault(name.partition("_seed")[0], {})[name] = evaluations
    first_runs = dict(next(iter(runs.items())) for runs in runs_by_system.values())
    g2gt_systems = {name: evaluations for name, evaluations in first_runs.items() if len(evaluations) > 1}
    multi_seed_runs = [
        runs for runs in runs_by_system.values() if len(runs) > 1 and runs.keys() & g2gt_systems
    ]
    print(
        format_systems_table(first_runs),
        format_iterations_table(g2gt_systems),
        *map(format_seeds_table, multi_seed_runs),
        sep="\n\n",
    )
    if args.plot:
        plot_refinement_gains(g2gt_systems, args.plot)


if __name__ == "__main__":
    main()
