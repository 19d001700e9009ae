"""Print the model card's figures, all on development data. docs/model.md defines them."""

import argparse
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import coref_g2gt
from coref_g2gt import Resolver, Result
from coref_g2gt.augmentation.concatenation import concatenate_documents
from coref_g2gt.document import Clusters, Document, Span
from coref_g2gt.formats import gap, read_documents
from coref_g2gt.formats.files import read_lines, read_text
from coref_g2gt.scoring.scores import compute_conll_scores, compute_document_counts
from scripts.default_model import probes
from scripts.default_model.link_outcomes import compute_calibration_error, iterate_link_outcomes
from scripts.default_model.prepare import HELD_OUT_NOVEL, read_document_files
from scripts.prepare_corpus import list_litbank_files, list_ontogum_files

type Figures = Iterator[tuple[str, float]]

_GAP_MAX_PREFIX_CHARACTERS = 25
_TEXT_COMMENT = "# text = "


def compute_conll_f1(pairs: Iterable[tuple[Clusters, Clusters]], drop_singletons: bool = True) -> float:
    """Compute CoNLL F1 in points over pairs of gold and predicted clusters."""
    counts = [compute_document_counts(*pair, drop_singletons) for pair in pairs]
    return 100 * compute_conll_scores(np.sum(counts, axis=0))[-1]


def resolve_documents(resolver: Resolver, documents: list[Document], **options: Any) -> list[Result]:
    """Resolve documents from their words, sentences and speakers."""
    return list(resolver.pipe(documents, **options))


def score_resolver(resolver: Resolver, documents: list[Document], conventions: str | None = None) -> float:
    """Compute CoNLL F1 on `documents`. Singletons count only under LitBank's conventions."""
    results = resolve_documents(resolver, documents, conventions=conventions)
    pairs = ((d.clusters, r.prediction.clusters) for d, r in zip(documents, results, strict=True))
    return compute_conll_f1(pairs, drop_singletons=conventions != "litbank")


def reconstruct_raw_text(path: Path, document: Document) -> tuple[str, Clusters]:
    """Return a CoNLL-U file's `# text` lines joined as prose, and the gold clusters as character ranges."""
    comments = (line for _, line in read_lines(path) if line.startswith(_TEXT_COMMENT))
    sentences = [line.removeprefix(_TEXT_COMMENT).strip() for line in comments]
    text = "".join(sentence + ("\n\n" if sentence[-1].isalnum() else " ") for sentence in sentences).strip()
    offsets, position = [], 0
    for word in document.words:
        start = text.find(word, position, position + len(word) + 4)
        # The parts of a few multiword tokens are not spelt as in the text.
        start, position = (start, start + len(word)) if start >= 0 else (position, position)
        offsets.append((start, position))
    clusters = [
        [(offsets[first][0], offsets[last][1]) for first, last in spans] for spans in document.clusters
    ]
    return text, clusters


def get_char_clusters(result: Result) -> Clusters:
    """Return the clusters of `result` as character ranges."""
    return [[(mention.start_char, mention.end_char) for mention in cluster] for cluster in result.clusters]


def is_name_selected(passage: gap.GapPassage, clusters: Clusters, name: Span) -> bool:
    """Return whether the pronoun's cluster has a mention of `name`, other than as a possessor."""
    cluster = next((spans for spans in clusters if passage.pronoun in spans), [])
    return any(
        name[0] - _GAP_MAX_PREFIX_CHARACTERS <= start < name[1]
        and end > name[0]
        and not re.match(r"'s? +\S", passage.text[name[1] : end])
        for start, end in cluster
    )


def measure_gap(resolver: Resolver, corpora: Path) -> Figures:
    """Measure F1 on GAP's validation set, overall and for each gender."""
    path = corpora / "gap/gap-validation.tsv"
    passages = list(gap.parse_passages(read_lines(path), path))
    confusion = {"masculine": Counter[tuple[bool, bool]](), "feminine": Counter[tuple[bool, bool]]()}
    for passage, result in zip(passages, resolver.pipe(p.text for p in passages), strict=True):
        is_feminine = passage.text[slice(*passage.pronoun)].lower() in ("she", "her", "hers")
        for name, is_coreferent in passage.names.items():
            is_selected = is_name_selected(passage, get_char_clusters(result), name)
            confusion["feminine" if is_feminine else "masculine"][is_coreferent, is_selected] += 1
    for label, counts in {"all": confusion["masculine"] + confusion["feminine"], **confusion}.items():
        error_count = counts[True, False] + counts[False, True]
        yield f"GAP F1, {label}", 200 * counts[True, True] / (2 * counts[True, True] + error_count)


