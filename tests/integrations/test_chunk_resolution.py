import random

import pytest

from coref_g2gt.integrations.chunk_resolution import locate_chunks, resolve_split_texts


@pytest.mark.parametrize("seed", range(20))
def test_overlapping_chunks_are_located_despite_changed_whitespace(seed):
    rng = random.Random(seed)
    text, word_ranges = "", []
    for index in range(60):
        text += rng.choice([" ", "\n\n\n", "\r\n", "\u00a0"])
        word_ranges.append((len(text), len(text := text + f"w{index}.")))
    size = rng.randint(2, 9)
    groups = [word_ranges[start : start + size] for start in range(0, 61 - size, rng.randint(1, size))]
    chunks = [" ".join(text[start:end] for start, end in group) for group in groups]
    assert locate_chunks(text, chunks) == [(group[0][0], group[-1][1]) for group in groups]


def test_repeated_chunk_is_located_after_the_previous_chunk():
    text = "Ivo came. He left. Sven came. He left."
    assert locate_chunks(text, [text[:29], "He left."]) == [(0, 29), (30, 38)]


def test_altered_chunk_is_kept_with_a_warning(default_resolver, caplog):
    text = "Omar bought a kettle. He was thirsty."
    (chunks,) = resolve_split_texts(default_resolver, [text], [["OMAR BOUGHT", "He was thirsty."]], None, {})
    assert chunks == ["OMAR BOUGHT", "Omar was thirsty."]
    assert "1 of 2 chunks" in caplog.text
