"""Selection of the candidate spans that name an entity."""

from collections.abc import Container, Mapping

from coref_g2gt.document import Span
from coref_g2gt.entities import name_lexicon as lexicon
from coref_g2gt.entities.name_parsing import EntityName, parse_name
from coref_g2gt.text.mention_analysis import MentionAnalyser

_MIN_MENTION_PROBABILITY = 0.5


def find_name_mentions(
    analyser: MentionAnalyser,
    mention_probabilities: Mapping[Span, float],
    linked_spans: Container[Span],
    entity_types: Mapping[Span, str],
) -> dict[Span, EntityName]:
    """Return the name of each linked or probable candidate that has one, sorted by span.

    An unlinked candidate is omitted if a linked or a more probable one ends with the same name, as "Lund"
    does in "Ana Lund". Weekdays and months are omitted, because equal ones often denote different dates.
    """
    names: dict[Span, EntityName] = {}
    name_ends: set[int] = set()
    spans = (
        span
        for span, probability in mention_probabilities.items()
        if probability >= _MIN_MENTION_PROBABILITY or span in linked_spans
    )
    for span in sorted(
        spans, key=lambda span: (span not in linked_spans, -mention_probabilities[span], span)
    ):
        name = parse_name(analyser, span, entity_types.get(span))
        if name is None or (name.span[1] in name_ends and span not in linked_spans):
            continue
        is_date = all(word in lexicon.CALENDAR_NAMES or word.isdecimal() for word in name.words)
        if name.titles or not is_date or entity_types.get(span) == "person":
            names[span] = name
            name_ends.add(name.span[1])
    return dict(sorted(names.items()))
