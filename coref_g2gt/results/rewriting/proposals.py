"""The proposed edit for each mention, before the minimum confidence and the readability rules apply."""

from dataclasses import dataclass

from coref_g2gt.document import Span
from coref_g2gt.results.rewriting import agreement, filters, verb_forms
from coref_g2gt.results.rewriting.casing import match_capitalisation
from coref_g2gt.results.rewriting.competitors import CompetitorFinder
from coref_g2gt.results.rewriting.context import RewriteContext
from coref_g2gt.results.rewriting.edits import Substitution
from coref_g2gt.results.rewriting.markup import contains_markup, escape_text
from coref_g2gt.results.rewriting.options import RewriteOptions
from coref_g2gt.results.rewriting.phrases import Phrase
from coref_g2gt.results.rewriting.rendering import PhraseRenderer, RenderedText
from coref_g2gt.results.rewriting.selection import PhraseSelector
from coref_g2gt.results.rewriting.speakers import POSSESSIVE_SPEAKER_PRONOUNS, SPEAKER_PRONOUNS, Speakers
from coref_g2gt.text import english

_REPLACEABLE_PRONOUNS = frozenset(
    word for word in english.THIRD_PERSON_PRONOUNS if not word.endswith(("self", "selves"))
)
_POSSESSIVE_PRONOUNS = english.POSSESSIVE_PRONOUNS | POSSESSIVE_SPEAKER_PRONOUNS


@dataclass(frozen=True, slots=True)
class Proposal:
    """The replacement of one mention, with the change to its verb."""

    span: Span
    replacement: RenderedText
    is_possessive: bool
    source: Span | None
    """The words that the replacement copies, or None for a speaker's name or one from the `names` option."""
    substitutions: tuple[Substitution, ...]
    """In text order. They are applied together or not at all."""


