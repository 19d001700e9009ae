"""Rewriting of retrieval chunks, so that each one can be read without the rest of the text."""

import operator
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any

from coref_g2gt.document import Span
from coref_g2gt.errors import InputError, format_value
from coref_g2gt.results.rewriting.context import RewriteContext
from coref_g2gt.results.rewriting.edits import apply_substitutions
from coref_g2gt.results.rewriting.options import RewriteOptions
from coref_g2gt.results.rewriting.proposals import Proposal, ProposalBuilder
from coref_g2gt.results.rewriting.rewriter import list_mentions, select_substitutions
from coref_g2gt.results.rewriting.speakers import Speakers


def rewrite_chunks(
    context: RewriteContext, char_ranges: Iterable[tuple[int, int]], options: RewriteOptions
) -> list[str]:
    """Return the text of each half-open range, with each entity's first mention replaced if necessary."""
    if not isinstance(char_ranges, Iterable):
        raise InputError(f"char_ranges must be a list of (start, end) pairs, got {format_value(char_ranges)}")
    ranges = [_parse_char_range(char_range, len(context.text)) for char_range in char_ranges]
    builder, speakers, mentions = (
        ProposalBuilder(context, options),
        Speakers(context),
        list_mentions(context, options),
    )
    mention_starts = [context.offsets[first][0] for first, _ in mentions]

    def get_entity(span: Span) -> int | str | Span:
        referent = speakers.find_referent(span[0]) if options.speaker_names and span[0] == span[1] else None
        return referent[0] if referent else context.cluster_indices.get(span, span)

    def generate_proposals(start: int, end: int) -> Iterator[Proposal]:
        seen_entities = set()
        for span in mentions[bisect_left(mention_starts, start) : bisect_left(mention_starts, end)]:
            if (entity := get_entity(span)) in seen_entities:
                continue
            seen_entities.add(entity)
            if (proposal := builder.build_proposal(span)) is None:
                continue
            source = proposal.source
            is_named_inside = (
                source and start <= context.offsets[source[0]][0] and context.offsets[source[1]][1] <= end
            )
            is_inside = start <= proposal.substitutions[0].start and proposal.substitutions[-1].end <= end
            if is_inside and not is_named_inside:
                yield proposal

    return [
        apply_substitutions(
            context.text,
            select_substitutions(context, generate_proposals(start, end), options.min_confidence),
            start,
            end,
        ).text
        for start, end in ranges
    ]


def _parse_char_range(char_range: Any, text_length: int) -> tuple[int, int]:
    try:
        start, end = map(operator.index, char_range)
    except TypeError, ValueError:
        raise InputError(
            f"char_ranges must contain (start, end) pairs of integers, got {format_value(char_range)}"
        ) from None
    if not 0 <= start <= end <= text_length:
        raise InputError(
            f"char_ranges has ({start}, {end}), which is not a range of the text's {text_length} characters"
        )
    return start, end
