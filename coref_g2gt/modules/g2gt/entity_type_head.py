"""A classifier of entity types over span vectors. It is fitted after training, on frozen weights."""

from torch import Tensor, nn

from coref_g2gt.task import ENTITY_TYPES

_HIDDEN_SIZE = 128


class EntityTypeHead(nn.Module):
    """Maps span vectors [mentions, input size] to logits [mentions, types], ordered as `ENTITY_TYPES`."""

    def __init__(self, input_size: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(input_size, _HIDDEN_SIZE), nn.GELU(), nn.Linear(_HIDDEN_SIZE, len(ENTITY_TYPES))
        )

    def forward(self, span_vectors: Tensor) -> Tensor:
        return self.layers(span_vectors)
