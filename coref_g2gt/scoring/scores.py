"""Precision, recall and F1 from counts."""

import numpy as np
from numpy.typing import NDArray

from coref_g2gt.document import Clusters, remove_singletons
from coref_g2gt.scoring.metrics import METRIC_NAMES, MetricCounts, compute_metric_counts

MEASURE_NAMES = ("precision", "recall", "f1")


def compute_document_counts(key: Clusters, response: Clusters, drop_singletons: bool = False) -> MetricCounts:
    """Return one document's counts [metric, side, part]. `drop_singletons` applies to both sides."""
    if drop_singletons:
        key, response = remove_singletons(key), remove_singletons(response)
    return compute_metric_counts(key, response)


def _divide_or_zero(numerator: NDArray, denominator: NDArray) -> NDArray:
    return np.divide(numerator, denominator, out=np.zeros_like(numerator), where=denominator > 0)


def compute_metric_scores(counts: MetricCounts) -> NDArray[np.float64]:
    """Return precision, recall and F1 from 0 to 1, with shape [..., metric, measure].

    As in the official scorer, 0/0 is 0.
    """
    ratios = _divide_or_zero(counts[..., 0], counts[..., 1])
    recall, precision = ratios[..., 0], ratios[..., 1]
    return np.stack([precision, recall, _divide_or_zero(2 * precision * recall, precision + recall)], axis=-1)


def compute_conll_scores(counts: MetricCounts) -> NDArray[np.float64]:
    """Return the mean precision, recall and F1 of MUC, B-cubed and CEAF-e, with shape [..., measure]."""
    return compute_metric_scores(counts)[..., :3, :].mean(axis=-2)


def summarise_scores(counts: MetricCounts) -> dict[str, float]:
    """Return the scores for `counts` [metric, side, part] by name: `coref_f1`, `muc_recall` and so on."""
    rows = {
        "coref": compute_conll_scores(counts),
        **dict(zip(METRIC_NAMES, compute_metric_scores(counts), strict=True)),
    }
    return {
        f"{metric}_{measure}": value
        for metric, row in rows.items()
        for measure, value in zip(MEASURE_NAMES, row.tolist(), strict=True)
    }
