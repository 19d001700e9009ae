"""The interaction of edits with Markdown and HTML."""

import html
import re

from coref_g2gt.document import Span
from coref_g2gt.results.rewriting.context import RewriteContext

_MARKDOWN_SYNTAX_PATTERN = re.compile(
    r"[\\`*\[\]<>|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#+=-]|(?<=^\d)[.)](?= )|(?<=^\d\d)[.)](?= )"
)
_CODE_PATTERN = re.compile(r"`|<code|://")
_MAX_CODE_DISTANCE = 300
"""In characters."""


def escape_text(text: str, markup: str | None) -> str:
    """Escape `text` so that it is literal in a document with the given `markup`."""
    if markup == "html":
        return html.escape(text, quote=False)
    return _MARKDOWN_SYNTAX_PATTERN.sub(r"\\\g<0>", text) if markup == "markdown" else text


def contains_markup(context: RewriteContext, span: Span) -> bool:
    """Return True if the span's source has anything but its words and whitespace."""
    first, last = span
    source = context.text[context.offsets[first][0] : context.offsets[last][1]]
    return "".join(source.split()) != "".join(context.words[first : last + 1])


def follows_code(context: RewriteContext, index: int, min_offset: int = 0) -> bool:
    """Return True if code or a URL is shortly before the word at `index`, from character `min_offset` on."""
    offset = context.offsets[index][0]
    return (
        _CODE_PATTERN.search(context.text, max(min_offset, offset - _MAX_CODE_DISTANCE), offset) is not None
    )
