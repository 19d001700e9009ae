"""The three kinds of section: a document's iterations, a comparison, and a document of a collection."""

import html
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any

from coref_g2gt.document import Clusters, Document, Span
from coref_g2gt.entities.entity_table import Entity, EntityMention
from coref_g2gt.results.html_report.numbering import assign_entity_numbers
from coref_g2gt.results.html_report.page import render_json_attribute, render_page_header
from coref_g2gt.results.html_report.text_blocks import (
    NOT_A_MENTION,
    UNLINKED,
    MentionElement,
    find_block_starts,
    render_text_blocks,
)
from coref_g2gt.results.mentions import Cluster
from coref_g2gt.results.source_text import join_words
from coref_g2gt.task import Prediction
from coref_g2gt.text.mention_analysis import MentionAnalyser

_MIN_WORDS_PER_ROW = 30
"""The rows of a comparison are short, so that the key and the response stay aligned."""


def render_iterations_section(title: str, text: str, prediction: Prediction, clusters: list[Cluster]) -> str:
    """Return a section with `text`, and a view for each of the prediction's iterations.

    An additional first view shows all their mentions without links. `clusters` describes the last iteration.
    """
    document, offsets = prediction.document, prediction.document.char_offsets
    views, numbered_clusters = assign_entity_numbers(prediction.passes)
    entities = list(map(_describe_entity, clusters))
    entities += _describe_clusters(text, document, numbered_clusters[len(clusters) :])
    mentions = []
    for span in sorted(set().union(*views)):
        numbers = [UNLINKED, *(view.get(span, NOT_A_MENTION) for view in views)]
        marks = ["", *(_classify_change(*pair) for pair in pairwise(numbers))]
        confidence = prediction.confidences.get(span)
        mentions.append(MentionElement(*_get_char_range(offsets, span), numbers, marks, confidence))
    labels = ["Mentions", *(f"Iteration {number}" for number, _ in enumerate(views, 2))]
    blocks = render_text_blocks(text, mentions, find_block_starts(text))
    return _render_section("iterations", title, {"views": labels, "entities": entities}, blocks)


def render_comparison_section(key: Document, response: Clusters, matched_response: Clusters) -> str:
    """Return a section with the key's clusters beside `response`, and a mark on each error.

    `matched_response` is `response` with each mention that matches a key mention replaced by that mention.
    """
    text, key = " ".join(key.words), replace(key, offsets=None)
    offsets = key.char_offsets
    (response_view, key_view), numbered_clusters = assign_entity_numbers([matched_response, key.clusters])
    key_mentions = [
        MentionElement(*_get_char_range(offsets, span), [number], ["" if span in response_view else "missed"])
        for span, number in key_view.items()
    ]
    response_mentions = []
    for span, matched_span in zip(chain(*response), chain(*matched_response), strict=True):
        key_number, number = key_view.get(matched_span, NOT_A_MENTION), response_view[matched_span]
        mark = "extra" if key_number == NOT_A_MENTION else "" if key_number == number else "mislinked"
        response_mentions.append(
            MentionElement(*_get_char_range(offsets, span), [key_number, number], [mark])
        )
    row_starts = [0]
    for start in key.sentence_starts:
        if start - row_starts[-1] >= _MIN_WORDS_PER_ROW:
            row_starts.append(start)
    key_blocks, response_blocks = (
        render_text_blocks(text, mentions, [offsets[start][0] for start in row_starts[1:]])
        for mentions in (key_mentions, response_mentions)
    )
    rows = [("<h3>Key</h3>", "<h3>Response</h3>"), *zip(key_blocks, response_blocks, strict=True)]
    data = {"entities": _describe_clusters(text, key, numbered_clusters)}
    return _render_section(
        "comparison", key.key, data, (f'<div class="row">{"".join(row)}</div>' for row in rows)
    )


def render_collection_header(entities: Iterable[Entity]) -> str:
    """Return the header of a page whose sections share `entities`, which are numbered from 1."""
    return render_page_header(
        "Entities", [_describe_entity(entity) | {"id": entity.entity_id} for entity in entities]
    )


def render_collection_section(title: str, text: str, mentions: Iterable[tuple[int, EntityMention]]) -> str:
    """Return a section with one document of a collection. `mentions` has each mention's entity number."""
    elements = [
        MentionElement(mention.start_char, mention.end_char, [number], confidence=mention.confidence)
        for number, mention in mentions
    ]
    return _render_section(
        "collection", title, {}, render_text_blocks(text, elements, find_block_starts(text))
    )


def _render_section(class_name: str, title: str, data: dict[str, Any], blocks: Iterable[str]) -> str:
    heading = f"<h2>{html.escape(title)}</h2>" if title else ""
    attributes = f'class="{class_name}" data-document={render_json_attribute(data)}'
    return f"<section {attributes}>{heading}<article>{''.join(blocks)}</article></section>\n"


def _classify_change(previous_number: int, number: int) -> str:
    """Return the mark of a mention whose entity number was `previous_number` in the previous view."""
    if number == previous_number:
        return ""
    if number == NOT_A_MENTION:
        return "removed"
    return "linked" if previous_number in (UNLINKED, NOT_A_MENTION) else "relinked"


def _get_char_range(offsets: Sequence[Span], span: Span) -> Span:
    return offsets[span[0]][0], offsets[span[1]][1]


def _describe_entity(entity: Cluster | Entity) -> dict[str, Any]:
    return {"name": entity.name, "type": entity.entity_type, "aliases": entity.aliases}


def _describe_clusters(text: str, document: Document, clusters: Clusters) -> list[dict[str, Any]]:
    """Describe clusters that are not a final prediction, and so have neither a type nor aliases."""
    analyser, offsets = MentionAnalyser(document), document.char_offsets
    name_spans = (analyser.select_representative_mention(spans) or spans[0] for spans in clusters)
    return [
        _describe_entity(Cluster(join_words(text, document.words, offsets, span), ())) for span in name_spans
    ]
