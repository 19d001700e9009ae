"""The document reduced to its candidate mentions (section 6.2)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from coref_g2gt.document import Span


@dataclass(frozen=True, eq=False)
class ReducedDocument:
    """A sequence of nodes: the candidates' tokens, with a separator between disjoint candidates."""

    piece_indices: NDArray[np.int64]
    """Each node's piece index in the full document. A separator repeats the previous node's index."""
    state_indices: NDArray[np.int64]
    """Each node's row in the detector's hidden states, or -1 for a separator."""
    mentions: tuple[Span, ...]
    """The candidates as spans of nodes, in their original order."""
    split_points: list[int]
    """The node indices at which a window can start without splitting a candidate."""

    @classmethod
    def from_candidates(cls, candidates: tuple[Span, ...], state_spans: NDArray[np.int64]) -> ReducedDocument:
        """Build the nodes of sorted `candidates`. Overlapping candidates share nodes.

        `state_spans` [candidates, 2] holds each candidate's first and last row in the detector's states.
        """
        piece_indices: list[int] = []
        state_indices, split_points, mentions = [], [], []
        for (start, end), (first_row, last_row) in zip(candidates, state_spans.tolist(), strict=True):
            if piece_indices and start > piece_indices[-1]:
                piece_indices.append(piece_indices[-1])
                state_indices.append(-1)
                split_points.append(len(piece_indices))
            new_pieces = range(max(start, piece_indices[-1] + 1) if piece_indices else start, end + 1)
            piece_indices += new_pieces
            state_indices += [min(first_row + piece - start, last_row) for piece in new_pieces]
            offset = len(piece_indices) - 1 - piece_indices[-1]
            mentions.append((start + offset, end + offset))
        return cls(
            np.array(piece_indices, dtype=np.int64),
            np.array(state_indices, dtype=np.int64),
            tuple(mentions),
            split_points,
        )
