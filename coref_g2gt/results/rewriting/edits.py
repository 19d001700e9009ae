"""Edits, and their application to a text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Edit:
    """One replacement: `[start:end]` of the original became `text`, at `[new_start:new_end]` of the new."""

    start: int
    end: int
    new_start: int
    new_end: int
    text: str
    confidence: float
    """The probability that the replacement is right. A verb's edit has the value of its subject's edit."""
    cluster_index: int | None
    """The entity's index in `Result.clusters`. It is None for an "I" or a "you" that is in no cluster."""


@dataclass(frozen=True)
class Rewrite:
    """A rewritten text, and its edits in text order."""

    text: str
    edits: tuple[Edit, ...]
    messages: list[str] | None = field(default=None, hash=False)
    """The rewritten content of each message, or None if the input was not a list of messages."""

    def to_original(self, start: int, end: int) -> tuple[int, int]:
        """Map a half-open character range of the rewritten text to the original text.

        A part of a replacement maps to the whole range that it replaced.
        """
        if (index := bisect_right(self.edits, start, key=lambda edit: edit.new_start)) > 0:
            edit = self.edits[index - 1]
            start = edit.start if start < edit.new_end else start + edit.end - edit.new_end
        if (index := bisect_left(self.edits, end, key=lambda edit: edit.new_start)) > 0:
            edit = self.edits[index - 1]
            end = edit.end + max(0, end - edit.new_end)
        return start, end


class Substitution(NamedTuple):
    """An edit that is not yet applied, so it has only the half-open character range in the original text."""

    start: int
    end: int
    text: str
    confidence: float
    cluster_index: int | None


def apply_substitutions(text: str, substitutions: Iterable[Substitution], start: int, end: int) -> Rewrite:
    """Rewrite `text[start:end]`, given sorted and disjoint `substitutions` inside that range."""
    parts, edits = [], []
    previous_end, new_end = start, 0
    for edit_start, edit_end, replacement, confidence, cluster_index in substitutions:
        new_start = new_end + edit_start - previous_end
        parts += [text[previous_end:edit_start], replacement]
        previous_end, new_end = edit_end, new_start + len(replacement)
        edits.append(Edit(edit_start, edit_end, new_start, new_end, replacement, confidence, cluster_index))
    return Rewrite("".join([*parts, text[previous_end:end]]), tuple(edits))
