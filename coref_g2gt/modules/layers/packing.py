"""Conversion between packed (concatenated) and padded sequences."""

from functools import cached_property

import numpy as np
import torch
from torch import Tensor


class SequencePacking:
    """The layout of concatenated sequences of the given `lengths`.

    Only pairwise operations need padding, so all others run on packed tensors of shape [items, ...].
    """

    def __init__(self, lengths: list[int], device: torch.device) -> None:
        self.lengths = lengths
        self.device = device

    def pad(self, packed: Tensor) -> Tensor:
        """Convert [items, ...] to [sequences, max length, ...], padding with each sequence's last item."""
        if len(self.lengths) == 1:
            return packed[None]
        return packed.index_select(0, self._pad_indices).unflatten(0, (len(self.lengths), -1))

    def unpad(self, padded: Tensor) -> Tensor:
        """Convert [sequences, max length, ...] to [items, ...]."""
        if len(self.lengths) == 1:
            return padded[0]
        return padded.flatten(0, 1).index_select(0, self._unpad_indices)

    @cached_property
    def padding_mask(self) -> Tensor | None:
        """A mask [sequences, max length] that is False at padding, or None for a single sequence."""
        return None if len(self.lengths) == 1 else torch.from_numpy(self._mask_array).to(self.device)

    @cached_property
    def _mask_array(self) -> np.ndarray:
        return np.arange(max(self.lengths)) < np.array(self.lengths)[:, None]

    @cached_property
    def _pad_indices(self) -> Tensor:
        return torch.from_numpy(self._mask_array.cumsum() - 1).to(self.device)

    @cached_property
    def _unpad_indices(self) -> Tensor:
        return torch.from_numpy(np.flatnonzero(self._mask_array)).to(self.device)
