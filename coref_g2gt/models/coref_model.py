"""The base class of the registered models, which provides scoring and self-contained archives."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from allennlp.common import FromParams, Params
from allennlp.data import Batch, DatasetReader, Vocabulary
from allennlp.models import Model
from allennlp.nn.util import move_to_device
from torch import Tensor

from coref_g2gt.archive.encoder_assets import EncoderAssets
from coref_g2gt.archive.files import (
    ASSETS_DIRECTORY,
    CONFIG_FILE,
    FORMAT_FILE,
    WEIGHTS_FILE,
    is_archive_name,
    read_archive_files,
    resolve_archive_path,
    validate_format_version,
    write_format_version,
)
from coref_g2gt.archive.quantisation import dequantise_weights, load_state_dict_from_bytes
from coref_g2gt.archive.safe_loading import is_loading_archive
from coref_g2gt.document import Document
from coref_g2gt.errors import InputError
from coref_g2gt.metrics.coref_scores import CorefScores
from coref_g2gt.modules.layers.encoder import GraphEncoder
from coref_g2gt.modules.layers.hugging_face import load_pretrained_weights
from coref_g2gt.task import Prediction, Task


@dataclass(frozen=True)
class EvaluationParams(FromParams):
    """The prediction options for validation and `allennlp evaluate`."""

    conventions: str | None = None
    gold_mentions: bool = False


class CorefModel(Model):
    """The base class of coreference models. A subclass implements `compute_loss` and `predict_batch`."""

    default_predictor = "coref_g2gt"

    def __init__(
        self,
        vocab: Vocabulary,
        language: str,
        drop_singletons: bool,
        evaluation: EvaluationParams | None,
        serialization_dir: str | None,
    ) -> None:
        super().__init__(vocab, serialization_dir=serialization_dir)
        self.language = language
        self._scores = CorefScores(drop_singletons)
        self._evaluation = evaluation or EvaluationParams()
        # Loading an archive needs no pretrained weights, but `--recover` may need them.
        self._is_loading_archive = is_loading_archive()
        if self.output_directory:
            _validate_assets_are_archived(self.output_directory)
            write_format_version(self.output_directory)

    @property
    def output_directory(self) -> Path | None:
        """The training run's serialization directory, or None if the model is not built for training."""
        return (
            Path(self.serialization_dir) if self.serialization_dir and not self._is_loading_archive else None
        )

    def compute_loss(self, **batch: Any) -> Tensor:
        """Return the scalar training loss for the fields of a batch."""
        raise NotImplementedError

    def predict_batch(self, tasks: Sequence[Task], **batch: Any) -> list[Prediction]:
        """Return one prediction per task. `batch` holds the fields of the tasks' documents."""
        raise NotImplementedError

    def forward(self, **batch: Any) -> dict[str, Any]:
        """Return the loss in training mode. Otherwise return clusters, and score them on whole documents."""
        if self.training:
            return {"loss": self.compute_loss(**batch)}
        predictions = self.predict_batch(list(map(self._build_evaluation_task, batch["source"])), **batch)
        clusters = [prediction.clusters for prediction in predictions]
        self._scores(clusters, [prediction.document.clusters for prediction in predictions])
        return {
            "doc_key": [prediction.document.key for prediction in predictions],
            "document": [prediction.document.words for prediction in predictions],
            "clusters": clusters,
        }

    def _build_evaluation_task(self, document: Document) -> Task:
        gold_spans = [span for cluster in document.clusters for span in cluster]
        mentions = gold_spans if self._evaluation.gold_mentions else None
        return Task(document, mentions, conventions=self._evaluation.conventions)

    def predict(self, tasks: Sequence[Task], reader: DatasetReader) -> list[Prediction]:
        """Return one prediction per task, using `reader` to convert each document to an instance."""
        predictions = []
        for task in tasks:
            batch = Batch([reader.text_to_instance(task.document)])
            batch.index_instances(self.vocab)
            tensors = move_to_device(batch.as_tensor_dict(), next(self.parameters()).device)
            with torch.no_grad():
                predictions += self.predict_batch([task], **tensors)
        return predictions

    def load_state_dict(self, state_dict: Mapping[str, Tensor], *args: Any, **kwargs: Any) -> Any:
        """Load a state dict, which may be quantised."""
        return super().load_state_dict(dequantise_weights(dict(state_dict)), *args, **kwargs)

    def load_encoder_assets(self, encoder_name: str) -> EncoderAssets:
        """Load the encoder's config and tokenizer, and save a copy in a training run's output directory."""
        assets = EncoderAssets.load(encoder_name, self.serialization_dir)
        if self.output_directory:
            assets.save(self.output_directory)
        return assets

    def initialise_encoder(self, encoder: GraphEncoder, encoder_name: str) -> None:
        """Load pretrained Hugging Face weights into `encoder`, unless an archive supplies the weights."""
        if not self._is_loading_archive and not is_archive_name(encoder_name):
            load_pretrained_weights(encoder, encoder_name)

    def load_initial_weights(self, encoder_name: str | None) -> None:
        """If `encoder_name` names an archive, initialise all of the model's weights from it."""
        if encoder_name and is_archive_name(encoder_name) and not self._is_loading_archive:
            files = read_archive_files(resolve_archive_path(encoder_name), WEIGHTS_FILE)
            try:
                self.load_state_dict(load_state_dict_from_bytes(files.get(WEIGHTS_FILE, b"")))
            except RuntimeError as error:
                raise InputError(
                    f"the model's settings do not match the weights of encoder={encoder_name!r}: {error}"
                ) from error

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        """Return no scores in training mode, all scores if `reset` is true, and otherwise only `coref_f1`."""
        if self.training:
            return {}
        scores = self._scores.get_metric(reset)
        return scores if reset else {"coref_f1": scores["coref_f1"]}

    @classmethod
    def _load(cls, config: Params, serialization_dir: str, *args: Any, **kwargs: Any) -> Model:
        validate_format_version(read_archive_files(Path(serialization_dir), FORMAT_FILE).get(FORMAT_FILE))
        return super()._load(config, serialization_dir, *args, **kwargs)


def _validate_assets_are_archived(output_directory: Path) -> None:
    """`allennlp train` adds the assets to `include_in_archive`, but a direct `train_model` call does not."""
    config_path = output_directory / CONFIG_FILE
    if config_path.exists():
        included_paths = json.loads(config_path.read_bytes()).get("include_in_archive", [])
        if ASSETS_DIRECTORY not in included_paths:
            raise InputError(
                f"the config's include_in_archive must contain {ASSETS_DIRECTORY!r}, got {included_paths}"
            )
