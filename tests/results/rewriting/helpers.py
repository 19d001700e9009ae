"""Results with given clusters, for chats, transcripts and markup as well as plain text."""

from dataclasses import replace

from coref_g2gt import Resolver
from coref_g2gt.document import normalise_clusters
from coref_g2gt.task import Prediction
from scripts.default_model.inline_annotations import parse_inline_annotations

_MESSAGE_SEPARATOR = "\0"


def build_result(annotated_text, markup=None):
    """Build a `Result` as the resolver would segment it. `[1 mention]` marks a mention of cluster 1."""
    text, char_clusters = parse_inline_annotations(annotated_text)
    return Resolver(_AnnotatedEngine(lambda document: char_clusters))(text, markup=markup)


def build_chat_result(*annotated_contents, names=None):
    """Build the `Result` of a chat whose messages alternate between the user and the assistant."""
    text, char_clusters = parse_inline_annotations(_MESSAGE_SEPARATOR.join(annotated_contents))
    messages = [
        {"role": ("user", "assistant")[index % 2], "content": content}
        | ({"name": names[index]} if names else {})
        for index, content in enumerate(text.split(_MESSAGE_SEPARATOR))
    ]

    def convert_offset(document, offset):
        turn = document.turns[text.count(_MESSAGE_SEPARATOR, 0, offset)]
        return turn.start_char + offset - text.rfind(_MESSAGE_SEPARATOR, 0, offset) - 1

    def get_char_clusters(document):
        return [
            [[convert_offset(document, offset) for offset in pair] for pair in pairs]
            for pairs in char_clusters
        ]

    return Resolver(_AnnotatedEngine(get_char_clusters))({"messages": messages})


def set_link_probabilities(result, probability):
    """Return `result` as a network would predict it, with each mention linked to the previous one."""
    prediction = result.prediction
    distributions = {
        span: {spans[index - 1]: probability} if index else {}
        for spans in prediction.clusters
        for index, span in enumerate(spans)
    }
    confidences = dict.fromkeys(distributions, probability)
    return replace(
        result,
        prediction=replace(prediction, confidences=confidences, antecedent_probabilities=distributions),
    )


def add_detected_phrases(result, *phrases):
    """Return `result` with the first occurrence of each phrase as a detected singleton."""
    offsets, prediction = result.prediction.document.char_offsets, result.prediction
    starts = [result.text.index(phrase) for phrase in phrases]
    spans = [_to_span(offsets, start, start + len(p)) for start, p in zip(starts, phrases, strict=True)]
    return replace(
        result, prediction=replace(prediction, candidates=prediction.candidates | dict.fromkeys(spans, 1.0))
    )


def _to_span(offsets, start, end):
    indices = [index for index, offset in enumerate(offsets) if offset[0] < end and offset[1] > start]
    return indices[0], indices[-1]


class _AnnotatedEngine:
    """An engine that predicts the clusters that `get_char_clusters` returns for the segmented document."""

    def __init__(self, get_char_clusters):
        self._get_char_clusters = get_char_clusters

    def predict(self, tasks):
        (document,) = (task.document for task in tasks)
        clusters = normalise_clusters(
            [_to_span(document.char_offsets, *char_range) for char_range in ranges]
            for ranges in self._get_char_clusters(document)
        )
        probabilities = dict.fromkeys(sorted(span for spans in clusters for span in spans), 1.0)
        return [Prediction(document, clusters, probabilities, probabilities, [clusters])]
