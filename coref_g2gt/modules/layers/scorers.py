"""Scorers for every pair of a later and an earlier token (Eq. 4 and 5)."""

from collections.abc import Callable

from torch import Tensor, nn

ScorerFactory = Callable[[int], nn.Module]
"""Builds a pair scorer, with the `forward` signature of those below, for a given input size."""


class BiaffineScorer(nn.Module):
    """Scores a pair with a biaffine function of a separate projection of each token."""

    def __init__(self, input_size: int, hidden_size: int = 256, dropout: float = 0.2) -> None:
        super().__init__()
        self.later, self.earlier = (
            nn.Sequential(nn.Linear(input_size, hidden_size), nn.GELU(), nn.Dropout(dropout))
            for _ in range(2)
        )
        # Its bias gives the earlier token's unary term, and its last output is the later token's.
        self.bilinear = nn.Linear(hidden_size, hidden_size + 1)

    def forward(self, later: Tensor, earlier: Tensor) -> Tensor:
        """Map two tensors [windows, n, input size] to scores [windows, later, earlier]."""
        weights = self.bilinear(self.later(later))
        return weights[..., :-1] @ self.earlier(earlier).mT + weights[..., -1:]


class LinearScorer(nn.Module):
    """Scores a pair as W·[h_i, h_j], exactly as the paper's equations do.

    There is no interaction term, so all mentions rank their antecedents in the same order.
    """

    def __init__(self, input_size: int) -> None:
        super().__init__()
        self.later = nn.Linear(input_size, 1)
        self.earlier = nn.Linear(input_size, 1, bias=False)

    def forward(self, later: Tensor, earlier: Tensor) -> Tensor:
        """Map two tensors [windows, n, input size] to scores [windows, later, earlier]."""
        return self.later(later) + self.earlier(earlier).mT
