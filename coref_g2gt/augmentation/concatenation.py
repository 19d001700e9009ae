"""Concatenation of documents, which teaches a model that a new name starts a new entity."""

from collections.abc import Iterable
from dataclasses import replace

from coref_g2gt.document import Document
from coref_g2gt.text import english

_IGNORED_WORDS = english.THIRD_PERSON_PRONOUNS | english.DETERMINERS | {"'s", "of", "and"}


def concatenate_documents(documents: Iterable[Document]) -> Document:
    """Concatenate documents into one, in which no two of them share a cluster or a speaker."""
    words: list[str] = []
    sentence_starts: list[int] = []
    speakers: list[str | None] = []
    clusters = []
    for index, document in enumerate(documents):
        offset = len(words)
        words += document.words
        speakers += [speaker and f"{index} {speaker}" for speaker in document.speakers]
        sentence_starts += [offset + start for start in document.sentence_starts]
        clusters += [[(start + offset, end + offset) for start, end in spans] for spans in document.clusters]
    return Document(words, sentence_starts, speakers, clusters)


def concatenate_unrelated_documents(documents: Iterable[Document], max_count: int) -> Document:
    """Concatenate the first document with later ones that cannot corefer with it, up to `max_count` in all.

    A document is skipped if one of its mentions shares a content word with an earlier document's, or if one
    of its clusters starts with a third-person pronoun, which would then appear to have an antecedent.
    """
    selected: list[Document] = []
    seen_words: set[str] = set()
    for document in documents:
        mention_words = _collect_mention_words(document)
        may_corefer = selected and (seen_words & mention_words or _has_unresolved_pronoun(document))
        if document.words and not may_corefer:
            seen_words |= mention_words
            selected.append(_add_final_full_stop(document))
            if len(selected) == max_count:
                break
    return concatenate_documents(selected)


def _collect_mention_words(document: Document) -> set[str]:
    spans = (span for cluster in document.clusters for span in cluster)
    return {word.lower() for start, end in spans for word in document.words[start : end + 1]} - _IGNORED_WORDS


def _has_unresolved_pronoun(document: Document) -> bool:
    return any(
        start == end and document.words[start].lower() in english.THIRD_PERSON_PRONOUNS
        for (start, end), *_ in document.clusters
    )


def _add_final_full_stop(document: Document) -> Document:
    if not document.words[-1].isalnum():
        return document
    speakers = [*document.speakers, document.speakers[-1]]
    return replace(document, words=[*document.words, "."], speakers=speakers, offsets=None)
