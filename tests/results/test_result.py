import json
import pickle

import pytest

from coref_g2gt import InputError, Mention, Result
from tests.helpers import build_annotated_result
from tests.results.rewriting.helpers import build_chat_result, set_link_probabilities

ANNOTATED_TEXT = (
    "[1 A retired pilot] met [2 the mayor of Leeds].\r\n[1 Ivo  Lund] thanked [2 her], and [1 he] left."
)


def test_mentions_have_text_offsets_and_kind():
    pilot, mayor = build_annotated_result(ANNOTATED_TEXT).clusters
    assert (pilot.name, mayor.name) == ("Ivo Lund", "the mayor of Leeds")
    assert pilot[1] == Mention("Ivo  Lund", 41, 50, 9, 10, "name", 1.0)
    assert [mention.kind for mention in (*pilot, *mayor)] == ["noun", "name", "pronoun", "noun", "pronoun"]


def test_repr_lists_clusters():
    assert str(build_annotated_result(ANNOTATED_TEXT)).splitlines() == [
        "Result: 2 clusters in 18 words",
        "  Ivo Lund: 'A retired pilot', 'Ivo Lund', 'he'",
        "  the mayor of Leeds: 'the mayor of Leeds', 'her'",
    ]


def test_pickle_and_json_round_trips():
    result = build_annotated_result(ANNOTATED_TEXT, [[[(0, 2), (15, 15)]]])
    assert len(result.clusters) == 2  # This also caches the property before pickling.
    for copy in (
        pickle.loads(pickle.dumps(result)),
        Result.from_json(json.loads(json.dumps(result.to_json()))),
    ):
        assert copy == result
        assert (copy.clusters, copy.resolved, copy.to_html()) == (
            result.clusters,
            result.resolved,
            result.to_html(),
        )


def test_from_json_rejects_prediction_record():
    with pytest.raises(InputError, match=r"to_json.*word_offsets"):
        Result.from_json(build_annotated_result(ANNOTATED_TEXT).to_record())


def test_repr_escapes_control_characters():
    text = repr(build_annotated_result("[1 Ivo\x1b\x07\u202eLund] left. [1 He] ran."))
    assert text.replace("\n", "").isprintable()
    assert r"Ivo\x1b\x07\u202eLund: " in text


def test_record_keeps_text_and_sentence_starts():
    result = build_annotated_result(ANNOTATED_TEXT)
    record = result.to_record()
    assert (record["text"], record["sentence_starts"]) == (result.text, [0, 9])


def test_round_trips_keep_turns_markup_and_distributions():
    result = set_link_probabilities(build_chat_result("[1 My laptop] died.", "Restart [1 it]."), 0.75)
    assert result.resolved_messages == ["My laptop died.", "Restart your laptop."]
    for copy in (
        pickle.loads(pickle.dumps(result)),
        Result.from_json(json.loads(json.dumps(result.to_json()))),
    ):
        assert copy == result
        assert copy.rewrite() == result.rewrite()