class ProposalBuilder:
    """Build the proposal for a mention, under `options`."""

    def __init__(self, context: RewriteContext, options: RewriteOptions) -> None:
        self._context = context
        self._options = options
        self._selector = PhraseSelector(context)
        self._competitors = CompetitorFinder(context, self._selector)
        self._speakers = Speakers(context)
        self._renderer = PhraseRenderer(context, self._selector, self._speakers, options)

    def build_proposal(self, span: Span) -> Proposal | None:
        """Return the proposal for a clustered mention or a pronoun, or None if it must be kept."""
        context, options, (start, end) = self._context, self._options, span
        word = context.get_word(start)
        if start < end:
            is_possessive = context.analyser.strip_possessive(span) != span
        else:
            is_possessive = start in context.determiner_indices or word in _POSSESSIVE_PRONOUNS
        if (
            (is_possessive and not options.possessives)
            or (context.is_quoted[start] and not options.quotations)
            or (
                options.cluster_indices is not None
                and context.cluster_indices.get(span) not in options.cluster_indices
            )
        ):
            return None
        if start < end:
            return self._propose_for_noun_phrase(span, is_possessive) if options.noun_phrases else None
        if word in _REPLACEABLE_PRONOUNS and filters.is_replaceable_pronoun(context, start):
            return self._propose_for_pronoun(start, is_possessive)
        if (
            word in SPEAKER_PRONOUNS
            and options.speaker_names
            and filters.is_replaceable_pronoun(context, start)
        ):
            return self._propose_for_speaker(start, is_possessive)
        return None

    def _propose_for_pronoun(self, index: int, is_possessive: bool) -> Proposal | None:
        context, span = self._context, (index, index)
        is_plural_pronoun = context.get_word(index) in english.PLURAL_PRONOUNS
        if agreement.is_outvoted(context, index):
            return None
        name = self._get_given_name(span)
        ranked_phrases = self._selector.rank_phrases(span)
        if name and not ranked_phrases:
            text = self._renderer.add_possessive_ending(name, is_plural_pronoun) if is_possessive else name
            replacement = RenderedText(text, self._selector.compute_membership_confidence(span))
            return self._assemble_proposal(span, replacement, is_possessive, None, not is_plural_pronoun)
        for phrase, confidence in ranked_phrases:
            if filters.is_tautology(context, index, phrase):
                return None
            if not agreement.agrees_with_pronoun(context, phrase, index):
                continue
            is_singular = not is_plural_pronoun or agreement.is_singular_for_they(context, phrase)
            if rendered := self._render(phrase, span, is_possessive, is_singular):
                confidence /= 2 if self._competitors.is_contested(index, phrase) else 1
                replacement = RenderedText(rendered.text, confidence * rendered.confidence)
                return self._assemble_proposal(
                    span, replacement, is_possessive, None if name else phrase.span, is_singular
                )
        return None

    def _propose_for_noun_phrase(self, span: Span, is_possessive: bool) -> Proposal | None:
        context = self._context
        own_phrase = self._selector.get_phrase(span)
        if own_phrase is None or not filters.is_replaceable_noun_phrase(context, span):
            return None
        is_plural = bool(agreement.is_plural_phrase(context, own_phrase))
        has_given_name = context.cluster_indices[span] in self._options.names
        for phrase, confidence in self._selector.rank_phrases(span):
            if not (phrase.is_name or has_given_name) or not agreement.agrees_with_noun_phrase(
                context, phrase, own_phrase
            ):
                continue
            if rendered := self._render(phrase, span, is_possessive, not is_plural):
                replacement = RenderedText(rendered.text, confidence * rendered.confidence)
                source = None if has_given_name else phrase.span
                return self._assemble_proposal(span, replacement, is_possessive, source, is_singular=False)
        return None

    def _propose_for_speaker(self, index: int, is_possessive: bool) -> Proposal | None:
        speakers, span = self._speakers, (index, index)
        if speakers.is_formula(index) or not (referent := speakers.find_referent(index)):
            return None
        speaker, confidence = referent
        name = self._get_given_name(span) or speakers.get_name(speaker)
        text = self._renderer.add_possessive_ending(name, False) if is_possessive else name
        return self._assemble_proposal(
            span, RenderedText(text, confidence), is_possessive, None, is_singular=True
        )

    def _get_given_name(self, span: Span) -> str | None:
        return self._options.names.get(self._context.cluster_indices.get(span, -1))

    def _render(
        self, phrase: Phrase, span: Span, is_possessive: bool, is_singular: bool
    ) -> RenderedText | None:
        if name := self._get_given_name(span):
            text = self._renderer.add_possessive_ending(name, not is_singular) if is_possessive else name
            return RenderedText(text, 1.0)
        return self._renderer.render_phrase(phrase, span[0], is_possessive)

    def _assemble_proposal(
        self,
        span: Span,
        replacement: RenderedText,
        is_possessive: bool,
        source: Span | None,
        is_singular: bool,
    ) -> Proposal | None:
        """Add the verb's change, capitalisation and escaping to `replacement`."""
        context, (start, end) = self._context, span
        changes_verb = is_singular and context.get_word(start) in ("they", "i", "you")
        verb_changes = verb_forms.inflect_verb_for_singular(context, start) if changes_verb else {}
        if verb_changes is None:
            return None
        text = replacement.text
        if context.words[start] != "I" or context.analyser.is_sentence_start(start):
            text = match_capitalisation(text, context.words[start])
        is_contracted = start == end and context.get_word(end + 1) in verb_forms.CONTRACTIONS
        if is_contracted and (verb := verb_forms.expand_contraction(context, end + 1, is_singular)):
            text, end = f"{text} {verb}", end + 1
        changes = {(index, index): verb for index, verb in verb_changes.items()} | {(start, end): text}
        if any(contains_markup(context, changed_span) for changed_span in changes):
            return None
        substitutions = tuple(
            Substitution(
                context.offsets[first][0],
                context.offsets[last][1],
                escape_text(new_text, context.document.markup),
                replacement.confidence,
                context.cluster_indices.get(span),
            )
            for (first, last), new_text in sorted(changes.items())
        )
        return Proposal(span, replacement, is_possessive, source, substitutions)
