"""Detection of code and URLs in text that has no markup language."""

import re

from coref_g2gt.text.prose import CharRange

_BACKTICK_FENCE_PATTERN = re.compile(
    r"^[ \t>]*+(?:[-*+] +|\d{1,9}[.)] +)?(?P<fence>`{3,}+)(?P<info>[^`\n]*+)$"
    r"|(?<![`\n])(?P<trailing_fence>`{3,}+)(?P<language>[\w+#-]*+)[ \t\r]*+$",
    re.MULTILINE,
)
# Tildes also underline headings and separate scenes, so a block needs a closing fence and must look like one.
_TILDE_OPENING_PATTERN = re.compile(
    r"(?:^[ \t>]*+(~{3,}+) ?[\w+#-]++|(?:\A|(?<=\n\n)|(?<=\n\r\n)|(?<=:\n)|(?<=:\r\n))[ \t>]*+(~{3,}+))"
    r"[ \t\r]*+\n(?=[ \t]*+\S)",
    re.MULTILINE,
)
_TILDE_CLOSING_PATTERN = re.compile(r"^[ \t>]*+~{3,}+[ \t\r]*+$", re.MULTILINE)
# The lookarounds exclude backticks that open a quotation, as in `this' and ``this''.
_INLINE_CODE_PATTERN = re.compile(r"(?<![\w`])(`{1,3}+)[^`\s][^`\n]*+(?<![\s(\[\"'-])\1(?!`|\w\w)")
_URL_PATTERN = re.compile(
    r"(?<![A-Za-z0-9@])(?:[a-z][a-z0-9+]{1,15}://|www\.|mailto:|data:[a-z]{1,15}/)"
    r"[^\s<>\"`\u201c\u201d\u2014\u3000-\u303f\uff00-\uffef]+",
    re.IGNORECASE,
)
_URL_TRAILING_PUNCTUATION = ".,;:!?'*_)]}\u2019\u2026"


def find_fenced_code(text: str) -> list[CharRange]:
    """Return the ranges of the fenced code blocks, including their fences.

    A backtick fence that starts a line and is never closed extends to the end of the text.
    """
    ranges: list[CharRange] = []
    opening, fence_length = None, 0
    for match in _BACKTICK_FENCE_PATTERN.finditer(text) if "```" in text else ():
        group = "fence" if match["fence"] else "trailing_fence"
        if opening is not None:
            if len(match[group]) >= fence_length and not (match["info"] or match["language"] or "").strip():
                ranges.append((opening, match.end(group)))
                opening = None
        elif "''" not in (match["info"] or "") and (match["fence"] or _opens_block(text, match)):
            opening, fence_length = match.start(), len(match[group])
    if opening is not None:
        ranges.append((opening, len(text)))
    if "~~~" not in text:
        return ranges
    text, offset = blank_ranges(text, ranges), 0
    while (first := _TILDE_OPENING_PATTERN.search(text, offset)) and (
        last := _TILDE_CLOSING_PATTERN.search(text, first.end())
    ):
        ranges.append((first.start(), offset := last.end()))
    return sorted(ranges)


def _opens_block(text: str, match: re.Match[str]) -> bool:
    """Return True if a fence at the end of a line follows a space, and does not close inline code."""
    line_start = text.rfind("\n", 0, match.start()) + 1
    return text[match.start() - 1] == " " and "```" not in text[line_start : match.start()]


def find_inline_code(text: str) -> list[CharRange]:
    """Return the ranges of the code spans between backticks on one line."""
    return [match.span() for match in _INLINE_CODE_PATTERN.finditer(text)] if "`" in text else []


def find_urls(text: str) -> list[CharRange]:
    """Return the ranges of the URLs that have a scheme or start with `www.`, without trailing punctuation."""
    ranges = []
    for match in _URL_PATTERN.finditer(text):
        url = match[0].rstrip(_URL_TRAILING_PUNCTUATION)
        has_parenthesis = url.count("(") > url.count(")") and match[0].startswith(")", len(url))
        ranges.append((match.start(), match.start() + len(url) + has_parenthesis))
    return ranges


def blank_ranges(text: str, ranges: list[CharRange], prefix: str = "", padding: str = " ") -> str:
    """Replace each of the sorted `ranges` by `prefix`, followed by `padding` to preserve all offsets."""
    parts, offset = [], 0
    for start, end in ranges:
        if end > (start := max(start, offset)):
            parts += [text[offset:start], prefix[: end - start].ljust(end - start, padding)]
            offset = end
    return "".join([*parts, text[offset:]])
