"""Extraction of the proper name from a mention."""

from dataclasses import dataclass

from coref_g2gt.document import Span
from coref_g2gt.text import english
from coref_g2gt.text.mention_analysis import MentionAnalyser

_NON_INTERNAL_WORDS = english.POSTMODIFIER_MARKERS - {"of"} | {"and"}
"""Words that cannot be inside one name. "Of" can, as in "Bank of England"."""


@dataclass(frozen=True, slots=True)
class ProperName:
    """The name that ends a mention: "Dr. Ivo Lund" in "poor Dr. Ivo Lund's"."""

    span: Span
    """From the mention's first proper noun to its end, without a possessive ending."""
    words: tuple[str, ...]
    """The normalised words of `span`: ("dr", "ivo", "lund")."""
    premodifiers: tuple[str, ...]
    """The mention's normalised words before `span`: ("poor",)."""


def extract_proper_name(analyser: MentionAnalyser, mention: Span) -> ProperName | None:
    """Return the name that ends `mention`, or None if it has none.

    There is none if the head is a common noun ("Ivo's sister"), if the mention is a coordination ("Ivo and
    Mia"), or if it has a postmodifier ("Ivo from Leeds").
    """
    if analyser.classify_mention(mention) != "name":
        return None
    start, end = analyser.strip_possessive(mention)
    name_start = next((index for index in range(start, end) if analyser.is_proper_noun(index, False)), end)
    words = analyser.get_normalised_words((name_start, end))
    premodifiers = analyser.get_normalised_words((start, name_start - 1))
    if not _NON_INTERNAL_WORDS.isdisjoint(words) or not english.POSTMODIFIER_MARKERS.isdisjoint(premodifiers):
        return None
    words = tuple(filter(None, words))  # A full stop is normalised to "".
    return ProperName((name_start, end), words, premodifiers) if words else None
