"""Entity numbers that are consistent between several views of one document."""

from collections import Counter
from collections.abc import Sequence

from coref_g2gt.document import Clusters, Span

EntityNumbers = dict[Span, int]
"""One view of a document: each mention's entity number, from 1."""


def assign_entity_numbers(views: Sequence[Clusters]) -> tuple[list[EntityNumbers], Clusters]:
    """Return each view's entity numbers, and each number's cluster in the last view that has it.

    The last view's clusters are numbered in order. A cluster of an earlier view takes the number of the next
    view's cluster that shares most mentions with it, unless that number is in use.
    """
    numbered_clusters: Clusters = []
    reversed_views: list[EntityNumbers] = []
    for clusters in reversed(views):
        next_view = reversed_views[-1] if reversed_views else {}
        overlap_counts = Counter(
            (index, next_view[span])
            for index, spans in enumerate(clusters)
            for span in spans
            if span in next_view
        )
        cluster_numbers: dict[int, int] = {}
        used_numbers = set()
        for (index, number), _ in overlap_counts.most_common():
            if index not in cluster_numbers and number not in used_numbers:
                cluster_numbers[index] = number
                used_numbers.add(number)
        for index, spans in enumerate(clusters):
            if index not in cluster_numbers:
                numbered_clusters.append(spans)
                cluster_numbers[index] = len(numbered_clusters)
        reversed_views.append(
            {span: cluster_numbers[index] for index, spans in enumerate(clusters) for span in spans}
        )
    return reversed_views[::-1], numbered_clusters
