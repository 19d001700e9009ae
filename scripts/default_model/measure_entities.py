"""Print the figures of docs/entities.md, all on development data."""

import argparse
import json
import logging
import time
from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import chain
from pathlib import Path
from typing import Any
from unittest.mock import patch

import coref_g2gt
from coref_g2gt import Resolver
from coref_g2gt.augmentation.concatenation import concatenate_documents
from coref_g2gt.document import Document
from coref_g2gt.entities.collection import link_entities
from coref_g2gt.entities.corrections import correct_clusters
from coref_g2gt.entities.entity_table import EntityCollection
from coref_g2gt.formats.files import read_lines, read_text
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.inference import network_engine
from coref_g2gt.text import english
from scripts.default_model.entity_type_labels import read_gum_types
from scripts.default_model.measure import Figures, resolve_documents, score_resolver
from scripts.default_model.prepare import read_document_files
from scripts.prepare_corpus import list_litbank_files, list_ontogum_files

_NON_NAME_WORDS = english.THIRD_PERSON_PRONOUNS | english.parse_word_set(
    "a an the of and or in on for to s this that these those i my we our you your"
)


def count_cross_document_pairs(labels: Iterable[tuple[int, Hashable]]) -> int:
    """Count the pairs of (document index, label) that have the same label and different documents."""
    counts = Counter(labels)
    totals: Counter[Hashable] = Counter()
    pair_count = 0
    for (_, label), count in counts.items():
        pair_count += count * totals[label]
        totals[label] += count
    return pair_count


def score_cross_document_links(
    records: list[dict[str, Any]], entities: EntityCollection
) -> tuple[float, float]:
    """Return the precision and recall over pairs of ECB+ names that are in different documents.

    A name is a HUM or LOC mention whose last word is capitalised and is no function word. It takes the entity
    of the predicted mention with which it has the highest intersection over union.
    """
    predicted: list[list[tuple[int, int, str]]] = [[] for _ in records]
    for entity in entities:
        for mention in entity.mentions:
            predicted[mention.document_index].append((mention.start_char, mention.end_char, entity.entity_id))
    names = []
    for index, record in enumerate(records):
        for start, end, entity_type, gold_id in record["gold_mentions"]:
            last_word = record["document"][start:end].split()[-1]
            if (
                entity_type in ("HUM", "LOC")
                and last_word[0].isupper()
                and last_word.lower() not in _NON_NAME_WORDS
            ):
                overlaps = [
                    (
                        (min(end, other_end) - max(start, other_start))
                        / (max(end, other_end) - min(start, other_start)),
                        entity_id,
                    )
                    for other_start, other_end, entity_id in predicted[index]
                ]
                overlap, entity_id = max(overlaps, key=lambda pair: pair[0], default=(0.0, ""))
                names.append((index, gold_id, entity_id if overlap > 0 else None))
    linked_names = [name for name in names if name[2] is not None]
    correct_count = count_cross_document_pairs((name[0], name[1:]) for name in linked_names)
    predicted_count = count_cross_document_pairs((name[0], name[2]) for name in linked_names)
    gold_count = count_cross_document_pairs(name[:2] for name in names)
    return 100 * correct_count / predicted_count, 100 * correct_count / gold_count


def measure_ecb(resolver: Resolver, corpora: Path) -> Figures:
    """Measure cross-document links on all of ECB+ dev at once, and the share of the CPU time they take."""
    records = [json.loads(line) for _, line in read_lines(corpora / "ecb/dev.jsonl")]
    start_time = time.process_time()
    results = list(resolver.pipe({"id": record["id"], "document": record["document"]} for record in records))
    linking_start_time = time.process_time()
    entities = link_entities(results)
    end_time = time.process_time()
    yield from zip(
        ("ECB+ precision", "ECB+ recall"), score_cross_document_links(records, entities), strict=True
    )
    yield (
        "Linking, in percent of the CPU time",
        100 * (end_time - linking_start_time) / (end_time - start_time),
    )


