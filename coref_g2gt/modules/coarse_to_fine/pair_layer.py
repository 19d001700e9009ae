"""The first layer of the fine scorer, which dominates the baseline's time and memory."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def apply_pair_layer(mentions: Tensor, weight: Tensor, terms: Tensor, pairs: Tensor) -> Tensor:
    """Return `(mentions[i] * mentions[j]) @ weight.T` plus three rows of `terms`, as [pairs, hidden size].

    Args:
        mentions: [mentions, size].
        weight: [hidden size, size].
        terms: [rows, hidden size]. It has one row for each mention as the anaphor i, then one for each
            as the antecedent j, and then the rows of the pair features.
        pairs: [pairs, 3], each pair's row index in those three sections of `terms`.
    """
    return _PairLayer.apply(mentions, weight, terms, pairs)


def _get_mention_indices(mentions: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor]:
    return pairs[:, 0], pairs[:, 1] - len(mentions)


class _PairLayer(torch.autograd.Function):
    """Recomputes in the backward pass the three vectors per pair that autograd would otherwise save."""

    @staticmethod
    def forward(context: Any, mentions: Tensor, weight: Tensor, terms: Tensor, pairs: Tensor) -> Tensor:
        context.save_for_backward(mentions, weight, pairs)
        context.terms_shape = terms.shape
        later, earlier = _get_mention_indices(mentions, pairs)
        products = mentions.index_select(0, later).mul_(mentions.index_select(0, earlier))
        return functional.embedding_bag(pairs, terms, mode="sum").addmm_(products, weight.T)

    @staticmethod
    def backward(context: Any, output_gradient: Tensor) -> tuple[Tensor | None, ...]:
        mentions, weight, pairs = context.saved_tensors
        later, earlier = _get_mention_indices(mentions, pairs)
        later_vectors, earlier_vectors = mentions.index_select(0, later), mentions.index_select(0, earlier)
        weight_gradient = output_gradient.T @ (later_vectors * earlier_vectors)

        # Sums over pairs are in fp32, because bf16 would round away their small terms.
        product_gradient, output_gradient = (output_gradient @ weight).float(), output_gradient.float()
        mention_gradient = product_gradient.new_zeros(mentions.shape)
        mention_gradient.index_add_(0, later, product_gradient * earlier_vectors)
        mention_gradient.index_add_(0, earlier, product_gradient * later_vectors)
        term_gradient = output_gradient.new_zeros(context.terms_shape)
        for rows in pairs.unbind(1):
            term_gradient.index_add_(0, rows, output_gradient)
        return mention_gradient, weight_gradient, term_gradient, None
