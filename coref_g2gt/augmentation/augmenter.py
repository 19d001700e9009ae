"""Sampling of a randomly augmented excerpt from a labelled document."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from random import Random

from coref_g2gt.augmentation.name_substitution import (
    NameSubstituter,
    insert_antecedents,
    replace_names_with_roles,
)
from coref_g2gt.augmentation.span_replacement import replace_spans
from coref_g2gt.document import Document

_MIN_EXCERPT_WORDS = 10


@dataclass(frozen=True)
class Augmenter:
    """The augmentation settings. Each field but `max_words` is the probability of one transformation."""

    max_words: int = 1400
    """The maximum length of an excerpt, which has at least one whole sentence."""
    short_excerpt: float = 0.35
    """Sample the length log-uniformly, up to a quarter of `max_words`."""
    new_names: float = 0.5
    swapped_genders: float = 0.45
    """Conditional on `new_names`."""
    roles: float = 0.15
    """Apply `replace_names_with_roles`."""
    no_speakers: float = 0.5
    lower_case: float = 0.05
    no_punctuation: float = 0.3
    """Conditional on `lower_case`."""
    introductions: float = 0.0
    """Apply `insert_antecedents`."""

    def sample_document(self, document: Document, substituter: NameSubstituter, rng: Random) -> Document:
        """Return a random excerpt of `document`, with each transformation applied at its probability."""
        if rng.random() < self.new_names:
            document = substituter.substitute_names(document, rng, rng.random() < self.swapped_genders)
        # Partial labels omit some of the names to replace, and an excerpt could lose all of the few labels.
        if not document.partial:
            if rng.random() < self.roles:
                document = replace_names_with_roles(document, rng)
            document = self._sample_excerpt(document, rng)
            if rng.random() < self.introductions:
                document = insert_antecedents(document, rng)
        if rng.random() < self.no_speakers:
            document = replace(document, speakers=())
        if rng.random() < self.lower_case:
            document = replace(document, words=[word.lower() for word in document.words])
            if rng.random() < self.no_punctuation:
                document = _remove_punctuation(document)
        return document

    def _sample_excerpt(self, document: Document, rng: Random) -> Document:
        word_count, max_words = len(document.words), self.max_words
        if rng.random() < self.short_excerpt:
            max_words = round(math.exp(rng.uniform(math.log(_MIN_EXCERPT_WORDS), math.log(max_words / 4))))
        if max_words >= word_count:
            return document
        boundaries = [*document.sentence_starts, word_count]
        first_sentence = rng.randrange(max(1, bisect_left(boundaries, word_count - max_words + 1)))
        start = boundaries[first_sentence]
        stop = boundaries[max(first_sentence + 1, bisect_left(boundaries, start + max_words) - 1)]
        return document.slice_words(range(start, stop))


def _remove_punctuation(document: Document) -> Document:
    indices = [index for index, word in enumerate(document.words) if not any(map(str.isalnum, word))]
    return replace(replace_spans(document, {(index, index): [] for index in indices}), sentence_starts=[0])
