"""The span representation of Lee et al. (2017)."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class SpanExtractor(nn.Module):
    """Represents a span by its two endpoints, a width embedding and an attention-weighted head.

    Spans wider than `max_width` share the last width embedding.
    """

    def __init__(
        self, state_size: int, embedding_size: int, max_width: int, width_embedding_size: int
    ) -> None:
        super().__init__()
        self.head_scorer = nn.Linear(embedding_size, 1)
        self.width_embedding = nn.Embedding(max_width, width_embedding_size)
        nn.init.normal_(self.width_embedding.weight, std=0.02)
        self.feature_sizes = [state_size, state_size, width_embedding_size, embedding_size]
        self.output_size = sum(self.feature_sizes)

    def forward(self, states: Tensor, embeddings: Tensor, spans: Tensor) -> Tensor:
        """Return the span vectors, of shape [spans, output size].

        Args:
            states: [tokens, state size], for the endpoints.
            embeddings: [tokens, embedding size], for the head. It may be the same tensor as `states`.
            spans: [spans, 2], with inclusive ends. There must be at least one span.
        """
        starts, ends = spans.T
        widths = ends - starts + 1
        # The spans' tokens are packed, so that one wide span does not add padding to all the others.
        span_indices = torch.repeat_interleave(widths)
        offsets = widths.cumsum(0) - widths
        tokens = torch.arange(len(span_indices), device=spans.device) + (starts - offsets)[span_indices]
        scores = self.head_scorer(embeddings)[:, 0].to(embeddings.dtype)[tokens]
        max_scores = scores.new_empty(len(spans)).scatter_reduce(
            0, span_indices, scores.detach(), "amax", include_self=False
        )
        weights = (scores - max_scores[span_indices]).exp()
        weights = weights / weights.new_zeros(len(spans)).index_add(0, span_indices, weights)[span_indices]
        heads = functional.embedding_bag(tokens, embeddings, offsets, mode="sum", per_sample_weights=weights)
        width_vectors = self.width_embedding(widths.clamp(max=self.width_embedding.num_embeddings) - 1)
        return torch.cat([states[starts], states[ends], width_vectors, heads], 1)
