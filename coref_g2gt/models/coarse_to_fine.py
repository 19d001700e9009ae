"""The baseline of Lee et al. (2017, 2018) as an AllenNLP `Model`."""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.common import FromParams
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.modules.token_embedders import PretrainedTransformerEmbedder
from allennlp.nn.util import get_mask_from_sequence_lengths
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from coref_g2gt.document import Document, Span
from coref_g2gt.errors import InputError
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.inference.postprocessing import build_constraints, build_prediction
from coref_g2gt.models.coref_model import CorefModel, EvaluationParams
from coref_g2gt.modules.coarse_to_fine.span_ranker import SpanRanker, SpanRankerConfig, SpanRankerOutput
from coref_g2gt.modules.coarse_to_fine.word_encoder import WordEncoder
from coref_g2gt.modules.layers.dropout import FastDropout
from coref_g2gt.modules.layers.encoder import GraphEncoder, InputFeatureConfig
from coref_g2gt.modules.layers.gradient_accumulation import accumulate_loss_gradients
from coref_g2gt.modules.layers.precision import create_autocast_context
from coref_g2gt.modules.layers.transformer import ComputeConfig
from coref_g2gt.task import Prediction, Task
from coref_g2gt.utils.progress import report_progress


class SpanRankerParams(SpanRankerConfig, FromParams):
    """A `SpanRankerConfig` that AllenNLP can construct from a config."""


@Model.register("coarse_to_fine")
class CoarseToFine(CorefModel):
    """A span-ranking model on either a pretrained `encoder` or an AllenNLP `embedder`.

    docs/baseline.md describes each setting.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: str | None = None,
        segment: int = 128,
        case_embedding: bool = False,
        piece_dropout: float = 0.0,
        embedder: TextFieldEmbedder | None = None,
        context_layer: Seq2SeqEncoder | None = None,
        by_sentence: bool = False,
        lexical_dropout: float = 0.0,
        ranker: SpanRankerParams | None = None,
        precision: str = "auto",
        gradient_checkpointing: bool = False,
        drop_singletons: bool = False,
        evaluation: EvaluationParams | None = None,
        language: str = "en",
        serialization_dir: str | None = None,
    ) -> None:
        super().__init__(vocab, language, drop_singletons, evaluation, serialization_dir)
        self._compute_config = ComputeConfig(precision, gradient_checkpointing)
        self._by_sentence = by_sentence
        self.embedder = embedder
        if encoder is not None and embedder is None:
            input_features = InputFeatureConfig(case_embedding, piece_dropout=piece_dropout)
            assets = self.load_encoder_assets(encoder)
            graph_encoder = GraphEncoder(assets.config, self._compute_config, input_features)
            self.initialise_encoder(graph_encoder, encoder)
            self.words = WordEncoder(graph_encoder, assets.tokenizer, segment)
            embedding_size = assets.config.hidden_size
        elif embedder is not None and encoder is None:
            embedding_size = embedder.get_output_dim()
        else:
            raise InputError(
                "coarse_to_fine requires exactly one of encoder and embedder,"
                f" got {'neither' if encoder is None else 'both'}"
            )
        if by_sentence and any(
            isinstance(module, PretrainedTransformerEmbedder) for module in self.modules()
        ):
            raise InputError("by_sentence=true requires a word-level embedder, got a word-piece embedder")
        self.lexical_dropout = FastDropout(lexical_dropout)
        self.context_layer = context_layer
        state_size = embedding_size if context_layer is None else context_layer.get_output_dim()
        self.ranker = SpanRanker(ranker or SpanRankerParams(), state_size, embedding_size)
        self.load_initial_weights(encoder)

    def compute_loss(  # type: ignore[override]
        self, source: list[Document], is_excerpt: list[bool], text: TextFieldTensors | None = None
    ) -> Tensor:
        """Return the mean loss per document. The parameters are the fields of `Conll2012WordsReader`."""
        losses = (
            self.rank_antecedents(document, text, index).compute_loss(
                CorefGraph.from_clusters(document.clusters)
            )
            for index, document in enumerate(source)
            if document.words
        )
        return accumulate_loss_gradients(losses, self) / len(source)

    def predict_batch(self, tasks: Sequence[Task], **batch: Any) -> list[Prediction]:
        """Return one prediction per task. Excerpts, known clusters and conventions raise `InputError`."""
        if any(batch["is_excerpt"]):
            raise InputError(
                "scoring requires whole documents, got an excerpt;"
                " set a validation_dataset_reader without max_words and max_sentences"
            )
        predictions = []
        for index, task in enumerate(tasks):
            if task.known_clusters:
                raise InputError(
                    "known_clusters requires a G2GT model, got coarse_to_fine, which has no graph input"
                )
            InputFeatureConfig().get_conventions_index(task.conventions)  # Rejects any value but None.
            network_output = GraphPrediction([CorefGraph()], {}, {})
            if task.document.words and task.mentions != []:
                ranking = self.rank_antecedents(task.document, batch.get("text"), index, task.mentions)
                network_output = ranking.to_prediction()
            report_progress(len(task.document.words))
            predictions.append(
                build_prediction(task, build_constraints(task), network_output, default_singletons=False)
            )
        return predictions

    def rank_antecedents(
        self,
        document: Document,
        text: TextFieldTensors | None = None,
        batch_index: int = 0,
        mentions: list[Span] | None = None,
    ) -> SpanRankerOutput:
        """Select the candidate mentions of a non-empty document, and score their antecedents.

        Args:
            document: The document to process.
            text: The batch's indexed tokens. Required if the model has an `embedder`.
            batch_index: The document's row in `text`.
            mentions: If not None, the only spans to consider.
        """
        device = next(self.parameters()).device
        sequences = document.sentence_ranges if self._by_sentence else [range(len(document.words))]
        lengths = [len(sequence) for sequence in sequences]
        mask = get_mask_from_sequence_lengths(torch.tensor(lengths, device=device), max(lengths))

        def split_and_pad(word_values: Tensor) -> Tensor:
            return pad_sequence(list(word_values[: len(document.words)].split(lengths)), batch_first=True)

        if self.embedder is None:
            embedded = split_and_pad(self.words(document))
        elif text is None:
            raise InputError(
                "a model with an embedder requires token_indexers in the dataset reader, got none"
            )
        else:
            # The embedder runs outside autocast, because AllenNLP's masking constants overflow in bf16.
            to_batch = split_and_pad if self._by_sentence else lambda tensor: tensor[None]
            embedder_inputs = {
                indexer_name: {key: to_batch(tensor[batch_index]) for key, tensor in tensors.items()}
                for indexer_name, tensors in text.items()
            }
            embedded = self.embedder(embedder_inputs)[:, : max(lengths)]
        embedded = self.lexical_dropout(embedded)  # [sequences, words, embedding_size]
        states = embedded if self.context_layer is None else self.context_layer(embedded, mask)
        with create_autocast_context(self._compute_config.precision, device):
            return self.ranker(document, states[mask], embedded[mask], mentions)