def measure_corrections(resolver: Resolver, corpora: Path) -> Figures:
    """Measure CoNLL F1 with and without the rules, on separate and on concatenated documents."""
    for label, paths, conventions in (
        ("OntoGUM", list_ontogum_files(corpora / "gum")["dev"], None),
        ("LitBank", list_litbank_files(corpora / "litbank", None)["dev"], "litbank"),
    ):
        documents = read_document_files(paths)
        for form, inputs in (("separate", documents), ("concatenated", [concatenate_documents(documents)])):
            yield f"{label}, {form}", score_resolver(resolver, inputs, conventions)
            with patch.object(network_engine, "correct_clusters", lambda _, prediction: prediction):
                score = score_resolver(resolver, inputs, conventions)
            yield f"{label}, {form}, without the rules", score


def measure_rule_links(resolver: Resolver, corpora: Path) -> Figures:
    """Measure the precision of the links that the rules add, against GUM's own labels and LitBank's."""
    gum_documents = [document for document, _ in read_gum_types(corpora / "gum", "dev")]
    litbank_documents = read_document_files(list_litbank_files(corpora / "litbank", None)["dev"])
    gold_labels = {
        tuple(document.words): CorefGraph.from_clusters(document.clusters).labels
        for document in chain(gum_documents, litbank_documents)
    }
    outcomes: list[tuple[float, bool]] = []

    def record_links(document: Document, prediction: GraphPrediction) -> GraphPrediction:
        corrected = correct_clusters(document, prediction)
        labels = gold_labels[tuple(document.words)] if document.words else {}
        for span, row in (corrected.antecedent_probabilities or {}).items():
            if span in labels and row != (prediction.antecedent_probabilities or {})[span]:
                outcomes.extend(
                    (value, labels[span] == labels[other]) for other, value in row.items() if other in labels
                )
        return corrected

    with patch.object(network_engine, "correct_clusters", record_links):
        resolve_documents(resolver, gum_documents)
        resolve_documents(resolver, litbank_documents, conventions="litbank")
    for probability in sorted({round(value, 1) for value, _ in outcomes}):
        flags = [is_correct for value, is_correct in outcomes if round(value, 1) == probability]
        yield f"Precision of {len(flags)} rule links at {probability}", 100 * sum(flags) / len(flags)


def measure_types(resolver: Resolver, corpora: Path) -> Figures:
    """Measure the type accuracy on GUM dev, over the named entities whose first name is a gold mention."""
    typed_documents = read_gum_types(corpora / "gum", "dev")
    results = resolve_documents(resolver, [document for document, _ in typed_documents], singletons=True)
    flags = []
    for (_, gold_types), result in zip(typed_documents, results, strict=True):
        for cluster in result.clusters:
            spans = [(mention.first_word, mention.last_word) for mention in cluster if mention.kind == "name"]
            if cluster.aliases and spans and spans[0] in gold_types:
                flags.append(cluster.entity_type == gold_types[spans[0]])
    yield f"Type accuracy of {len(flags)} named entities", 100 * sum(flags) / len(flags)


MEASURES = {
    "ecb": measure_ecb,
    "corrections": measure_corrections,
    "links": measure_rule_links,
    "types": measure_types,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory of ecb, gum and litbank")
    parser.add_argument("--model", default="default")
    parser.add_argument("--only", nargs="*", choices=MEASURES, default=list(MEASURES))
    parser.add_argument(
        "--novels", nargs="+", type=Path, default=[], help="list each file's 20 largest entities"
    )
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    resolver = coref_g2gt.load(args.model)
    for name in args.only:
        for label, value in MEASURES[name](resolver, args.corpora):
            print(f"{value:5.1f}  {label}", flush=True)
    for path in args.novels:
        print(path.name)
        for cluster in sorted(resolver(read_text(path)).clusters, key=len, reverse=True)[:20]:
            print(f"{len(cluster):5}  {cluster.name} ({cluster.entity_type}): {'; '.join(cluster.aliases)}")


if __name__ == "__main__":
    main()
