"""A table of mentions and entities, with the paper's matrices (section 4) as views of it."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from coref_g2gt.document import Clusters, Span
from coref_g2gt.utils.ragged import concatenate_ranges

MENTION_LINK = 1
COREFERENCE_LINK = 2

LinkArray = NDArray[np.int64]
"""A sparse matrix as rows of (relation, source token, target token). One cell can hold both relations."""


@dataclass(frozen=True)
class CorefGraph:
    """An immutable partition of mentions into clusters.

    Two graphs are equal when they have the same mentions in the same clusters.
    """

    mentions: tuple[Span, ...] = ()
    """Sorted (start, end) token indices. The end is inclusive."""
    entities: tuple[int, ...] = ()
    """Each mention's entity ID, which is the index of the first mention of its cluster."""

    @classmethod
    def from_labels(cls, labels: Mapping[Span, Hashable]) -> CorefGraph:
        """Build the graph in which spans with equal labels corefer."""
        mentions = tuple(sorted(labels))
        label_to_entity: dict[Hashable, int] = {}
        entities = (label_to_entity.setdefault(labels[span], index) for index, span in enumerate(mentions))
        return cls(mentions, tuple(entities))

    @classmethod
    def from_clusters(cls, clusters: Clusters) -> CorefGraph:
        """Build the graph of `clusters`, which may be in any order."""
        return cls.from_labels({span: label for label, spans in enumerate(clusters) for span in spans})

    @classmethod
    def from_mentions(cls, mentions: tuple[Span, ...], link_source: CorefGraph | None = None) -> CorefGraph:
        """Build a graph of `mentions` whose only links are those that `link_source` has between them."""
        labels = link_source.labels if link_source else {}
        return cls.from_labels({span: labels.get(span, span) for span in mentions})

    @classmethod
    def from_antecedents(cls, mentions: tuple[Span, ...], antecedents: list[int]) -> CorefGraph:
        """Build a graph from sorted `mentions` and the index of each one's antecedent, or -1 for null."""
        entities: list[int] = []
        for index, antecedent in enumerate(antecedents):
            entities.append(index if antecedent < 0 else entities[antecedent])
        return cls(mentions, tuple(entities))

    @classmethod
    def concatenate_graphs(cls, graphs: Iterable[CorefGraph], offsets: Iterable[int]) -> CorefGraph:
        """Combine the graphs of consecutive documents, shifting each graph's spans by its offset."""
        mentions: list[Span] = []
        entities: list[int] = []
        for graph, offset in zip(graphs, offsets, strict=True):
            entities += [entity + len(mentions) for entity in graph.entities]
            mentions += [(start + offset, end + offset) for start, end in graph.mentions]
        return cls(tuple(mentions), tuple(entities))

    @cached_property
    def labels(self) -> dict[Span, int]:
        """The entity ID of each mention."""
        return dict(zip(self.mentions, self.entities, strict=True))

    @property
    def clusters(self) -> Clusters:
        """The sorted clusters, including singletons."""
        clusters: dict[int, list[Span]] = {}
        for span, entity in self.labels.items():
            clusters.setdefault(entity, []).append(span)
        return list(clusters.values())

    @cached_property
    def spans(self) -> NDArray[np.int64]:
        """The mentions as an array of shape [mentions, 2]."""
        return np.array(self.mentions, dtype=np.int64).reshape(-1, 2)

    @cached_property
    def heads(self) -> NDArray[np.int64]:
        """Each mention's head token, of shape [mentions].

        From the shortest mention to the longest, each takes its first token that is not yet a head, or
        its first token if all are.
        """
        assigned_tokens: set[int] = set()
        heads = {}
        for start, end in sorted(self.mentions, key=lambda span: span[1] - span[0]):
            free_tokens = (token for token in range(start, end + 1) if token not in assigned_tokens)
            heads[start, end] = next(free_tokens, start)
            assigned_tokens.add(heads[start, end])
        return np.array([heads[span] for span in self.mentions], dtype=np.int64)

    @property
    def has_links(self) -> bool:
        """Whether any two mentions corefer."""
        return len(set(self.entities)) < len(self.entities)

    def merge_mentions(self, other: CorefGraph) -> CorefGraph:
        """Return a graph that also has the mentions of `other`. New mentions keep only their mutual links."""
        if not other.mentions:
            return self
        return self.from_labels({span: (label,) for span, label in other.labels.items()} | self.labels)

    def apply_cluster_constraints(self, known_clusters: CorefGraph) -> CorefGraph:
        """Return a graph in which no cluster of `known_clusters` is split, and no two are merged.

        An unconstrained mention stays linked to the previous mention of its cluster.
        """
        if not known_clusters.mentions:
            return self
        latest_entity: dict[int, int] = {}  # Maps an old entity ID to the new ID of its latest mention.
        known_label_to_entity: dict[int, int] = {}
        constrained_entities: set[int] = set()
        entities = []
        for index, (span, old_entity) in enumerate(self.labels.items()):
            entity, known_label = latest_entity.get(old_entity, index), known_clusters.labels.get(span)
            if known_label is not None:
                available_entity = index if entity in constrained_entities else entity
                entity = known_label_to_entity.setdefault(known_label, available_entity)
                constrained_entities.add(entity)
            latest_entity[old_entity] = entity
            entities.append(entity)
        return CorefGraph(self.mentions, tuple(entities))

    def get_mentions_starting_in(self, window: range) -> tuple[Span, ...]:
        """Return the mentions whose first token is in `window`."""
        return tuple(self.mentions[index] for index in self._find_indices_starting_in(window))

    def get_mention_indices_within(self, window: range) -> list[int]:
        """Return the indices of the mentions that lie entirely inside `window`."""
        indices = self._find_indices_starting_in(window)
        return [index for index in indices if self.mentions[index][1] < window.stop]

    def get_subgraph(self, window: range) -> CorefGraph:
        """Return the subgraph of the mentions inside `window`. Spans stay relative to the document."""
        return self.from_labels(
            {self.mentions[index]: self.entities[index] for index in self.get_mention_indices_within(window)}
        )

    def build_input_links(self) -> LinkArray:
        """Link each token of a mention to its head, and each head to the other heads of its cluster."""
        widths = self.spans[:, 1] - self.spans[:, 0] + 1
        tokens = concatenate_ranges(self.spans[:, 0], widths)
        later_heads, earlier_heads = self._find_coreferent_head_pairs()
        return _stack_links(
            (MENTION_LINK, tokens, np.repeat(self.heads, widths)),
            (COREFERENCE_LINK, later_heads, earlier_heads),
            (COREFERENCE_LINK, earlier_heads, later_heads),
        )

    def build_output_links(self) -> LinkArray:
        """Link each mention's last token to its first, and each head to its antecedents' heads.

        A head with the null antecedent links to itself.
        """
        later_heads, earlier_heads = self._find_coreferent_head_pairs()
        first_heads = np.setdiff1d(self.heads, later_heads)
        return _stack_links(
            (MENTION_LINK, self.spans[:, 1], self.spans[:, 0]),
            (COREFERENCE_LINK, later_heads, earlier_heads),
            (COREFERENCE_LINK, first_heads, first_heads),
        )

    def _find_indices_starting_in(self, window: range) -> range:
        return range(*(bisect_left(self.mentions, (token, 0)) for token in (window.start, window.stop)))

    def _find_coreferent_head_pairs(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        entities = np.array(self.entities)
        later, earlier = np.nonzero((entities[:, None] == entities) & (self.heads[:, None] > self.heads))
        return self.heads[later], self.heads[earlier]


def _stack_links(*groups: tuple[int, NDArray[np.int64], NDArray[np.int64]]) -> LinkArray:
    return np.concatenate(
        [
            np.stack([np.full_like(sources, relation), sources, targets], 1)
            for relation, sources, targets in groups
        ]
    )
