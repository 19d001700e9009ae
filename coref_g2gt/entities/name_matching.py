"""The relation between two proper names, from their spelling alone."""

from difflib import SequenceMatcher
from enum import IntEnum
from functools import cache
from itertools import product

from nicknames import NickNamer

from coref_g2gt.entities import name_lexicon as lexicon
from coref_g2gt.entities.name_parsing import EntityName
from coref_g2gt.text import english

_MIN_SPELLING_SIMILARITY = 0.88


class NameMatch(IntEnum):
    """The evidence that two names denote one entity, in ascending order."""

    CONFLICT = 0
    """No entity has both names: "Mr Lund" and "Mrs Lund", or "Ana Lund" and "Mia Lund"."""
    UNRELATED = 1
    COMPATIBLE = 2
    """The spelling permits a link, but does not justify one: "the Hall" and "Lund Hall"."""
    SHORT_FORM = 3
    ACRONYM = 4
    IDENTICAL = 5


def match_names(first: EntityName, second: EntityName, entity_type: str | None) -> NameMatch:
    """Return the relation between two names, if both denote an entity of `entity_type`.

    `entity_type` is "person" for any animate entity, and None if it is unknown.
    """
    if first == second:
        return NameMatch.IDENTICAL
    if any(english.are_titles_incompatible(*titles) for titles in product(first.titles, second.titles)):
        return NameMatch.CONFLICT
    short, full = sorted((first, second), key=lambda name: (len(name.words), name.words, name.titles))
    if not short.words:
        return (
            NameMatch.COMPATIBLE if short.titles[-1] in (*full.titles, *full.words) else NameMatch.UNRELATED
        )
    if short.words == full.words and len(short.words) > 1:
        return NameMatch.IDENTICAL
    if short.is_office or full.is_office:
        shares_title = not set(short.titles).isdisjoint(full.titles) and short.is_office != full.is_office
        return NameMatch.COMPATIBLE if shares_title else NameMatch.UNRELATED
    if short.is_acronym and short.words[0] in list_acronyms(full):
        return NameMatch.ACRONYM
    if entity_type == "person" or (entity_type is None and (is_personal_name(full) or short.titles)):
        match = _match_personal_names(short, full)
    else:
        match = _match_other_names(short, full, entity_type)
    is_misspelling = match == NameMatch.UNRELATED and _are_spellings_similar(short.words[-1], full.words[-1])
    return NameMatch.COMPATIBLE if is_misspelling else match


def list_acronyms(name: EntityName) -> set[str]:
    """Return the initials of a name of several words, with and without its function words."""
    content_words = [word for word in name.words if word not in english.FUNCTION_WORDS]
    variants = [name.words, content_words, [word for word in name.words if word != "the"]]
    return {"".join(word[0] for word in words) for words in variants if len(content_words) > 1}


def list_formal_names(word: str) -> set[str]:
    """Return the given names of which `word` is a nickname: "robert" for "bob"."""
    return _load_nicknames().canonicals_of(word)


def is_personal_name(name: EntityName) -> bool:
    """Return whether a name has a title, or starts with an English given name and ends like no location."""
    if name.titles:
        return True
    is_given_name = bool(_load_nicknames().nicknames_of(name.words[0]) or list_formal_names(name.words[0]))
    return is_given_name and name.words[-1] not in lexicon.NON_PERSON_NOUNS


@cache
def _load_nicknames() -> NickNamer:
    return NickNamer()


