"""A stack of BERT-style layers whose attention is conditioned on a graph."""

from dataclasses import dataclass

from torch import Tensor, nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from coref_g2gt.errors import InputError, format_value
from coref_g2gt.modules.layers.dropout import FastDropout
from coref_g2gt.modules.layers.graph_attention import AttentionInputs, GraphAttention
from coref_g2gt.modules.layers.precision import PRECISIONS, create_autocast_context


@dataclass(frozen=True)
class TransformerConfig:
    """The hyperparameters of a stack of transformer layers."""

    hidden_size: int
    layer_count: int
    head_count: int
    feedforward_size: int
    dropout: float
    norm_epsilon: float


@dataclass(frozen=True)
class ComputeConfig:
    """Execution options, which can change without retraining."""

    precision: str = "auto"
    gradient_checkpointing: bool = False

    def __post_init__(self) -> None:
        if self.precision not in PRECISIONS:
            raise InputError(
                f"unknown precision {format_value(self.precision)}; choose from {', '.join(PRECISIONS)}"
            )


class GraphLayer(nn.Module):
    """A post-norm transformer layer with graph attention.

    It has no dropout on attention weights, because sampling that mask would take longer than the layer.
    """

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        self.attention = GraphAttention(config.hidden_size, config.head_count)
        self.attention_output = nn.Linear(config.hidden_size, config.hidden_size)
        self.attention_norm = nn.LayerNorm(config.hidden_size, config.norm_epsilon)
        self.expand = nn.Linear(config.hidden_size, config.feedforward_size)
        self.contract = nn.Linear(config.feedforward_size, config.hidden_size)
        self.output_norm = nn.LayerNorm(config.hidden_size, config.norm_epsilon)
        self.dropout = FastDropout(config.dropout)

    def forward(self, states: Tensor, attention_inputs: AttentionInputs) -> Tensor:
        """Transform packed `states` [tokens, hidden size], and return the same shape."""
        attended = self.attention_output(self.attention(states, attention_inputs))
        states = self.attention_norm(states + self.dropout(attended))
        transformed = self.contract(functional.gelu(self.expand(states)))
        return self.output_norm(states + self.dropout(transformed))


class GraphTransformer(nn.Module):
    """Layer normalisation and dropout on the input embeddings, followed by a stack of `GraphLayer`."""

    def __init__(self, config: TransformerConfig, compute_config: ComputeConfig) -> None:
        super().__init__()
        self.compute_config = compute_config
        self.input_norm = nn.LayerNorm(config.hidden_size, config.norm_epsilon)
        self.dropout = FastDropout(config.dropout)
        self.layers = nn.ModuleList(GraphLayer(config) for _ in range(config.layer_count))

    def forward(self, embedded: Tensor, attention_inputs: AttentionInputs) -> Tensor:
        """Map packed embeddings [tokens, hidden size] to hidden states of the same shape."""
        states = self.dropout(self.input_norm(embedded))
        with create_autocast_context(self.compute_config.precision, states.device):
            for layer in self.layers:
                if self.compute_config.gradient_checkpointing and self.training:
                    states = checkpoint(layer, states, attention_inputs, use_reentrant=False)
                else:
                    states = layer(states, attention_inputs)
        return states
