"""Alignment of key (gold) documents with response (predicted) documents."""

import logging
from collections import Counter, defaultdict, deque
from dataclasses import replace

import numpy as np

from coref_g2gt.document import Document, remove_singletons
from coref_g2gt.errors import InputError, format_value
from coref_g2gt.scoring.mention_matching import MatchMode, match_mentions
from coref_g2gt.scoring.metrics import MetricCounts
from coref_g2gt.scoring.scores import compute_document_counts
from coref_g2gt.text.normalisation import normalise_word

logger = logging.getLogger(__name__)

_MASKED_WORDS = frozenset({"_", "-", "[WORD]"})
"""The placeholders in corpora that are distributed without their text."""


def align_documents(
    keys: list[Document], responses: list[Document], drop_singletons: bool, ignore_words: bool = False
) -> list[tuple[Document, Document]]:
    """Return each key document with its response. A missing response is replaced by one without clusters.

    Documents are matched by name or, if no name is shared, by their words or their order. Mentions are
    compared by word index, so different words raise `InputError`; with `ignore_words`, only different word
    counts do. `drop_singletons` applies to both sides.
    """
    pairs = []
    for key, response in zip(keys, _match_responses(keys, responses), strict=True):
        if response is None:
            logger.warning("The response lacks %r; all its mentions count as missed", key.key)
            response = replace(key, clusters=[])
        _validate_same_words(key, response, ignore_words)
        if drop_singletons:
            key = replace(key, clusters=remove_singletons(key.clusters))
            response = replace(response, clusters=remove_singletons(response.clusters))
        pairs.append((key, response))
    return pairs


def compute_corpus_counts(pairs: list[tuple[Document, Document]], match: MatchMode = "exact") -> MetricCounts:
    """Return the counts for the result of `align_documents`, with shape [document, metric, side, part]."""
    return np.stack(
        [
            compute_document_counts(key.clusters, match_mentions(key, response, match))
            for key, response in pairs
        ]
    )


def _validate_same_words(key: Document, response: Document, ignore_words: bool) -> None:
    """Compare the words after normalising escapes and quotation marks, unless one side is entirely masked."""
    if len(response.words) != len(key.words):
        raise InputError(
            f"{key.key!r} has {len(key.words)} words in the key but {len(response.words)} in the"
            " response; both must have the same tokenisation"
        )
    if ignore_words or any(_MASKED_WORDS.issuperset(document.words) for document in (key, response)):
        return
    for index, (key_word, response_word) in enumerate(zip(key.words, response.words, strict=True)):
        if key_word != response_word and normalise_word(key_word) != normalise_word(response_word):
            raise InputError(
                f"the words differ between the key's {key.key!r} and the response's {response.key!r}:"
                f" word {index} is {format_value(key_word)} in the key but {format_value(response_word)}"
                " in the response; if the documents do correspond word for word, pass --ignore-words"
            )


def _match_responses(keys: list[Document], responses: list[Document]) -> list[Document | None]:
    key_names, response_names = _get_document_names(keys), _get_document_names(responses)
    # If both sides have the same names in the same order, duplicate names are not ambiguous.
    if key_names == response_names:
        return list(responses)
    if len(keys) == len(responses) and set(key_names).isdisjoint(response_names):
        return list(_match_unnamed_responses(keys, responses))
    for side, names in (("key", key_names), ("response", response_names)):
        ((name, count),) = Counter(names).most_common(1)
        if count > 1:
            raise InputError(f"the {side} has {count} documents named {name!r}")
    if extra_names := set(response_names) - set(key_names):
        raise InputError(
            f"the key lacks {len(extra_names)} of the response's documents, such as {min(extra_names)!r}"
        )
    responses_by_name = dict(zip(response_names, responses, strict=True))
    return [responses_by_name.get(name) for name in key_names]


def _match_unnamed_responses(keys: list[Document], responses: list[Document]) -> list[Document]:
    """Return the responses in the order of the keys that have the same words, or else in their own order."""
    key_words, response_words = (
        [tuple(map(normalise_word, document.words)) for document in side] for side in (keys, responses)
    )
    if Counter(key_words) != Counter(response_words):
        if len(keys) > 1:
            logger.warning("The key and the response share no document name; pairing them in order")
        return responses
    responses_by_words: defaultdict[tuple[str, ...], deque[Document]] = defaultdict(deque)
    for words, response in zip(response_words, responses, strict=True):
        responses_by_words[words].append(response)
    return [responses_by_words[words].popleft() for words in key_words]


def _get_document_names(documents: list[Document]) -> list[str]:
    """Strip the suffix of part 0, which only some formats write."""
    return [document.key.removesuffix("_0") for document in documents]
