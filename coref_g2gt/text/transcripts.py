"""Recognition of transcripts whose turns start with `Name:`."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from coref_g2gt.document import Turn
from coref_g2gt.text.prose import CharRange
from coref_g2gt.text.speaker_labels import (
    CHAT_ROLES,
    LABEL_PATTERN,
    TIMESTAMP,
    Speaker,
    is_speaker_name,
    parse_speaker,
)

_LINE_LABEL_PATTERN = re.compile(f"^{LABEL_PATTERN.pattern}", re.MULTILINE)
_TIMESTAMP_PATTERN = re.compile(
    rf"^[ \t]*+{TIMESTAMP}(?=[ \t\r]*+$)|(?=\[){TIMESTAMP}|^(?=\(){TIMESTAMP}", re.MULTILINE
)
_DIALOGUE_PATTERN = re.compile(
    r"\b(?:I(?![./]\w|/)|i(?=['\u2019 ])|[Mm]y|me|[Tt]hanks?|[Ll]et['\u2019]s)\b|\?(?!\w)"
    r"|^(?i:hi|hello|hey|yes|yeah|yep|ok|okay|oh|sure|sorry|bye|(?:no|well|right)(?=[,.!])|good morning)\b"
)
_PARTICIPANT_PATTERN = re.compile(r"\b(?:[Yy]our?|[Ww]e|[Oo]ur|us|[Pp]lease)\b|!")
_SENTENCE_PATTERN = re.compile(r"\A[^\W\da-z][^\d:]*[.!?][\"'\u201d\u2019]?\Z")
_ARTICLE_PATTERN = re.compile(r"\A(?:an?|the) ", re.IGNORECASE)
_BLANK_LINE_PATTERN = re.compile(r"\n[ \t\r]*+\n")
_MIN_DIALOGUE_FRACTION = 0.25
_MIN_SENTENCE_FRACTION = 0.6
_MIN_COVERED_FRACTION = 1 / 3
_MAX_WRAPPED_LENGTH = 300
_LONG_TRANSCRIPT_TURN_COUNT = 8


class Transcript(NamedTuple):
    """The turns of a transcript, and the sorted ranges of its labels and timestamps."""

    turns: list[Turn]
    label_ranges: list[CharRange]


class _Label(NamedTuple):
    start: int
    end: int
    speaker: Speaker
    has_timestamp: bool


def parse_transcript(text: str, is_forced: bool = False) -> Transcript:
    """Return the turns of `text`, or none if it is not a transcript. A turn extends to the next label.

    With `is_forced`, every label at the start of a line is a speaker's.
    """
    labels = _find_labels(text, is_forced)
    turn_ends = [*(label.start for label in labels), len(text)][1:]
    turns = [
        Turn(*strip_range(text, label.end, end), *label.speaker)
        for label, end in zip(labels, turn_ends, strict=True)
    ]
    if not labels or not (is_forced or _is_transcript(text, labels, turns)):
        return Transcript([], [])
    timestamp_ranges = [match.span() for match in _TIMESTAMP_PATTERN.finditer(text)]
    return Transcript(turns, sorted([(label.start, label.end) for label in labels] + timestamp_ranges))


def strip_range(text: str, start: int, end: int) -> CharRange:
    """Return the range without its leading and trailing whitespace."""
    end = start + len(text[start:end].rstrip())
    return end - len(text[start:end].lstrip()), end


def _find_labels(text: str, is_forced: bool) -> list[_Label]:
    labels = []
    speakers: dict[str, Speaker] = {}
    for match in _LINE_LABEL_PATTERN.finditer(text) if ":" in text else ():
        name = match["name"]
        if is_speaker_name(name) or (is_forced and match["no_colon"] is None):
            speaker = speakers.setdefault(name.casefold(), parse_speaker(name))
            has_timestamp = any(match.group("leading_time", "trailing_time", "inner_time"))
            labels.append(_Label(match.start(), match.end(), speaker, has_timestamp))
    return labels if is_forced else _remove_outliers(labels)


def _remove_outliers(labels: list[_Label]) -> list[_Label]:
    """Remove the labels that are part of an utterance, such as a list of terms in an assistant's answer."""
    counts = Counter(label.speaker.name for label in labels)
    if len((CHAT_ROLES - {"model", "system", "tool"}).intersection(counts)) > 1:
        return [label for label in labels if label.speaker.name in CHAT_ROLES]
    is_timed = 2 * sum(label.has_timestamp for label in labels) > len(labels)
    has_handles = 2 * sum(_is_handle(label.speaker) for label in labels) > len(labels)
    return [
        label
        for label in labels
        if counts[label.speaker.name] > 1
        or label.has_timestamp
        or not (is_timed or (_is_handle(label.speaker) and not has_handles))
    ]


def _is_handle(speaker: Speaker) -> bool:
    return speaker.is_named and speaker.name[0].islower()


def _is_transcript(text: str, labels: list[_Label], turns: list[Turn]) -> bool:
    """Return True if the labels and the utterances look like a dialogue rather than a list of fields."""
    speakers, turn_count = {label.speaker for label in labels}, len(turns)
    is_timed = all(label.has_timestamp for label in labels)
    if turn_count < 2 or (len(speakers) < 2 and not is_timed):
        return False
    excerpts = [_get_excerpt(text[turn.start_char : turn.end_char]) for turn in turns]
    is_chat = all(speaker.name in CHAT_ROLES for speaker in speakers)
    change_count = sum(previous.speaker != label.speaker for previous, label in pairwise(labels))
    is_long = change_count >= max(_LONG_TRANSCRIPT_TURN_COUNT, 2 * len(speakers))
    covered_length = sum(map(len, excerpts)) + sum(label.end - label.start for label in labels)
    if covered_length < _MIN_COVERED_FRACTION * len(text.strip()) and not (is_chat or is_long):
        return False

    dialogue_count = _count_matches(excerpts, _DIALOGUE_PATTERN)
    personal_count = _count_matches(excerpts, _DIALOGUE_PATTERN, _PARTICIPANT_PATTERN)
    are_sentences = _count_matches(excerpts, _SENTENCE_PATTERN) >= _MIN_SENTENCE_FRACTION * turn_count
    has_recurring_speaker = change_count >= len(speakers)
    if not any(speaker.is_named for speaker in speakers):
        is_glossary = not has_recurring_speaker and _count_matches(excerpts, _ARTICLE_PATTERN) == turn_count
        return dialogue_count > 0 or (not is_glossary and (is_chat or are_sentences or personal_count > 0))
    is_dialogue = dialogue_count >= _MIN_DIALOGUE_FRACTION * turn_count
    if has_recurring_speaker or is_timed:
        return is_dialogue or are_sentences or (is_long and dialogue_count > 1)
    return is_dialogue and 2 * personal_count >= turn_count


def _get_excerpt(utterance: str) -> str:
    """Return the first line of `utterance`, or the start of its first paragraph if that is longer."""
    paragraph = _BLANK_LINE_PATTERN.split(utterance, maxsplit=1)[0]
    return max(paragraph.partition("\n")[0], paragraph[:_MAX_WRAPPED_LENGTH], key=len)


def _count_matches(texts: list[str], *patterns: re.Pattern[str]) -> int:
    return sum(any(pattern.search(text) for pattern in patterns) for text in texts)
