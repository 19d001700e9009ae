"""Validation of user input, and its conversion to a `Request`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import accumulate, pairwise
from typing import Any

from coref_g2gt.document import Clusters, Document, Span
from coref_g2gt.errors import InputError, format_value
from coref_g2gt.formats.jsonlines import (
    Record,
    get_document_key,
    get_identifiers,
    is_list_of,
    parse_clusters,
    parse_sentences,
    parse_spans,
    parse_speakers,
    reject_word_pieces,
)
from coref_g2gt.formats.labelled_text import convert_to_word_spans, flatten_char_clusters
from coref_g2gt.formats.record_keys import CONTENT_KEYS, reject_misspelt_options, select_content_key
from coref_g2gt.task import Task
from coref_g2gt.text.chats import Message, is_message, join_messages, parse_messages, segment_chat
from coref_g2gt.text.placeholders import name_placeholders
from coref_g2gt.text.raw_text import MARKUP_NAMES, segment_raw_text
from coref_g2gt.text.segmenter import find_sentence_starts_in_words
from coref_g2gt.utils.builtin_values import convert_to_builtins, is_missing

Item = str | Sequence[str] | Sequence[Sequence[str]] | Sequence[Mapping[str, Any]] | Document | Record
"""A text, a list of words, a list of sentences, a list of messages, a `Document`, or a jsonlines record."""

MAX_DOCUMENT_CHARACTERS = 10_000_000
"""A long novel has one to two million characters."""

PIPE_OPTION_NAMES = ("conventions", "singletons", "threshold")
"""The options that do not depend on the document, and can therefore apply to many items."""

_MAX_MENTIONS_PER_WORD = 4
_MAX_SPACES_PER_WORD = 5
_SENTENCE_PATTERN = re.compile(r".*[^\W\d_]{2}[.!?]+|.{3,}[\u3002\uff01\uff1f]", re.DOTALL)
_WORD_SPAN_OPTIONS = ("mentions", "known_clusters")
_CHAR_SPAN_OPTIONS = ("char_mentions", "known_char_clusters")


@dataclass(frozen=True)
class RequestOptions:
    """The options of one item, as docs/python.md describes them. None means that an option is unset.

    Construction converts numpy values and validates the scalar options. `build_request` validates the others
    against the document.
    """

    speakers: Sequence[Any] | None = None
    mentions: Sequence[Span] | None = None
    known_clusters: Sequence[Sequence[Span]] | None = None
    char_mentions: Sequence[Span] | None = None
    known_char_clusters: Sequence[Sequence[Span]] | None = None
    conventions: str | None = None
    singletons: bool | None = None
    threshold: float | None = None
    markup: str | None = None
    speaker_labels: bool | None = None

    def __post_init__(self) -> None:
        for field in fields(self):
            object.__setattr__(self, field.name, convert_to_builtins(getattr(self, field.name), depth=3))
        if not isinstance(self.conventions, str | None):
            raise InputError(
                "'conventions' must be a string such as 'ontonotes' or 'litbank',"
                f" got {format_value(self.conventions)}"
            )
        for name in ("singletons", "speaker_labels"):
            if not isinstance(value := getattr(self, name), bool | None):
                raise InputError(f"'{name}' must be a boolean, got {format_value(value)}")
        if not isinstance(self.markup, str | None) or self.markup not in (None, *MARKUP_NAMES):
            raise InputError(
                f"'markup' must be 'markdown', 'html' or 'text', got {format_value(self.markup)}"
            )
        threshold = self.threshold
        if threshold is not None and not (type(threshold) in (int, float) and 0 <= threshold <= 1):
            raise InputError(f"'threshold' must be a number from 0 to 1, got {format_value(threshold)}")


@dataclass(frozen=True)
class Request:
    """A validated item: the engine's task, and the values that are copied to the `Result`."""

    task: Task
    text: str
    """The input text or, for pretokenised input, the words joined by spaces."""
    identifiers: Record
    """The item's `id` and `doc_key`, if it has them."""
    placeholder_indices: tuple[int, ...] = ()
    """The indices of the task's words that stand for inline code or URLs, which the result omits."""


def build_request(item: Item, options: RequestOptions, language: str) -> Request:
    """Validate `item` and convert it to a request. `language` selects the tokenizer for raw text.

    A record's own options override `options`. A `Document`'s gold labels are dropped, so they cannot affect
    the prediction.
    """
    try:
        return _build_item_request(convert_to_builtins(item), options, language)
    except ValueError as error:  # For example, `str` rejects an id or a speaker of more than 4,300 digits.
        raise error if isinstance(error, InputError) else InputError(str(error)) from None


def _build_item_request(item: Any, options: RequestOptions, language: str) -> Request:
    if isinstance(item, str):
        return _build_text_request(item, options, {}, language)
    if isinstance(item, Mapping):
        return _build_record_request(item, options, language)
    if isinstance(item, Document):
        document = _copy_unlabelled_document(item, options.speakers)
        return _build_pretokenised_request(document, options, get_item_identifiers(item))
    if isinstance(item, list | tuple):
        return _build_list_request(convert_to_builtins(item, depth=4), options, language)
    reject_table(item)
    raise InputError(
        "an item must be a string, a list of words, of sentences or of messages, a Document or a dict,"
        f" got {type(item).__name__} {format_value(item)}"
    )


