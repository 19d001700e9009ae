"""Validation of a list of chat messages, and its conversion to a text and a `Document`."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from coref_g2gt.document import Document, Turn
from coref_g2gt.errors import InputError, format_value
from coref_g2gt.text.prose import CharRange
from coref_g2gt.text.raw_text import SegmentedText, assign_turns, segment_raw_text
from coref_g2gt.text.speaker_labels import Speaker, parse_speaker

_MESSAGE_SEPARATOR = "\n\n"
_TOOL_ROLES = frozenset({"tool", "function", "ipython"})
_CONTENT_ALTERNATIVES = ("tool_calls", "function_call", "refusal", "audio")
_TEXT_PART_TYPES = ("text", "input_text", "output_text")


class Message(NamedTuple):
    """A validated chat message."""

    content: str
    speaker: Speaker
    is_prose: bool
    """False for a tool's output and for JSON, which are neither read nor edited."""


def is_message(value: object) -> bool:
    """Return True if `value` is meant as a chat message, although it may be invalid."""
    if isinstance(value, Mapping):
        return "role" in value or "content" in value
    return hasattr(value, "role") and hasattr(value, "model_dump")


def parse_messages(messages: Any) -> list[Message]:
    """Validate a list of messages, each of which is a dict or a chat SDK's pydantic model."""
    if not isinstance(messages, list):
        raise InputError(
            f"'messages' must be a list of dicts with 'role' and 'content', got {format_value(messages)}"
        )
    return [_parse_message(message, f"messages[{index}]") for index, message in enumerate(messages)]


def join_messages(messages: Sequence[Message]) -> str:
    """Return the chat's text, in which blank lines separate the contents."""
    return _MESSAGE_SEPARATOR.join(message.content for message in messages)


def segment_chat(
    messages: Sequence[Message], language: str, markup: str | None, labelled_ranges: Sequence[CharRange] = ()
) -> SegmentedText:
    """Segment each message separately, as Markdown by default. Offsets refer to `join_messages(messages)`."""
    markup = markup or "markdown"
    words: list[str] = []
    sentence_starts: list[int] = []
    offsets: list[CharRange] = []
    placeholders: dict[int, str] = {}
    turns, start = [], 0
    pending_ranges = sorted(labelled_ranges, reverse=True)
    for content, speaker, is_prose in messages:
        turns.append(Turn(start, start + len(content), *speaker))
        ranges = []
        while pending_ranges and pending_ranges[-1][0] < start + len(content):
            range_start, range_end = pending_ranges.pop()
            ranges.append((range_start - start, range_end - start))
        if is_prose:
            part, codes = segment_raw_text(
                content, language, markup=markup, speaker_labels=False, labelled_ranges=ranges
            )
            placeholders |= {len(words) + index: code for index, code in codes.items()}
            sentence_starts += [len(words) + index for index in part.sentence_starts]
            offsets += [(start + word_start, start + word_end) for word_start, word_end in part.char_offsets]
            words += part.words
        start += len(content) + len(_MESSAGE_SEPARATOR)
    document = Document(
        words, sentence_starts, offsets=offsets, markup=None if markup == "text" else markup, is_chat=True
    )
    return SegmentedText(assign_turns(document, turns), placeholders)


def _parse_message(message: Any, location: str) -> Message:
    if not isinstance(message, Mapping) and is_message(message):
        message = message.model_dump()
    if not isinstance(message, Mapping):
        raise InputError(f"{location} must be a dict with 'role' and 'content', got {format_value(message)}")
    role, speaker, name = (_parse_label(message, key, location) for key in ("role", "speaker", "name"))
    if not role and "call_id" in message:  # A function call or its output, in OpenAI's Responses API.
        return Message("", Speaker("tool", False), is_prose=False)
    has_content = "content" in message or any(message.get(key) is not None for key in _CONTENT_ALTERNATIVES)
    if not has_content or not (role or speaker or name):
        raise InputError(
            f"{location} must have 'content', and a 'role', 'name' or 'speaker', got {format_value(message)}"
        )
    content, role = _parse_content(message.get("content"), location), role.lower()
    if role in _TOOL_ROLES:
        return Message(content, Speaker(role, False), is_prose=False)
    label = speaker or name
    return Message(content, parse_speaker(label) if label else Speaker(role, False), not _is_json(content))


def _parse_label(message: Mapping[Any, Any], key: str, location: str) -> str:
    value = message.get(key)
    if isinstance(value, str | None):
        return (value or "").strip()
    if type(value) is int and key != "role":
        return format_value(value)
    raise InputError(f"'{key}' of {location} must be a string, got {format_value(value)}")


def _parse_content(content: Any, location: str) -> str:
    """Return the content's text parts joined by line breaks. Images, tool calls and the like have no text."""
    texts = []
    for part in [] if content is None else content if isinstance(content, list) else [content]:
        if not isinstance(part, Mapping) and hasattr(part, "model_dump"):
            part = part.model_dump()
        if isinstance(part, Mapping):
            part_type = part.get("type")
            if isinstance(part_type, str) and part_type not in _TEXT_PART_TYPES:
                continue
            part = part.get("text")
        if not isinstance(part, str):
            raise InputError(
                f"'content' of {location} must be a string, null, or a list of parts such as"
                f" {{'type': 'text', 'text': 'Hi.'}}, got {format_value(content)}"
            )
        texts.append(part)
    return "\n".join(texts)


def _is_json(content: str) -> bool:
    try:
        return content.lstrip().startswith(("{", "[")) and json.loads(content) is not None
    except ValueError, RecursionError:
        return False
