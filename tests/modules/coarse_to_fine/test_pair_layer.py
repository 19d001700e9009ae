import pytest
import torch

from coref_g2gt.modules.coarse_to_fine.pair_layer import apply_pair_layer


def apply_reference_layer(mentions, weight, terms, pairs):
    return (mentions[pairs[:, 0]] * mentions[pairs[:, 1] - len(mentions)]) @ weight.T + terms[pairs].sum(1)


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.bfloat16, 2e-2)])
@pytest.mark.parametrize("seed", range(3))
def test_values_and_gradients_match_autograd(seed, dtype, tolerance):
    torch.manual_seed(seed)
    inputs = [torch.randn(shape, requires_grad=True) for shape in [(20, 8), (12, 8), (45, 12)]]
    pairs = torch.stack([torch.randint(*bounds, (900,)) for bounds in [(0, 20), (20, 40), (40, 45)]], 1)
    gradient = torch.randn(900, 12)

    output, reference = (
        apply_pair_layer(*(tensor.to(dtype) for tensor in inputs), pairs),
        apply_reference_layer(*inputs, pairs),
    )
    actual_values = [output, *torch.autograd.grad(output, inputs, gradient.to(dtype))]
    for actual, expected in zip(
        actual_values, [reference, *torch.autograd.grad(reference, inputs, gradient)], strict=True
    ):
        assert (actual - expected).norm() < tolerance * expected.norm()


def test_indices_are_the_only_per_pair_tensor_saved_for_backward():
    inputs = [torch.randn(shape, requires_grad=True) for shape in [(2, 8), (12, 8), (5, 12)]]
    saved_tensors = []
    with torch.autograd.graph.saved_tensors_hooks(saved_tensors.append, lambda packed: packed):
        apply_pair_layer(*inputs, torch.tensor([[1, 2, 4]] * 900))
    assert [tensor.shape for tensor in saved_tensors if len(tensor) == 900] == [(900, 3)]
