"""The predictor name of allennlp-models, extended to the models of this package."""

from typing import Any

from allennlp.data import DatasetReader
from allennlp.models import Model
from allennlp.predictors import Predictor
from allennlp_models.coref import CorefPredictor as UpstreamPredictor

from coref_g2gt.models.coref_model import CorefModel
from coref_g2gt.predictors.coref import CorefPredictor


@Predictor.register("coreference_resolution", constructor="from_model", exist_ok=True)
class CoreferenceResolutionPredictor(Predictor):
    """A factory that selects this package's predictor or that of allennlp-models, by the model's class."""

    @classmethod
    def from_model(cls, model: Model, dataset_reader: DatasetReader, **options: Any) -> Predictor:
        """Return the predictor for `model`. `options` are passed to the allennlp-models predictor only."""
        if isinstance(model, CorefModel):
            return CorefPredictor(model, dataset_reader)
        return UpstreamPredictor(model, dataset_reader, **options)
