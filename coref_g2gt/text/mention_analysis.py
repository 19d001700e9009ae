"""Heuristics for English mentions: their kinds, and the mention that best represents a cluster."""

from collections import Counter
from typing import Literal

from coref_g2gt.document import Document, Span
from coref_g2gt.text import english
from coref_g2gt.text.normalisation import normalise_word

MentionKind = Literal["name", "noun", "pronoun"]

_SENTENCE_OPENING_PUNCTUATION = frozenset("\"'([:_*")


class MentionAnalyser:
    """Analyse one document's mentions from capitalisation and word lists, without a parser.

    Indices and spans are in words. An `is_plural` parameter is the result of `is_plural` for the cluster.
    """

    def __init__(self, document: Document) -> None:
        self.words = document.words
        lowercase_forms = {word: normalise_word(word).lower() for word in set(document.words)}
        self._lowercase_words = [lowercase_forms[word] for word in document.words]
        self._vocabulary = lowercase_forms.keys()
        self._sentence_starts = set(document.sentence_starts)

    def get_lowercase_word(self, index: int) -> str:
        """Return the normalised, lowercase word at `index`, or "" if `index` is out of range."""
        return self._lowercase_words[index] if 0 <= index < len(self.words) else ""

    def get_normalised_words(self, span: Span) -> tuple[str, ...]:
        """Return the span's normalised, lowercase words, without trailing full stops."""
        return tuple(word.rstrip(".") for word in self._lowercase_words[span[0] : span[1] + 1])

    def is_sentence_start(self, index: int) -> bool:
        """Return True if the word starts a sentence, or follows punctuation that can open one."""
        return (
            index in self._sentence_starts
            or self.get_lowercase_word(index - 1) in _SENTENCE_OPENING_PUNCTUATION
        )

    def strip_possessive(self, span: Span) -> Span:
        """Return the span without a final "'s" or "'"."""
        start, end = span
        return (start, end - 1) if end > start and self.get_lowercase_word(end) in ("'s", "'") else span

    def _truncate_at_marker(self, span: Span, markers: frozenset[str]) -> Span:
        start, end = span
        stop = next(
            (index for index in range(start + 1, end + 1) if self.get_lowercase_word(index) in markers),
            end + 1,
        )
        return self.strip_possessive((start, stop - 1))

    def strip_modifiers(self, span: Span, is_plural: bool) -> Span:
        """Return the span without a possessive ending, an appositive or a relative clause."""
        is_list = is_plural and any(self.get_lowercase_word(index) == "and" for index in range(*span))
        markers = english.CLAUSE_MARKERS - {","} if is_list else english.CLAUSE_MARKERS
        return self._truncate_at_marker(span, markers)

    def is_plural(self, spans: list[Span]) -> bool:
        """Return True if one of a cluster's `spans` is a third-person plural pronoun."""
        return any(
            start == end and self.get_lowercase_word(start) in english.PLURAL_PRONOUNS for start, end in spans
        )

    def is_proper_noun(self, index: int, is_plural: bool) -> bool:
        """Return True if the word would also be capitalised in the middle of a sentence."""
        word, lowercase = self.words[index], self.get_lowercase_word(index)
        if word == word.lower() or (lowercase in english.PRONOUNS and not word.isupper()):
            return False
        if not self.is_sentence_start(index) or not word.istitle():
            return True
        if lowercase in english.DETERMINERS or lowercase in english.NON_NAME_WORDS:
            return False
        if self.words[index + 1 : index + 2] and self.words[index + 1].istitle():
            return True
        is_plural_noun = is_plural and lowercase.endswith("s") and self.get_lowercase_word(index + 1) != "and"
        return not is_plural_noun and lowercase not in self._vocabulary

    def classify_mention(self, span: Span, is_plural: bool = False) -> MentionKind:
        """Classify a mention as a pronoun, or by its head word as a name or a common noun phrase."""
        start, end = span
        if (
            start == end
            and self.get_lowercase_word(start) in english.PRONOUNS
            and self.words[start] not in ("US", "WHO")
        ):
            return "pronoun"
        start, head = self._truncate_at_marker(span, english.POSTMODIFIER_MARKERS)
        while head > start and not any(map(str.isalpha, self.words[head])):  # "Apollo 11"
            head -= 1
        return "name" if self.is_proper_noun(head, is_plural) else "noun"

    def select_representative_mention(self, spans: list[Span]) -> Span | None:
        """Return a cluster's most frequent name or, if it has none, its most frequent noun phrase.

        The span excludes modifiers, and the earliest wins a tie. A cluster of pronouns gives None.
        """
        is_plural = self.is_plural(spans)
        kinds = [self.classify_mention(span, is_plural) for span in spans]
        for preferred_kind in ("name", "noun"):
            candidates = [
                self.strip_modifiers(span, is_plural)
                for span, kind in zip(spans, kinds, strict=True)
                if kind == preferred_kind
            ]
            if candidates:
                counts = Counter(map(self.get_normalised_words, candidates))
                return max(candidates, key=lambda span: counts[self.get_normalised_words(span)])
        return None
