"""A BERT or RoBERTa encoder over windows of word pieces, optionally conditioned on a graph."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from more_itertools import chunked
from torch import Tensor, nn
from torch.nn import functional

from coref_g2gt.errors import InputError, format_value
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.modules.layers.graph_attention import AttentionInputs, build_token_attention_inputs
from coref_g2gt.modules.layers.packing import SequencePacking
from coref_g2gt.modules.layers.transformer import ComputeConfig, GraphTransformer, TransformerConfig
from coref_g2gt.text.word_pieces import (
    BOUNDARY_TYPE_COUNT,
    CASE_TYPE_COUNT,
    MAX_PIECES_PER_WORD,
    TokenizedBatch,
)
from coref_g2gt.utils.ragged import concatenate_ranges

SPECIAL_TOKEN_COUNT = 2
"""A window of K tokens holds K - 2 pieces, between [CLS] and [SEP]."""

MIN_WINDOW_SIZE = 2 * MAX_PIECES_PER_WORD + SPECIAL_TOKEN_COUNT

_CPU_TOKENS_PER_BATCH = 2048
_GPU_TOKENS_PER_BATCH = 32_768


@dataclass(frozen=True)
class EncoderConfig(TransformerConfig):
    """A transformer's hyperparameters, with its embedding sizes and the IDs of [CLS], [SEP] and [UNK]."""

    vocabulary_size: int
    max_positions: int
    start_id: int
    separator_id: int
    unknown_id: int


@dataclass(frozen=True)
class InputFeatureConfig:
    """The encoder's optional input features, none of which is in the paper."""

    case_embedding: bool = False
    """Whether to embed each word's capitalisation."""
    boundary_embedding: bool = False
    """Whether to embed sentence starts and speaker changes."""
    piece_dropout: float = 0.0
    """The probability of replacing a piece with [UNK] in training."""
    conventions: Sequence[str] = ()
    """The annotation conventions to embed. The first is the default."""

    def __post_init__(self) -> None:
        if not 0 <= self.piece_dropout < 1:
            raise InputError(f"piece_dropout must be in [0, 1), got {self.piece_dropout}")

    def get_conventions_index(self, conventions: str | None) -> int:
        """Return the embedding index of `conventions`, or 0 for None. Raise `InputError` if it is unknown."""
        if conventions is None:
            return 0
        if conventions not in self.conventions:
            advice = (
                f"choose from {', '.join(self.conventions)}"
                if self.conventions
                else "the model defines no conventions, so omit the option"
            )
            raise InputError(f"unknown conventions {format_value(conventions)}; {advice}")
        return self.conventions.index(conventions)


