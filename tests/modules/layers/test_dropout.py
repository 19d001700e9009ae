import pytest
import torch

from coref_g2gt.modules.layers.dropout import FastDropout


def test_dropout_preserves_the_mean():
    dropped = FastDropout(0.3)(torch.ones(501, 499))
    assert (dropped == 0).float().mean() == pytest.approx(0.3, abs=0.005)
    assert dropped.mean() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("probability", [0, 0.3, 1])
def test_fused_relu_and_dropout_match_the_separate_operations(probability, training):
    dropout = FastDropout(probability).train(training)
    values, gradient = torch.randn(30, 7, requires_grad=True), torch.randn(30, 7)
    results = []
    for activate in (dropout.apply_with_relu_, lambda hidden: dropout(hidden.relu())):
        torch.manual_seed(0)
        output = activate(values.clone())
        results.append((output, *torch.autograd.grad(output, values, gradient)))
    torch.testing.assert_close(*results)
