"""The distances, in words, beyond which a link that no name supports is usually wrong."""

from coref_g2gt.document import Document, Span
from coref_g2gt.text import english
from coref_g2gt.text.quotations import find_quoted_words

_MAX_PRONOUN_DISTANCE = 400
_MAX_NOUN_DISTANCE = 700
_MIN_CONFIDENT_PROBABILITY = 0.5
"""A less probable link has half of the limit."""
_MAX_NEW_SPEAKER_DISTANCE = 50
"""For a speaker whose first word follows the entity's latest mention."""


class DistanceLimits:
    """The limits for the mentions of one document."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._is_quoted = find_quoted_words(document)
        self._first_word_indices: dict[str | None, int] = {}
        for index, speaker in enumerate(document.speakers):
            self._first_word_indices.setdefault(speaker, index)

    def is_exceeded(self, span: Span, latest_span: Span, probability: float) -> bool:
        """Return whether `span` is too far from its entity's `latest_span` for a link of `probability`."""
        start, end = span
        distance, word = start - latest_span[1], self._document.words[start].lower() if start == end else ""
        is_new_speaker = self._first_word_indices[self._document.speakers[start]] > latest_span[1]
        if is_new_speaker and distance > _MAX_NEW_SPEAKER_DISTANCE:
            return True
        if word in english.FIRST_PERSON_PRONOUNS and not self._is_quoted[start]:  # A narrator or a speaker.
            return False
        limit = _MAX_PRONOUN_DISTANCE if word in english.PRONOUNS else _MAX_NOUN_DISTANCE
        return distance > (limit if probability >= _MIN_CONFIDENT_PROBABILITY else limit / 2)
