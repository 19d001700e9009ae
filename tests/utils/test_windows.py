import random
from itertools import pairwise

from coref_g2gt.utils.windows import compute_central_ranges, split_into_windows


def test_windows_overlap_by_half():
    assert split_into_windows(range(20), 8, 4) == [range(8), range(4, 12), range(8, 16), range(12, 20)]
    assert split_into_windows(range(0), 8, 4) == []


def test_windows_prefer_sentence_boundaries_to_word_boundaries():
    assert split_into_windows(range(20), 10, 0, [0, 7, 9], range(0, 20, 4)) == [
        range(9),
        range(9, 16),
        range(16, 20),
    ]


def test_windows_cover_all_positions_and_never_split_a_word():
    for seed in range(300):
        rng = random.Random(seed)
        word_starts = [0]
        for _ in range(rng.randint(1, 200)):
            word_starts.append(word_starts[-1] + rng.choice([1, 1, 2, 16]))
        sentence_starts = [start for start in word_starts[:-1] if rng.random() < 0.05]
        size = rng.randint(32, 80)
        overlap = rng.choice([0, size // 8, size // 2])
        windows = split_into_windows(range(word_starts[-1]), size, overlap, sentence_starts, word_starts)
        assert all(
            0 < len(window) <= size and {window.start, window.stop} <= set(word_starts) for window in windows
        )
        assert all(0 <= left.stop - right.start <= overlap for left, right in pairwise(windows))
        central_ranges = compute_central_ranges(windows)
        assert [position for positions in central_ranges for position in positions] == list(
            range(word_starts[-1])
        )
        assert all(
            set(positions) <= set(window) for positions, window in zip(central_ranges, windows, strict=True)
        )
