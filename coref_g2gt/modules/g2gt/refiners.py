"""The reduced architecture's second network, which encodes windows of nodes conditioned on their graphs."""

import torch
from torch import Tensor, nn

from coref_g2gt.modules.g2gt.config import ShallowRefinerConfig
from coref_g2gt.modules.layers.encoder import GraphEncoder
from coref_g2gt.modules.layers.graph_attention import AttentionInputs
from coref_g2gt.modules.layers.transformer import ComputeConfig, GraphTransformer, TransformerConfig

_WRAP_EMBEDDING_COUNT = 64
_FREQUENCY_COUNT = 32


class PretrainedRefiner(nn.Module):
    """The paper's refiner: a second pretrained encoder."""

    def __init__(self, encoder: GraphEncoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.hidden_size = encoder.config.hidden_size
        # Positions wrap modulo the table size; this embeds `position // table_size`.
        self.laps = nn.Parameter(torch.zeros(_WRAP_EMBEDDING_COUNT, self.hidden_size))

    def embed_nodes(self, ids: Tensor, positions: Tensor, vectors: Tensor) -> Tensor:
        """Sum each node's token embedding, position embedding and detector vector, as [nodes, hidden size].

        Args:
            ids: [nodes], piece IDs.
            positions: [nodes], original positions, which may exceed the encoder's `max_positions`.
            vectors: [nodes, hidden size], from the detector.
        """
        table_size = self.encoder.config.max_positions
        token_embeddings = self.encoder.piece_embedding(ids)
        # Rescale `vectors` to the mean L2 norm of the token embeddings, which they would otherwise dominate.
        scale = token_embeddings.detach().norm(dim=1).mean() / vectors.norm(dim=1).mean()
        wrap_embeddings = self.laps[(positions // table_size).clamp(max=_WRAP_EMBEDDING_COUNT - 1)]
        position_embeddings = self.encoder.position_embedding(positions % table_size)
        return token_embeddings + position_embeddings + wrap_embeddings + scale * vectors

    def forward(self, embedded: Tensor, attention_inputs: AttentionInputs) -> Tensor:
        """Map embeddings [nodes, hidden size] to hidden states of the same shape."""
        return self.encoder.transformer(embedded, attention_inputs)


class ShallowRefiner(nn.Module):
    """A few randomly initialised transformer layers over the detector's vectors."""

    def __init__(self, config: ShallowRefinerConfig, compute_config: ComputeConfig) -> None:
        super().__init__()
        self.hidden_size = config.size
        self.position_projection = nn.Linear(2 * _FREQUENCY_COUNT, self.hidden_size, bias=False)
        nn.init.zeros_(self.position_projection.weight)
        transformer_config = TransformerConfig(
            hidden_size=config.size,
            layer_count=config.layers,
            head_count=config.heads,
            feedforward_size=2 * config.size,
            dropout=config.dropout,
            norm_epsilon=1e-5,
        )
        self.transformer = GraphTransformer(transformer_config, compute_config)

    def embed_nodes(self, ids: Tensor, positions: Tensor, vectors: Tensor) -> Tensor:
        """Add a projected sinusoidal encoding of `positions` [nodes] to `vectors` [nodes, hidden size].

        `ids` is unused, because the detector's vectors already encode the tokens.
        """
        angles = positions[:, None] * torch.logspace(0, -4, _FREQUENCY_COUNT, device=positions.device)
        return vectors + self.position_projection(torch.cat([angles.sin(), angles.cos()], 1))

    def forward(self, embedded: Tensor, attention_inputs: AttentionInputs) -> Tensor:
        """Map embeddings [nodes, hidden size] to hidden states of the same shape."""
        return self.transformer(embedded, attention_inputs)


Refiner = PretrainedRefiner | ShallowRefiner


def build_input_projection(input_size: int, refiner: Refiner) -> nn.Module:
    """Return a linear layer from `input_size` to the refiner's hidden size, or the identity if equal."""
    return nn.Identity() if input_size == refiner.hidden_size else nn.Linear(input_size, refiner.hidden_size)
