"""Linking of the entities of a collection of resolved documents."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter

from coref_g2gt.document import Span
from coref_g2gt.entities.context_vectors import ContextVectorBuilder
from coref_g2gt.entities.cross_document import LocalEntity, group_local_entities
from coref_g2gt.entities.descriptions import SpelledName, select_display_name, sort_by_frequency
from coref_g2gt.entities.entity_table import Entity, EntityCollection, EntityMention
from coref_g2gt.entities.name_index import EntityProfile, find_supermajority
from coref_g2gt.entities.name_mentions import find_name_mentions
from coref_g2gt.errors import InputError
from coref_g2gt.results.result import Result
from coref_g2gt.results.source_text import join_words
from coref_g2gt.text import english
from coref_g2gt.text.mention_analysis import MentionAnalyser

_MAX_ID_CHARACTERS = 60


@dataclass(frozen=True, slots=True)
class _DocumentEntity:
    """A cluster, or a name that is in no cluster."""

    name: str
    entity_type: str | None
    gender: str | None
    names: list[SpelledName]
    mentions: list[EntityMention]
    sort_key: tuple[int, int, bytes, int]
    """Puts the fullest names first. It depends on the document's content, and not on its index."""


def link_entities(results: Iterable[Result]) -> EntityCollection:
    """Return the entities of all `results`, with each named entity linked across documents.

    `results` is consumed once, and no result is kept in memory.
    """
    local_entities: list[_DocumentEntity] = []
    builder = ContextVectorBuilder()
    for document_index, result in enumerate(results):
        if not isinstance(result, Result):
            raise InputError(f"results[{document_index}] must be a Result, got {type(result).__name__}")
        local_entities += _iterate_document_entities(result, document_index)
        builder.add_document(result.prediction)
    local_entities.sort(key=attrgetter("sort_key"))
    named_entities = [entity for entity in local_entities if entity.names]
    contexts = builder.build_vectors()
    index_groups = group_local_entities(
        [
            LocalEntity(
                EntityProfile.from_names(
                    (spelled.name for spelled in entity.names), entity.gender, entity.entity_type
                ),
                contexts[entity.mentions[0].document_index],
            )
            for entity in named_entities
        ]
    )
    groups = [[named_entities[index] for index in indices] for indices in index_groups]
    groups += [[entity] for entity in local_entities if not entity.names]
    groups.sort(key=lambda group: -sum(len(entity.mentions) for entity in group))
    id_counts: Counter[str] = Counter()
    return EntityCollection(_build_entity(group, id_counts) for group in groups)


def _iterate_document_entities(result: Result, document_index: int) -> Iterator[_DocumentEntity]:
    prediction, words = result.prediction, result.words
    offsets, types = prediction.document.char_offsets, prediction.entity_types or {}
    document_id = result.identifiers.get("id", result.identifiers.get("doc_key"))
    digest = hashlib.sha256(ascii((document_id, result.text)).encode()).digest()

    def get_text(span: Span) -> str:
        return join_words(result.text, words, offsets, span)

    analyser = MentionAnalyser(prediction.document)
    probabilities = prediction.confidences | prediction.candidates
    names = {
        span: SpelledName.from_name(name, get_text)
        for span, name in find_name_mentions(analyser, probabilities, prediction.confidences, types).items()
    }

    def build_entity(
        name: str, spans: list[Span], mentions: list[EntityMention], gender: str | None
    ) -> _DocumentEntity:
        spelled_names = [names[span] for span in spans if span in names]
        word_count = max((len(spelled.name.words) for spelled in spelled_names), default=0)
        sort_key = (-min(word_count, 2), -len(spelled_names), digest, mentions[0].start_char)
        return _DocumentEntity(name, types.get(spans[0]), gender, spelled_names, mentions, sort_key)

    for cluster_index, (spans, cluster) in enumerate(zip(prediction.clusters, result.clusters, strict=True)):
        mentions = [
            EntityMention(
                document_index,
                document_id,
                mention.start_char,
                mention.end_char,
                mention.text,
                mention.kind,
                mention.confidence,
                cluster_index,
            )
            for mention in cluster
        ]
        genders = Counter(
            filter(None, (english.get_pronoun_gender(mention.text.lower()) for mention in cluster))
        )
        yield build_entity(cluster.name, spans, mentions, find_supermajority(genders))
    for span, spelled in names.items():
        if span not in prediction.confidences:
            start, end = offsets[span[0]][0], offsets[span[1]][1]
            mention = EntityMention(
                document_index,
                document_id,
                start,
                end,
                result.text[start:end],
                "name",
                probabilities[span],
                None,
            )
            yield build_entity(spelled.display_text, [span], [mention], None)


def _build_entity(group: list[_DocumentEntity], id_counts: Counter[str]) -> Entity:
    """Merge `group`. `id_counts` counts the entities of each name so far, and is updated."""
    type_votes: Counter[str | None] = Counter()
    for entity in group:
        type_votes[entity.entity_type] += len(entity.mentions)
    entity_type = max(filter(None, type_votes), key=type_votes.__getitem__, default=None)
    names = [spelled for entity in group for spelled in entity.names]
    name = select_display_name(names, entity_type) if len(group) > 1 else group[0].name
    slug = "-".join(re.findall(r"[^\W_]+", name.lower()))[:_MAX_ID_CHARACTERS] or "entity"
    id_counts[slug] += 1
    entity_id = slug if id_counts[slug] == 1 else f"{slug}_{id_counts[slug]}"
    mentions = sorted(
        (mention for entity in group for mention in entity.mentions),
        key=attrgetter("document_index", "start_char", "end_char"),
    )
    aliases = sort_by_frequency(spelled.text for spelled in names)
    return Entity(entity_id, name, entity_type, aliases, tuple(mentions))
