"""Greedy selection of spans that may nest but do not cross."""

from collections.abc import Iterable

from coref_g2gt.document import Span


def select_non_crossing_spans(ranked_spans: Iterable[Span], limit: int | None = None) -> list[int]:
    """Return the indices of at most `limit` spans, skipping each that crosses one already selected.

    `ranked_spans` must be in descending order of priority.
    """
    max_end_by_start: dict[int, int] = {}
    min_start_by_end: dict[int, int] = {}
    selected_indices: list[int] = []
    for index, (start, end) in enumerate(ranked_spans):
        if len(selected_indices) == limit:
            break
        for token in range(start, end):
            if max_end_by_start.get(token + 1, end) > end or min_start_by_end.get(token, start) < start:
                break
        else:
            selected_indices.append(index)
            max_end_by_start[start] = max(end, max_end_by_start.get(start, end))
            min_start_by_end[end] = min(start, min_start_by_end.get(end, start))
    return selected_indices
