"""Loss functions that G2GT and the baseline share."""

import torch
from torch import Tensor


def compute_marginal_loss(log_probabilities: Tensor, coreferent: Tensor) -> Tensor:
    """Return the negative marginal log-likelihood of the gold antecedents, summed over mentions (Eq. 6).

    Args:
        log_probabilities: [..., mentions, 1 + antecedents]. Column 0 is the null antecedent.
        coreferent: [..., mentions, antecedents], True for gold antecedents. Null is gold if none is.
    """
    gold_mask = torch.cat([~coreferent.any(-1, keepdim=True), coreferent], -1)
    return -log_probabilities.masked_fill(~gold_mask, -torch.inf).logsumexp(-1).sum()
