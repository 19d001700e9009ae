"""Disambiguation of "her" and "his": a possessive determiner ("her dog") or a whole noun phrase."""

from collections.abc import Collection
from itertools import chain

from coref_g2gt.document import Clusters, Span
from coref_g2gt.text import english
from coref_g2gt.text.mention_analysis import MentionAnalyser

_NOUNS_ENDING_IN_LY = ("family", "belly", "reply", "ally", "folly", "supply")


def find_possessive_determiners(
    analyser: MentionAnalyser, clusters: Clusters, detected_spans: Collection[Span] = ()
) -> set[int]:
    """Return the indices of each "her" and "his" that is the determiner of a following noun.

    The word is a determiner if it starts a longer span of `clusters` or `detected_spans`. Otherwise it is not
    one if a detected span starts at the next word ("gave her flowers"), and else the adjacent words decide.
    `detected_spans` are the spans that a model takes for mentions, including singletons.
    """
    phrase_starts = {start for start, end in chain(detected_spans, *clusters) if end > start}
    detected_starts = {start for start, _ in detected_spans}
    return {
        index
        for index in range(len(analyser.words))
        if analyser.get_lowercase_word(index) in ("her", "his")
        and (
            index in phrase_starts
            or (index + 1 not in detected_starts and not _ends_noun_phrase(analyser, index))
        )
    }


def _ends_noun_phrase(analyser: MentionAnalyser, index: int) -> bool:
    """Return True if the adjacent words show that no noun belongs to the pronoun at `index`."""
    previous_word, next_word, second_word = (analyser.get_lowercase_word(index + step) for step in (-1, 1, 2))
    is_punctuation = not next_word[:1].isalnum() and next_word not in ('"', "$")
    if is_punctuation or next_word in english.OBJECT_PRONOUN_FOLLOWERS:
        return True
    if next_word.endswith("ly") and next_word not in _NOUNS_ENDING_IN_LY:
        # An adverb ("thanked her warmly."), unless the phrase continues ("her lovely dog").
        is_phrase_end = not second_word[:1].isalnum() or second_word in english.OBJECT_PRONOUN_FOLLOWERS
        return is_phrase_end and second_word not in ("and", ",")
    if next_word == '"':
        return (
            not second_word[:1].isalpha()
            or second_word in english.PRONOUNS
            or second_word.endswith(("said", "ed"))
        )
    return previous_word in english.BARE_INFINITIVE_GOVERNORS and next_word in english.BARE_COMPLEMENTS
