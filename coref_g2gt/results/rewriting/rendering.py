"""The text of a replacement: its phrase, adapted to the position that it is copied to."""

from typing import NamedTuple

from coref_g2gt.document import Span
from coref_g2gt.results.rewriting.agreement import agrees_with_pronoun, is_plural_phrase
from coref_g2gt.results.rewriting.casing import Truecaser
from coref_g2gt.results.rewriting.context import RewriteContext
from coref_g2gt.results.rewriting.options import RewriteOptions
from coref_g2gt.results.rewriting.phrases import Phrase
from coref_g2gt.results.rewriting.selection import PhraseSelector
from coref_g2gt.results.rewriting.speakers import DEICTIC_PRONOUNS, POSSESSIVE_SPEAKER_PRONOUNS, Speakers
from coref_g2gt.results.source_text import get_separator
from coref_g2gt.text import english

_MAX_POSSESSOR_WORDS = 4
_ARTICLES = ("the", "this", "that", "these", "those")


class RenderedText(NamedTuple):
    """A replacement's text, and the probability that it is right."""

    text: str
    confidence: float


class PhraseRenderer:
    """Format phrases on one line, without markup, and cased for the middle of a sentence."""

    def __init__(
        self, context: RewriteContext, selector: PhraseSelector, speakers: Speakers, options: RewriteOptions
    ) -> None:
        self._context = context
        self._selector = selector
        self._speakers = speakers
        self._options = options
        self._truecaser = Truecaser(context)
        text = context.text
        self._apostrophe = "\u2019" if text.count("\u2019") + text.count("\u201d") > text.count("'") else "'"

    def add_possessive_ending(self, text: str, is_plural: bool) -> str:
        """Return `text` with "'s" or, for a plural that ends in "s", with an apostrophe."""
        if text.endswith(("'s", "\u2019s")):  # "McDonald's"
            return text
        return text + self._apostrophe + ("" if is_plural and text.endswith("s") else "s")

    def render_phrase(
        self, phrase: Phrase, target_index: int, is_possessive: bool, is_nested: bool = False
    ) -> RenderedText | None:
        """Return the text that expresses `phrase` at the word `target_index`, or None if there is none.

        Its confidence is the product over the pronouns inside the phrase that had to be replaced.
        """
        context = self._context
        start, end = phrase.span
        if start <= target_index <= end:
            return None
        parts, confidence, previous_index = [phrase.determiner], 1.0, -1
        for index in self._select_word_indices(phrase, is_possessive):
            separator: str | None = " "
            if index == previous_index + 1 > 0:
                separator = get_separator(context.get_gap(index), *context.words[index - 1 : index + 1])
            if separator is None and context.get_word(index - 1) not in _ARTICLES:
                return None  # The phrase is incomplete without the code that it contains.
            if (word := self._render_word(phrase, index, target_index, is_nested)) is None:
                return None
            parts += [" " if separator is None else separator, word.text]
            confidence, previous_index = confidence * word.confidence, index
        text = " ".join("".join(parts).split())
        if is_possessive:
            is_plural = is_plural_phrase(context, phrase)
            if is_plural is None:
                is_plural = context.get_word(target_index) in english.PLURAL_PRONOUNS
            text = self.add_possessive_ending(text, is_plural)
        return RenderedText(text, confidence)

    def _select_word_indices(self, phrase: Phrase, is_possessive: bool) -> list[int]:
        """Return the words to copy. A long possessor is shortened: "the waiter's tips"."""
        (start, end), head = phrase.span, phrase.head
        get_word = self._context.get_word
        has_article = get_word(start) in _ARTICLES
        if (
            is_possessive
            and (has_article or phrase.determiner)
            and not (phrase.is_name or phrase.is_coordination)
        ):
            if head - start + bool(phrase.determiner) >= _MAX_POSSESSOR_WORDS and get_word(head - 1) != "-":
                return [start, head] if has_article else [head]
            end = head if get_word(end).isalpha() else end
        return list(range(start, end + 1))

    def _render_word(
        self, phrase: Phrase, index: int, target_index: int, is_nested: bool
    ) -> RenderedText | None:
        context = self._context
        word, lowercase = context.words[index], context.get_word(index)
        is_pronoun_case = word in (lowercase, "I") or (index == phrase.span[0] and word.istitle())
        is_numeral = word == "I" and context.get_word(index - 1) != "and" and index > phrase.span[0]
        if lowercase in DEICTIC_PRONOUNS and is_pronoun_case and not is_numeral:
            return self._render_deictic_pronoun(index, target_index)
        if lowercase in english.THIRD_PERSON_PRONOUNS and is_pronoun_case:
            return None if is_nested else self._render_nested_pronoun(phrase, index, target_index)
        is_first = index == phrase.span[0] and not phrase.determiner
        return RenderedText(self._truecaser.get_first_word(phrase) if is_first else word, 1.0)

    def _render_deictic_pronoun(self, index: int, target_index: int) -> RenderedText | None:
        is_possessive = self._context.get_word(index) in POSSESSIVE_SPEAKER_PRONOUNS
        if (
            self._options.speaker_names
            and is_possessive
            and (referent := self._speakers.find_referent(index))
        ):
            speaker, confidence = referent
            name = self._options.names.get(self._context.cluster_indices.get((index, index), -1))
            return RenderedText(
                self.add_possessive_ending(name or self._speakers.get_name(speaker), False), confidence
            )
        transferred = self._speakers.transfer_pronoun(index, target_index)
        return transferred and RenderedText(*transferred)

    def _render_nested_pronoun(
        self, outer_phrase: Phrase, index: int, target_index: int
    ) -> RenderedText | None:
        """Replace the pronoun of "his sister". If its entity has no phrase, the pronoun is copied."""
        context = self._context
        span: Span = (index, index)
        word = context.get_word(index)
        if span not in context.cluster_indices:
            return RenderedText(word, 1.0)
        cluster_index = context.cluster_indices[span]
        is_possessive = word in english.POSSESSIVE_PRONOUNS or index in context.determiner_indices
        if name := self._options.names.get(cluster_index):
            text = self.add_possessive_ending(name, word == "their") if is_possessive else name
            return RenderedText(text, self._selector.compute_membership_confidence(span))
        ranked_phrases = self._selector.rank_phrases(span)
        if not ranked_phrases or ranked_phrases[0].phrase.span[0] in range(outer_phrase.span[0], index):
            return RenderedText(word, 1.0)  # In "Ivo and his sister", the antecedent is copied too.
        for phrase, confidence in ranked_phrases:
            rendered = self.render_phrase(phrase, target_index, is_possessive, is_nested=True)
            if rendered and agrees_with_pronoun(context, phrase, index):
                return RenderedText(rendered.text, confidence * rendered.confidence)
        return None
