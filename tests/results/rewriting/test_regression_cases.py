"""Inputs that once got a wrong edit. Leaving a pronoun unchanged is a miss; any other edit is an error."""

import json
import re

import pytest

from tests.helpers import REPOSITORY_ROOT
from tests.results.rewriting.helpers import build_result

CASES = list(map(json.loads, (REPOSITORY_ROOT / "tests/cases/resolved_text.jsonl").read_bytes().splitlines()))
# A cluster cannot represent a split antecedent, so those cases have no annotation.
ANNOTATED_CASES = [case for case in CASES if "marked" in case]


def is_partial_rewrite(original, rewrite, expected):
    """Return True if `expected` has each edit of `rewrite`, and differs otherwise only at pronouns."""
    parts, previous_end = [], 0
    for edit in rewrite.edits:
        parts += [_build_pattern(original[previous_end : edit.start]), re.escape(edit.text)]
        previous_end = edit.end
    return re.fullmatch("".join([*parts, _build_pattern(original[previous_end:])]), expected) is not None


def _build_pattern(text):
    parts = re.split(
        r"\b(?:they want|he|him|his|she|her|it|its|they|them|their)\b", text, flags=re.IGNORECASE
    )
    return r"[\w' ,]+".join(map(re.escape, parts))


@pytest.mark.parametrize("case", ANNOTATED_CASES, ids=lambda case: case["id"])
def test_gold_clusters_give_expected_text(case):
    assert build_result(case["marked"]).resolved in case["expected_resolved"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_default_model_makes_no_wrong_edit(case, default_resolver):
    rewrite = default_resolver(case["document"]).rewrite()
    assert any(is_partial_rewrite(case["document"], rewrite, text) for text in case["expected_resolved"]), (
        rewrite.text
    )


def test_partial_rewrite_check_rejects_wrong_name():
    original, expected = "Ana met Ivo. He thanked her.", "Ana met Ivo. Ivo thanked Ana."
    for annotated_text, is_partial in [
        ("Ana met [1 Ivo]. [1 He] thanked her.", True),
        ("[1 Ana] met Ivo. [1 He] thanked her.", False),
    ]:
        assert is_partial_rewrite(original, build_result(annotated_text).rewrite(), expected) == is_partial
