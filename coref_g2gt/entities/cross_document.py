"""Grouping of the named entities of different documents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from coref_g2gt.entities.name_index import EntityProfile, NameIndex
from coref_g2gt.entities.name_matching import NameMatch

_MIN_SIMILARITY = 0.08
"""The cosine similarity of contexts that an ambiguous name requires."""
_IDENTICAL_NAME_BONUS = 0.1
_MIN_DISTINCTIVE_ACRONYM_LENGTH = 3


@dataclass(frozen=True, slots=True)
class LocalEntity:
    """A named entity of one document."""

    profile: EntityProfile
    context: NDArray[np.float32]
    """A unit vector that represents the document's topic."""


def group_local_entities(entities: Sequence[LocalEntity]) -> list[list[int]]:
    """Return the indices of `entities`, grouped by the entity that they denote.

    Each joins the best matching earlier group, so the result depends on the order of `entities`.
    """
    index = NameIndex()
    groups: dict[EntityProfile, list[int]] = {}
    context_sums: dict[EntityProfile, NDArray[np.float32]] = {}
    for entity_index, entity in enumerate(entities):
        scores = {}
        for group, match in index.find_matches(entity.profile).items():
            similarity = float(context_sums[group] @ entity.context) / (
                float(np.linalg.norm(context_sums[group])) or 1.0
            )
            if similarity >= _get_min_similarity(entity.profile, group, match):
                scores[group] = similarity + _IDENTICAL_NAME_BONUS * (match == NameMatch.IDENTICAL)
        group = max(scores, key=scores.__getitem__) if scores else EntityProfile()
        group.update(entity.profile)
        index.add_profile(group, entity.profile.names)
        groups.setdefault(group, []).append(entity_index)
        context_sums[group] = context_sums[group] + entity.context if scores else entity.context
    return list(groups.values())


def _get_min_similarity(profile: EntityProfile, group: EntityProfile, match: NameMatch) -> float:
    """Return the context similarity that a link requires, which is infinite for an impossible one."""
    name = profile.full_name
    if name is None or not name.words:  # "the President"
        return np.inf
    if match == NameMatch.ACRONYM and profile.entity_type == group.entity_type == "organization":
        is_ambiguous = name.is_acronym and len(name.words[0]) < _MIN_DISTINCTIVE_ACRONYM_LENGTH
        return _MIN_SIMILARITY if is_ambiguous else -np.inf
    if match != NameMatch.IDENTICAL or name.is_office:
        return _MIN_SIMILARITY
    if len(name.words) > 1:
        return -np.inf
    if profile.has_conflicting_traits(group):
        return np.inf
    is_unambiguous = profile.entity_type == group.entity_type not in (None, "person")
    return -np.inf if is_unambiguous else _MIN_SIMILARITY
