import torch

from coref_g2gt.modules.layers.scorers import LinearScorer


def test_linear_scorer_matches_the_literal_equation():
    scorer, states = LinearScorer(4), torch.randn(3, 4)
    weights = torch.cat([scorer.later.weight[0], scorer.earlier.weight[0]])
    expected = weights @ torch.cat([states[2], states[0]]) + scorer.later.bias[0]
    torch.testing.assert_close(scorer(states, states)[2, 0], expected)
