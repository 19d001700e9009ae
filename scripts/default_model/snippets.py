"""Extract short passages from unlabelled documents, for the teacher to label without their context."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from coref_g2gt.document import Document
from coref_g2gt.text.english import THIRD_PERSON_PRONOUNS

_SENTENCE_COUNTS = (1, 2, 2, 3, 4)
_WORD_COUNTS = range(8, 90)


def sample_snippets(documents: Iterable[Document], max_count: int, rng: Random) -> list[Document]:
    """Sample disjoint runs of a few sentences in which a third-person pronoun can have an antecedent."""
    snippets = [snippet for document in documents for snippet in _extract_snippets(document, rng)]
    return rng.sample(snippets, min(max_count, len(snippets)))


def _extract_snippets(document: Document, rng: Random) -> Iterator[Document]:
    sentences, index = document.sentence_ranges, 0
    while run := sentences[index : index + rng.choice(_SENTENCE_COUNTS)]:
        index += len(run)
        words = range(run[0].start, run[-1].stop)
        is_pronoun = [document.words[position].lower() in THIRD_PERSON_PRONOUNS for position in words]
        if len(words) in _WORD_COUNTS and any(is_pronoun) and not any(is_pronoun[:3]):
            yield replace(document.slice_words(words), key=f"{document.key}_{words.start}", clusters=[])