def measure_confidence(documents: list[Document], results: list[Result]) -> Figures:
    """Measure the precision of links in four ranges of confidence, and the calibration error."""
    confidences, is_correct, _ = map(np.array, zip(*iterate_link_outcomes(documents, results), strict=True))
    bins = np.digitize(confidences, [0.5, 0.7, 0.9])
    for index in np.unique(bins):
        in_bin = bins == index
        label = f"Precision of {in_bin.sum()} links at {100 * confidences[in_bin].mean():.0f}% confidence"
        yield label, 100 * is_correct[in_bin].mean()
    yield "Expected calibration error", compute_calibration_error(documents, results)


def measure_ontogum(resolver: Resolver, corpora: Path) -> Figures:
    """Measure OntoGUM dev after each iteration, and in several forms of input."""
    paths = list_ontogum_files(corpora / "gum")["dev"]
    documents = read_document_files(paths)
    results = resolve_documents(resolver, documents)
    for index in range(len(results[0].prediction.passes)):
        pairs = ((d.clusters, r.prediction.passes[index]) for d, r in zip(documents, results, strict=True))
        yield f"OntoGUM, T={index + 2}", compute_conll_f1(pairs)
    texts, gold_clusters = zip(*map(reconstruct_raw_text, paths, documents, strict=True), strict=True)
    predicted_clusters = map(get_char_clusters, resolver.pipe(texts))
    yield "OntoGUM from raw text", compute_conll_f1(zip(gold_clusters, predicted_clusters, strict=True))
    lowercased = [replace(document, words=list(map(str.lower, document.words))) for document in documents]
    yield "OntoGUM in lower case", score_resolver(resolver, lowercased)
    yield "OntoGUM concatenated", score_resolver(resolver, [concatenate_documents(documents)])

    matches = [outcome.matches_latest_name for outcome in iterate_link_outcomes(documents, results)]
    yield "Precision of pronoun-to-name links", 100 * np.mean([m for m in matches if m is not None])
    yield from measure_confidence(documents, results)


def measure_litbank(resolver: Resolver, corpora: Path) -> Figures:
    """Measure LitBank dev under its own conventions."""
    documents = read_document_files(list_litbank_files(corpora / "litbank", None)["dev"])
    results = resolve_documents(resolver, documents, conventions="litbank")
    pairs = ((d.clusters, r.prediction.clusters) for d, r in zip(documents, results, strict=True))
    yield "LitBank", compute_conll_f1(pairs, drop_singletons=False)
    yield from measure_confidence(documents, results)
    yield "LitBank concatenated", score_resolver(resolver, [concatenate_documents(documents)], "litbank")


def measure_winobias(resolver: Resolver, corpora: Path) -> Figures:
    """Measure CoNLL F1 on each of WinoBias's four development files."""
    for subset in ("type2_pro", "type2_anti", "type1_pro", "type1_anti"):
        documents = list(read_documents(corpora / f"winobias/dev_{subset}_stereotype.v4_auto_conll"))
        yield f"WinoBias {subset.replace('_', ' ')}", score_resolver(resolver, documents)


def measure_probes(resolver: Resolver, corpora: Path) -> Figures:
    """Measure the templated texts, which need no corpus."""
    for pronoun in ("his", "her"):
        yield f'An occupation and "{pronoun}"', probes.measure_occupation_links(resolver, pronoun)
    yield "A second person of the same gender", probes.measure_same_gender_separation(resolver)


def measure_novel(resolver: Resolver, corpora: Path) -> Figures:
    """Measure, for each of a novel's largest named entities, the share of its three most frequent names."""
    result = resolver(read_text(corpora / f"litbank/original/{HELD_OUT_NOVEL}.txt"))
    for cluster in sorted(result.clusters, key=len, reverse=True)[:12]:
        names = Counter(re.sub(r"'s$", "", " ".join(m.text.split())) for m in cluster if m.kind == "name")
        if names:
            top_names = dict(names.most_common(3))
            first, last = (100 * cluster[index].start_char / len(result.text) for index in (0, -1))
            label = f"{len(cluster)} mentions, from {first:.0f}% to {last:.0f}% of the novel: {top_names}"
            yield label, 100 * sum(top_names.values()) / names.total()


MEASURES = {
    "ontogum": measure_ontogum,
    "gap": measure_gap,
    "winobias": measure_winobias,
    "probes": measure_probes,
    "litbank": measure_litbank,
    "novel": measure_novel,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory of gum, gap, winobias and litbank")
    parser.add_argument("--model", default="default")
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    resolver = coref_g2gt.load(args.model)
    for name in args.only:
        for label, value in MEASURES[name](resolver, args.corpora):
            print(f"{value:5.1f}  {label}", flush=True)


if __name__ == "__main__":
    main()
