"""The capitalisation of a phrase that moves from the start of a sentence, or to it."""

from functools import cached_property

from coref_g2gt.results.rewriting.context import RewriteContext
from coref_g2gt.results.rewriting.phrases import Phrase
from coref_g2gt.text import english, nouns

_COMMON_ADJECTIVES = english.parse_word_set(
    """
    bad big black blue cheap cold dark deep early free fresh good green hard high hot large late little long
    low modern new old poor raw red rich short small soft solar strong white wild young
    """
)
_COMMON_SUFFIXES = (
    "al",
    "ous",
    "ive",
    "ful",
    "less",
    "ble",
    "ed",
    "ing",
    "ary",
    "ic",
    "tion",
    "sion",
    "ment",
    "ity",
)


def match_capitalisation(replacement: str, original: str) -> str:
    """Capitalise `replacement` if `original` is capitalised, unless it has mixed case, like "eBay"."""
    if original[:1].isupper() and replacement.split()[0].islower():
        return replacement[0].upper() + replacement[1:]
    return replacement


class Truecaser:
    """Restore the case that a phrase's first word has in the middle of a sentence."""

    def __init__(self, context: RewriteContext) -> None:
        self._context = context

    @cached_property
    def _medial_words(self) -> set[str]:
        is_sentence_start = self._context.analyser.is_sentence_start
        return {word for index, word in enumerate(self._context.words) if not is_sentence_start(index)}

    def get_first_word(self, phrase: Phrase) -> str:
        """Return the first word of `phrase`. It keeps its capital unless it is evidently a common word."""
        context, (start, end) = self._context, phrase.span
        word, lowercase = context.words[start], context.get_word(start)
        if word != "A" and not word.istitle():
            return word
        if start < end and lowercase in english.DETERMINERS | english.NON_NAME_WORDS:
            return lowercase if context.analyser.is_sentence_start(start) or not phrase.is_name else word
        if not context.analyser.is_sentence_start(start) or (phrase.is_name and start == phrase.head):
            return word
        next_word = context.words[start + 1] if start < end else ""
        if next_word.istitle() or context.get_word(start + 1) in ("'s", "and", ","):
            return lowercase if lowercase in self._medial_words and not next_word.istitle() else word
        if word in self._medial_words:
            return word
        is_common = (
            start == end
            or lowercase in self._medial_words
            or lowercase in _COMMON_ADJECTIVES
            or lowercase.endswith(_COMMON_SUFFIXES)
            or (start == phrase.head and bool(nouns.is_plural_noun(lowercase)))
        )
        return word.lower() if is_common else word