def _match_personal_names(short: EntityName, full: EntityName) -> NameMatch:
    short_words, full_words = (
        [word for word in name.words if word not in lexicon.GENERATION_SUFFIXES] or name.words
        for name in (short, full)
    )
    short_suffix, full_suffix = (
        lexicon.GENERATION_SUFFIXES.intersection(name.words) for name in (short, full)
    )
    if short_suffix and full_suffix and short_suffix != full_suffix:
        return NameMatch.CONFLICT
    is_institution = full_words[-1] in lexicon.NON_PERSON_NOUNS and not full.titles
    if is_institution and short_words[-1] != full_words[-1]:  # "Lund" and "Lund Hall"
        is_given_name = len(full_words) == 2 and not short.titles and is_personal_name(short)
        return NameMatch.COMPATIBLE if is_given_name else NameMatch.CONFLICT
    if len(short_words) > 1:
        if short_words == full_words[-len(short_words) :] or short_words == full_words[: len(short_words)]:
            return NameMatch.SHORT_FORM if short_suffix == full_suffix else NameMatch.COMPATIBLE
        if not _are_given_names_equivalent(short_words[0], full_words[0]):
            return NameMatch.CONFLICT
        if short_words[-1] != full_words[-1]:
            return NameMatch.UNRELATED  # A surname can change.
        has_other_middle_name = len(short_words) > 2 and short_words[1][0] != full_words[1][0]
        return NameMatch.CONFLICT if has_other_middle_name else NameMatch.SHORT_FORM
    word = short_words[0]
    if "of" in full_words and word != full_words[0]:
        return NameMatch.UNRELATED
    if word == full_words[-1]:
        # A bare surname rarely denotes "Mrs Lund", and "Mrs Lund" rarely denotes a bare "Lund".
        is_ambiguous = len(full_words) == 1 and {short.gender, full.gender} == {"feminine", None}
        is_given_name = is_personal_name(EntityName((word,))) and "mrs" not in (*short.titles, *full.titles)
        return NameMatch.COMPATIBLE if is_ambiguous and not is_given_name else NameMatch.SHORT_FORM
    is_surname = not lexicon.SURNAME_HONORIFICS.isdisjoint(short.titles)
    if word == full_words[0]:
        return NameMatch.COMPATIBLE if is_surname or len(full_words) > 3 else NameMatch.SHORT_FORM
    if len(word) > 1 and len(full_words[0]) > 1 and _are_given_names_equivalent(word, full_words[0]):
        # Many nicknames are also given names, so two single words need the network's link.
        is_nickname = len(full_words) > 1 and full_words[0] in list_formal_names(word) and not is_surname
        return NameMatch.SHORT_FORM if is_nickname else NameMatch.COMPATIBLE
    return NameMatch.COMPATIBLE if word in full_words else NameMatch.UNRELATED


def _are_spellings_similar(first: str, second: str) -> bool:
    first, second = sorted((first, second))  # The ratio is not symmetric.
    is_comparable = first != second and first[0] == second[0] and min(len(first), len(second)) >= 6
    return is_comparable and SequenceMatcher(None, first, second).ratio() >= _MIN_SPELLING_SIMILARITY


def _are_given_names_equivalent(first: str, second: str) -> bool:
    is_initial = min(len(first), len(second)) == 1 and first[0] == second[0]
    return (
        first == second
        or is_initial
        or first in list_formal_names(second)
        or second in list_formal_names(first)
    )


def _match_other_names(short: EntityName, full: EntityName, entity_type: str | None) -> NameMatch:
    if short.words == full.words:
        return NameMatch.IDENTICAL
    extra_words = set(full.words).difference(short.words)
    if not set(short.words) <= set(full.words):
        shared_words = set(short.words).intersection(full.words) - english.FUNCTION_WORDS
        return NameMatch.COMPATIBLE if len(shared_words) > 2 else NameMatch.UNRELATED
    if extra_words <= lexicon.DIRECTIONS and short.words[-1] not in lexicon.NON_PERSON_NOUNS:
        return NameMatch.COMPATIBLE if entity_type == "organization" else NameMatch.UNRELATED
    if full.words[-1] in extra_words & lexicon.LOCATION_NOUNS and entity_type != "place":
        return NameMatch.UNRELATED
    size = len(short.words)
    is_affix = short.words in (full.words[:size], full.words[-size:])
    is_distinctive = not lexicon.NON_PERSON_NOUNS.issuperset(short.words) and "of" not in extra_words
    if is_affix and is_distinctive and entity_type == "organization":
        return NameMatch.SHORT_FORM
    return NameMatch.COMPATIBLE
