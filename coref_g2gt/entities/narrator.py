"""Separation of a first-person narrator from the characters that the narration describes."""

from collections import Counter
from collections.abc import Hashable

from coref_g2gt.document import Document, Span
from coref_g2gt.entities.relinking import relink_prediction
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.text import english
from coref_g2gt.text.mention_analysis import MentionAnalyser
from coref_g2gt.text.quotations import find_quoted_words

_MIN_PRONOUN_COUNT = 10
_MIN_NAME_COUNT = 5
_MIN_NAME_RATIO = 0.05
"""With fewer names per first-person pronoun, they are taken for the narrator's own, as in a signature."""


def separate_narrator(document: Document, prediction: GraphPrediction) -> GraphPrediction:
    """Remove the narration's "I" from each cluster that the narration also often refers to by name.

    The narration is the text that is outside quotations and has no known speaker. The removed pronouns join
    the cluster that has most of the remaining ones. Spans are word indices.
    """
    old_labels = prediction.iteration_graphs[-1].labels
    is_quoted = find_quoted_words(document)
    spans = [span for span in old_labels if not is_quoted[span[0]] and not document.speakers[span[0]]]
    first_person_spans = [
        (start, end)
        for start, end in spans
        if start == end and document.words[start].lower() in english.FIRST_PERSON_PRONOUNS
    ]
    first_person_counts = Counter(old_labels[span] for span in first_person_spans)
    frequent_labels = [
        label for label, count in first_person_counts.most_common() if count >= _MIN_PRONOUN_COUNT
    ]
    if not frequent_labels:
        return prediction
    analyser = MentionAnalyser(document)
    name_counts = Counter(old_labels[span] for span in spans if analyser.classify_mention(span) == "name")
    mixed_labels = {
        label
        for label in frequent_labels
        if name_counts[label] >= max(_MIN_NAME_COUNT, _MIN_NAME_RATIO * first_person_counts[label])
    }
    narrator_label = next((label for label in frequent_labels if label not in mixed_labels), "narrator")
    moved_spans = [span for span in first_person_spans if old_labels[span] in mixed_labels]
    labels: dict[Span, Hashable] = {**old_labels, **dict.fromkeys(moved_spans, narrator_label)}
    return relink_prediction(prediction, labels, {}, [])
