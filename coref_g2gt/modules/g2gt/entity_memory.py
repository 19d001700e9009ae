"""Retrieval of earlier mentions as context, so that entities persist across a long document's windows."""

from collections.abc import Iterator, Sequence

import numpy as np
from more_itertools import sliced

from coref_g2gt.text.word_pieces import IndexArray, TokenizedBatch

_CHUNK_FRACTION, _RECENT_FRACTION = 5 / 8, 1 / 6
"""The fractions of a window for new nodes and for the preceding nodes. The rest is for earlier nodes."""
_MAX_COMMON_NOUN_DISTANCE = 1500
"""In nodes. Distant occurrences of a common noun phrase, such as "the door", seldom corefer."""
_ALL_WORDS, _LAST_WORD = 0, 1
"""The indices of a node's two string hashes."""


class EntityMemory:
    """Tracks the entities of one document while its nodes are linked chunk by chunk.

    A node is an index into `spans`. An entity's ID is its first node. For each chunk in order, call
    `retrieve_context_mentions`, link the context and the chunk, and then call `assign_entity_ids` and
    `store_mentions`.

    Args:
        pieces: The batch that contains the document.
        spans: [candidates, 2], the sorted piece spans of all the batch's candidates.
        nodes: The range of `spans` that belongs to the document.
        window_capacity: The maximum number of nodes in a chunk and its context together.
    """

    def __init__(self, pieces: TokenizedBatch, spans: IndexArray, nodes: range, window_capacity: int) -> None:
        self._nodes, self._window_capacity = nodes, window_capacity
        self._node_to_entity: dict[int, int] = {}
        self._latest_node_by_hash: dict[int, int] = {}
        self._latest_name_by_entity: dict[int, int] = {}
        if len(nodes) > window_capacity:
            first_words, last_words = pieces.piece_to_word[spans[nodes.start : nodes.stop]].T
            self._is_name = pieces.proper_noun_mask[last_words].tolist()
            word_hashes = pieces.word_features[:, 1]
            prefix_sums = np.concatenate([[0], word_hashes.cumsum()])
            span_hashes = prefix_sums[last_words + 1] - prefix_sums[first_words]
            # The complement is negative, so a last-word hash never equals a span hash.
            self._string_hashes = np.stack([span_hashes, ~word_hashes[last_words]], 1).tolist()

    def split_into_chunks(self) -> list[range]:
        """Partition the nodes. The first chunk fills a window, and the others leave room for context."""
        capacity = self._window_capacity
        return [self._nodes[:capacity], *sliced(self._nodes[capacity:], int(_CHUNK_FRACTION * capacity))]

    def retrieve_context_mentions(self, chunk: range) -> list[int]:
        """Return the earlier nodes, sorted, that share a window with `chunk`.

        In order of priority, these are the most recent nodes, the latest name of each of their entities,
        and the latest string match of each node in `chunk`.
        """
        if not self._node_to_entity:
            return []
        recent_count = int(_RECENT_FRACTION * self._window_capacity)
        recent_nodes = range(chunk.start - 1, chunk.start - 1 - recent_count, -1)
        names = (self._latest_name_by_entity.get(self._node_to_entity[node]) for node in recent_nodes)
        string_matches = [
            self._find_string_matches(chunk, hash_index, is_name)
            for hash_index in (_ALL_WORDS, _LAST_WORD)
            for is_name in (True, False)
        ]
        ranked_nodes = dict.fromkeys(
            node for nodes in (recent_nodes, names, *string_matches) for node in nodes if node is not None
        )
        return sorted(list(ranked_nodes)[: self._window_capacity - len(chunk)])

    def _find_string_matches(self, chunk: range, hash_index: int, is_name: bool) -> Iterator[int]:
        """Yield the latest stored match of each node in `chunk`: only names, or only other mentions."""
        for node in chunk:
            match = self._latest_node_by_hash.get(self._string_hashes[node - self._nodes.start][hash_index])
            if match is None or self._is_name[match - self._nodes.start] != is_name:
                continue
            if is_name or chunk.start - match < _MAX_COMMON_NOUN_DISTANCE:
                yield match

    def assign_entity_ids(
        self, window_nodes: list[int], cluster_ids: Sequence[int], chunk: range
    ) -> list[int]:
        """Return the document-level entity ID of each node in `chunk`.

        `window_nodes` holds the context followed by `chunk`, and `cluster_ids` holds their predicted
        clusters. A cluster continues the entity of its latest context node. No two clusters continue the
        same entity, so an incorrect merge does not propagate beyond the next window.
        """
        context_size = len(window_nodes) - len(chunk)
        chunk_cluster_ids = cluster_ids[context_size:]
        unassigned_clusters = set(chunk_cluster_ids)
        cluster_to_entity: dict[int, int] = {}
        continued_entities = set()
        for index in reversed(range(context_size)):
            cluster_id, entity = cluster_ids[index], self._node_to_entity[window_nodes[index]]
            if cluster_id in unassigned_clusters and entity not in continued_entities:
                cluster_to_entity[cluster_id] = entity
                unassigned_clusters.remove(cluster_id)
                continued_entities.add(entity)
        return [
            cluster_to_entity.setdefault(cluster_id, node)
            for node, cluster_id in zip(chunk, chunk_cluster_ids, strict=True)
        ]

    def store_mentions(self, chunk: range, entities: list[int]) -> None:
        """Record the entity ID of each node in `chunk`, for retrieval by later chunks."""
        if chunk.stop == self._nodes.stop:
            return
        for node, entity in zip(chunk, entities, strict=True):
            index = node - self._nodes.start
            self._node_to_entity[node] = entity
            self._latest_node_by_hash |= dict.fromkeys(self._string_hashes[index], node)
            if self._is_name[index]:
                self._latest_name_by_entity[entity] = node
