"""The jsonlines format: one object per document, with `doc_key`, `sentences`, `speakers` and `clusters`."""

import json
from itertools import accumulate
from typing import Any

from coref_g2gt.document import Clusters, Document, Span
from coref_g2gt.errors import InputError, format_value

Record = dict[str, Any]
"""A decoded JSON object."""


def reject_word_pieces(record: Record) -> None:
    """Raise `InputError` if the record's sentences were split into word pieces for another system."""
    if "subtoken_map" in record:
        raise InputError("the key 'subtoken_map' indicates word pieces, but the input must be words")


def is_list_of(value: Any, *element_types: type) -> bool:
    """Return True if `value` is a list whose elements have exactly these types, so `True` is not an `int`."""
    return type(value) is list and set(map(type, value)) <= set(element_types)


def parse_sentences(sentences: Any, speakers: Any) -> Document:
    """Validate the values of `sentences` and `speakers`, and return them as an unlabelled document."""
    if not is_list_of(sentences, list) or not all(is_list_of(sentence, str) for sentence in sentences):
        raise InputError(
            '\'sentences\' must be a list of lists of words, such as [["It", "rained"]],'
            f" got {format_value(sentences)}"
        )
    words = [word for sentence in sentences for word in sentence]
    return Document(words, list(accumulate(map(len, sentences))), parse_speakers(speakers, sentences))


def parse_speakers(speakers: Any, sentences: list[list[str]]) -> list[str | None]:
    """Return the speaker of each word, or an empty list if `speakers` is None or empty.

    `speakers` has one entry per sentence, which is a speaker or a list with one speaker per word.
    """
    if speakers is None or speakers == []:
        return []
    if not isinstance(speakers, list) or len(speakers) != len(sentences):
        raise InputError(
            f"'speakers' must be a list with one entry for each of the {len(sentences)} sentences,"
            f" got {format_value(speakers)}"
        )
    word_speakers = []
    for sentence_number, (entry, sentence) in enumerate(zip(speakers, sentences, strict=True), 1):
        names = entry if isinstance(entry, list) else [entry] * len(sentence)
        if len(names) != len(sentence):
            raise InputError(
                f"'speakers' has {len(names)} entries for the {len(sentence)} words"
                f" of sentence {sentence_number}"
            )
        if not set(map(type, names)) <= {str, int, type(None)}:
            raise InputError(
                "'speakers' must contain strings, integers or null,"
                f" got {format_value(entry)} for sentence {sentence_number}"
            )
        word_speakers += [None if name is None else str(name).strip() for name in names]
    return word_speakers


def parse_clusters(clusters: Any, name: str) -> Clusters:
    """Validate a list of lists of `[start, end]` pairs. `name` is the key to use in an error message."""
    if type(clusters) is not list:
        raise InputError(f"'{name}' must be a list of clusters, got {format_value(clusters)}")
    return [parse_spans(cluster, f"{name}[{index}]") for index, cluster in enumerate(clusters)]


def parse_spans(spans: Any, name: str) -> list[Span]:
    """Validate a list of `[start, end]` pairs. `name` is the key to use in an error message."""
    requirement = f"'{name}' must be a list of [start, end] pairs of integers"
    if type(spans) is not list:
        raise InputError(f"{requirement}, got {format_value(spans)}")
    for span in spans:
        # Integral floats are accepted, because data frames serialise 3 as 3.0.
        if not is_list_of(span, int, float) or len(span) != 2 or span[0] % 1 or span[1] % 1:
            raise InputError(f"{requirement}, got the element {format_value(span)}")
    return [(int(start), int(end)) for start, end in spans]


def format_document(document: Document, document_index: int = 0) -> str:
    """Return `document` as one line of JSON, including the line ending.

    `document_index` is unused. It exists for the signature to match `conllu.format_document`.
    """
    speakers = [[document.speakers[i] or "-" for i in sentence] for sentence in document.sentence_ranges]
    record: Record = {
        "doc_key": document.key,
        "sentences": document.sentences,
        "speakers": speakers,
        "clusters": document.clusters,
    }
    if document.partial:
        record["partial"] = True
    if document.conll_header:
        record["conll_header"] = document.conll_header
    return json.dumps(record) + "\n"


def get_identifiers(record: Record) -> Record:
    """Return the record's `id` and `doc_key` entries, if it has them."""
    return {name: record[name] for name in ("id", "doc_key") if name in record}


def get_document_key(record: Record, default: str = "") -> str:
    """Return the record's `doc_key`, else its `id`, else `default`, as a string."""
    return str(record.get("doc_key", record.get("id", default)))
