"""A feed-forward scorer whose first layer a caller can compute separately."""

import torch
from torch import Tensor, nn

from coref_g2gt.modules.layers.dropout import FastDropout


class FeedForwardScorer(nn.Module):
    """Maps a vector to a scalar through `layer_count` hidden layers with ReLU and dropout."""

    def __init__(self, input_size: int, hidden_size: int, layer_count: int, dropout: float) -> None:
        super().__init__()
        self.first = nn.Linear(input_size, hidden_size)
        self.hidden = nn.ModuleList(nn.Linear(hidden_size, hidden_size) for _ in range(layer_count - 1))
        self.last = nn.Linear(hidden_size, 1)
        self.dropout = FastDropout(dropout)

    def forward(self, inputs: Tensor) -> Tensor:
        """Map `inputs` [rows, input size] to scores [rows]."""
        return self.score_from_first_layer(self.first(inputs))

    def score_from_first_layer(self, first_output: Tensor, apply_dropout: bool = True) -> Tensor:
        """Map the first layer's output [rows, hidden size] to scores [rows], overwriting that output."""
        activate = self.dropout.apply_with_relu_ if apply_dropout else torch.relu_
        hidden = activate(first_output)
        for layer in self.hidden:
            hidden = activate(layer(hidden))
        return self.last(hidden)[:, 0].float()
