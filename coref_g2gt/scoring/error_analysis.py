"""A response's errors, by mention kind and by link distance."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, get_args

from coref_g2gt.document import Clusters, Document, Span
from coref_g2gt.text.mention_analysis import MentionAnalyser, MentionKind

_COLUMNS = ("key", "missed", "extra", "split", "merged")
_DISTANCE_BUCKETS = {"0": 0, "1": 1, "2-4": 2, "5-19": 5, "20+": 20}
"""Each bucket's minimum distance, in sentences."""


def _map_spans_to_entities(clusters: Clusters) -> dict[Span, int]:
    return {span: entity for entity, spans in enumerate(clusters) for span in spans}


def _find_split_mentions(clusters: Clusters, other_entities: dict[Span, int]) -> list[list[Span]]:
    """Partition each cluster by `other_entities`, and return the first mention of each part but the first."""
    split_mentions = []
    for spans in clusters:
        first_mentions: dict[int, Span] = {}
        for span in spans:
            if span in other_entities:
                first_mentions.setdefault(other_entities[span], span)
        split_mentions.append(list(first_mentions.values())[1:])
    return split_mentions


def _get_distance_bucket(distance: int) -> str:
    return next(name for name, minimum in reversed(_DISTANCE_BUCKETS.items()) if distance >= minimum)


def compute_error_breakdown(pairs: Iterable[tuple[Document, Clusters]]) -> dict[str, Any]:
    """Count the errors in (key document, response clusters) pairs, as docs/scoring.md defines them.

    The result has the tables `mentions` (by kind), `entities` and `sentences_apart` (links by distance).
    """
    mention_counts = {kind: dict.fromkeys(_COLUMNS, 0) for kind in get_args(MentionKind)}
    entity_counts = dict.fromkeys(_COLUMNS, 0)
    link_counts = {name: {"links": 0, "missed": 0} for name in _DISTANCE_BUCKETS}
    for document, response in pairs:
        analyser, key = MentionAnalyser(document), document.clusters
        key_entities, response_entities = _map_spans_to_entities(key), _map_spans_to_entities(response)
        spans_by_column = {
            "key": key,
            "missed": [[span for span in spans if span not in response_entities] for spans in key],
            "extra": [[span for span in spans if span not in key_entities] for spans in response],
            "split": _find_split_mentions(key, response_entities),
            "merged": _find_split_mentions(response, key_entities),
        }
        for column, spans_by_entity in spans_by_column.items():
            # An entity is missed or extra only if all its mentions are.
            full_clusters = {"missed": key, "extra": response}.get(column)
            for entity, spans in enumerate(spans_by_entity):
                entity_counts[column] += spans == full_clusters[entity] if full_clusters else bool(spans)
                for span in spans:
                    mention_counts[analyser.classify_mention(span)][column] += 1
        for link in (link for spans in key for link in pairwise(spans)):
            first_sentence, second_sentence = (bisect_right(document.sentence_starts, s[0]) for s in link)
            antecedent_entity, anaphor_entity = map(response_entities.get, link)
            row = link_counts[_get_distance_bucket(second_sentence - first_sentence)]
            row["links"] += 1
            row["missed"] += antecedent_entity is None or antecedent_entity != anaphor_entity
    return {"mentions": mention_counts, "entities": entity_counts, "sentences_apart": link_counts}
