"""Print the precision and recall of resolved text on development data. docs/resolved-text.md defines them."""

import argparse
import json
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

import coref_g2gt
from coref_g2gt import Resolver, Result
from coref_g2gt.document import Clusters
from coref_g2gt.results.rewriting.options import DEFAULT_MIN_CONFIDENCE
from scripts.default_model.edit_outcomes import (
    EditOutcomes,
    score_noun_phrase_edits,
    score_pronoun_edits,
    score_turn_rewrite,
)
from scripts.default_model.measure import reconstruct_raw_text
from scripts.default_model.prepare import read_document_files
from scripts.prepare_corpus import list_ontogum_files

_CALIBRATION_BIN_COUNT = 10
_MIN_CONFIDENCES = sorted({0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, DEFAULT_MIN_CONFIDENCE})
_LAST_2019_TOPIC = 80
_ALL = "all"

type GroupedOutcomes = dict[str, EditOutcomes]


class LabelledText(NamedTuple):
    """A resolved document, and its gold clusters as character ranges."""

    genre: str
    gold_clusters: Clusters
    result: Result


class LabelledChat(NamedTuple):
    """A resolved chat, and the gold rewrite of its last message."""

    year: str
    last_message: str
    gold_rewrite: str
    result: Result


def resolve_ontogum(resolver: Resolver, corpora: Path) -> list[LabelledText]:
    """Resolve OntoGUM's development documents from raw text."""
    paths = list_ontogum_files(corpora / "gum")["dev"]
    documents = read_document_files(paths)
    texts, gold_clusters = zip(*map(reconstruct_raw_text, paths, documents, strict=True), strict=True)
    genres = (str(document.genre) for document in documents)
    return list(map(LabelledText, genres, gold_clusters, resolver.pipe(texts), strict=True))


def resolve_chats(resolver: Resolver, corpora: Path) -> list[LabelledChat]:
    """Resolve each TREC CAsT turn together with the messages before it."""
    records = list(map(json.loads, (corpora / "cast/dev.jsonl").read_text("utf-8").splitlines()))
    results = resolver.pipe({"messages": record["messages"]} for record in records)
    return [
        LabelledChat(
            "2019" if int(record["id"].split("_")[0]) <= _LAST_2019_TOPIC else "2021",
            record["messages"][-1]["content"],
            record["gold_rewrite"],
            result,
        )
        for record, result in zip(records, results, strict=True)
    ]


def measure_texts(texts: list[LabelledText], min_confidence: float, noun_phrases: bool) -> GroupedOutcomes:
    """Score the edits of pronouns or, with `noun_phrases`, of noun phrases, by genre."""
    score_edits = score_noun_phrase_edits if noun_phrases else score_pronoun_edits
    return _group_outcomes(
        (
            genre,
            score_edits(result.text, gold, result.rewrite(noun_phrases, min_confidence=min_confidence).edits),
        )
        for genre, gold, result in texts
    )


def measure_chats(chats: list[LabelledChat], min_confidence: float) -> GroupedOutcomes:
    """Score the rewrites of the last messages, by year."""
    return _group_outcomes(
        (
            year,
            score_turn_rewrite(
                message, gold, (result.rewrite(min_confidence=min_confidence).messages or [])[-1]
            ),
        )
        for year, message, gold, result in chats
    )


def compute_calibration_error(outcomes: EditOutcomes) -> float:
    """Compute the expected calibration error in points, over bins of equal width."""
    confidences = np.array(outcomes.confidences)
    bins = np.minimum(_CALIBRATION_BIN_COUNT * confidences, _CALIBRATION_BIN_COUNT - 1).astype(int)
    return 100 * np.abs(np.bincount(bins, confidences - outcomes.is_correct)).sum() / len(bins)


def plot_precision_recall(curves: dict[str, dict[float, EditOutcomes]], path: Path) -> None:
    """Save a plot with one curve per measure, and one point per minimum confidence."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    for label, curve in curves.items():
        points = {floor: (item.recall, item.precision) for floor, item in curve.items() if item.is_correct}
        (line,) = axes.plot(*zip(*points.values(), strict=True), marker=".", label=label)
        axes.plot(*points[DEFAULT_MIN_CONFIDENCE], marker="o", markersize=9, color=line.get_color())
        for floor, point in points.items():
            axes.annotate(f"{floor:g}", point, xytext=(4, 4), textcoords="offset points", fontsize=7)
    axes.set(
        xlabel="Recall (%)", ylabel="Precision (%)", title="Edits by min_confidence (large point: default)"
    )
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(path)


def _group_outcomes(labelled_outcomes: Iterable[tuple[str, EditOutcomes]]) -> GroupedOutcomes:
    groups: GroupedOutcomes = defaultdict(EditOutcomes)
    for label, outcomes in labelled_outcomes:
        groups[_ALL] += outcomes
        groups[label] += outcomes
    return groups


def _print_outcomes(label: str, outcomes: EditOutcomes) -> None:
    counts = f"{len(outcomes.is_correct)} made, {outcomes.resolvable_count} resolvable"
    precision = f"{outcomes.precision:5.1f}" if outcomes.is_correct else "  n/a"
    print(f"{precision} / {outcomes.recall:4.1f}  {label} ({counts})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory of gum and cast")
    parser.add_argument("--model", default="default")
    parser.add_argument("--plot", type=Path, help="an image file for the plot of precision against recall")
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    resolver = coref_g2gt.load(args.model)
    texts, chats = resolve_ontogum(resolver, args.corpora), resolve_chats(resolver, args.corpora)
    measures: dict[str, Callable[[float], GroupedOutcomes]] = {
        "Pronoun edits, OntoGUM": lambda floor: measure_texts(texts, floor, noun_phrases=False),
        "Chat rewrites, CAsT": lambda floor: measure_chats(chats, floor),
        "Noun phrase edits, OntoGUM": lambda floor: measure_texts(texts, floor, noun_phrases=True),
    }
    curves = {}
    print("Precision / recall")
    for label, measure in measures.items():
        groups_by_floor = {floor: measure(floor) for floor in _MIN_CONFIDENCES}
        for group, outcomes in groups_by_floor[DEFAULT_MIN_CONFIDENCE].items():
            if outcomes.is_correct or outcomes.resolvable_count:
                _print_outcomes(f"{label}, {group}", outcomes)
        curves[label] = {floor: groups[_ALL] for floor, groups in groups_by_floor.items()}
        for floor, outcomes in curves[label].items():
            _print_outcomes(f"{label}, min_confidence={floor:g}", outcomes)
        if curves[label][0].confidences:
            print(f"{compute_calibration_error(curves[label][0]):5.1f}  {label}, expected calibration error")
    if args.plot:
        plot_precision_recall(curves, args.plot)


if __name__ == "__main__":
    main()
