"""The entities of a collection of documents, and their conversion to records and rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, overload

from coref_g2gt.text.mention_analysis import MentionKind


@dataclass(frozen=True, slots=True)
class EntityMention:
    """A mention of an entity in one document of a collection."""

    document_index: int
    """The document's zero-based index in the input."""
    id: Any
    """The document's `id` or, without one, its `doc_key`. None if it has neither."""
    start_char: int
    end_char: int
    text: str
    kind: MentionKind
    confidence: float
    """The mention's confidence within its document."""
    cluster_index: int | None
    """The index into the document's `Result.clusters`, or None for a name that is in no cluster."""

    def to_record(self) -> dict[str, Any]:
        """Return the fields as a dict."""
        return {field.name: getattr(self, field.name) for field in fields(self)}


@dataclass(frozen=True, slots=True)
class Entity:
    """One entity of a collection, with its mentions in document order and then in text order."""

    entity_id: str
    """Unique in the collection, and independent of the documents' order."""
    name: str
    entity_type: str | None
    aliases: tuple[str, ...]
    """The entity's distinct proper names, most frequent first. It is empty for an unnamed entity."""
    mentions: tuple[EntityMention, ...]


class EntityCollection(Sequence[Entity]):
    """The entities of a collection, in descending order of mention count."""

    def __init__(self, entities: Iterable[Entity]) -> None:
        self._entities = tuple(entities)

    @overload
    def __getitem__(self, index: int) -> Entity: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Entity]: ...

    def __getitem__(self, index: int | slice) -> Entity | Sequence[Entity]:
        return self._entities[index]

    def __len__(self) -> int:
        return len(self._entities)

    def __repr__(self) -> str:
        mention_count = sum(len(entity.mentions) for entity in self)
        return f"EntityCollection(entity_count={len(self)}, mention_count={mention_count})"

    def to_records(self) -> list[dict[str, Any]]:
        """Return one JSON-serialisable dict per entity."""
        return [
            _get_entity_fields(entity) | {"mentions": [mention.to_record() for mention in entity.mentions]}
            for entity in self
        ]

    def to_rows(self) -> list[dict[str, Any]]:
        """Return one flat dict per mention, for `pandas.DataFrame`. The aliases are joined by "; "."""
        rows = []
        for entity in self:
            entity_fields = _get_entity_fields(entity) | {"aliases": "; ".join(entity.aliases)}
            rows += [entity_fields | mention.to_record() for mention in entity.mentions]
        return rows


def _get_entity_fields(entity: Entity) -> dict[str, Any]:
    return {
        "entity_id": entity.entity_id,
        "name": entity.name,
        "entity_type": entity.entity_type,
        "aliases": list(entity.aliases),
    }
