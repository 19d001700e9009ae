"""The AllenNLP predictor for every model in this package."""

from typing import Any

from allennlp.data import DatasetReader
from allennlp.predictors import Predictor

from coref_g2gt.models.coref_model import CorefModel
from coref_g2gt.models.engine import AllenNlpEngine
from coref_g2gt.resolver import Resolver


@Predictor.register("coref_g2gt")
class CorefPredictor(Predictor):
    """A predictor with the methods of the allennlp-models coreference predictor."""

    def __init__(self, model: CorefModel, dataset_reader: DatasetReader, frozen: bool = True) -> None:
        super().__init__(model, dataset_reader, frozen)
        self.resolver = Resolver(AllenNlpEngine(model, dataset_reader), model.language)

    def predict(self, document: str) -> dict[str, Any]:
        """Return the output record for a raw text."""
        return self.predict_json({"document": document})

    def predict_tokenized(self, tokenized_document: list[str]) -> dict[str, Any]:
        """Return the output record for a list of words."""
        return self.predict_json({"words": tokenized_document})

    def coref_resolved(self, document: str) -> str:
        """Return the text with each third-person pronoun replaced by the name of its cluster."""
        return self.resolver(document).resolved

    def predict_json(self, inputs: dict[str, Any]) -> dict[str, Any]:
        """Return the output record for a jsonlines input record."""
        return self.resolver(inputs).to_record()

    def predict_batch_json(self, inputs: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Return the output record for each input record, in order."""
        return [result.to_record() for result in self.resolver.pipe(inputs)]
