"""Dropout with cheaper random number generation on a CPU."""

import torch
from torch import Tensor, nn

_INT16_VALUE_COUNT = 2**16


class FastDropout(nn.Dropout):
    """Dropout that derives four mask elements from each random number, where torch's CPU kernel gets one."""

    def forward(self, values: Tensor) -> Tensor:
        """Apply dropout to `values`, which may have any shape."""
        if not self._can_use_fast_path(values):
            return super().forward(values)
        return values * self._sample_keep_mask(values) * (1 / (1 - self.p))

    def apply_with_relu_(self, values: Tensor) -> Tensor:
        """Return `self(relu(values))`, overwriting `values`. On a CPU, no mask is saved for autograd."""
        if not self._can_use_fast_path(values):
            return super().forward(values.relu_())
        # The mask can bypass autograd, because ReLU's gradient at zero is zero.
        values.detach().mul_(self._sample_keep_mask(values))
        return values.mul_(1 / (1 - self.p)).relu_()

    def _can_use_fast_path(self, values: Tensor) -> bool:
        return self.training and values.is_cpu and 0 < self.p < 1

    def _sample_keep_mask(self, values: Tensor) -> Tensor:
        random_bits = torch.empty(values.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        samples = random_bits.view(torch.int16)[: values.numel()].view(values.shape)
        return (samples >= int(self.p * _INT16_VALUE_COUNT) - _INT16_VALUE_COUNT // 2).to(values.dtype)
