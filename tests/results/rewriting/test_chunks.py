import random
import re

import pytest

from coref_g2gt import InputError
from tests.results.rewriting.helpers import build_result, set_link_probabilities

RESULT = build_result(
    "[1 Ana] bought [2 a ferry]. [1 She] sails.\n"
    "[1 She] painted [2 it], and [1 she] sold [2 it].\n"
    "[1 Ana] says [1 she] misses [2 it].\n"
    "When [3 he] woke, [3 Ivo] rang [4 the bank].\n"
    "[4 They] want a date."
)
LINE_RANGES = [match.span() for match in re.finditer(".+", RESULT.text)]


def test_only_first_mention_named_outside_chunk_is_replaced():
    assert RESULT.resolve_chunks(LINE_RANGES) == [
        "Ana bought a ferry. She sails.",
        "Ana painted the ferry, and she sold it.",
        "Ana says she misses the ferry.",
        "When he woke, Ivo rang the bank.",
        "The bank wants a date.",
    ]


def test_whole_text_is_unchanged():
    assert RESULT.resolve_chunks([(0, len(RESULT.text))]) == [RESULT.text]


def test_edit_that_crosses_chunk_boundary_is_skipped():
    start = RESULT.text.index("They")
    assert RESULT.resolve_chunks([(start, start + 2), (start, start + 4), (start, start)]) == [
        "Th",
        "They",
        "",
    ]


def test_overlapping_chunks_are_independent():
    rng = random.Random(0)
    ranges = [sorted(rng.choices(range(len(RESULT.text) + 1), k=2)) for _ in range(40)]
    assert RESULT.resolve_chunks(iter(ranges)) == [RESULT.resolve_chunks([pair])[0] for pair in ranges]


def test_options_apply_to_chunks():
    assert RESULT.resolve_chunks(LINE_RANGES[1:2], entities=["Ana"]) == ["Ana painted it, and she sold it."]
    assert set_link_probabilities(RESULT, 0.1).resolve_chunks(LINE_RANGES) == RESULT.text.splitlines()


@pytest.mark.parametrize(
    "char_ranges", [[(5, 2)], [(-1, 2)], [(0, 10_000)], [(0.5, 2)], (0, 5), [(1, 2, 3)], 3]
)
def test_invalid_ranges_raise_input_error(char_ranges):
    with pytest.raises(InputError, match="char_ranges"):
        RESULT.resolve_chunks(char_ranges)
