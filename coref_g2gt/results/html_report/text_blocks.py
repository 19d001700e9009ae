"""Rendering of a text and its mentions as paragraphs, which a browser lays out only when they are visible."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

# assets/state.js and assets/style.css also use these two entity numbers.
UNLINKED = 0
NOT_A_MENTION = -1

_BREAK_PATTERN = re.compile(r"(?P<line>\n\s*)|(?P<sentence>[.!?]\s+|\u3002)|(?P<word> )")
_MIN_BLOCK_CHARACTERS = {"line": 2000, "sentence": 4000, "word": 8000}
"""The block length from which each kind of break ends the block."""


class MentionElement(NamedTuple):
    """A half-open character range, and its state in each view. The last view is displayed initially."""

    start_char: int
    end_char: int
    entity_numbers: Sequence[int]
    marks: Sequence[str] = ("",)
    """The kind of change or error in each view, or an empty string."""
    confidence: float | None = None


def find_block_starts(text: str) -> list[int]:
    """Return the offsets at which to start a new block, preferably at line breaks."""
    starts = [0]
    for match in _BREAK_PATTERN.finditer(text):
        if match.end() - starts[-1] >= _MIN_BLOCK_CHARACTERS[str(match.lastgroup)]:
            starts.append(match.end())
    return starts[1:]


def render_text_blocks(
    text: str, mentions: Iterable[MentionElement], block_starts: Iterable[int]
) -> list[str]:
    """Return one `<p>` element more than there are `block_starts`, which must be in ascending order."""
    pending = sorted(mentions, key=lambda mention: (mention.start_char, -mention.end_char))[::-1]
    boundaries = [0, *block_starts, len(text)]
    blocks: list[str] = []
    continued: list[MentionElement] = []
    for index, (start, end) in enumerate(pairwise(boundaries), 2):
        starting = []
        while pending and (pending[-1].start_char < end or index == len(boundaries)):
            starting.append(pending.pop())
        content = "".join(_render_range(text, start, end, continued, starting))
        blocks.append(f'<p dir="auto">{content}</p>')
        continued = [mention for mention in (*continued, *starting) if mention.end_char > end]
    return blocks


def _render_range(
    text: str, start: int, end: int, continued: list[MentionElement], starting: list[MentionElement]
) -> Iterator[str]:
    """Yield `text[start:end]` with the tags of the mentions that start before it and inside it."""
    stack, position = list(continued), start
    yield from (_render_opening_tag(mention, is_continuation=True) for mention in stack)
    for next_mention in (*starting, None):
        next_start = end if next_mention is None else next_mention.start_char
        while stack and (first_end := min(mention.end_char for mention in stack)) <= next_start:
            # Elements must nest, so a mention that crosses the end of another is closed and reopened.
            depth = next(depth for depth, mention in enumerate(stack) if mention.end_char == first_end)
            yield html.escape(text[position:first_end]) + "</span>" * (len(stack) - depth)
            stack[depth:] = [mention for mention in stack[depth:] if mention.end_char > first_end]
            yield from (_render_opening_tag(mention, is_continuation=True) for mention in stack[depth:])
            position = first_end
        yield html.escape(text[position:next_start])
        position = next_start
        if next_mention is not None:
            stack.append(next_mention)
            yield _render_opening_tag(next_mention)
    yield "</span>" * len(stack)


def _render_opening_tag(mention: MentionElement, is_continuation: bool = False) -> str:
    number, mark = mention.entity_numbers[-1], mention.marks[-1]
    attributes = {
        "class": "mention continuation" if is_continuation else "mention",
        "data-span": f"{mention.start_char} {mention.end_char}",
        "data-entities": " ".join(map(str, mention.entity_numbers)),
        "data-marks": ",".join(mention.marks) if len(mention.marks) > 1 else "",
        "data-mark": mark,
        "data-confidence": "" if mention.confidence is None else f"{mention.confidence:.2f}",
    }
    if number != NOT_A_MENTION:
        attributes |= {"data-entity": str(number), "style": f"--entity:{number}"}
    return "<span" + "".join(f' {name}="{value}"' for name, value in attributes.items() if value) + ">"
