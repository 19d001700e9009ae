"""CorefUD's `Entity=` attribute: mention brackets with entity ids and heads."""

import logging
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from coref_g2gt.document import Document, Span
from coref_g2gt.errors import InputError, format_value
from coref_g2gt.formats.brackets import Bracket, DocumentBuilder, format_bracket_cells, parse_brackets

logger = logging.getLogger(__name__)

ENTITY_DECLARATION = "# global.Entity = eid-etype-head-other"

_DISCONTINUOUS_LABEL_PATTERN = re.compile(r"(.+)\[(\d{1,9})/(\d{1,9})\]")
_ENTITY_IDS_PER_DOCUMENT = 1_000_000

_MentionPart = tuple[range, Span]
"""The node indices and the word span of a contiguous part of a mention."""


class EntityFields(NamedTuple):
    """The indices of the entity id and the head among a bracket's hyphen-separated fields."""

    entity_id: int = 0
    head: int | None = None


def parse_entity_declaration(declaration: str) -> EntityFields:
    """Parse the value of `# global.Entity`."""
    names = declaration.split("-")
    return EntityFields(
        next((names.index(name) for name in ("eid", "GRP") if name in names), 0),
        names.index("head") if "head" in names else None,
    )


class CorefudBuilder(DocumentBuilder):
    """Accumulates a document's nodes and their `Entity=` values. A node is a word or an empty node."""

    def __init__(self, key: str, path: Path, entity_fields: EntityFields) -> None:
        super().__init__(key, path)
        self.entity_fields = entity_fields
        self._node_to_word: list[int | None] = []
        self._mention_heads: dict[Span, int] = {}
        # For each label, a stack of (node index, head field).
        self._open_brackets: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        # For each entity, a stack of incomplete discontinuous mentions.
        self._incomplete_mentions: defaultdict[str, list[list[_MentionPart]]] = defaultdict(list)
        self._zero_mention_count = self._discontinuous_mention_count = 0

    def add_entity_value(self, value: str, is_empty_node: bool, line_number: int) -> None:
        """Add the brackets of the next node, which is either the last word added or an empty node."""
        self._node_to_word.append(None if is_empty_node else len(self.words) - 1)
        # A mention that opens on an empty node starts at the next word.
        start = len(self.words) if is_empty_node else len(self.words) - 1
        for bracket in parse_brackets(value):
            self._add_bracket(bracket, start, line_number)

    def _add_bracket(self, bracket: Bracket, start: int, line_number: int) -> None:
        fields = bracket.label.split("-")
        label = fields[min(self.entity_fields.entity_id, len(fields) - 1)]
        if bracket.opens:
            self.open_mention(label, start, line_number)
            head_index = self.entity_fields.head
            head_field = fields[head_index] if head_index is not None and head_index < len(fields) else ""
            self._open_brackets[label].append((len(self._node_to_word) - 1, head_field))
        if not bracket.closes:
            return
        span = self.close_mention(label)
        first_node, head_field = self._open_brackets[label].pop()
        parts = [(range(first_node, len(self._node_to_word)), span)]
        if match := _DISCONTINUOUS_LABEL_PATTERN.fullmatch(label):
            label = match[1]
            self.clusters.setdefault(label, [])
            stack = self._incomplete_mentions[label]
            if match[2] != "1" and stack:
                parts = stack.pop() + parts
            if int(match[2]) < int(match[3]):
                stack.append(parts)
                return
        self._add_mention(label, parts, head_field)

    def _add_mention(self, label: str, parts: list[_MentionPart], head_field: str) -> None:
        word_spans = [(start, end) for _, (start, end) in parts if start <= end]
        if not word_spans:
            self._zero_mention_count += 1
            return
        self._discontinuous_mention_count += len(parts) > 1
        span = min(start for start, _ in word_spans), max(end for _, end in word_spans)
        self.clusters[label].append(span)
        if self.entity_fields.head is None:
            return
        node_ranges = [node_range for node_range, _ in parts]
        node_count = sum(map(len, node_ranges))
        head_field = head_field or "1"  # The official scorer's default.
        if not re.fullmatch("[0-9]{1,9}", head_field) or not 1 <= int(head_field) <= node_count:
            raise InputError(
                f"the head of a mention of {label} must be an integer from 1 to {node_count},"
                f" got {format_value(head_field)}"
            )
        head = self._node_to_word[next(islice(chain(*node_ranges), int(head_field) - 1, None))]
        if head is not None:
            self._mention_heads.setdefault(span, head)

    def build_document(self) -> Document:
        """Return the document, and warn about the mentions that a span cannot represent exactly."""
        for label, stack in self._incomplete_mentions.items():
            for parts in stack:
                self._add_mention(label, parts, "")
        if count := self._zero_mention_count:
            logger.warning("%s: dropped %d mentions that consist only of empty nodes", self.key, count)
        if count := self._discontinuous_mention_count:
            logger.warning("%s: read %d discontinuous mentions as their covering spans", self.key, count)
        document = super().build_document()
        document.mention_heads = self._mention_heads or None
        return document


def format_entity_values(
    document: Document, heads: Mapping[Span, int], word_to_node: Sequence[int], document_index: int
) -> list[str]:
    """Return each word's `Entity=` value, which is empty for a word without brackets.

    Args:
        document: The labelled document.
        heads: The result of `find_mention_heads`.
        word_to_node: Each word's index among the words and empty nodes, both of which a head field counts.
        document_index: The document's index in the output file, which makes its entity ids unique.
    """
    if len(document.clusters) >= _ENTITY_IDS_PER_DOCUMENT:
        raise InputError(
            f"document {document.key!r} has {len(document.clusters)} entities, but CoNLL-U output supports"
            f" at most {_ENTITY_IDS_PER_DOCUMENT - 1}; use jsonlines"
        )
    starts = document.sentence_starts
    if count := sum(bisect_right(starts, start) != bisect_right(starts, end) for start, end in heads):
        logger.warning("%s: %d mentions cross a sentence boundary, which udapi rejects", document.key, count)

    def format_labels(cluster_number: int, span: Span) -> tuple[str, str]:
        entity_id = f"e{document_index * _ENTITY_IDS_PER_DOCUMENT + cluster_number}"
        return f"{entity_id}--{word_to_node[heads[span]] - word_to_node[span[0]] + 1}", entity_id

    return format_bracket_cells(document, "", format_labels)
