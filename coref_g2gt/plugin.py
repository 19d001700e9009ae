"""Importing this module registers all of the package's components with AllenNLP."""

import coref_g2gt.dataset_readers
import coref_g2gt.metrics
import coref_g2gt.models
import coref_g2gt.predictors
import coref_g2gt.training  # noqa: F401
