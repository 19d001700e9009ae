"""Index arithmetic for ragged arrays."""

import numpy as np
from numpy.typing import NDArray


def concatenate_ranges(starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return the concatenation of `arange(start, start + length)` for each start and length."""
    return np.arange(lengths.sum()) + np.repeat(starts - (lengths.cumsum() - lengths), lengths)
