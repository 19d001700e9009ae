import numpy as np
import pytest
from pydantic import BaseModel

from coref_g2gt.errors import InputError
from coref_g2gt.request import RequestOptions, build_request


class SdkMessage(BaseModel):
    role: str
    content: str | None


def build_chat_request(item, **options):
    return build_request(item, RequestOptions(**options), "en")


def test_api_message_types():
    parts = [{"type": "text", "text": "Is it"}, {"type": "image_url", "image_url": {}}, "free"]
    request = build_chat_request(
        [
            {"role": "system", "content": "Be  brief"},
            {"role": "user", "name": "Ana", "content": parts},
            {"role": "assistant", "content": None},
            {"role": "assistant", "tool_calls": [{"id": "1"}]},
            {"role": "tool", "name": "search", "content": "It is."},
            {"type": "function_call", "call_id": "1"},
            {"role": "assistant", "content": '{"it": true}'},
            SdkMessage(role="assistant", content="**Yes**\n```\nit"),
            {"speaker": np.int64(2), "content": "Tom: I see\nLea: I do"},
        ]
    )
    document = request.task.document
    assert [(request.text[start:end], *speaker) for start, end, *speaker in document.turns] == [
        ("Be  brief", "system", False),
        ("Is it\nfree", "Ana", True),
        ("", "assistant", False),
        ("", "assistant", False),
        ("It is.", "tool", False),
        ("", "tool", False),
        ('{"it": true}', "assistant", False),
        ("**Yes**\n```\nit", "assistant", False),
        ("Tom: I see\nLea: I do", "2", False),
    ]
    assert list(map(" ".join, document.sentences)) == [
        "Be brief",
        "Is it free",
        "Yes",
        "Tom : I see Lea : I do",
    ]
    assert document.speakers == ["system"] * 2 + ["Ana"] * 3 + ["assistant"] + ["2"] * 8
    assert [request.text[start:end] for start, end in document.offsets] == document.words
    assert (document.is_chat, document.markup) == (True, "markdown")


def test_chat_record_takes_options_and_character_ranges():
    messages = [{"role": "user", "content": "Ask @Lea_K"}, {"role": "assistant", "content": "    She left"}]
    record = {"messages": np.array(messages), "markup": "text", "known_char_clusters": [[[5, 8], [16, 19]]]}
    task = build_chat_request(record).task
    assert [task.document.words[start] for start, _ in task.known_clusters[0]] == ["Lea", "She"]
    assert task.document.markup is None


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ({"messages": "Hi."}, "'messages' must be a list"),
        ({"messages": [{"from": "human", "value": "Hi."}]}, r"messages\[0\] must have 'content'"),
        ([{"role": "user", "contents": "Hi."}], r"messages\[0\] must have 'content'"),
        ([{"content": "Hi."}], "and a 'role'"),
        ([{"role": "user", "content": "Hi."}, "Hello."], r"messages\[1\] must be a dict"),
        ([{"role": "user", "content": 3}], r"'content' of messages\[0\] .* got 3"),
        ([{"role": "user", "content": [{"type": "text"}]}], "'content' of"),
        ([{"role": ["user"], "content": "Hi."}], "'role' of"),
        ({"role": "user", "content": "Hi."}, r"resolver.pipe\(\[messages"),
    ],
)
def test_invalid_chat_reports_message_index(item, message):
    with pytest.raises(InputError, match=message):
        build_chat_request(item)
