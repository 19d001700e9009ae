"""Rewriting of a whole text, and of its messages."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace

from coref_g2gt.document import Span
from coref_g2gt.results.rewriting.context import RewriteContext
from coref_g2gt.results.rewriting.edits import Rewrite, Substitution, apply_substitutions
from coref_g2gt.results.rewriting.options import RewriteOptions
from coref_g2gt.results.rewriting.proposals import Proposal, ProposalBuilder
from coref_g2gt.results.rewriting.readability import is_readable
from coref_g2gt.results.rewriting.speakers import SPEAKER_PRONOUNS
from coref_g2gt.text import english


def rewrite_text(context: RewriteContext, options: RewriteOptions) -> Rewrite:
    """Return the text with every confident and readable edit applied."""
    text, document = context.text, context.document
    proposals = map(ProposalBuilder(context, options).build_proposal, list_mentions(context, options))
    substitutions = select_substitutions(context, filter(None, proposals), options.min_confidence)
    rewrite = apply_substitutions(text, substitutions, 0, len(text))
    if not document.is_chat:
        return rewrite
    starts = [substitution.start for substitution in substitutions]
    messages = [
        apply_substitutions(
            text, substitutions[bisect_left(starts, start) : bisect_left(starts, end)], start, end
        ).text
        for start, end, *_ in document.turns
    ]
    return replace(rewrite, messages=messages)


def list_mentions(context: RewriteContext, options: RewriteOptions) -> list[Span]:
    """Return the spans that can be replaced in text order, outer spans first."""
    spans = set(context.cluster_indices)
    pronouns = SPEAKER_PRONOUNS if options.speaker_names else frozenset()
    if context.document.is_chat:
        pronouns |= english.THIRD_PERSON_PRONOUNS
    spans.update((index, index) for index in range(len(context.words)) if context.get_word(index) in pronouns)
    return sorted(spans, key=lambda span: (span[0], -span[1]))


def select_substitutions(
    context: RewriteContext, proposals: Iterable[Proposal], min_confidence: float
) -> list[Substitution]:
    """Return the disjoint substitutions of the confident and readable `proposals`, in text order."""
    accepted: list[Proposal] = []
    for proposal in proposals:
        first = proposal.substitutions[0]
        if (
            proposal.replacement.confidence >= min_confidence
            and (not accepted or first.start >= accepted[-1].substitutions[-1].end)
            and first.text != context.text[first.start : first.end]
            and is_readable(context, proposal, accepted)
        ):
            accepted.append(proposal)
    return [substitution for proposal in accepted for substitution in proposal.substitutions]
