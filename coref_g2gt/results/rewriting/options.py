"""The options of `Result.rewrite` and `Result.resolve_chunks`, and their validation."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real

from coref_g2gt.errors import InputError, format_value
from coref_g2gt.results.mentions import Cluster

DEFAULT_MIN_CONFIDENCE = 0.55

type EntitySelector = int | str | Cluster
"""An index into `Result.clusters`, one of those clusters, or the text of a cluster's name or mention."""


@dataclass(frozen=True)
class RewriteOptions:
    """The validated options, with entities as cluster indices. `Result.rewrite` describes them."""

    noun_phrases: bool
    min_confidence: float
    cluster_indices: frozenset[int] | None
    names: Mapping[int, str]
    possessives: bool
    quotations: bool
    speaker_names: bool


def parse_min_confidence(value: object) -> float:
    """Return `value` as a float, or the default for None. Raises `InputError` unless it is in [0, 1]."""
    if value is None:
        return DEFAULT_MIN_CONFIDENCE
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(f"min_confidence must be a number from 0 to 1, got {format_value(value)}")
    return float(value)


def parse_entities(entities: object, clusters: Sequence[Cluster]) -> frozenset[int]:
    """Return the indices of the clusters that an iterable of `EntitySelector`, or one of them, selects."""
    is_collection = isinstance(entities, Iterable) and not isinstance(entities, str | Cluster)
    selectors = entities if isinstance(entities, Iterable) and is_collection else [entities]
    lookup = _ClusterLookup(clusters, "entities")
    return frozenset(index for selector in selectors for index in lookup.find_indices(selector))


def parse_names(names: object, clusters: Sequence[Cluster]) -> dict[int, str]:
    """Convert a mapping from `EntitySelector` to name into a mapping from cluster index to name."""
    if not isinstance(names, Mapping) or not all(
        isinstance(name, str) and name.strip() for name in names.values()
    ):
        raise InputError(f"names must map entities to non-empty strings, got {format_value(names)}")
    lookup = _ClusterLookup(clusters, "names")
    return {index: name.strip() for key, name in names.items() for index in lookup.find_indices(key)}


class _ClusterLookup:
    def __init__(self, clusters: Sequence[Cluster], option_name: str) -> None:
        self._option_name = option_name
        self._cluster_count = len(clusters)
        self._indices: defaultdict[object, set[int]] = defaultdict(set)
        for index, cluster in enumerate(clusters):
            texts = (" ".join(mention.text.split()) for mention in cluster if mention.kind != "pronoun")
            for key in (cluster, cluster.name, *texts):
                self._indices[key].add(index)

    def find_indices(self, selector: object) -> set[int]:
        match selector:
            case str() | Cluster() if indices := self._indices.get(selector):
                return indices
            case Integral() if not isinstance(selector, bool) and 0 <= int(selector) < self._cluster_count:
                return {int(selector)}
        raise InputError(
            f"{self._option_name} has {format_value(selector)}, which is not the index, name or mention text"
            f" of one of the result's {self._cluster_count} clusters"
        )
