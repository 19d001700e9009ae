"""Rejection of edits that would make a sentence harder to read than its pronoun did."""

from bisect import bisect_right
from collections.abc import Sequence

from coref_g2gt.document import Span
from coref_g2gt.results.rewriting.context import RewriteContext
from coref_g2gt.results.rewriting.proposals import Proposal
from coref_g2gt.text import english

_MAX_EDITS_PER_ENTITY = 3
"""Within one sentence and `_WINDOW_WORD_COUNT` words."""
_WINDOW_WORD_COUNT = 20
_MAX_REPEATED_WORDS = 5
_MIN_NAME_DISTANCE = 5


def is_readable(context: RewriteContext, proposal: Proposal, accepted: Sequence[Proposal]) -> bool:
    """Return True if `proposal` reads well after the `accepted` proposals, which precede it in the text."""
    start = proposal.span[0]
    sentence = context.get_sentence_range(start)
    window_start = max(sentence.start, start - _WINDOW_WORD_COUNT)
    neighbours = [other for other in accepted[-_WINDOW_WORD_COUNT:] if other.span[0] >= window_start]
    if neighbours and neighbours[-1].span[1] == start - 1 and not neighbours[-1].is_possessive:
        return False  # "lent Marit Ivo's tools"
    cluster_index = context.cluster_indices.get(proposal.span)
    if cluster_index is None:
        return True
    edit_count = sum(context.cluster_indices.get(other.span) == cluster_index for other in neighbours)
    if edit_count >= _MAX_EDITS_PER_ENTITY:
        return False
    if proposal.is_possessive and _precedes_own_name(context, proposal.span):
        return False  # "In Paul's memory Paul wrote"
    if (
        proposal.is_possessive
        and context.get_word(start - 1) == "and"
        and proposal.source is not None
        and proposal.source[1] == start - 2
    ):
        return False  # "Bacon and Bacon's men"
    words = proposal.replacement.text.replace("\u2019", "'").split()
    is_stacked = proposal.is_possessive and any(word.endswith(("'s", "s'")) for word in words[:-1])
    is_long = len(words) > _MAX_REPEATED_WORDS
    is_source_in_sentence = proposal.source is not None and proposal.source[0] in sentence
    if edit_count:
        return not (is_stacked or is_long)
    return not (is_source_in_sentence and proposal.is_possessive and (is_stacked or is_long))


def _precedes_own_name(context: RewriteContext, span: Span) -> bool:
    """Return True if `span` is in a fronted prepositional phrase, and a name of its entity is the subject."""
    spans, sentence = context.get_cluster(span), context.get_sentence_range(span[0])
    position = bisect_right(spans, span)
    return (
        span[0] == sentence.start + 1
        and context.get_word(sentence.start) in english.PREPOSITIONS
        and position < len(spans)
        and spans[position][0] < min(sentence.stop, span[1] + _MIN_NAME_DISTANCE)
        and context.analyser.classify_mention(spans[position]) != "pronoun"
    )
