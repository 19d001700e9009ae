"""Extraction of the prose of HTML, with the standard library's HTML5 tokenizer."""

import re
from html.parser import HTMLParser

from coref_g2gt.text.prose import Prose

# fmt: off
_BLOCK_TAGS = frozenset({
    "address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd", "details",
    "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4",
    "h5", "h6", "head", "header", "hgroup", "hr", "html", "legend", "li", "main", "menu", "nav", "ol",
    "optgroup", "option", "p", "pre", "section", "select", "summary", "table", "tbody", "td", "textarea",
    "tfoot", "th", "thead", "title", "tr", "ul", "xmp",
})
_FORMATTING_TAGS = frozenset({
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "data", "del", "dfn", "em", "font", "i", "ins", "mark",
    "nobr", "q", "s", "small", "span", "strike", "strong", "sub", "time", "u", "wbr",
})
"""The tags that can occur inside a word. Any other tag separates words."""
_NON_PROSE_TAGS = frozenset({
    "iframe", "noembed", "noframes", "noscript", "pre", "rp", "rt", "script", "style", "svg", "template",
    "textarea", "xmp",
})
# fmt: on
_INLINE_CODE_TAGS = frozenset({"code", "kbd", "math", "samp", "tt", "var"})
_IMPLICITLY_CLOSED_TAGS = _INLINE_CODE_TAGS | {"rp", "rt"}
_LINE_BREAKS_TO_SPACES = str.maketrans("\r\n\f", "   ")


class HtmlReader(HTMLParser):
    """A parser that appends the prose of HTML to `prose`. An open element persists between fragments."""

    def __init__(self, prose: Prose) -> None:
        super().__init__(convert_charrefs=False)
        self._prose = prose
        self.skipped_tag: str | None = None
        """The tag of the open element whose content is not prose."""
        self._skipped_depth = 0
        self._skipped_texts: list[tuple[str, int]] = []

    def read_fragment(self, fragment: str, source_start: int) -> None:
        """Parse `fragment`, which starts at the offset `source_start` of the source."""
        self._fragment, self._source_start = fragment, source_start
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", fragment))]
        self.reset()
        # The parser does not report the extent of character references, so `Prose` decodes them.
        self.feed(fragment.replace("&", "_"))
        self.close()

    def skip_text(self, text: str, source_start: int) -> None:
        """Record `text` as content of the skipped element."""
        self._skipped_texts.append((text, source_start))

    def close_skipped_element(self) -> None:
        """Resume reading prose."""
        if self.skipped_tag in _INLINE_CODE_TAGS and self._skipped_texts:
            (_, start), (last_text, last_start) = self._skipped_texts[0], self._skipped_texts[-1]
            code = "".join(text for text, _ in self._skipped_texts)
            self._prose.append_code(code, start, last_start + len(last_text))
        self.skipped_tag, self._skipped_depth, self._skipped_texts = None, 0, []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._separate_text(tag)
        if self.skipped_tag is None and (tag in _NON_PROSE_TAGS or tag in _INLINE_CODE_TAGS):
            self.skipped_tag = tag
        self._skipped_depth += tag == self.skipped_tag

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._separate_text(tag)

    def handle_endtag(self, tag: str) -> None:
        self._skipped_depth -= tag == self.skipped_tag
        if not self._skipped_depth or (tag == "ruby" and self.skipped_tag in ("rp", "rt")):
            self.close_skipped_element()
        self._separate_text(tag)

    def handle_data(self, data: str) -> None:
        line_number, column = self.getpos()
        start = self._line_starts[line_number - 1] + column
        text = self._fragment[start : start + len(data)].translate(_LINE_BREAKS_TO_SPACES)
        if self.skipped_tag is None:
            self._prose.append_escaped_text(text, self._source_start + start)
        else:
            self.skip_text(text, self._source_start + start)

    def _separate_text(self, tag: str) -> None:
        if tag in _BLOCK_TAGS and self.skipped_tag in _IMPLICITLY_CLOSED_TAGS:
            self.close_skipped_element()
        if self.skipped_tag is not None or tag in _FORMATTING_TAGS or tag in _INLINE_CODE_TAGS:
            return
        if tag in _BLOCK_TAGS:
            self._prose.end_sentence()
        else:
            self._prose.append_separator("\n" if tag == "br" else " ")


def extract_html_prose(source: str) -> Prose:
    """Return the visible text of an HTML document or fragment, without its code."""
    prose = Prose()
    HtmlReader(prose).read_fragment(source, 0)
    return prose
