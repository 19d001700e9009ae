"""The Graph-to-Graph Transformer as an AllenNLP `Model`."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, Self

import torch
from allennlp.common import Params
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model
from torch import Tensor, nn

from coref_g2gt.archive.files import ONNX_GRAPH_FILE, WEIGHTS_FILE, read_archive_files
from coref_g2gt.document import Document
from coref_g2gt.errors import InputError
from coref_g2gt.fields.graph_field import GraphField
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.inference.network_engine import NetworkEngine
from coref_g2gt.inference.onnx_runtime import OnnxForwardOverride
from coref_g2gt.inference.parallel_engine import ParallelEngine
from coref_g2gt.inference.quantised_engine import load_onnx_transformer, should_use_onnx_runtime
from coref_g2gt.metrics.coref_scores import CorefScores
from coref_g2gt.models.architectures import Architecture
from coref_g2gt.models.coref_model import CorefModel, EvaluationParams
from coref_g2gt.models.scorers import PairScorer
from coref_g2gt.modules.g2gt.config import G2GTConfig, RegisteredComponentConfig, parse_model_config
from coref_g2gt.modules.g2gt.network import Network, NetworkComponents
from coref_g2gt.modules.g2gt.network_builder import build_network
from coref_g2gt.modules.layers.gradient_accumulation import accumulate_loss_gradients
from coref_g2gt.task import Prediction, Task
from coref_g2gt.text.word_pieces import TokenizedBatch


@Model.register("g2gt")
class G2GT(CorefModel):
    """Coreference resolution by iterative graph refinement. docs/training.md describes each setting."""

    def __init__(self, vocab: Vocabulary, config: G2GTConfig, serialization_dir: str | None = None) -> None:
        evaluation = EvaluationParams(**asdict(config.evaluation))
        super().__init__(vocab, config.language, config.drop_singletons, evaluation, serialization_dir)
        self._config = config
        assets = self.load_encoder_assets(config.encoder)
        self.network = build_network(
            config,
            assets.config,
            partial(self.initialise_encoder, encoder_name=config.encoder),
            _AllenNlpRegistry(vocab=vocab, serialization_dir=serialization_dir),
        )
        self.network_engine = NetworkEngine(
            self.network, assets.tokenizer, config.singletons, config.separate_speakers
        )
        self._onnx_override: OnnxForwardOverride | None = None
        if evaluation.conventions and self.network_engine.predicts_singletons(evaluation.conventions):
            self._scores = CorefScores(drop_singletons=False)
        self.load_initial_weights(config.encoder)

    @classmethod
    def from_params(
        cls, params: Params, *, vocab: Vocabulary, serialization_dir: str | None = None, **extras: Any
    ) -> Self:
        """Build the model from a config's `model` section, with the parser that `load_engine` uses."""
        return cls(vocab, parse_model_config(params.as_dict()), serialization_dir)

    @property
    def iterations(self) -> int:
        """T, the maximum number of iterations. It can be changed after loading."""
        return self.network.iterations

    @iterations.setter
    def iterations(self, iterations: int) -> None:
        if iterations < 2:
            raise InputError(f"iterations must be at least 2, got {iterations}")
        self.network.iterations = iterations

    def compute_loss(  # type: ignore[override]
        self, source: list[Document], pieces: list[TokenizedBatch], graph: list[Tensor]
    ) -> Tensor:
        """Return the mean loss per document. The parameters are the fields of `Conll2012GraphReader`."""
        self._validate_tokenization(pieces, source)
        batch = TokenizedBatch.concatenate(pieces)
        piece_offsets = [document.piece_range.start for document in batch.document_slices]
        gold_graph = CorefGraph.concatenate_graphs(map(GraphField.tensor_to_graph, graph), piece_offsets)
        losses = self.network.compute_losses(batch, gold_graph)
        return accumulate_loss_gradients(losses, self.network) / len(pieces)

    def predict_batch(self, tasks: Sequence[Task], **batch: Any) -> list[Prediction]:
        """Return one prediction per task, reusing the batch's `pieces` if the reader provides them."""
        pieces = batch.get("pieces")
        if pieces is not None:
            self._validate_tokenization(pieces, batch["source"])
        return self._get_engine().predict(tasks, pieces)

    def predict(self, tasks: Sequence[Task], reader: DatasetReader) -> list[Prediction]:
        """Return one prediction per task. The model has its own tokenizer, so `reader` is unused."""
        return self._get_engine().predict(tasks)

    def _validate_tokenization(self, pieces: list[TokenizedBatch], documents: list[Document]) -> None:
        for document_pieces, document in zip(pieces, documents, strict=True):
            self.network_engine.tokenizer.validate_tokenization(document_pieces, document)

    def _get_engine(self) -> NetworkEngine | ParallelEngine:
        if self._onnx_override is not None and self._onnx_override.is_active:
            return self._parallel_engine
        return self.network_engine

    def _enable_onnx_runtime(self, model_directory: Path) -> None:
        files = read_archive_files(model_directory, WEIGHTS_FILE, ONNX_GRAPH_FILE)
        self._onnx_override = OnnxForwardOverride(self.network, load_onnx_transformer(files))
        self._parallel_engine = ParallelEngine(self.network_engine, torch.get_num_threads())

    @classmethod
    def _load(
        cls, config: Params, serialization_dir: str, weights_file: str | None = None, cuda_device: int = -1
    ) -> Model:
        """Load the model. A quantised archive is evaluated with the same kernels as in `coref_g2gt.load`."""
        model = super()._load(config, serialization_dir, weights_file, cuda_device)
        model_directory = Path(serialization_dir)
        if (
            Path(weights_file or "") == model_directory / WEIGHTS_FILE
            and (model_directory / ONNX_GRAPH_FILE).exists()
            and should_use_onnx_runtime(model._config, model.network.encoder.device)
        ):
            model._enable_onnx_runtime(model_directory)
        return model


class _AllenNlpRegistry:
    """A `ComponentRegistry` backed by AllenNLP. `extras` are offered to each component's constructor."""

    def __init__(self, **extras: Any) -> None:
        self._extras = extras

    def build_scorer(self, config: RegisteredComponentConfig, input_size: int) -> nn.Module:
        return PairScorer.from_params(_to_params(config), input_size=input_size, **self._extras)

    def build_architecture(self, config: RegisteredComponentConfig, components: NetworkComponents) -> Network:
        return Architecture.from_params(_to_params(config), components=components, **self._extras)


def _to_params(config: RegisteredComponentConfig) -> Params:
    # `from_params` consumes its argument, and an architecture may build several scorers from one config.
    return Params({"type": config} if isinstance(config, str) else deepcopy(config))
