import random

import numpy as np
import pytest

from coref_g2gt.document import Document
from coref_g2gt.modules.g2gt.entity_memory import EntityMemory

CAPACITY = 24
"""A window after the first has up to 15 new nodes, and its context starts with the 4 most recent."""


@pytest.fixture
def build_memory(tiny_encoder_assets):
    """Build a memory whose nodes are `texts`, a mapping from node to text, and otherwise unique words."""

    def build_memory(node_count, texts=None, first_node=0):
        words, spans = [], []
        for node in range(node_count):
            mention = (texts or {}).get(node, f"word{node}").split()
            spans.append((len(words) + 1, len(words) + len(mention)))
            words += ["and", *mention]
        pieces = tiny_encoder_assets.tokenizer(Document(words, [0]))
        (piece_spans,) = pieces.to_piece_clusters([spans])
        return EntityMemory(pieces, np.array(piece_spans), range(first_node, node_count), CAPACITY)

    return build_memory


def retrieve_last_context(memory, entities=None):
    """Store all chunks but the last, and return its context. By default, each node is its own entity."""
    *earlier_chunks, last_chunk = memory.split_into_chunks()
    for chunk in earlier_chunks:
        memory.store_mentions(chunk, [(entities or {}).get(node, node) for node in chunk])
    return memory.retrieve_context_mentions(last_chunk)


@pytest.mark.parametrize(
    ("nodes", "expected"),
    [
        (range(3), [range(3)]),
        (range(24), [range(24)]),
        (range(25), [range(24), range(24, 25)]),
        (range(5, 60), [range(5, 29), range(29, 44), range(44, 59), range(59, 60)]),
    ],
)
def test_chunks_partition_the_nodes(build_memory, nodes, expected):
    memory = build_memory(nodes.stop, first_node=nodes.start)
    assert memory.split_into_chunks() == expected
    assert memory.retrieve_context_mentions(expected[0]) == []


def test_context_contains_the_most_recent_nodes(build_memory):
    assert retrieve_last_context(build_memory(39)) == [20, 21, 22, 23]


def test_context_contains_the_latest_name_of_a_recent_entity(build_memory):
    memory = build_memory(39, {2: "Marit", 6: "Olsen", 9: "Kofi", 11: "she", 22: "her"})
    assert retrieve_last_context(memory, {6: 2, 11: 2, 22: 2}) == [6, 20, 21, 22, 23]


def test_context_contains_the_latest_full_and_last_word_matches(build_memory):
    texts = {1: "the boat", 3: "the boat", 5: "a boat", 7: "the door", 30: "The boat"}
    assert retrieve_last_context(build_memory(39, texts)) == [3, 5, 20, 21, 22, 23]


def test_full_window_prefers_full_matches_and_then_names(build_memory):
    # There is room for five of the six matches. Node 0 is a name, but only its last word matches.
    earlier_texts = ["Marit Olsen", "boat", "door", "key", "rope", "Kofi"]
    later_texts = ["Olsen", "boat", "door", "key", "rope", "Kofi"]
    memory = build_memory(39, dict(enumerate(earlier_texts)) | dict(enumerate(later_texts, 24)))
    assert retrieve_last_context(memory) == [1, 2, 3, 4, 5, 20, 21, 22, 23]
    # Among six full matches, the last common noun is dropped, although the name comes after it.
    texts = ["sail", "boat", "door", "key", "rope", "Kofi"]
    memory = build_memory(39, dict(enumerate(texts)) | dict(enumerate(texts, 24)))
    assert retrieve_last_context(memory) == [0, 1, 2, 3, 5, 20, 21, 22, 23]


def test_only_common_noun_matches_have_a_maximum_distance(build_memory):
    # The last chunk starts at node 1524, which is 1500 nodes after "door" and 1499 after "boat".
    texts = {0: "Kofi", 24: "door", 25: "boat", 1524: "Kofi", 1525: "door", 1526: "boat"}
    assert retrieve_last_context(build_memory(1527, texts)) == [0, 25, 1520, 1521, 1522, 1523]


def test_context_excludes_the_previous_document(build_memory):
    memory = build_memory(44, {2: "Kofi", 8: "Olsen", 30: "Kofi", 31: "Olsen"}, first_node=5)
    assert retrieve_last_context(memory) == [8, 25, 26, 27, 28]


@pytest.mark.parametrize(
    ("context_clusters", "chunk_clusters", "expected"),
    [
        ([0, 1, 1], [1, 0, 5], [7, 3, 26]),
        ([0, 0, 0], [0, 0, 0], [7, 7, 7]),
        ([0, 1, 2], [1, 2, 1], [24, 7, 24]),
        ([0, 1, 2], [1, 4, 4], [7, 25, 25]),
    ],
    ids=["continued and new", "merged entities", "split entity", "later context node has no new mention"],
)
def test_cluster_continues_the_entity_of_its_latest_context_node(
    build_memory, context_clusters, chunk_clusters, expected
):
    memory, chunk = build_memory(27), range(24, 27)
    context = retrieve_last_context(memory, {21: 3, 22: 7, 23: 7})[1:]
    assert context == [21, 22, 23]
    assert memory.assign_entity_ids([*context, *chunk], context_clusters + chunk_clusters, chunk) == expected


@pytest.mark.parametrize("seed", range(5))
def test_oracle_linker_recovers_named_entities_across_windows(build_memory, seed):
    names = random.Random(seed).choices(["Kofi", "Marit", "Olsen", "Ruiz", "Chen"], [30, 9, 3, 1, 1], k=300)
    memory, entities = build_memory(len(names), dict(enumerate(names))), []
    for chunk in memory.split_into_chunks():
        window_nodes = [*memory.retrieve_context_mentions(chunk), *chunk]
        assert len(window_nodes) <= CAPACITY
        window_names = [names[node] for node in window_nodes]
        entities += memory.assign_entity_ids(window_nodes, list(map(window_names.index, window_names)), chunk)
        memory.store_mentions(chunk, entities[chunk.start :])
    assert entities == list(map(names.index, names))
