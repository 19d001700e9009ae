import numpy as np
import pytest

from coref_g2gt import InputError
from tests.results.rewriting.helpers import build_result

RESULT = build_result('[1 Ana] met [2 Ivo Lund]. [1 She] took [2 his] key. "[2 He] left," we said.')


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["Ana", "Ivo Lund's", "Ivo Lund"]),
        ({"possessives": False}, ["Ana", "Ivo Lund"]),
        ({"quotations": False}, ["Ana", "Ivo Lund's"]),
        ({"entities": []}, []),
        ({"entities": ["Ana"]}, ["Ana"]),
        ({"entities": "Ana"}, ["Ana"]),
        ({"entities": np.array([0])}, ["Ana"]),
        ({"entities": RESULT.clusters[1:]}, ["Ivo Lund's", "Ivo Lund"]),
        ({"names": {"Ivo Lund": "the pilot", 0: "Ms. Ruiz"}}, ["Ms. Ruiz", "the pilot's", "The pilot"]),
        ({"min_confidence": np.float32(1)}, ["Ana", "Ivo Lund's", "Ivo Lund"]),
    ],
)
def test_options_select_edits(options, expected):
    assert [edit.text for edit in RESULT.rewrite(**options).edits] == expected


def test_edits_have_cluster_indices():
    assert [edit.cluster_index for edit in RESULT.rewrite().edits] == [0, 1, 1]


def test_given_name_applies_to_cluster_of_pronouns():
    assert build_result("[1 He] hid [1 his] coat.").rewrite(names={0: "Ivo"}).text == "Ivo hid Ivo's coat."


@pytest.mark.parametrize(
    "options",
    [
        {"min_confidence": 55},
        {"min_confidence": float("nan")},
        {"min_confidence": "high"},
        {"entities": [2]},
        {"entities": ["Mia"]},
        {"entities": [[0]]},
        {"names": ["Ana"]},
        {"names": {0: " "}},
        {"names": {"Mia": "Ana"}},
    ],
)
def test_invalid_option_raises_input_error(options):
    with pytest.raises(InputError, match=next(iter(options))):
        RESULT.rewrite(**options)
