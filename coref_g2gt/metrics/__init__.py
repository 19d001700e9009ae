"""AllenNLP metrics. Importing this package registers them."""

from coref_g2gt.metrics.coref_scores import CorefScores

__all__ = ["CorefScores"]
