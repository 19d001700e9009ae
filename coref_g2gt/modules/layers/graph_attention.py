"""Self-attention conditioned on a graph (Eq. 8)."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.modules.layers.packing import SequencePacking

RELATION_COUNT = 2
"""Mention and coreference. "No link" needs no embedding: a vector added to every key does not change
the softmax, and a vector added to every value is equivalent to the value bias."""


@dataclass(frozen=True)
class AttentionInputs:
    """The lengths of packed windows, and their graphs as masks."""

    packing: SequencePacking
    relation_masks: Tensor | None = None
    """[windows, relations, rows, tokens], 0 or 1. As in Figure 2, a head's row marks its tokens."""
    linked_token_indices: Tensor | None = None
    """The token index of each row of `relation_masks`, or None if every token has a row."""


def build_token_attention_inputs(
    graph: CorefGraph, offset: int, token_count: int, device: torch.device
) -> AttentionInputs:
    """Build the inputs for one window of `token_count` tokens, whose first is at `offset` in `graph`."""
    packing = SequencePacking([token_count], device)
    if not graph.mentions:
        return AttentionInputs(packing)
    relations, sources, targets = graph.build_input_links().T
    linked_tokens, link_rows = np.unique(targets - offset, return_inverse=True)
    masks = np.zeros((1, RELATION_COUNT, len(linked_tokens), token_count), dtype=np.float32)
    masks[0, relations - 1, link_rows, sources - offset] = 1
    return AttentionInputs(
        packing, torch.from_numpy(masks).to(device), torch.from_numpy(linked_tokens).to(device)
    )


def build_mention_attention_inputs(graph: CorefGraph, packing: SequencePacking) -> AttentionInputs:
    """Build the inputs for windows with one node per mention of `graph`. Each node is its own head."""
    entities = packing.pad(torch.tensor(graph.entities, device=packing.device))
    coreferent = entities[:, :, None] == entities[:, None]
    identity = torch.eye(entities.shape[1], dtype=torch.bool, device=packing.device).expand_as(coreferent)
    return AttentionInputs(packing, torch.stack([identity, coreferent & ~identity], 1).float())


class GraphAttention(nn.Module):
    """Multi-head self-attention that adds relation embeddings to the keys and values of linked tokens."""

    def __init__(self, hidden_size: int, head_count: int) -> None:
        super().__init__()
        self.head_count = head_count
        self.query_key_value = nn.Linear(hidden_size, 3 * hidden_size)
        # The products E·W_k and E·W_v. They start at zero to preserve the pretrained encoder's output.
        relation_shape = head_count, RELATION_COUNT, hidden_size // head_count
        self.relation_keys = nn.Parameter(torch.zeros(relation_shape))
        self.relation_values = nn.Parameter(torch.zeros(relation_shape))

    def forward(self, states: Tensor, attention_inputs: AttentionInputs) -> Tensor:
        """Attend within each window of packed `states` [tokens, hidden size], and return the same shape."""
        projected, packing = self.query_key_value(states), attention_inputs.packing
        relation_masks, linked_tokens = attention_inputs.relation_masks, attention_inputs.linked_token_indices
        if states.is_cpu and relation_masks is None and len(packing.lengths) > 1:
            # On a CPU, padding costs more than one call per window.
            return torch.cat(
                [
                    _merge_heads(_compute_attention(*self._split_heads(window[None])))[0]
                    for window in projected.split(packing.lengths)
                ]
            )

        query, key, value = self._split_heads(packing.pad(projected))
        attention_mask = None if packing.padding_mask is None else packing.padding_mask[:, None, None]
        if relation_masks is None:
            attended = _compute_attention(query, key, value, attention_mask)
        elif linked_tokens is None:
            attended = self._compute_relation_attention(query, key, value, relation_masks, attention_mask)
        else:
            # Only mention heads have links, so the other rows use standard attention.
            linked_rows = self._compute_relation_attention(
                query[:, :, linked_tokens], key, value, relation_masks, None
            )
            attended = _compute_attention(query, key, value).index_copy(2, linked_tokens, linked_rows)
        return packing.unpad(_merge_heads(attended))

    def _split_heads(self, projected: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the query, key and value, each [windows, heads, tokens, head size]."""
        query, key, value = (
            chunk.unflatten(2, (self.head_count, -1)).transpose(1, 2) for chunk in projected.chunk(3, 2)
        )
        return query, key, value

    def _compute_relation_attention(
        self, query: Tensor, key: Tensor, value: Tensor, relation_masks: Tensor, attention_mask: Tensor | None
    ) -> Tensor:
        """Compute Eq. 8 without materialising its [rows, tokens, head size] tensors."""
        query = query * query.shape[-1] ** -0.5
        relation_scores = query @ self.relation_keys.mT  # [windows, heads, rows, relations]
        scores = query @ key.mT + torch.einsum("whir,wrij->whij", relation_scores, relation_masks)
        if attention_mask is not None:
            scores = scores.masked_fill(~attention_mask, -torch.inf)
        weights = scores.softmax(-1)  # [windows, heads, rows, tokens]
        relation_weights = torch.einsum("whij,wrij->whir", weights, relation_masks)
        return weights @ value + relation_weights @ self.relation_values


def _merge_heads(attended: Tensor) -> Tensor:
    return attended.transpose(1, 2).flatten(2)


def _compute_attention(
    query: Tensor, key: Tensor, value: Tensor, attention_mask: Tensor | None = None
) -> Tensor:
    if query.is_cuda:
        # Exclude cuDNN, which rebuilds its plan for each new length. That takes longer than the kernel.
        with sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
            return functional.scaled_dot_product_attention(query, key, value, attention_mask)
    if query.is_cpu and query.requires_grad and query.dtype == torch.bfloat16:
        # On a CPU, the fused kernel's backward pass gains nothing from bf16; this is twice as fast.
        return ((query * query.shape[-1] ** -0.5) @ key.mT).softmax(-1) @ value
    return functional.scaled_dot_product_attention(query, key, value, attention_mask)
