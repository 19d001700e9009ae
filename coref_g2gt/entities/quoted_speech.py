"""Attribution of a quotation's first-person pronouns to the speaker that its tag names."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from coref_g2gt.document import Document, Span
from coref_g2gt.entities.relinking import RuleLink, relink_prediction
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.text import english
from coref_g2gt.text.mention_analysis import MentionAnalyser
from coref_g2gt.text.quotations import find_quoted_words

_LINK_PROBABILITY = 0.9
_MIN_MENTION_PROBABILITY = 0.5
_MAX_TAG_WORDS = 20
"""The maximum length of a tag that interrupts one speaker's quotation."""
_SPEECH_VERBS = english.parse_word_set(
    """
    added adds admitted agreed announced answered asked asks began called continued cried declared demanded
    exclaimed explained explains gasped growled inquired insisted interrupted murmured muttered observed
    pleaded protested rejoined remarked repeated replied replies responded resumed retorted returned roared
    said says screamed shouted sighed sobbed stammered suggested thought told tweeted urged whispered writes
    wrote
    """
)
_NON_SPEAKER_PRONOUNS = english.PRONOUNS - {"i", "he", "she", "it"}


def attribute_quoted_pronouns(document: Document, prediction: GraphPrediction) -> GraphPrediction:
    """Move "I" in each tagged quotation to the cluster of the tag's subject. Spans are word indices."""
    quotations = _list_quotations(document)
    if not quotations:
        return prediction
    finder = _TagFinder(document, prediction)
    old_labels = prediction.iteration_graphs[-1].labels
    links = {
        span: RuleLink(speaker, _LINK_PROBABILITY)
        for quotation, speaker in finder.iterate_speakers(quotations)
        for span in finder.iterate_first_person_spans(quotation)
    }
    labels = old_labels | {span: old_labels[link.target] for span, link in links.items()}
    moved_links = {span: link for span, link in links.items() if labels[span] != old_labels[span]}
    # A speaker's first mention can be the tag, whose antecedent is then the quoted pronoun.
    for span, link in list(moved_links.items()):
        if link.target == prediction.iteration_graphs[-1].mentions[labels[span]] and span < link.target:
            moved_links[link.target] = RuleLink(span, link.probability)
    anchors = [span for pronoun, link in moved_links.items() for span in (pronoun, link.target)]
    return relink_prediction(prediction, labels, moved_links, anchors)


def _list_quotations(document: Document) -> list[range]:
    """Return the word indices of each quotation, without its outer quotation marks."""
    quotations, start = [], 0
    for is_quoted, flags in groupby(find_quoted_words(document)):
        stop = start + len(list(flags))
        if is_quoted:
            quotations.append(range(start, stop))
        start = stop
    return quotations


class _TagFinder:
    def __init__(self, document: Document, prediction: GraphPrediction) -> None:
        self._analyser = MentionAnalyser(document)
        self._get_word = self._analyser.get_lowercase_word
        self._sentence_starts = frozenset(document.sentence_starts)
        self._spans_by_start: defaultdict[int, list[Span]] = defaultdict(list)
        self._spans_by_end: defaultdict[int, list[Span]] = defaultdict(list)
        self._probabilities = prediction.mention_probabilities
        for span, probability in self._probabilities.items():
            if probability >= _MIN_MENTION_PROBABILITY:
                self._spans_by_start[span[0]].append(span)
                self._spans_by_end[span[1]].append(span)

    def iterate_speakers(self, quotations: list[range]) -> Iterator[tuple[range, Span]]:
        """Yield each quotation that has a tag, with the tag's subject."""
        previous_speaker, previous_stop = None, 0
        for quotation in quotations:
            following_speaker = self._find_following_speaker(quotation)
            speaker = following_speaker or self._find_preceding_speaker(quotation)
            if speaker is None and self._is_single_clause(range(previous_stop + 1, quotation.start - 1)):
                speaker = previous_speaker
            if speaker:
                yield quotation, speaker
            previous_speaker, previous_stop = following_speaker, quotation.stop

    def iterate_first_person_spans(self, quotation: range) -> Iterator[Span]:
        """Yield the first-person singular pronouns that precede any nested quotation."""
        for index in quotation:
            word = self._get_word(index)
            if word in ("'", '"') and self._get_word(index - 1) in (",", ":"):
                return
            if word in english.FIRST_PERSON_PRONOUNS and (index, index) in self._spans_by_start[index]:
                yield index, index

    def _is_single_clause(self, tag: range) -> bool:
        """Return whether the words between two quotations continue into the second, as in "said Ana,"."""
        is_open = self._get_word(tag.stop - 1) in (",", ";", ":")
        return is_open and 0 < len(tag) <= _MAX_TAG_WORDS and self._sentence_starts.isdisjoint(tag[1:])

    def _find_following_speaker(self, quotation: range) -> Span | None:
        index = quotation.stop + 1
        index += self._get_word(index) == ","
        if self._get_word(index) in _SPEECH_VERBS:
            return self._select_speaker(self._spans_by_start[index + 1])
        if self._get_word(index - 2) == "." and index == quotation.stop + 1:  # The next sentence is no tag.
            return None
        spans = [span for span in self._spans_by_start[index] if self._is_followed_by_speech_verb(span)]
        return self._select_speaker(spans)

    def _is_followed_by_speech_verb(self, span: Span) -> bool:
        index = span[1] + 1
        return self._get_word(index + self._get_word(index).endswith("ly")) in _SPEECH_VERBS

    def _find_preceding_speaker(self, quotation: range) -> Span | None:
        index = quotation.start - 2
        index -= self._get_word(index) in (",", ":")
        index -= self._get_word(index).endswith("ly")
        if self._get_word(index) not in _SPEECH_VERBS or self._get_word(index) == "called":
            return None
        # The longest span is the subject in "the sister of Ana said".
        spans = self._spans_by_end[index - 1]
        return self._select_speaker([min(spans)] if spans else [])

    def _select_speaker(self, spans: list[Span]) -> Span | None:
        """Return the most probable span that is not a possessor or a plural or object pronoun."""
        spans = [
            span
            for span in spans
            if not (span[0] == span[1] and self._get_word(span[0]) in _NON_SPEAKER_PRONOUNS)
            and "'s" not in (self._get_word(span[1]), self._get_word(span[1] + 1))
        ]
        return max(spans, key=self._probabilities.__getitem__, default=None)
