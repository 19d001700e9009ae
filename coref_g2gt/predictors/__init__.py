"""AllenNLP predictors. Importing this package registers them."""

from coref_g2gt.predictors.coref import CorefPredictor
from coref_g2gt.predictors.coreference_resolution import CoreferenceResolutionPredictor

__all__ = ["CorefPredictor", "CoreferenceResolutionPredictor"]