class GraphEncoder(nn.Module):
    """Embeds windows of word pieces and encodes them with a `GraphTransformer`."""

    def __init__(
        self,
        config: EncoderConfig,
        compute_config: ComputeConfig,
        input_features: InputFeatureConfig | None = None,
    ) -> None:
        super().__init__()
        self.config = config
        self.input_features = features = input_features or InputFeatureConfig()
        self.piece_embedding: nn.Module = nn.Embedding(config.vocabulary_size, config.hidden_size)
        self.position_embedding = nn.Embedding(config.max_positions, config.hidden_size)
        self.case_embedding = self._create_zero_embedding(CASE_TYPE_COUNT if features.case_embedding else 0)
        self.boundary_embedding = self._create_zero_embedding(
            BOUNDARY_TYPE_COUNT if features.boundary_embedding else 0
        )
        self.convention_embedding = self._create_zero_embedding(len(features.conventions))
        self.transformer: nn.Module = GraphTransformer(config, compute_config)

    def _create_zero_embedding(self, row_count: int) -> nn.Parameter | None:
        return nn.Parameter(torch.zeros(row_count, self.config.hidden_size)) if row_count else None

    @property
    def device(self) -> torch.device:
        """The device that holds the encoder's parameters."""
        return self.position_embedding.weight.device

    def encode_window(self, pieces: TokenizedBatch, window: range, graph: CorefGraph) -> Tensor:
        """Return the hidden states [pieces, hidden size] of `window`, conditioned on its `graph`."""
        attention_inputs = build_token_attention_inputs(
            graph, window.start - 1, len(window) + SPECIAL_TOKEN_COUNT, self.device
        )
        return self._encode(pieces, [window], attention_inputs)

    def encode_windows(self, pieces: TokenizedBatch, windows: list[range]) -> Tensor:
        """Encode `windows` independently, without a graph, to concatenated states [pieces, hidden size]."""
        lengths = [len(window) + SPECIAL_TOKEN_COUNT for window in windows]
        return self._encode(pieces, windows, AttentionInputs(SequencePacking(lengths, self.device)))

    def batch_windows(self, windows: list[range]) -> Iterator[list[range]]:
        """Group consecutive windows for `encode_windows`, because larger matrix products are faster."""
        token_budget = _CPU_TOKENS_PER_BATCH if self.device.type == "cpu" else _GPU_TOKENS_PER_BATCH
        return chunked(windows, max(1, token_budget // max(map(len, windows), default=1)))

    def _encode(
        self, pieces: TokenizedBatch, windows: list[range], attention_inputs: AttentionInputs
    ) -> Tensor:
        starts, piece_counts = np.array([(window.start, len(window)) for window in windows]).T
        token_counts = piece_counts + SPECIAL_TOKEN_COUNT
        token_offsets = token_counts.cumsum() - token_counts
        # Each piece's index in `pieces`, and its row in the input, which also has special tokens.
        piece_indices = concatenate_ranges(starts, piece_counts)
        piece_rows = concatenate_ranges(token_offsets + 1, piece_counts)
        ids = np.full(token_counts.sum(), self.config.separator_id)
        ids[token_offsets], ids[piece_rows] = self.config.start_id, pieces.ids[piece_indices]
        if self.training and self.input_features.piece_dropout:
            is_dropped = torch.rand(len(piece_rows)).numpy() < self.input_features.piece_dropout
            ids[piece_rows[is_dropped]] = self.config.unknown_id

        def to_tensor(values: np.ndarray) -> Tensor:
            return torch.from_numpy(values).to(self.device)

        positions = concatenate_ranges(np.zeros_like(token_counts), token_counts)
        piece_row_tensor = to_tensor(piece_rows)
        embedded = self.piece_embedding(to_tensor(ids)) + self.position_embedding(to_tensor(positions))
        for table, feature_ids in (
            (self.case_embedding, pieces.case_ids),
            (self.boundary_embedding, pieces.boundary_ids),
        ):
            if table is not None:
                feature_vectors = functional.embedding(to_tensor(feature_ids[piece_indices]), table)
                embedded = embedded.index_add(0, piece_row_tensor, feature_vectors)
        convention_ids = [
            self.input_features.get_conventions_index(pieces.get_document_slice(start).conventions)
            for start in starts
        ]
        if self.convention_embedding is not None:
            token_convention_ids = to_tensor(np.repeat(convention_ids, token_counts))
            embedded = embedded + functional.embedding(token_convention_ids, self.convention_embedding)
        return self.transformer(embedded, attention_inputs).index_select(0, piece_row_tensor)


def compute_window_capacity(window_size: int, encoder: GraphEncoder | None, config_key: str) -> int:
    """Return the number of pieces that fit in `window_size` tokens beside the special tokens.

    Raise an `InputError` that names `config_key` if the size is too small, or too large for `encoder`.
    """
    if window_size < MIN_WINDOW_SIZE:
        raise InputError(f"{config_key} must be at least {MIN_WINDOW_SIZE} tokens, got {window_size}")
    if encoder and window_size > encoder.config.max_positions:
        raise InputError(
            f"{config_key} must be no more than the encoder's {encoder.config.max_positions} positions, "
            f"got {window_size}"
        )
    return window_size - SPECIAL_TOKEN_COUNT
