"""Summing losses in memory that does not grow with their number."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils import deterministic


def accumulate_loss_gradients(losses: Iterator[Tensor], module: nn.Module) -> Tensor:
    """Sum scalar `losses`, differentiating each as it is yielded so that its activations are freed.

    The backward pass of the returned sum delivers the accumulated gradients to `module`'s parameters. A
    trainer can treat it as an ordinary loss, so gradient accumulation and DistributedDataParallel work.
    """
    parameters = [parameter for parameter in module.parameters() if parameter.requires_grad]
    gradient_sums: list[Tensor | None] = [None] * len(parameters)
    total_loss = parameters[0].new_zeros(())
    for loss in losses:
        total_loss += loss.detach()
        if not loss.requires_grad:  # It depends only on frozen parameters.
            continue
        with _use_deterministic_algorithms(loss.is_cpu):
            gradients = torch.autograd.grad(loss, parameters, allow_unused=True)
        for index, (gradient_sum, gradient) in enumerate(zip(gradient_sums, gradients, strict=True)):
            if gradient is not None:
                gradient_sums[index] = gradient if gradient_sum is None else gradient_sum + gradient
        del gradients
    total_gradients = [
        torch.zeros_like(parameter) if gradient_sum is None else gradient_sum
        for parameter, gradient_sum in zip(parameters, gradient_sums, strict=True)
    ]
    return _PrecomputedGradients.apply(total_loss, total_gradients, *parameters)


@contextmanager
def _use_deterministic_algorithms(enabled: bool) -> Iterator[None]:
    """Fix the order in which threads sum the gradients of a repeated index, which otherwise varies."""
    if not enabled or torch.are_deterministic_algorithms_enabled():
        yield
        return
    previous_fill_setting = deterministic.fill_uninitialized_memory  # type: ignore[attr-defined]
    deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(False)
        deterministic.fill_uninitialized_memory = previous_fill_setting  # type: ignore[attr-defined]


class _PrecomputedGradients(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, loss: Tensor, gradients: list[Tensor], *parameters: Tensor) -> Tensor:
        context.gradients = gradients
        return loss.clone()

    @staticmethod
    def backward(context: Any, output_gradient: Tensor) -> tuple[Tensor | None, ...]:
        gradients = context.gradients
        del context.gradients  # The trainer holds a reference to the loss until its next step.
        return None, None, *torch._foreach_mul(gradients, output_gradient)
