"""Selection of entity types from the type head's probabilities."""

from coref_g2gt.document import Clusters, Span
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.task import ENTITY_TYPES

_MIN_CONFIDENT_PROBABILITY = 0.7


def select_confident_types(prediction: GraphPrediction) -> dict[Span, str]:
    """Return the type of each candidate for which the type head is confident."""
    probabilities = prediction.type_probabilities
    if probabilities is None:
        return {}
    rows = zip(
        sorted(prediction.mention_probabilities), probabilities.argmax(1), probabilities.max(1), strict=True
    )
    return {span: ENTITY_TYPES[index] for span, index, value in rows if value >= _MIN_CONFIDENT_PROBABILITY}


def select_entity_types(prediction: GraphPrediction, clusters: Clusters) -> dict[Span, str] | None:
    """Return each candidate's most probable type, or None if the network has no type head.

    The mentions of one of `clusters` share the type whose summed probability is highest.
    """
    probabilities = prediction.type_probabilities
    if probabilities is None:
        return None
    row_indices = {span: index for index, span in enumerate(sorted(prediction.mention_probabilities))}
    types = {
        span: ENTITY_TYPES[index] for span, index in zip(row_indices, probabilities.argmax(1), strict=True)
    }
    for spans in clusters:
        if rows := [row_indices[span] for span in spans if span in row_indices]:
            types |= dict.fromkeys(spans, ENTITY_TYPES[probabilities[rows].sum(0).argmax()])
    return types
