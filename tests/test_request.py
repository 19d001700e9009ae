from dataclasses import replace

import numpy as np
import pytest

from coref_g2gt.document import Document
from coref_g2gt.errors import InputError
from coref_g2gt.request import MAX_DOCUMENT_CHARACTERS, Request, RequestOptions, build_request
from coref_g2gt.task import Task

WORDS = ["Ana", "sang", ".", "She", "bowed", "."]
SENTENCES = [WORDS[:3], WORDS[3:]]
WORD_SPEAKERS = ["Kofi"] * 3 + [None] * 3


def build_english_request(item, **options):
    return build_request(item, RequestOptions(**options), "en")


@pytest.mark.parametrize(
    ("item", "options"),
    [
        (WORDS, {"speakers": WORD_SPEAKERS}),
        (tuple(map(tuple, SENTENCES)), {"speakers": ("Kofi", "-")}),
        ({"words": np.array(WORDS), "speakers": WORD_SPEAKERS, "document": None}, {}),
        ({"sentences": SENTENCES, "speakers": ["Kofi", None]}, {"speakers": ["A", "B"]}),
        (Document(WORDS, [0, 3], WORD_SPEAKERS), {}),
        (Document(WORDS, [0, 3], ["A"] * 6), {"speakers": ["Kofi", None]}),
    ],
)
def test_pretokenised_item_types_produce_same_request(item, options):
    request = build_english_request(item, mentions=np.array([[0, 0], [3, 3]]), threshold=0.5, **options)
    task = Task(Document(WORDS, [0, 3], WORD_SPEAKERS), mentions=[(0, 0), (3, 3)], threshold=0.5)
    assert request == Request(task, "Ana sang . She bowed .", {})


def test_document_labels_are_ignored_and_spacing_is_preserved():
    offsets = [(0, 3), (4, 8), (8, 9), (10, 13), (14, 19), (19, 20)]
    document = Document(WORDS, [0, 3], (), [[(0, 0), (3, 3)]], "nw/a_0", offsets, "litbank", partial=True)
    original = replace(document)
    request = build_english_request(document)
    assert request.task == Task(Document(WORDS, [0, 3], key="nw/a_0", offsets=offsets))
    assert request.text == "Ana sang. She bowed."
    assert request.identifiers == {"doc_key": "nw/a_0"}
    assert document == original


def test_record_options_override_arguments_unless_null():
    record = {"document": "Hi.", "threshold": 0, "singletons": None, "id": 7}
    request = build_english_request(record, threshold=0.5, singletons=True)
    assert (request.task.threshold, request.task.singletons) == (0, True)
    assert (request.task.document.key, request.identifiers) == ("7", {"id": 7})


@pytest.mark.parametrize(
    ("item", "options", "message"),
    [
        ({"document": "Hi.", "words": ["Hi"]}, {}, r"exactly one .* \['document', 'words'\]"),
        ({"words": ["Hi", 3]}, {}, r"'words' must be .* got \['Hi', 3\]"),
        ({"sentences": SENTENCES, "subtoken_map": []}, {}, "word pieces"),
        ({"document": "Hi.", "threshold": ""}, {}, "'threshold' must be .* got ''"),
        ("Hi.", {"singletons": "yes"}, "'singletons' must be .* got 'yes'"),
        ("Hi.", {"conventions": 3}, "'conventions' must be .* got 3"),
        ("Hi.", {"speakers": ["A"]}, r"got speakers=\['A'\]"),
        ("Hi.", {"mentions": []}, "use 'char_mentions' instead of 'mentions'"),
        (WORDS, {"known_char_clusters": []}, "use 'known_clusters' instead of 'known_char_clusters'"),
        (WORDS, {"speakers": ["A", "B"]}, "'speakers' has 2 entries for the 6 words"),
        (WORDS, {"mentions": [(0, 0.5)]}, r"'mentions' must be .* \[0, 0.5\]"),
        (WORDS, {"mentions": [(0, 6)]}, r"\[0, 6\] is not a span"),
        (WORDS, {"known_clusters": [[(2, 1)]]}, r"\[2, 1\] is not a span"),
        (WORDS, {"known_clusters": [[(0, 0), (3, 3)], [(3, 3)]]}, r"\[3, 3\] is in two known clusters"),
        (
            ["a"] * 8,
            {"mentions": [(i, j) for j in range(8) for i in range(j + 1)]},
            "36 mentions for 8 words",
        ),
    ],
)
def test_invalid_input_reports_parameter_and_value(item, options, message):
    with pytest.raises(InputError, match=message):
        build_english_request(item, **options)


def test_long_value_is_truncated_in_error_message():
    with pytest.raises(InputError, match="'document' must be a string") as error:
        build_english_request({"document": [["word" * 1000] * 1000] * 1000})
    assert len(str(error.value)) < 400


def test_oversized_document_is_rejected():
    text = "a" * (MAX_DOCUMENT_CHARACTERS + 1)
    for item in (text, [[text]], Document([text], [0])):
        with pytest.raises(InputError, match="at most 10,000,000 characters"):
            build_english_request(item)
