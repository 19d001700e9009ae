"""The output formats of `allennlp entities`."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import IO, NamedTuple

from coref_g2gt.entities.entity_table import Entity, EntityCollection, EntityMention
from coref_g2gt.formats.spreadsheets import write_csv
from coref_g2gt.results.html_report import (
    PAGE_FOOTER,
    render_collection_header,
    render_collection_section,
    render_notice,
)

SUFFIX_TO_FORMAT = {
    **dict.fromkeys((".jsonl", ".jsonlines", ".ndjson", ".json"), "jsonl"),
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
}
OUTPUT_FORMATS = tuple(dict.fromkeys(SUFFIX_TO_FORMAT.values()))
_COLUMN_NAMES = [
    field.name for field in (*fields(Entity), *fields(EntityMention)) if field.name != "mentions"
]


class SourceDocument(NamedTuple):
    """What the HTML page needs of one input document."""

    title: str
    text: str
    """Empty unless the output format is html."""
    error_message: str | None = None


def write_entities(
    file: IO[str], output_format: str, entities: EntityCollection, documents: Sequence[SourceDocument]
) -> None:
    """Write `entities` in one of `OUTPUT_FORMATS`. Each mention's `document_index` indexes `documents`."""
    # The entities are converted one at a time, because dicts take more memory than the collection.
    single_entities = (EntityCollection([entity]) for entity in entities)
    if output_format == "jsonl":
        file.writelines(json.dumps(single.to_records()[0]) + "\n" for single in single_entities)
    elif output_format == "csv":
        write_csv(file, _COLUMN_NAMES, (row for single in single_entities for row in single.to_rows()))
    else:
        file.writelines(_render_page(entities, documents))


def _render_page(entities: EntityCollection, documents: Sequence[SourceDocument]) -> Iterator[str]:
    mentions_by_document = defaultdict(list)
    for number, entity in enumerate(entities, 1):
        for mention in entity.mentions:
            mentions_by_document[mention.document_index].append((number, mention))
    yield render_collection_header(entities)
    for index, document in enumerate(documents):
        if document.error_message is None:
            yield render_collection_section(document.title, document.text, mentions_by_document[index])
        else:
            yield render_notice(document.error_message)
    yield PAGE_FOOTER
