import json
import random
from dataclasses import fields
from pathlib import Path
from types import MappingProxyType

import numpy as np
import pandas as pd
import pytest

from coref_g2gt import InputError, Resolver, load
from coref_g2gt.document import Document
from coref_g2gt.formats.record_keys import CONTENT_KEYS
from coref_g2gt.request import RequestOptions
from coref_g2gt.task import Prediction

OPTION_NAMES = [field.name for field in fields(RequestOptions)]
TEXTS = ["One text.", "Another text."]


class EmptyEngine:
    """An engine that predicts no clusters."""

    def predict(self, tasks):
        return [Prediction(task.document, [], {}, {}, [[]]) for task in tasks]


resolver = Resolver(EmptyEngine())


@pytest.mark.parametrize(
    "item",
    [
        TEXTS,
        tuple(TEXTS),
        np.array(TEXTS),
        pd.Series(TEXTS),
        [TEXTS],
        ["Ana sang. She bowed."],
        ["Hello.", "Goodbye!"],
        ["", "Hi", "Rain", "Ana sang at the hall and then she bowed"],
        [{"text": text} for text in TEXTS],
        pd.DataFrame({"text": TEXTS}),
    ],
)
def test_several_texts_as_one_item_suggest_pipe(item):
    with pytest.raises(InputError, match=r"call resolver\.pipe\("):
        resolver(item)


@pytest.mark.parametrize("words", [[], ["Dr."], ["New York", "sleeps"], ["Acme Inc.", " ", "grew", "."]])
def test_words_may_contain_spaces(words):
    assert resolver(words).words == words


def test_pipe_rejects_data_frame_and_accepts_suggested_calls():
    table = pd.DataFrame({"text": TEXTS, "id": [1, 2], "threshold": [0.5, None]})
    with pytest.raises(InputError, match=r"DataFrame.*table\['text'\].*to_dict\('records'\)"):
        resolver.pipe(table)
    assert [result.text for result in resolver.pipe(table["text"])] == TEXTS
    assert [result.identifiers["id"] for result in resolver.pipe(table.to_dict("records"))] == [1, 2]


def test_numpy_values_work_as_options_and_identifiers():
    record = {
        "words": [np.str_("Ana"), np.str_("sang")],
        "speakers": np.array([1, 1]),
        "known_clusters": [np.array([[0, 0]]), [(np.int32(1), np.int64(1))]],
        "id": np.int64(7),
        "doc_key": np.array([1, 2]),
    }
    options = {"threshold": np.float32(0.5), "singletons": np.True_, "batch_size": np.int64(2)}
    (result,) = resolver.pipe([MappingProxyType(record)], **options)
    assert json.dumps(result.identifiers) == '{"id": 7, "doc_key": [1, 2]}'
    assert result.prediction.document.speakers == ["1", "1"]
    assert [type(result.text) for result in resolver.pipe(np.array(TEXTS))] == [str, str]


@pytest.mark.parametrize(
    ("record", "expected_text"),
    [
        ({"text": "Hi there"}, "Hi there"),
        ({"tokens": ["Hi", "you"]}, "Hi you"),
        ({"tokens": [["Hi"], ["you"]]}, "Hi you"),
        ({"text": "Hi, you", "tokens": 3}, "Hi, you"),
        ({"text": "Hi, you", "tokens": ["Hi", ",", "you"], "mentions": [[2, 2]]}, "Hi , you"),
        ({"document": "Hi", "text": "Other", "messages": 3}, "Hi"),
        ({"document": ["Hi", "!"], "text": "Hi!"}, "Hi!"),
    ],
)
def test_content_key_precedence(record, expected_text):
    assert resolver(record).text == expected_text


@pytest.mark.parametrize(
    ("key", "value", "option_name"),
    [
        ("treshold", 0.9, "threshold"),
        ("Threshold", "0.9", "threshold"),
        ("singleton", True, "singletons"),
        ("convention", "litbank", "conventions"),
        ("knownClusters", [], "known_clusters"),
        ("speaker", ["Ana"], "speakers"),
        ("mark_up", "html", "markup"),
    ],
)
def test_misspelt_option_is_reported(key, value, option_name):
    with pytest.raises(InputError, match=f"'{key}' .* close to '{option_name}'"):
        resolver({"text": "Hi.", key: value})


def test_unrelated_keys_are_ignored():
    record = {"url": "x", "speaker": "Ana", "markdown": "x", 3: 4, "title": "x", "role": "x"}
    lists = {
        key: [] for key in ("conversations", "clusters", "char_clusters", "speaker_ids", "gold_mentions")
    }
    assert resolver({"text": "Hi.", **record, **lists}).text == "Hi."


@pytest.mark.parametrize("arguments", [{"source": 3}, {"threads": "2"}, {"threads": 0}])
def test_load_rejects_invalid_arguments(arguments):
    with pytest.raises(InputError, match=f"{next(iter(arguments))} must be"):
        load(**arguments)


def generate_value(rng, depth):
    scalars = [
        *(
            None,
            True,
            0,
            1,
            -1,
            0.5,
            10**5000,
            float("nan"),
            float("inf"),
            1j,
            b"a",
            object(),
            Path("a"),
            int,
        ),
        *("", "Ana", "Ana sang.", "html", "user", "text", "\ud800", {1}, range(2), [[0, 0]], ["Ana", "sang"]),
        *(np.int8(1), np.array(1), np.array([[0, 1]]), np.array(["a", "b"]), np.ndarray, pd.NA),
        *(pd.Series([1, 2]), Document(["a"], [0]), Document([1], [0]), Document(["a"], [0], offsets=[])),
    ]
    kind = rng.random()
    if not depth or kind < 0.45:
        return rng.choice(scalars)
    values = [generate_value(rng, depth - 1) for _ in range(rng.randint(0, 3))]
    if kind < 0.8:
        return rng.choice([list, list, tuple])(values)
    keys = [*CONTENT_KEYS, "role", "content", "name", "type", "id", 1, None]
    return {rng.choice(keys): value for value in values}


def test_arbitrary_input_raises_only_input_error():
    outcomes = []
    for seed in range(4000):
        rng = random.Random(seed)
        value, options = generate_value(rng, 3), {rng.choice(OPTION_NAMES): generate_value(rng, 3)}
        valid_item = rng.choice([{"text": "Ana sang."}, {"words": ["Ana", "sang"]}])
        message = {"role": "user", "content": "Hi."} | {rng.choice(["role", "content", "name"]): value}
        item = rng.choice(
            [
                value,
                [message],
                {rng.choice(CONTENT_KEYS): value},
                valid_item | options,
                valid_item | {"id": value},
            ]
        )
        pipe_options = {rng.choice(["errors", "batch_size", "markup", "threshold"]): value}
        for call, argument, keywords in (
            (resolver, item, {}),
            (resolver, valid_item, options),
            (resolver.pipe, value, {}),
            (resolver.pipe, [valid_item], pipe_options),
        ):
            try:
                output = call(argument, **keywords)
                outcomes.append(bool(output if call is resolver else list(output)))
            except InputError as error:
                assert len(str(error)) < 1000
                outcomes.append(False)
    assert 500 < sum(outcomes) < len(outcomes) / 2
