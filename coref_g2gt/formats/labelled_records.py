"""The layouts of a labelled JSON record: ours, `predict` output, and those of fastcoref, PreCo and TNE."""

from dataclasses import replace
from typing import Any

from coref_g2gt.document import Clusters, Document, Span, normalise_clusters
from coref_g2gt.errors import InputError, format_value
from coref_g2gt.formats.jsonlines import (
    Record,
    is_list_of,
    parse_clusters,
    parse_sentences,
    parse_spans,
    reject_word_pieces,
)
from coref_g2gt.formats.labelled_text import (
    build_labelled_document,
    convert_to_word_spans,
    flatten_char_clusters,
)
from coref_g2gt.text.raw_text import MARKUP_NAMES
from coref_g2gt.text.segmenter import find_sentence_starts_in_words

_WORD_KEYS = ("sentences", "document", "words", "tokens")
_SUPPORTED_LAYOUTS = (
    "'sentences', 'words' or 'tokens' with 'clusters' (word spans), 'document' with 'char_clusters',"
    " 'text' with 'clusters' (character ranges), PreCo's 'sentences' with 'mention_clusters', and TNE's"
)


def parse_labelled_record(record: Record, key: str, response: bool = False, language: str = "en") -> Document:
    """Convert a record in any supported layout to a document.

    Args:
        record: The record. A null value is equivalent to a missing key.
        key: The document's key.
        response: Whether `predicted_clusters`, which other systems write, replace the gold clusters.
        language: The language of the tokenizer for raw text.
    """
    record = {name: value for name, value in record.items() if value is not None}
    reject_word_pieces(record)
    if response and "predicted_clusters" in record:
        clusters = parse_clusters(record["predicted_clusters"], "predicted_clusters")
        record["clusters"] = [list(map(list, cluster)) for cluster in clusters]
        if not isinstance(record.get("document"), str):
            record.pop("char_clusters", None)
    if "nps" in record:
        document = _parse_tne_record(record)
    elif word_key := next((name for name in _WORD_KEYS if _holds_words(record, name)), None):
        document = _parse_pretokenised_record(record, word_key, language)
    else:
        document = _parse_text_record(record, language)
    document.key, document.partial = key, record.get("partial") is True
    if isinstance(header := record.get("conll_header"), str):
        document.conll_header = header
    return document


def align_words(words: list[str], text: str) -> list[Span] | None:
    """Return each word's half-open range in `text`, or None unless only whitespace separates the words."""
    offsets, end = [], 0
    for word in words:
        start = text.find(word, end)
        if start < 0 or text[end:start].strip():
            return None
        end = start + len(word)
        offsets.append((start, end))
    return offsets


def _holds_words(record: Record, name: str) -> bool:
    """Beside a string in `document`, the other keys are metadata. `tokens` can also be a count."""
    if isinstance(record.get("document"), str) and "char_clusters" in record:
        return False
    return name in record and (name == "sentences" or isinstance(record[name], list))


def _create_layout_error(record: Record) -> InputError:
    if "error" in record:
        return InputError(f"the record is an error from predict: {format_value(record['error'])}")
    names = ", ".join(map(format_value, list(record)[:30]))
    return InputError(f"unsupported layout with the keys [{names}]; the layouts are {_SUPPORTED_LAYOUTS}")


def _get_text(record: Record) -> str | None:
    return next((record[name] for name in ("document", "text") if isinstance(record.get(name), str)), None)


def _parse_text_record(record: Record, language: str) -> Document:
    text, markup = _get_text(record), record.get("markup")
    # Beside `document`, `clusters` would be word spans, but the record does not define the words.
    label_key = "clusters" if "char_clusters" not in record and "document" not in record else "char_clusters"
    if text is None or label_key not in record:
        raise _create_layout_error(record)
    if not isinstance(markup, str | None) or markup not in (None, *MARKUP_NAMES):
        raise InputError(f"'markup' must be one of {', '.join(MARKUP_NAMES)}, got {format_value(markup)}")
    char_clusters = parse_clusters(record[label_key], label_key)
    document = build_labelled_document(text, char_clusters, "", language=language, markup=markup)
    if label_key == "char_clusters" and "clusters" in record:
        clusters = parse_clusters(record["clusters"], "clusters")
        if normalise_clusters(clusters) != normalise_clusters(char_clusters):
            _validate_agreement(normalise_clusters(clusters), document.clusters)
    return document


