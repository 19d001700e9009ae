"""The placeholder words that the model reads instead of inline code and URLs, and their removal."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import replace

from coref_g2gt.document import Clusters, Document, Span
from coref_g2gt.task import Prediction

_DIGIT_SYLLABLES = ("ze", "ni", "qo", "re", "vu", "ta", "ly", "mo", "ku", "di")


def name_placeholders(document: Document, placeholders: Mapping[int, str]) -> None:
    """Set the word at each index in `placeholders` to a name that is equal only for equal code.

    The names resemble product names ("Zenix"), which the model accepts as antecedents of "it".
    """
    numbers: dict[str, int] = {}
    for index, code in placeholders.items():
        digits = f"{numbers.setdefault(code, len(numbers) + 1):02}"
        document.words[index] = "".join(_DIGIT_SYLLABLES[int(digit)] for digit in digits).title() + "x"


class PlaceholderRemover:
    """A converter from a document with placeholders at the word `indices` to one without them.

    A mention that starts or ends with a placeholder is removed.
    """

    def __init__(self, indices: Iterable[int]) -> None:
        self._indices = sorted(indices)
        self._index_set = frozenset(self._indices)

    def convert_document(self, document: Document) -> Document:
        """Return `document` without the placeholders."""
        if not self._indices:
            return document
        kept_indices = [index for index in range(len(document.words)) if index not in self._index_set]
        offsets = document.char_offsets
        return replace(
            document,
            words=[document.words[index] for index in kept_indices],
            sentence_starts=list(map(self._shift_index, document.sentence_starts)),
            speakers=[document.speakers[index] for index in kept_indices],
            clusters=self._convert_clusters(document.clusters, keeps_singletons=True),
            offsets=[offsets[index] for index in kept_indices],
        )

    def convert_prediction(self, prediction: Prediction, keeps_singletons: bool) -> Prediction:
        """Return `prediction` without the placeholders.

        `keeps_singletons` applies to a cluster that the removal reduces to one mention. The probability of a
        removed antecedent becomes that of no antecedent.
        """
        if not self._indices:
            return prediction
        clusters = self._convert_clusters(prediction.clusters, keeps_singletons)
        confidences, antecedents = self._convert_keys(prediction.confidences), None
        if prediction.antecedent_probabilities is not None:
            rows = self._convert_keys(prediction.antecedent_probabilities)
            antecedents = {span: self._convert_keys(row) for span, row in rows.items()}
        document = self.convert_document(prediction.document)
        read_word_count = self._shift_index(len(prediction.document.words) - prediction.unread_words)
        return replace(
            prediction,
            document=document,
            clusters=clusters,
            candidates=self._convert_keys(prediction.candidates),
            confidences={span: confidences[span] for cluster in clusters for span in cluster},
            passes=[self._convert_clusters(clusters, keeps_singletons) for clusters in prediction.passes],
            unread_words=len(document.words) - read_word_count,
            antecedent_probabilities=antecedents,
            entity_types=prediction.entity_types and self._convert_keys(prediction.entity_types),
        )

    def _shift_index(self, index: int) -> int:
        return index - bisect_left(self._indices, index)

    def _convert_keys[Value](self, values: Mapping[Span, Value]) -> dict[Span, Value]:
        return {
            (self._shift_index(span[0]), self._shift_index(span[1])): value
            for span, value in values.items()
            if self._index_set.isdisjoint(span)
        }

    def _convert_clusters(self, clusters: Clusters, keeps_singletons: bool) -> Clusters:
        converted_clusters = []
        for cluster in clusters:
            spans = list(self._convert_keys(dict.fromkeys(cluster)))
            if len(spans) >= (1 if keeps_singletons or len(cluster) == 1 else 2):
                converted_clusters.append(spans)
        return sorted(converted_clusters)
