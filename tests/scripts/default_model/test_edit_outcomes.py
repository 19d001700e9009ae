import pytest

from coref_g2gt import Edit
from scripts.default_model.edit_outcomes import (
    EditOutcomes,
    score_noun_phrase_edits,
    score_pronoun_edits,
    score_turn_rewrite,
)
from scripts.default_model.inline_annotations import parse_inline_annotations
from scripts.default_model.measure_edits import compute_calibration_error

TEXT, CLUSTERS = parse_inline_annotations(
    "[1 Ivo Lund] met [2 Mia]. [1 He]'ll thank [2 her], as [1 the pilot] says. It rains."
)


def build_edit(original, replacement):
    start = TEXT.index(original)
    return Edit(start, start + len(original), 0, 0, replacement, 0.9, 0)


def test_pronoun_edits_are_scored_by_gold_cluster_words():
    edits = [build_edit("He'll", "Lund will"), build_edit("her", "Ivo"), build_edit("It", "Mia")]
    outcomes = score_pronoun_edits(TEXT, CLUSTERS, [*edits, build_edit("the pilot", "Ivo")])
    assert (outcomes.is_correct, outcomes.recall) == ([True, False, False], 50)


def test_noun_phrase_edits_are_scored_apart_from_pronouns():
    outcomes = score_noun_phrase_edits(
        TEXT, CLUSTERS, [build_edit("her", "Mia"), build_edit("the pilot", "Ivo")]
    )
    assert (outcomes.is_correct, outcomes.resolvable_count) == ([True], 1)


@pytest.mark.parametrize(
    ("rewrite", "expected"), [("Is Docker free?", [True]), ("Is Linux free?", [False]), ("Is it free?", [])]
)
def test_turn_rewrite_is_scored_by_added_words(rewrite, expected):
    outcomes = score_turn_rewrite("Is it free?", "Is Docker Desktop free?", rewrite)
    assert (outcomes.is_correct, outcomes.resolvable_count) == (expected, 1)


def test_calibration_error_averages_gaps_over_bins():
    outcomes = EditOutcomes([0.25, 0.25, 1.0, 1.0], [True, False, True, True])
    assert compute_calibration_error(outcomes) == pytest.approx(12.5)
