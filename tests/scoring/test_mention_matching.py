import json

import pytest

from coref_g2gt.document import Document
from coref_g2gt.scoring.mention_matching import match_mentions
from tests.helpers import run_cli


def build_document(heads):
    return Document(["w"] * 12, [0], clusters=[[span] for span in heads], mention_heads=heads)


def test_scores_match_official_corefud_scorer(external_data_directory, capsys):
    directory = external_data_directory / "scorer-cases/corefud"
    cases = list(map(json.loads, (directory / "expected.jsonl").read_text().splitlines()))
    assert {case["match"] for case in cases} == {"exact", "head", "partial"}
    for case in cases:
        run_cli(
            "score", directory / case["key"], directory / case["response"], "--match", case["match"], "--json"
        )
        scores = json.loads(capsys.readouterr().out)
        for metric in ("muc", "bcub", "ceafe"):
            for measure, expected in case[metric].items():
                assert 100 * scores[f"{metric}_{measure}"] == pytest.approx(expected, abs=0.0051), case


@pytest.mark.parametrize(
    ("match", "key_heads", "response_heads", "expected"),
    [
        pytest.param("head", {(2, 5): 3}, {(1, 3): 3}, {(1, 3): (2, 5)}, id="same head"),
        pytest.param("head", {(2, 5): 3}, {(2, 5): 2}, {}, id="same span but other head"),
        pytest.param("head", {(2, 5): 3}, {(2, 5): 2, (3, 3): 3}, {(3, 3): (2, 5)}, id="head before span"),
        pytest.param("partial", {(2, 5): 3}, {(1, 3): 3, (4, 5): 4}, {}, id="outside or without head"),
        pytest.param("partial", {(2, 5): 3}, {(3, 3): 3, (3, 5): 5}, {(3, 5): (2, 5)}, id="larger overlap"),
        pytest.param("partial", {(2, 5): 3}, {(2, 3): 3, (3, 4): 3}, {(2, 3): (2, 5)}, id="earlier start"),
        pytest.param("head", {(2, 3): 3}, {(2, 4): 3, (2, 5): 3}, {(2, 4): (2, 3)}, id="earlier end"),
        pytest.param("partial", {(0, 9): 3, (2, 5): 3}, {(3, 3): 3}, {(3, 3): (2, 5)}, id="shorter key"),
    ],
)
def test_mentions_are_matched_one_to_one(match, key_heads, response_heads, expected):
    response = build_document(response_heads)
    clusters = match_mentions(build_document(key_heads), response, match)
    pairs = zip(response.clusters, clusters, strict=True)
    assert {span: matched for (span,), (matched,) in pairs if matched in key_heads} == expected


def test_response_without_heads_uses_tree_of_key():
    words = ["la", "casa", "blanca", "cayó"]
    key = Document(words, [0], clusters=[[(0, 1)]], dependency_parents=[1, 3, 1, -1])
    assert match_mentions(key, Document(words, [0], clusters=[[(0, 2)]]), "head") == key.clusters
