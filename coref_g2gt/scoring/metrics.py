"""Each metric's counts for one document, as the official CoNLL-2012 scorer (v8.01) defines them."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, min_weight_full_bipartite_matching

from coref_g2gt.document import Clusters

METRIC_NAMES = ("muc", "bcub", "ceafe", "ceafm", "lea", "mentions")
_COMPONENTS_PER_BATCH = 500

MetricCounts = NDArray[np.float64]
"""[..., metric, side, part]: the sides are recall and precision, the parts numerator and denominator.
A corpus's counts are the sum of its documents'."""

IntegerArray = NDArray[np.int64]


def compute_metric_counts(key: Clusters, response: Clusters) -> MetricCounts:
    """Return the counts, with shape [metric, side, part]. The spans on each side must be unique."""
    key_sizes = np.array([len(cluster) for cluster in key], dtype=np.int64)
    response_sizes = np.array([len(cluster) for cluster in response], dtype=np.int64)
    # Every metric is a function of the cluster sizes and of the sparse contingency table, whose rows are key
    # clusters and whose columns are response clusters.
    span_to_row = {span: row for row, cluster in enumerate(key) for span in cluster}
    table = Counter(
        (span_to_row[span], column)
        for column, cluster in enumerate(response)
        for span in cluster
        if span in span_to_row
    )
    # Each of these has one element for each non-zero cell.
    rows, columns = np.array(list(table), dtype=np.int64).reshape(-1, 2).T
    overlaps = np.array(list(table.values()), dtype=np.int64)
    row_sizes, column_sizes = key_sizes[rows], response_sizes[columns]

    batches = _batch_connected_components(rows, columns)
    entity_similarity, mention_similarity = (
        sum(_compute_max_matching_weight(rows[cells], columns[cells], similarity[cells]) for cells in batches)
        for similarity in (2 * overlaps / (row_sizes + column_sizes), overlaps)
    )

    def compute_side_counts(
        cluster_sizes: IntegerArray, own_sizes: IntegerArray, other_sizes: IntegerArray
    ) -> list[tuple[float | np.number, float | np.number]]:
        mention_count = cluster_sizes.sum()
        return [
            ((overlaps - 1).sum(), mention_count - len(cluster_sizes)),
            ((overlaps**2 / own_sizes).sum(), mention_count),
            (entity_similarity, len(cluster_sizes)),
            (mention_similarity, mention_count),
            (_compute_lea_numerator(overlaps, own_sizes, other_sizes), mention_count),
            (overlaps.sum(), mention_count),
        ]

    recall = compute_side_counts(key_sizes, row_sizes, column_sizes)
    precision = compute_side_counts(response_sizes, column_sizes, row_sizes)
    return np.array(list(zip(recall, precision, strict=True)), dtype=np.float64)


def _compute_lea_numerator(
    overlaps: IntegerArray, own_sizes: IntegerArray, other_sizes: IntegerArray
) -> float:
    """Follow Moosavi and Strube (2016): a singleton's self-link is resolved only by the same singleton."""
    resolved_links = overlaps * (overlaps - 1) / np.maximum(own_sizes - 1, 1)
    return np.where(own_sizes == 1, other_sizes == 1, resolved_links).sum()


def _batch_connected_components(rows: IntegerArray, columns: IntegerArray) -> list[IntegerArray]:
    """Return batches of cell indices, such that no connected component of clusters is in two batches.

    Matching takes quadratic time, and components can be matched independently.
    """
    if not len(rows):
        return []
    column_nodes = columns + rows.max() + 1
    node_count = column_nodes.max() + 1
    graph = csr_array((np.ones(len(rows)), (rows, column_nodes)), (node_count, node_count))
    batch_ids = connected_components(graph, directed=False)[1][rows] // _COMPONENTS_PER_BATCH
    return [np.flatnonzero(batch_ids == batch_id) for batch_id in np.unique(batch_ids)]


def _compute_max_matching_weight(rows: IntegerArray, columns: IntegerArray, similarity: NDArray) -> float:
    """Return the maximum total similarity of a one-to-one alignment of clusters."""
    rows, columns = (np.unique(indices, return_inverse=True)[1] for indices in (rows, columns))
    row_count, column_count = rows.max() + 1, columns.max() + 1
    # The solver must match every row, and ignores zeros: give each row a dummy column, and add 1.
    row_indices = np.arange(row_count)
    weights = np.concatenate([similarity + 1.0, np.ones(row_count)])
    cells = np.concatenate([[rows, columns], [row_indices, column_count + row_indices]], axis=1)
    graph = csr_array((weights, tuple(cells.astype(np.int32))))
    matching = min_weight_full_bipartite_matching(graph, maximize=True)
    return float((graph[matching] - 1).sum())
