import torch

from coref_g2gt.modules.layers.gradient_accumulation import accumulate_loss_gradients


def test_gradients_are_deterministic_with_multiple_threads():
    embedding = torch.nn.Embedding(2, 64)
    indices, direction = torch.randint(2, (20_000,)), torch.randn(20_000, 64)

    def compute_gradient():
        loss = accumulate_loss_gradients(iter([(embedding.weight[indices] * direction).sum()]), embedding)
        return torch.autograd.grad(loss, embedding.weight)[0]

    thread_count = torch.get_num_threads()
    torch.set_num_threads(4)
    try:
        expected, *repetitions = (compute_gradient() for _ in range(6))
    finally:
        torch.set_num_threads(thread_count)
    assert expected.all()
    torch.testing.assert_close(repetitions, [expected] * 5, atol=0, rtol=0)
