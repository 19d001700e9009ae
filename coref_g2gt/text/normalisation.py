"""Normalisation of typographic variants and Penn Treebank escapes."""

_TREEBANK_ESCAPES = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
    "/.": ".", "/?": "?", "/-": "-", "``": '"', "''": '"',
}  # fmt: skip

CHARACTER_NORMALISATION_TABLE = {
    **dict.fromkeys(map(ord, "\u2018\u2019\u201a\u02bc"), "'"),
    **dict.fromkeys(map(ord, "\u201c\u201d\u201e"), '"'),
    # JSON can encode a lone surrogate, which tokenizers reject.
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
}
"""A table for `str.translate` that preserves a text's length."""


def normalise_word(word: str) -> str:
    """Return the model's input form of `word`: unescaped, and with ASCII quotation marks."""
    return _TREEBANK_ESCAPES.get(word) or word.translate(CHARACTER_NORMALISATION_TABLE)
