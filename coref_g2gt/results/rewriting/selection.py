"""The choice, among a cluster's phrases, of the one that replaces a mention."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations
from math import prod
from typing import NamedTuple

from more_itertools import map_reduce

from coref_g2gt.document import Span
from coref_g2gt.results.rewriting.confidence import build_antecedent_distributions, compute_path_confidences
from coref_g2gt.results.rewriting.context import RewriteContext
from coref_g2gt.results.rewriting.empty_it import is_empty_it
from coref_g2gt.results.rewriting.markup import follows_code
from coref_g2gt.results.rewriting.options import DEFAULT_MIN_CONFIDENCE
from coref_g2gt.results.rewriting.phrases import Phrase, PhraseKey, extract_phrase
from coref_g2gt.text import english

_MAX_PATH_MENTIONS = 8


class RankedPhrase(NamedTuple):
    """A phrase, and the probability that it names a given mention's entity."""

    phrase: Phrase
    confidence: float


class PhraseSelector:
    """Rank each mention's replacement phrases.

    A mention supports each phrase that is a part of it and has its head: "Marit Olsen" supports "Olsen", but
    not the reverse. A merge that was made after the network ran is on no path, so no edit depends on one.
    In a chat, a pronoun whose cluster has no phrase can take one from outside the cluster.
    """

    def __init__(self, context: RewriteContext) -> None:
        self._context = context
        self._phrases: dict[Span, Phrase | None] = {}
        self._phrases_by_key: list[dict[PhraseKey, list[Phrase]]] = []
        self._preferred_keys: list[PhraseKey | None] = []
        for spans in context.clusters:
            phrases = list(filter(None, map(self.get_phrase, spans)))
            self._phrases_by_key.append(map_reduce(phrases, lambda phrase: phrase.key))
            counts = Counter(phrase.key for phrase in [p for p in phrases if p.is_name] or phrases)
            self._preferred_keys.append(max(counts, key=counts.__getitem__, default=None))
        is_chat = context.document.is_chat
        spans = sorted(context.cluster_indices.keys() | (context.prediction.candidates if is_chat else ()))
        self._all_phrases_by_key = map_reduce(
            filter(None, map(self.get_phrase, spans)), lambda phrase: phrase.key
        )
        self._confidences = compute_path_confidences(
            build_antecedent_distributions(context.prediction, filter(self._has_antecedent, spans)),
            spans,
            self._get_supported_keys,
            self._get_preferred_key,
        )

    def get_phrase(self, mention: Span) -> Phrase | None:
        """Return the phrase of any span, or None if it has none."""
        if mention not in self._phrases:
            self._phrases[mention] = extract_phrase(self._context, mention)
        return self._phrases[mention]

    def rank_phrases(self, mention: Span) -> list[RankedPhrase]:
        """Return the phrases of the mention's cluster that its antecedents reach, best first.

        Among those with the default minimum confidence, names precede noun phrases, and the cluster's most
        frequent phrase precedes its variants. The order does not depend on the caller's `min_confidence`.
        """
        context, candidates = self._context, []
        if (cluster_index := context.cluster_indices.get(mention)) is not None:
            candidates = self._find_earlier_phrases(mention, self._phrases_by_key[cluster_index])
        if not candidates and context.document.is_chat:
            candidates = self._find_earlier_phrases(mention, self._all_phrases_by_key)
        candidates = candidates or list(self._find_later_phrase(mention))
        candidates.sort(key=lambda item: (item.confidence, item.phrase.mention), reverse=True)
        candidates.sort(
            key=lambda item: not (item.phrase.is_name and item.confidence >= DEFAULT_MIN_CONFIDENCE)
        )
        if candidates and (latest := self._find_latest_alias(mention, candidates)):
            return [latest]
        preferred_key = self._get_preferred_key(mention)
        for position, (phrase, confidence) in enumerate(candidates):
            is_variant = not set(phrase.key).isdisjoint(candidates[0].phrase.key[-1:])
            if phrase.key == preferred_key and is_variant and confidence >= DEFAULT_MIN_CONFIDENCE:
                candidates.insert(0, candidates.pop(position))
                break
        return candidates

    def compute_membership_confidence(self, mention: Span) -> float:
        """Return the probability that the mention corefers with its best phrase, or else with its cluster."""
        confidences = [confidence for _, confidence in self.rank_phrases(mention)]
        return max(confidences, default=self._context.prediction.confidences[mention])

    def _find_latest_alias(self, mention: Span, candidates: list[RankedPhrase]) -> RankedPhrase | None:
        """Return the cluster's latest phrase if it is a different name or noun than the best candidate's.

        If both phrases name one entity, either is right. If the cluster mixes two entities, the latest is the
        safer one. Its confidence includes the path from it to the best candidate.
        """
        best, spans = candidates[0], self._context.get_cluster(mention)
        position = bisect_left(spans, mention)
        phrases = map(self.get_phrase, reversed(spans[max(0, position - _MAX_PATH_MENTIONS) : position]))
        latest = next(filter(None, phrases), None)
        if (
            latest is None
            or latest.is_name != best.phrase.is_name
            or latest.mention[0] <= best.phrase.mention[1]
        ):
            return None
        words, best_words = set(latest.key), set(best.phrase.key)
        if words <= best_words or best_words <= words:
            return None
        direct_confidence = self._confidences[mention].get(latest.key, 0.0)
        link_confidence = self._confidences[latest.mention].get(best.phrase.key, 0.0)
        return RankedPhrase(latest, max(direct_confidence, best.confidence * link_confidence))

    def _has_antecedent(self, span: Span) -> bool:
        """Return True for a third-person pronoun, except an "it" that is empty or outside a chat.

        After code or a URL, which is not among the words, the null antecedent can stand for that.
        """
        context, word = self._context, self._context.get_word(span[0])
        if span[0] != span[1] or word not in english.THIRD_PERSON_PRONOUNS:
            return False
        if follows_code(context, span[0]) and not english.get_pronoun_gender(word):
            return False
        return word != "it" or (context.document.is_chat and not is_empty_it(context, span[0]))

    def _find_earlier_phrases(
        self, mention: Span, phrases_by_key: Mapping[PhraseKey, list[Phrase]]
    ) -> list[RankedPhrase]:
        candidates = []
        for key, confidence in self._confidences.get(mention, {}).items():
            phrases = phrases_by_key.get(key, ())
            if position := bisect_left(phrases, mention, key=lambda phrase: phrase.mention):
                candidates.append(RankedPhrase(phrases[position - 1], confidence))
        return candidates

    def _find_later_phrase(self, mention: Span) -> Iterator[RankedPhrase]:
        """Yield the next phrase for a cataphor ("when she woke, Mia ran"), with the product of the links."""
        context = self._context
        spans = context.get_cluster(mention)
        position = bisect_left(spans, mention)
        path = spans[position + 1 : position + 1 + _MAX_PATH_MENTIONS]
        for length, span in enumerate(path, 1):
            if phrase := self._phrases[span]:
                links = [mention, *path[:length]] if position else path[:length]
                yield RankedPhrase(phrase, prod(context.prediction.confidences[link] for link in links))
                return

    def _get_preferred_key(self, span: Span) -> PhraseKey | None:
        cluster_index = self._context.cluster_indices.get(span)
        return None if cluster_index is None else self._preferred_keys[cluster_index]

    def _get_supported_keys(self, span: Span) -> list[PhraseKey]:
        phrase = self.get_phrase(span)
        if phrase is None:
            return []
        key, head_word = phrase.key, self._context.get_word(phrase.head).rstrip(".")
        if phrase.is_coordination:
            return [key]
        parts = (key[start:stop] for start, stop in combinations(range(len(key) + 1), 2))
        supported_keys = [part for part in parts if part in self._all_phrases_by_key and head_word in part]
        cluster_index = self._context.cluster_indices.get(span)
        if phrase.is_name and cluster_index is not None and key[:1] in self._phrases_by_key[cluster_index]:
            supported_keys.append(key[:1])  # A given name.
        return supported_keys
