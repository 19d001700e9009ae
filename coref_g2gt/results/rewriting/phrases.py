"""Extraction of a whole, short noun phrase from a mention, without a parser."""

from dataclasses import dataclass, replace

from coref_g2gt.document import Span
from coref_g2gt.results.rewriting import boundaries, noun_phrase_checks
from coref_g2gt.results.rewriting.context import RewriteContext
from coref_g2gt.text import nouns
from coref_g2gt.text.english import parse_word_set

type PhraseKey = tuple[str, ...]
"""A phrase's lowercase words, without its article and punctuation."""

_MAX_WORDS = 9
_MAX_COORDINATION_WORDS = 12

_ARTICLES = parse_word_set("the a an this that these those")
_LEADING_MODIFIERS = parse_word_set("all even only just also and but especially about almost nearly")
_INDEFINITE_DETERMINERS = parse_word_set("a an another one")
_QUANTIFIERS = parse_word_set("some many several most both few various such more multiple numerous")


@dataclass(frozen=True, slots=True)
class Phrase:
    """The part of a mention that can replace a pronoun."""

    mention: Span
    span: Span
    """The words to copy."""
    determiner: str
    """A word to put before `span`, in place of an indefinite determiner, or ""."""
    head: int
    key: PhraseKey
    is_name: bool
    is_coordination: bool


def extract_phrase(context: RewriteContext, mention: Span) -> Phrase | None:
    """Return the mention's replacement phrase, or None for a pronoun, a verb, a clause or a quantifier."""
    get_word, analyser = context.get_word, context.analyser
    cluster_index = context.cluster_indices.get(mention)
    is_plural = cluster_index is None or context.has_plural_pronoun[cluster_index]
    start, mention_end = analyser.strip_possessive(mention)
    while start < mention_end and (get_word(start) in _LEADING_MODIFIERS or get_word(start) in "\"'(*_"):
        start += 1
    end = boundaries.strip_trailing_words(
        context, start, boundaries.find_clause_boundary(context, start, mention_end, is_plural) - 1
    )
    if name_phrase := _extract_appositive_name(context, mention, end):
        return name_phrase
    if (
        get_word(end + 1) == "("
        and end < mention_end
        and boundaries.continues_after_parenthesis(context, end, mention_end)
    ):
        return None
    head = boundaries.find_head(context, start, end)
    has_plural_head = nouns.is_plural_noun(get_word(head)) is True
    conjunction = next((index for index in range(start + 1, mention_end) if get_word(index) == "and"), None)
    is_coordination = is_plural and conjunction is not None and (conjunction < head or not has_plural_head)
    if is_coordination and conjunction is not None and conjunction > end:  # "Ana, who sang, and Tom"
        return None
    is_name = analyser.is_proper_noun(head, is_plural)
    if not is_coordination:
        end = boundaries.shorten_postmodifier(context, start, head, end, is_name)
        if is_name:
            classes = set() if cluster_index is None else context.pronoun_classes[cluster_index]
            start = boundaries.skip_description(
                context, start, head, not classes.isdisjoint(("feminine", "masculine"))
            )
    max_words = _MAX_COORDINATION_WORDS if is_coordination else _MAX_WORDS
    if end - start >= max_words or not noun_phrase_checks.is_noun_phrase(
        context, (start, end), head, is_plural
    ):
        return None

    determiner = ""
    if not is_coordination:
        determiner, start = _make_definite(context, start, head, is_plural)
        next_word = get_word(end + 1) if end < mention_end else ""
        is_restricted = next_word.isalpha() and next_word not in boundaries.TRAILING_MODIFIERS
        if is_restricted and not (determiner or is_name) and noun_phrase_checks.is_bare(context, start, head):
            determiner = "these" if has_plural_head else "the"  # "Workers who strike" are not all workers.
    words = analyser.get_normalised_words((start, end))
    key = tuple(word for word in words if word not in _ARTICLES and any(map(str.isalnum, word)))
    if not key or key == ("people",):  # It names no one.
        return None
    return Phrase(mention, (start, end), determiner, head, key, is_name, is_coordination)


def _extract_appositive_name(context: RewriteContext, mention: Span, end: int) -> Phrase | None:
    """Return the name that follows the word `end` in "her surgeon, Alice Ward" or "a ship named Vega"."""
    start, next_word = end + 2, context.get_word(end + 1)
    follows_role = (
        next_word == "," and context.words[end].islower() and nouns.is_person_noun(context.get_word(end))
    )
    if start > mention[1] or not (follows_role or next_word in ("named", "called")):
        return None
    phrase = extract_phrase(context, (start, mention[1])) if context.words[start].istitle() else None
    return (
        replace(phrase, mention=mention) if phrase and phrase.is_name and not phrase.is_coordination else None
    )


def _make_definite(context: RewriteContext, start: int, head: int, is_plural: bool) -> tuple[str, int]:
    """Return the determiner that replaces an indefinite one, or "", and the first word index to copy."""
    first_word, second_word, third_word = map(context.get_word, range(start, start + 3))
    has_plural_head = nouns.is_plural_noun(context.get_word(head)) is True
    if start == head or context.analyser.is_proper_noun(start, is_plural):
        return "", start
    if first_word in _INDEFINITE_DETERMINERS:
        return "the", min(head, start + 1 + (second_word == "few"))
    if first_word in _QUANTIFIERS:
        return "these" if has_plural_head else "the", start + 1
    if first_word in _ARTICLES and "same" in (second_word, third_word) and start + 2 <= head:
        return "the", min(head, start + 2 + (third_word == "same"))
    is_numeral = first_word in noun_phrase_checks.NUMERALS or first_word.replace(",", "").isdigit()
    return "the" if has_plural_head and is_numeral else "", start
