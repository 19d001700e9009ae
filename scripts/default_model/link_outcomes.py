"""Compare predicted links with gold clusters, to measure precision and calibration."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from coref_g2gt import Result
from coref_g2gt.document import Document, Span

_CALIBRATION_BIN_COUNT = 10


class LinkOutcome(NamedTuple):
    """The outcome for one predicted mention that is not the first of its cluster."""

    confidence: float
    is_correct: bool
    """Whether it corefers with an earlier mention of its predicted cluster."""
    matches_latest_name: bool | None
    """For a pronoun after a name, whether it corefers with the latest name; otherwise None."""


def iterate_link_outcomes(documents: list[Document], results: list[Result]) -> Iterator[LinkOutcome]:
    """Yield the outcome of each link in `results`, against the gold clusters of `documents`."""
    for document, result in zip(documents, results, strict=True):
        gold_entities = {span: entity for entity, spans in enumerate(document.clusters) for span in spans}
        for cluster in result.clusters:
            earlier_entities: set[int | Span] = set()
            name_entity: int | Span | None = None
            for mention in cluster:
                span = mention.first_word, mention.last_word
                entity = gold_entities.get(span, span)
                if earlier_entities:
                    follows_name = mention.kind == "pronoun" and name_entity is not None
                    matches_name = entity == name_entity if follows_name else None
                    yield LinkOutcome(mention.confidence, entity in earlier_entities, matches_name)
                earlier_entities.add(entity)
                name_entity = entity if mention.kind == "name" else name_entity


def compute_calibration_error(documents: list[Document], results: list[Result]) -> float:
    """Compute the expected calibration error in points, over ten bins of equal width."""
    confidences, is_correct, _ = map(np.array, zip(*iterate_link_outcomes(documents, results), strict=True))
    bins = np.minimum(_CALIBRATION_BIN_COUNT * confidences, _CALIBRATION_BIN_COUNT - 1).astype(int)
    return 100 * np.abs(np.bincount(bins, confidences - is_correct)).sum() / len(bins)
