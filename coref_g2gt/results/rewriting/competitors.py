"""Detection of a competing antecedent: another entity that a reader could as well take a pronoun for.

A network's distribution does not always reflect one, so an edit's confidence is halved if there is one.
"""

from bisect import bisect_left
from itertools import pairwise

from coref_g2gt.document import Span
from coref_g2gt.results.rewriting import agreement
from coref_g2gt.results.rewriting.context import RewriteContext
from coref_g2gt.results.rewriting.markup import follows_code
from coref_g2gt.results.rewriting.phrases import Phrase
from coref_g2gt.results.rewriting.selection import PhraseSelector
from coref_g2gt.text import english, nouns

_MAX_DISTANCE = 120
"""In words. Earlier competitors are ignored, which keeps the time per pronoun constant."""
_MAX_TOPIC_OFFSET = 4
"""The number of words before the topic of "Tell me more about Docker"."""
_TOPIC_INTRODUCERS = english.parse_word_set("is was are were about and explain describe")
_CAUSAL_MARKERS = english.parse_word_set("because since if provided unless although though")
_SELECTORS = english.parse_word_set("which either neither both")


class CompetitorFinder:
    """Find competitors among the clustered mentions and the other spans that the model detected."""

    def __init__(self, context: RewriteContext, selector: PhraseSelector) -> None:
        self._context = context
        self._selector = selector
        self._spans = sorted(context.detected_spans | context.cluster_indices.keys())
        self._contested_spans: dict[int, set[Span]] = {}

    def is_contested(self, index: int, phrase: Phrase) -> bool:
        """Return True if the pronoun at `index` has a competitor, or continues a pronoun that has one."""
        cluster_index = self._context.cluster_indices.get((index, index))
        if cluster_index is None:
            return False
        if cluster_index not in self._contested_spans:
            self._contested_spans[cluster_index] = self._find_contested_spans(cluster_index)
        return (index, index) in self._contested_spans[cluster_index] or (
            not phrase.is_coordination and self._selects_among_entities(index)
        )

    def _find_contested_spans(self, cluster_index: int) -> set[Span]:
        context = self._context
        contested_spans, phrase = set(), None
        for previous_span, span in pairwise(context.clusters[cluster_index]):
            phrase = self._selector.get_phrase(previous_span) or phrase
            index = span[0]
            if phrase is None or index != span[1] or not english.get_pronoun_class(context.get_word(index)):
                continue
            if context.prediction.confidences[span] == 1:  # The caller gave this link.
                continue
            if (
                previous_span in contested_spans
                or self._follows_new_topic(index, previous_span, phrase)
                or self._follows_two_arguments(index, previous_span, phrase)
                or self._is_tag_of_own_quotation(index, previous_span)
                or self._can_refer_to_non_mention(index, previous_span)
            ):
                contested_spans.add(span)
        return contested_spans

    def _follows_new_topic(self, index: int, previous_span: Span, phrase: Phrase) -> bool:
        """Detect "Maria cooked. Julia washed up. She left", if "she" is linked to Maria."""
        context = self._context
        start = max(context.get_sentence_range(previous_span[1]).stop, index - _MAX_DISTANCE)
        for span in self._get_spans(start, context.get_sentence_range(index).start):
            sentence = context.get_sentence_range(span[0])
            is_question_topic = (
                context.get_word(span[0] - 1) in _TOPIC_INTRODUCERS
                and (context.get_word(span[1] + 1) == "?" or context.document.turns)
                and span[1] >= sentence.stop - 2
                and span[0] - sentence.start <= _MAX_TOPIC_OFFSET
                and context.get_word(span[0]) != "the"  # "What are the types?" continues the topic.
            )
            is_subject = context.skip_adverbs(sentence.start) == span[0] or (
                context.get_word(span[0] - 1) == "," and context.skip_adverbs(sentence.start) == span[0] - 1
            )
            is_salient = is_subject or span[0] == sentence.start or is_question_topic
            if is_salient and not context.is_quoted[span[0]] and self._is_compatible(span, index, phrase):
                return True
        return False

    def _follows_two_arguments(self, index: int, previous_span: Span, phrase: Phrase) -> bool:
        """Detect "Owen chose Ivo because he...", which only knowledge of the world can resolve."""
        context = self._context
        sentence = context.get_sentence_range(index)
        preceding_words = map(context.get_word, range(max(sentence.start, index - 3), index))
        if (
            previous_span[0] not in sentence
            or previous_span != phrase.mention
            or context.get_word(index) not in english.SUBJECT_PRONOUNS
            or (context.get_word(index - 1) not in _CAUSAL_MARKERS and "what" not in preceding_words)
        ):
            return False
        spans = self._get_spans(max(sentence.start, index - _MAX_DISTANCE), index)
        return any(self._is_compatible(span, index, phrase) for span in spans)

    def _is_tag_of_own_quotation(self, index: int, previous_span: Span) -> bool:
        """Detect '"She left," she said': a speaker does not refer to themself in the third person."""
        context, start = self._context, previous_span[0]
        return (
            context.is_quoted[start]
            and context.quotation_ids[index] == context.quotation_ids[start] + 1
            and context.get_word(index - 1) in "\"'"
            and context.get_word(index - 2) == ","
            and context.get_word(start) not in english.FIRST_PERSON_PRONOUNS
            and english.get_pronoun_gender(context.get_word(index)) is not None
        )

    def _can_refer_to_non_mention(self, index: int, previous_span: Span) -> bool:
        """Detect an "it" or a "they" after inline code or a URL, or after a "this" that sums up a clause."""
        context, (start, end) = self._context, previous_span
        if english.get_pronoun_gender(context.get_word(index)):
            return False
        is_summary = start == end and context.get_word(start) in ("this", "that")
        return is_summary or follows_code(context, index, context.offsets[end][1])

    def _selects_among_entities(self, index: int) -> bool:
        """Detect "which of them", which often refers to entities that were named apart."""
        context = self._context
        return (
            context.get_word(index - 1) == "of"
            and context.get_word(index - 2) in _SELECTORS
            and context.prediction.confidences[index, index] < 1
        )

    def _get_spans(self, start: int, stop: int) -> list[Span]:
        spans = self._spans[bisect_left(self._spans, (start, 0)) : bisect_left(self._spans, (stop, 0))]
        return [span for span in spans if span[1] < stop]

    def _is_compatible(self, span: Span, index: int, phrase: Phrase) -> bool:
        """Return True if `span` is another entity than `phrase`, and agrees with the pronoun at `index`."""
        context = self._context
        cluster_index = context.cluster_indices.get(span)
        if cluster_index == context.cluster_indices[index, index]:
            return False
        other = self._selector.get_phrase(span)
        if other is None or other.key[-1] in phrase.key or phrase.mention[0] <= span[0] <= phrase.mention[1]:
            return False
        pronoun_class = english.get_pronoun_class(context.get_word(index))
        if pronoun_class == "plural":
            return not agreement.is_singular_for_they(context, other)
        if cluster_index is not None and (classes := context.pronoun_classes[cluster_index]):
            return pronoun_class in classes
        if not agreement.agrees_with_pronoun(context, other, index):
            return False
        is_person = nouns.is_person_noun(context.get_word(other.head))
        if pronoun_class == "neuter":
            return other.is_name or not is_person
        # A heading such as "Career" is capitalised like a name, so only its type tells the two apart.
        entity_type = (context.prediction.entity_types or {}).get(span, "person")
        if not is_person and entity_type not in ("person", "animal"):
            return False
        has_determiner = context.get_word(other.span[0]) in english.DETERMINERS
        is_location = context.get_previous_word(span[0]) in ("in", "at", "on")
        return is_person or (other.is_name and not has_determiner and not is_location)
