"""Exact, head and partial matching of mentions, as the CRAC shared task defines them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import replace
from typing import Literal

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.optimize import linear_sum_assignment

from coref_g2gt.document import Clusters, Document, Span
from coref_g2gt.text.mention_heads import find_mention_heads

MatchMode = Literal["exact", "head", "partial"]

_TIE_BREAK_PENALTY = 1e-9
"""The penalty per rank in text order. It is far smaller than a difference between two overlap ratios."""


class _UnmatchedSpan(tuple[int, int]):
    """An unmatched response mention. It equals only itself, although a key mention may have the same span."""

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other

    __hash__ = tuple.__hash__


def match_mentions(key: Document, response: Document, match: MatchMode) -> Clusters:
    """Return the response's clusters, with each matched mention replaced by its key mention.

    The matching is one-to-one. Identical spans are matched first, and the other mentions so as to maximise
    the sum of the covered fractions of key mentions. Ties go to the earlier start, then the earlier end.
    """
    if match == "exact":
        return response.clusters
    key_heads = find_mention_heads(_fill_missing_annotations(key, response))
    response_heads = find_mention_heads(_fill_missing_annotations(response, key))
    matches = {
        span: span
        for span, head in response_heads.items()
        if span in key_heads and (match == "partial" or key_heads[span] == head)
    }
    unmatched_keys = sorted((head, span) for span, head in key_heads.items() if span not in matches)
    sorted_heads = [head for head, _ in unmatched_keys]
    candidate_pairs = []
    for span in response_heads.keys() - matches.keys():
        first_head, last_head = span if match == "partial" else (response_heads[span],) * 2
        candidates = unmatched_keys[
            bisect_left(sorted_heads, first_head) : bisect_right(sorted_heads, last_head)
        ]
        candidate_pairs += [
            (key_span, span)
            for _, key_span in candidates
            if match == "head" or (key_span[0] <= span[0] and span[1] <= key_span[1])
        ]
    for component in _split_into_components(candidate_pairs):
        matches |= _assign_by_overlap(component)
    return [[matches.get(span) or _UnmatchedSpan(span) for span in cluster] for cluster in response.clusters]


def _fill_missing_annotations(document: Document, other: Document) -> Document:
    """Take the heads and the dependency trees from `other` if `document` has none, as in jsonlines."""
    return replace(
        document,
        mention_heads=document.mention_heads or other.mention_heads,
        dependency_parents=document.dependency_parents or other.dependency_parents,
    )


def _split_into_components(pairs: list[tuple[Span, Span]]) -> list[list[tuple[Span, Span]]]:
    """Group (key, response) pairs into connected components, which can be assigned independently."""
    components = DisjointSet()
    for key_span, response_span in pairs:
        nodes = ("key", key_span), ("response", response_span)
        for node in nodes:
            components.add(node)
        components.merge(*nodes)
    pairs_by_root = defaultdict(list)
    for pair in pairs:
        pairs_by_root[components["key", pair[0]]].append(pair)
    return list(pairs_by_root.values())


def _assign_by_overlap(pairs: list[tuple[Span, Span]]) -> dict[Span, Span]:
    """Return the key mention of each response mention in the best one-to-one subset of `pairs`."""
    key_spans, response_spans = (sorted(set(spans)) for spans in zip(*pairs, strict=True))
    weights = np.zeros((len(key_spans), len(response_spans)))
    for key_span, response_span in pairs:
        row, column = bisect_left(key_spans, key_span), bisect_left(response_spans, response_span)
        overlap = min(key_span[1], response_span[1]) - max(key_span[0], response_span[0]) + 1
        # The squared term pairs earlier with earlier when all assignments of the same mentions tie.
        rank = row + column + (row - column) ** 2 / weights.size
        weights[row, column] = overlap / (key_span[1] - key_span[0] + 1) - _TIE_BREAK_PENALTY * rank
    return {
        response_spans[column]: key_spans[row]
        for row, column in zip(*linear_sum_assignment(weights, maximize=True), strict=True)
        if weights[row, column] > 0
    }