def reject_table(value: object) -> None:
    """Raise `InputError` for a pandas, Polars or Arrow table, which iterates over its columns."""
    if hasattr(type(value), "columns"):
        raise InputError(
            f"got a {type(value).__name__}, which iterates over its columns;"
            " call resolver.pipe(table['text']) for one column of texts,"
            " or resolver.pipe(table.to_dict('records')) for the rows of a pandas table"
        )


def get_item_identifiers(item: object) -> Record:
    """Return a record's `id` and `doc_key`, or a `Document`'s key as `doc_key`. Other items have none."""
    if isinstance(item, Document):
        return {"doc_key": item.key} if item.key else {}
    return convert_to_builtins(get_identifiers(dict(item)), depth=3) if isinstance(item, Mapping) else {}


def validate_document_length(char_count: int) -> None:
    """Raise `InputError` if `char_count` exceeds `MAX_DOCUMENT_CHARACTERS`."""
    if char_count > MAX_DOCUMENT_CHARACTERS:
        raise InputError(
            f"a document may have at most {MAX_DOCUMENT_CHARACTERS:,} characters,"
            f" got at least {char_count:,}; split it"
        )


def _build_list_request(elements: list[Any], options: RequestOptions, language: str) -> Request:
    if any(map(is_message, elements)):
        return _build_text_request(parse_messages(elements), options, {}, language)
    if any(isinstance(element, Mapping | Document) for element in elements):
        raise InputError(
            "a list of dicts must be a chat, whose messages have 'role' and 'content'; call"
            f" resolver.pipe(items) for several records or documents, got {format_value(elements)}"
        )
    is_flat = not any(isinstance(element, list) for element in elements)
    document = (_parse_words if is_flat else parse_sentences)(elements, options.speakers)
    if _are_texts(document.words):
        raise InputError(
            f"a list is read as the words of one document, but got the texts {format_value(elements)};"
            " call resolver.pipe(texts) for several texts, or pass {'words': words} if these are words"
        )
    return _build_pretokenised_request(document, options, {})


def _are_texts(words: list[str]) -> bool:
    """Return True if `words` are evidently texts. An occasional word, such as "New York", can have spaces."""
    words = [stripped_word for word in words if (stripped_word := word.strip())]
    space_counts = [len(word.split(maxsplit=_MAX_SPACES_PER_WORD + 1)) - 1 for word in words]
    if max(space_counts, default=0) > _MAX_SPACES_PER_WORD:
        return True
    sentence_count = sum(bool(_SENTENCE_PATTERN.fullmatch(word[-20:])) for word in words)
    return 2 * sum(map(bool, space_counts)) > len(words) or sentence_count == len(words) > 1


def _build_record_request(item: Mapping[str, Any], default_options: RequestOptions, language: str) -> Request:
    # A null value is equivalent to a missing key, because every row of a table has every column.
    record = {
        key: value for key, value in convert_to_builtins(item, depth=1).items() if not is_missing(value)
    }
    if "role" in record and record.keys().isdisjoint(CONTENT_KEYS):
        raise InputError(
            "got one message, but a chat is a list of messages; call resolver(messages) for one chat,"
            " or resolver.pipe([messages, ...]) for several"
        )
    key = select_content_key(record)
    reject_misspelt_options(record)
    overrides = {field.name: record[field.name] for field in fields(RequestOptions) if field.name in record}
    options, identifiers = replace(default_options, **overrides), get_item_identifiers(record)
    content = convert_to_builtins(record[key], depth=4)
    if key == "messages":
        return _build_text_request(parse_messages(content), options, identifiers, language)
    if key in ("document", "text"):
        if not isinstance(content, str):
            raise InputError(
                f"'{key}' must be a string, got {format_value(content)};"
                " use 'words' or 'sentences' for pretokenised input"
            )
        return _build_text_request(content, options, identifiers, language)
    reject_word_pieces(record)
    if key == "sentences" or (key == "tokens" and content != [] and is_list_of(content, list)):
        document = parse_sentences(content, options.speakers)
    else:
        document = _parse_words(content, options.speakers, key)
    return _build_pretokenised_request(document, options, identifiers)


