"""Extraction of the prose of Markdown, with pulldown-cmark (through pyromark), which reports offsets."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyromark
from pyromark import Options

from coref_g2gt.text.html_prose import HtmlReader
from coref_g2gt.text.prose import CharRange, Prose

# The parser's own front matter option also matches prose between two thematic breaks.
_FRONT_MATTER_PATTERN = re.compile(
    r"\ufeff?(?:(?:---[ \t]*\r?\n(?=[ \t]*(?:[#{]|[^\n:]*:)).*?^(?:---|\.\.\.)"
    r"|\+\+\+[ \t]*\r?\n.*?^\+\+\+)[ \t]*\r?$)?",
    re.DOTALL | re.MULTILINE,
)
_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
)
_INLINE_ELEMENTS = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image"})
_CODE_EVENTS = frozenset({"Code", "InlineMath", "DisplayMath"})
_PRONOUN_LABEL_PATTERN = re.compile(r"\[(?:s?he|hi[ms]|hers?|its?|the[ym]|theirs?)\](?:\[\])?", re.IGNORECASE)


def extract_markdown_prose(source: str) -> Prose:
    """Return the prose of a GitHub Flavored Markdown document, including that of its embedded HTML."""
    prose = Prose()
    html_reader = HtmlReader(prose)
    html_lines: list[CharRange] = []
    skipped_depth, has_inline_html = 0, False
    for kind, value, start, end in _parse_events(source):
        element, attributes = _split_variant(value) if kind in ("Start", "End") else ("", {})
        if skipped_depth:
            skipped_depth += (kind == "Start") - (kind == "End")
        elif kind == "Html":
            html_lines.append((start, end))
        elif kind == "InlineHtml":
            has_inline_html = has_inline_html or html_reader.skipped_tag is None
            html_reader.read_fragment(_blank_quote_markers(source[start:end]), start)
        elif kind == "Rule" or (element and element not in _INLINE_ELEMENTS):
            if html_lines:
                html_reader.read_fragment(_join_lines(source, html_lines), html_lines[0][0])
            elif has_inline_html:  # An unclosed inline tag, as in "the <script> tag", ends with its block.
                html_reader.close_skipped_element()
            html_lines, has_inline_html = [], False
            skipped_depth = kind == "Start" and element == "CodeBlock"
            prose.end_sentence()
        elif html_reader.skipped_tag is not None:
            if kind == "Text":
                html_reader.skip_text(source[start:end], start)
        elif kind == "Text":
            prose.append_text(value if len(value) == end - start else value[:1], start, end)
        elif kind in _CODE_EVENTS:
            prose.append_code(value, start, end)
        elif kind == "Start" and element == "Image":
            prose.append_separator(" ")
            skipped_depth = 1
        elif kind == "Start" and element == "Link" and _is_destination(attributes, source, start, end):
            prose.append_code(source[start:end], start, end)
            skipped_depth = 1
        elif kind in ("SoftBreak", "HardBreak", "FootnoteReference"):
            prose.append_separator(" " if kind == "FootnoteReference" else "\n")
    return prose


def _parse_events(source: str) -> Iterator[tuple[str, Any, int, int]]:
    """Yield the kind, value and character range of each event after the front matter."""
    front_matter = _FRONT_MATTER_PATTERN.match(source)
    body_start = front_matter.end() if front_matter else 0
    # These substitutions preserve the length. The parser rejects surrogates, and does not end a line at CR.
    body = re.sub("[\0\ud800-\udfff]", "\ufffd", re.sub("\r(?!\n)", "\n", source[body_start:]))
    is_first_byte = np.frombuffer(body.encode(), dtype=np.uint8) & 0xC0 != 0x80
    char_offsets = np.cumsum(np.concatenate([[False], is_first_byte]), dtype=np.int32) + body_start
    for event, byte_range in pyromark.events_with_range(body, options=_OPTIONS):
        kind, value = _split_variant(event)
        yield kind, value, char_offsets.item(byte_range["start"]), char_offsets.item(byte_range["end"])


def _split_variant(variant: Any) -> tuple[str, Any]:
    """Return the name and the value of a Rust enum variant, which is a string or a dict with one key."""
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))


def _is_destination(link: dict[str, Any], source: str, start: int, end: int) -> bool:
    """Return True if the link's text is its URL, or is a reference label that an edit would change."""
    is_pronoun_label = _PRONOUN_LABEL_PATTERN.fullmatch(source, start, end) is not None
    return is_pronoun_label or link["link_type"] in ("Autolink", "Email")


def _blank_quote_markers(tag: str) -> str:
    """Replace the block quote markers inside a multi-line tag by spaces."""
    return re.sub(r"(?<=\n)[ \t>]+(?=.)", lambda match: " " * len(match[0]), tag)


def _join_lines(source: str, lines: list[CharRange]) -> str:
    """Return the source of an HTML block, with spaces for the container markers between its `lines`."""
    parts, offset = [], lines[0][0]
    for start, end in lines:
        parts += [" " * (start - offset), source[start:end]]
        offset = end
    return "".join(parts)
