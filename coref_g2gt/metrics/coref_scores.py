"""The CoNLL-2012 scores as an AllenNLP `Metric`."""

import numpy as np
import torch.distributed
from allennlp.common.util import is_distributed
from allennlp.training.metrics import Metric

from coref_g2gt.document import Clusters, normalise_clusters
from coref_g2gt.scoring.scores import compute_document_counts, summarise_scores


@Metric.register("coref_scores")
class CorefScores(Metric):
    """Corpus-level coreference scores in [0, 1]. `coref_f1` is the mean F1 of MUC, B-cubed and CEAF-e."""

    def __init__(self, drop_singletons: bool = False) -> None:
        self._drop_singletons = drop_singletons
        self.reset()

    def __call__(self, predictions: list[Clusters], gold_labels: list[Clusters]) -> None:
        """Add the counts of a batch. Both lists have one entry per document."""
        for predicted, gold in zip(predictions, gold_labels, strict=True):
            key, response = normalise_clusters(gold), normalise_clusters(predicted)
            self._counts += compute_document_counts(key, response, self._drop_singletons)

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        """Return the scores so far. With `reset`, aggregate over all workers and clear the counts."""
        counts = self._counts
        if reset:
            # Workers can have different batch counts, so gathering after each batch would deadlock.
            if is_distributed():
                worker_counts = [counts] * torch.distributed.get_world_size()
                torch.distributed.all_gather_object(worker_counts, counts)
                counts = np.sum(worker_counts, axis=0)
            self.reset()
        return summarise_scores(counts)

    def reset(self) -> None:
        """Clear the accumulated counts."""
        self._counts = compute_document_counts([], [])