def _build_text_request(
    content: str | list[Message], options: RequestOptions, identifiers: Record, language: str
) -> Request:
    text = content if isinstance(content, str) else join_messages(content)
    validate_document_length(len(text))
    if options.speakers is not None and not is_list_of(options.speakers):
        raise InputError(
            "'speakers' requires 'sentences' or 'words',"
            f" got speakers={format_value(options.speakers)} with raw text"
        )
    char_mentions, char_clusters = _parse_constraints(options, _CHAR_SPAN_OPTIONS, _WORD_SPAN_OPTIONS)
    char_clusters = [char_mentions or [], *char_clusters]
    char_ranges = flatten_char_clusters(text, char_clusters)
    if isinstance(content, str):
        document, placeholders = segment_raw_text(
            text,
            language,
            markup=options.markup,
            speaker_labels=options.speaker_labels,
            labelled_ranges=char_ranges,
        )
    else:
        document, placeholders = segment_chat(content, language, options.markup, char_ranges)
    name_placeholders(document, placeholders)
    mentions, *known_clusters = convert_to_word_spans(document, char_clusters)
    document.key = get_document_key(identifiers)
    task = _build_task(document, None if char_mentions is None else mentions, known_clusters, options)
    return Request(task, text, identifiers, tuple(placeholders))


def _build_pretokenised_request(document: Document, options: RequestOptions, identifiers: Record) -> Request:
    validate_document_length(sum(map(len, document.words)) + len(document.words))
    if options.markup not in (None, "text") or options.speaker_labels:
        name = "speaker_labels" if options.speaker_labels else "markup"
        raise InputError(f"{name}={getattr(options, name)!r} requires raw text, got pretokenised input")
    mentions, known_clusters = _parse_constraints(options, _WORD_SPAN_OPTIONS, _CHAR_SPAN_OPTIONS)
    document.key = get_document_key(identifiers)
    task = _build_task(document, mentions, known_clusters, options)
    if document.offsets is None:
        return Request(task, " ".join(document.words), identifiers)
    padded_words = map(str.ljust, document.words, _compute_word_strides(document), strict=True)
    return Request(task, "".join(padded_words), identifiers)


def _copy_unlabelled_document(source: Document, speakers: Any) -> Document:
    """Copy `source` without its labels. Its offsets only determine which words a space separates."""
    words = _parse_word_list(convert_to_builtins(source.words, depth=1), "words")
    word_speakers = source.speakers if speakers is None else parse_speakers(speakers, source.sentences)
    document = Document(
        words,
        source.sentence_starts,
        word_speakers,
        dependency_parents=source.dependency_parents,
        conll_header=source.conll_header,
    )
    if source.offsets is not None:
        starts = accumulate(_compute_word_strides(source), initial=0)
        document.offsets = [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]
    return document


def _compute_word_strides(document: Document) -> list[int]:
    """Return each word's length, plus 1 if `document.offsets` has a gap after the word."""
    offsets = document.char_offsets
    if len(offsets) != len(document.words):
        raise InputError(
            f"offsets must have one entry per word, got {len(offsets)} for {len(document.words)} words"
        )
    has_gaps = [*(previous[1] < following[0] for previous, following in pairwise(offsets)), False]
    return [len(word) + has_gap for word, has_gap in zip(document.words, has_gaps, strict=False)]


def _parse_word_list(words: Any, key: str) -> list[str]:
    if not is_list_of(words, str):
        raise InputError(f"'{key}' must be a list of strings, got {format_value(words)}")
    return words


def _parse_words(words: Any, speakers: Any, key: str = "words") -> Document:
    document = parse_sentences([_parse_word_list(words, key)], None if speakers is None else [speakers])
    return replace(document, sentence_starts=find_sentence_starts_in_words(words))


def _parse_constraints(
    options: RequestOptions, names: tuple[str, str], unsupported_names: tuple[str, str]
) -> tuple[list[Span] | None, Clusters]:
    """Return the mentions and the non-empty known clusters from the two options in `names`."""
    for name, unsupported_name in zip(names, unsupported_names, strict=True):
        if getattr(options, unsupported_name) is not None:
            raise InputError(
                f"use '{name}' instead of '{unsupported_name}':"
                " raw text takes character ranges, and pretokenised input takes word spans"
            )
    mentions, clusters = (getattr(options, name) for name in names)
    return (
        None if mentions is None else parse_spans(mentions, names[0]),
        [cluster for cluster in parse_clusters([] if clusters is None else clusters, names[1]) if cluster],
    )


def _build_task(
    document: Document, mentions: list[Span] | None, known_clusters: Clusters, options: RequestOptions
) -> Task:
    if mentions or known_clusters:
        _validate_constraints(document, mentions or [], known_clusters)
    threshold = options.threshold or 0.0
    return Task(document, mentions, known_clusters, options.conventions, options.singletons, threshold)


def _validate_constraints(document: Document, mentions: list[Span], known_clusters: Clusters) -> None:
    document.validate_spans(mentions)
    known_spans: set[Span] = set()
    for cluster in known_clusters:
        document.validate_spans(cluster)
        if duplicates := known_spans.intersection(cluster):
            raise InputError(f"the mention at words {list(min(duplicates))} is in two known clusters")
        known_spans.update(cluster)
    mention_count, word_count = len(known_spans.union(mentions)), len(document.words)
    if mention_count > _MAX_MENTIONS_PER_WORD * word_count:
        raise InputError(
            f"at most {_MAX_MENTIONS_PER_WORD} mentions per word are supported,"
            f" got {mention_count} mentions for {word_count} words"
        )
