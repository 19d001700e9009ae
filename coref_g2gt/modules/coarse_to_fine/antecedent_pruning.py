"""The second stage: pruning each mention's antecedents to K candidates."""

from dataclasses import dataclass

import torch
from torch import Tensor

_MENTIONS_PER_BLOCK = 1024


@dataclass(frozen=True)
class AntecedentCandidates:
    """The antecedents that remain for each mention after pruning."""

    indices: Tensor  # [mentions, K]
    partial_scores: Tensor  # [mentions, K]: every term but the fine score, and -inf for padding


def select_nearest_antecedents(mention_scores: Tensor, max_antecedents: int) -> AntecedentCandidates:
    """Keep the nearest antecedents of each of `mention_scores` [mentions], as in Lee et al. (2017)."""
    mention_indices = torch.arange(len(mention_scores), device=mention_scores.device)
    indices = mention_indices[:, None] - 1 - mention_indices[:max_antecedents]
    scores = mention_scores[:, None] + mention_scores[indices.clamp(min=0)]
    return AntecedentCandidates(indices.clamp(min=0), scores.masked_fill(indices < 0, -torch.inf))


def select_antecedents_by_coarse_score(
    mention_scores: Tensor, later: Tensor, earlier: Tensor, max_antecedents: int
) -> AntecedentCandidates:
    """Keep each mention's antecedents with the highest coarse scores.

    A pair's coarse score is the sum of its two `mention_scores` [mentions] and its element of
    `later @ earlier.T`, where both matrices are [mentions, size].
    """
    mention_indices = torch.arange(len(mention_scores), device=mention_scores.device)
    blocks = []
    # Scoring in blocks keeps prediction's memory linear in the number of mentions.
    for rows in mention_indices.split(_MENTIONS_PER_BLOCK):
        stop = max(int(rows[-1]), max_antecedents)
        scores = mention_scores[rows, None] + mention_scores[:stop] + later[rows] @ earlier[:stop].T
        scores = scores.masked_fill(mention_indices[:stop] >= rows[:, None], -torch.inf)
        blocks.append(scores.topk(min(max_antecedents, len(mention_indices))))
    return AntecedentCandidates(
        torch.cat([block.indices for block in blocks]), torch.cat([block.values for block in blocks])
    )
