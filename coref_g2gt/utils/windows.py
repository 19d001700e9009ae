"""Splitting a long sequence into overlapping windows."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise


def split_into_windows(
    positions: range, max_size: int, max_overlap: int, *boundary_lists: Sequence[int]
) -> list[range]:
    """Cover `positions` with windows of at most `max_size` that overlap by at most `max_overlap`.

    Each of `boundary_lists` is a sorted list of indices at which a window may start or stop. They are in
    order of preference: for example, sentence starts and then word starts. If no list has a suitable
    boundary, the window is split at the size limit.
    """
    windows = []
    start = positions.start
    while positions.stop - start > max_size:
        stop = _find_last_boundary(boundary_lists, start + max_size // 2 + 1, start + max_size)
        windows.append(range(start, stop))
        start = _find_first_boundary(boundary_lists, max(stop - max_overlap, start + 1), stop)
    return [*windows, range(start, positions.stop)] if positions else []


def _find_last_boundary(boundary_lists: Sequence[Sequence[int]], minimum: int, maximum: int) -> int:
    """Return the last boundary in [minimum, maximum] of the first list that has one, or `maximum`."""
    for boundaries in boundary_lists:
        index = bisect_right(boundaries, maximum) - 1
        if index >= 0 and boundaries[index] >= minimum:
            return boundaries[index]
    return maximum


def _find_first_boundary(boundary_lists: Sequence[Sequence[int]], minimum: int, maximum: int) -> int:
    """Return the first boundary in [minimum, maximum] of the first list that has one, or `minimum`."""
    for boundaries in boundary_lists:
        index = bisect_left(boundaries, minimum)
        if index < len(boundaries) and boundaries[index] <= maximum:
            return boundaries[index]
    return minimum


def compute_central_ranges(windows: list[range]) -> list[range]:
    """Partition the positions from 0 into one range per window, splitting each overlap at its midpoint.

    This assigns each position to the window in which it has the most context.
    """
    if not windows:
        return []
    midpoints = [(left.stop + right.start) // 2 for left, right in pairwise(windows)]
    return [range(start, stop) for start, stop in pairwise([0, *midpoints, windows[-1].stop])]