def _parse_pretokenised_record(record: Record, word_key: str, language: str) -> Document:
    if record.keys().isdisjoint(("clusters", "char_clusters", "mention_clusters")):
        raise _create_layout_error(record)
    document, text = _parse_words(record, word_key), _get_text(record)
    if "word_offsets" in record:
        document.offsets = parse_spans(record["word_offsets"], "word_offsets")
        if len(document.offsets) != len(document.words):
            raise InputError(
                f"'word_offsets' has {len(document.offsets)} entries for {len(document.words)} words"
            )
    elif text is not None:
        document.offsets = align_words(document.words, text)
    # Only a record of pretokenised input has `sentence_starts` but no text.
    has_offsets = document.offsets is not None or (text is None and "sentence_starts" in record)
    if "clusters" in record:
        document = replace(document, clusters=parse_clusters(record["clusters"], "clusters"))
    elif "mention_clusters" in record:
        return replace(document, clusters=_parse_preco_clusters(record))
    if "char_clusters" not in record:
        return document
    char_clusters = parse_clusters(record["char_clusters"], "char_clusters")
    if has_offsets:
        flatten_char_clusters(" ".join(document.words) if text is None else text, char_clusters)
        clusters = convert_to_word_spans(document, char_clusters)
        if "clusters" not in record:
            return replace(document, clusters=clusters)
        _validate_agreement(document.clusters, normalise_clusters(clusters))
    elif "clusters" in record:
        _validate_same_structure(document, normalise_clusters(char_clusters))
    else:
        return _parse_text_record(record, language)
    return document


def _parse_words(record: Record, word_key: str) -> Document:
    words, speakers = record[word_key], record.get("speakers")
    if word_key == "sentences" or (word_key == "tokens" and words and is_list_of(words, list)):
        return parse_sentences(words, speakers)
    if not is_list_of(words, str):
        raise InputError(f"'{word_key}' must be a list of strings, got {format_value(words)}")
    speakers = record.get("word_speakers", speakers)
    is_per_word = isinstance(speakers, list) and len(speakers) > 1
    document = parse_sentences([words], [speakers] if is_per_word else speakers)
    if "sentence_starts" not in record:
        return replace(document, sentence_starts=find_sentence_starts_in_words(words))
    starts = record["sentence_starts"]
    if not is_list_of(starts, int) or not all(0 <= start <= len(words) for start in starts):
        raise InputError(
            f"'sentence_starts' must list indices of the {len(words)} words, got {format_value(starts)}"
        )
    return replace(document, sentence_starts=starts)


def _create_disagreement_error(cause: str) -> InputError:
    return InputError(
        f"'clusters' and 'char_clusters' disagree: {cause}; correct both, or delete the one that is outdated"
    )


def _validate_agreement(clusters: Clusters, converted_clusters: Clusters) -> None:
    """Compare the normalised word spans of `clusters` and of `char_clusters`."""
    if differences := set(map(tuple, clusters)) ^ set(map(tuple, converted_clusters)):
        spans = [list(span) for span in min(differences)]
        raise _create_disagreement_error(f"only one has the cluster at the words {format_value(spans)}")


def _validate_same_structure(document: Document, char_clusters: Clusters) -> None:
    """Without word offsets, compare the mentions' order, their clusters and their minimum lengths."""
    word_mentions, char_mentions = (
        sorted((span, index) for index, cluster in enumerate(clusters) for span in cluster)
        for clusters in (document.clusters, char_clusters)
    )
    if len(word_mentions) != len(char_mentions):
        raise _create_disagreement_error(f"they have {len(word_mentions)} and {len(char_mentions)} mentions")
    for ((first, last), index), ((start, end), char_index) in zip(word_mentions, char_mentions, strict=True):
        if index != char_index or sum(map(len, document.words[first : last + 1])) > end - start:
            raise _create_disagreement_error(f"the words {[first, last]} are not the range {[start, end]}")


def _parse_preco_clusters(record: Record) -> Clusters:
    """PreCo (Chen et al., 2018) has mentions as `[sentence index, start, exclusive end]`."""
    clusters = record["mention_clusters"]
    if "sentences" not in record or not is_list_of(clusters, list):
        raise _create_layout_error(record)
    sentence_ranges, word_count = [], 0
    for sentence in record["sentences"]:
        sentence_ranges.append(range(word_count, word_count := word_count + len(sentence)))

    def convert_mention(mention: Any) -> Span:
        if is_list_of(mention, int, float) and len(mention) == 3 and not any(value % 1 for value in mention):
            index, start, end = map(int, mention)
            sentence = sentence_ranges[index] if 0 <= index < len(sentence_ranges) else range(0)
            if 0 <= start < end <= len(sentence):
                return sentence[start], sentence[end - 1]
        raise InputError(
            "a mention in 'mention_clusters' must be [sentence index, start, exclusive end] within one of the"
            f" {len(sentence_ranges)} sentences, got {format_value(mention)}"
        )

    return [list(map(convert_mention, cluster)) for cluster in clusters]


def _parse_tne_record(record: Record) -> Document:
    """TNE (Elazar et al., 2022) has noun phrases as character ranges, and clusters as lists of their ids."""
    try:
        spans = {phrase["id"]: [phrase["first_char"], phrase["last_char"]] for phrase in record["nps"]}
        clusters = [[spans[member] for member in cluster["members"]] for cluster in record["coref"]]
        text = record["text"] + ""  # Raises TypeError unless the value is a string.
    except (KeyError, TypeError) as error:
        raise InputError(
            "expected the TNE keys text, nps (id, first_char, last_char) and coref (members)"
            f" ({format_value(error)})"
        ) from None
    return build_labelled_document(text, parse_clusters(clusters, "coref"), "")
