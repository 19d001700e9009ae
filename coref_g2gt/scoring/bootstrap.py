"""Bootstrap confidence intervals for CoNLL F1, and the paired bootstrap test."""

import numpy as np
from numpy.typing import NDArray

from coref_g2gt.scoring.metrics import MetricCounts
from coref_g2gt.scoring.scores import compute_conll_scores

BOOTSTRAP_SAMPLE_COUNT = 10_000


def sample_bootstrap_f1(counts: MetricCounts) -> NDArray[np.float64]:
    """Return the CoNLL F1 of each bootstrap resample of `counts` [document, metric, side, part].

    The seed is fixed, so two systems' samples are paired.
    """
    rng = np.random.default_rng(0)
    document_count = len(counts)
    totals = [
        np.tensordot(
            np.bincount(rng.integers(document_count, size=document_count), minlength=document_count),
            counts,
            1,
        )
        for _ in range(BOOTSTRAP_SAMPLE_COUNT)
    ]
    return compute_conll_scores(np.stack(totals))[:, -1]


def compute_confidence_interval(samples: NDArray[np.float64]) -> list[float]:
    """Return the lower and upper bound of the 95% percentile interval of `samples`."""
    return np.percentile(samples, [2.5, 97.5]).tolist()


def run_paired_bootstrap(first: MetricCounts, second: MetricCounts) -> dict:
    """Compare two systems from their per-document counts on the same documents.

    The result has `coref_f1` (`second` minus `first`), its 95% `interval` and the two-sided `p_value`.
    """
    differences = sample_bootstrap_f1(second) - sample_bootstrap_f1(first)
    tail_count = min((differences <= 0).sum(), (differences >= 0).sum())
    return {
        "coref_f1": float(compute_conll_scores(second.sum(0))[-1] - compute_conll_scores(first.sum(0))[-1]),
        "interval": compute_confidence_interval(differences),
        "p_value": min(1.0, 2 * (int(tail_count) + 1) / (BOOTSTRAP_SAMPLE_COUNT + 1)),
    }
