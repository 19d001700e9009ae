"""Lookups into one prediction, which all rewriting rules share."""

from bisect import bisect_left, bisect_right
from itertools import accumulate, pairwise

from coref_g2gt.document import Span
from coref_g2gt.task import Prediction
from coref_g2gt.text import english, verbs
from coref_g2gt.text.mention_analysis import MentionAnalyser
from coref_g2gt.text.possessives import find_possessive_determiners
from coref_g2gt.text.quotations import find_quoted_words

_MIN_MENTION_PROBABILITY = 0.5


class RewriteContext:
    """A text and its prediction. Indices and spans are in words."""

    def __init__(self, text: str, prediction: Prediction) -> None:
        self.text = text
        self.prediction = prediction
        self.document = document = prediction.document
        self.words = document.words
        self.offsets = document.char_offsets
        self.analyser = analyser = MentionAnalyser(document)
        self.get_word = analyser.get_lowercase_word
        self.clusters = clusters = prediction.clusters
        self.cluster_indices = {span: index for index, spans in enumerate(clusters) for span in spans}
        self.has_plural_pronoun = [analyser.is_plural(spans) for spans in clusters]
        self.pronoun_classes = [
            {english.get_pronoun_class(self.get_word(start)) for start, end in spans if start == end} - {None}
            for spans in clusters
        ]
        self.detected_spans = {
            span for span, value in prediction.candidates.items() if value > _MIN_MENTION_PROBABILITY
        }
        """The spans that the model takes for mentions, including singletons."""
        self.determiner_indices = find_possessive_determiners(analyser, clusters, self.detected_spans)
        self.is_quoted = find_quoted_words(document)
        self.quotation_ids = list(accumulate(a != b for a, b in pairwise([False, *self.is_quoted])))
        """A number for each word, which increases at both ends of each quotation."""

    def get_sentence_index(self, index: int) -> int:
        """Return the index of the sentence that contains the word."""
        return bisect_right(self.document.sentence_starts, index) - 1

    def get_sentence_range(self, index: int) -> range:
        """Return the word indices of the sentence that contains the word."""
        starts, sentence = self.document.sentence_starts, self.get_sentence_index(index)
        return range(
            starts[sentence], starts[sentence + 1] if sentence + 1 < len(starts) else len(self.words)
        )

    def get_previous_word(self, index: int) -> str:
        """Return the lowercase word before `index`, or "" at the start of a sentence."""
        return "" if index == self.get_sentence_range(index).start else self.get_word(index - 1)

    def is_uncapitalised_word(self, index: int, word_set: frozenset[str]) -> bool:
        """Return True if the word is in `word_set` and is not capitalised, as it would be in a title."""
        word = self.words[index]
        return self.get_word(index) in word_set and (word == word.lower() or word == "I")

    def get_gap(self, index: int) -> str:
        """Return the source text between the word at `index` and the previous word."""
        return self.text[self.offsets[index - 1][1] : self.offsets[index][0]]

    def get_cluster(self, span: Span) -> list[Span]:
        """Return the mentions of the span's cluster, or only `span` if it is in none."""
        return self.clusters[self.cluster_indices[span]] if span in self.cluster_indices else [span]

    def get_previous_mention(self, span: Span) -> Span | None:
        """Return the mention before `span` in its cluster."""
        spans = self.get_cluster(span)
        position = bisect_left(spans, span)
        return spans[position - 1] if position else None

    def skip_adverbs(self, index: int, step: int = 1) -> int:
        """Return the first index from `index` on, in the direction of `step`, whose word is no adverb."""
        while verbs.is_preverbal_adverb(self.get_word(index)):
            index += step
        return index
