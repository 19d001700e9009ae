"""Vectors that represent the topics of a collection's documents."""

import zlib

import numpy as np
from numpy.typing import NDArray

from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.task import Prediction
from coref_g2gt.text import english

_HASHED_VECTOR_SIZE = 1024
_MODEL_VECTOR_WEIGHT = 0.5
_MIN_CENTRING_DOCUMENT_COUNT = 50
"""Below this, the model's vectors get less weight: centring makes those of two documents opposite."""
_QUANTISATION_SCALE = 1000


def compute_document_vector(prediction: GraphPrediction) -> tuple[int, ...] | None:
    """Return the probability-weighted mean of the mention vectors, scaled to a fixed norm and rounded."""
    vectors, probabilities = prediction.mention_vectors, prediction.mention_probabilities
    if vectors is None or not probabilities:
        return None
    weights = np.array([probabilities[span] for span in sorted(probabilities)], dtype=np.float32)
    unit_vector = _normalise_rows((weights @ vectors)[None])[0]
    return tuple(np.rint(_QUANTISATION_SCALE * unit_vector).astype(int).tolist())


class ContextVectorBuilder:
    """Combines each document's hashed IDF vector of mention words with its centred model vector."""

    def __init__(self) -> None:
        self._word_hashes: list[NDArray[np.int64]] = []
        self._model_vectors: list[NDArray[np.int16] | None] = []

    def add_document(self, prediction: Prediction) -> None:
        """Record the next document of the collection."""
        words = prediction.document.words
        mention_words = {
            word.lower() for start, end in prediction.candidates for word in words[start : end + 1]
        }
        content_words = sorted(filter(str.isalpha, mention_words - english.FUNCTION_WORDS))
        self._word_hashes.append(
            np.array([zlib.crc32(word.encode()) for word in content_words], dtype=np.int64)
        )
        vector = prediction.document_vector
        self._model_vectors.append(None if vector is None else np.array(vector, dtype=np.int16))

    def build_vectors(self) -> NDArray[np.float32]:
        """Return one unit vector per document. It does not depend on the order of the other documents."""
        document_count = len(self._word_hashes)
        word_vectors = np.zeros((document_count, _HASHED_VECTOR_SIZE), dtype=np.float32)
        if not document_count:
            return word_vectors
        vocabulary, frequencies = np.unique(np.concatenate(self._word_hashes), return_counts=True)
        # The random signs make hash collisions cancel on average.
        weights = np.log1p(document_count / frequencies) * np.where(vocabulary >> 31, 1, -1)
        for row, hashes in zip(word_vectors, self._word_hashes, strict=True):
            row[:] = np.bincount(hashes % len(row), weights[vocabulary.searchsorted(hashes)], len(row))
        word_vectors = _normalise_rows(word_vectors)
        # Results that were stored without vectors, or that come from different models, use only their words.
        model_vectors = [vector for vector in self._model_vectors if vector is not None]
        if len(model_vectors) < document_count or len(set(map(len, model_vectors))) > 1:
            return word_vectors
        matrix = np.stack(model_vectors)
        centred_vectors = _normalise_rows((matrix - matrix.mean(0)).astype(np.float32))
        weight = _MODEL_VECTOR_WEIGHT * min(1.0, document_count / _MIN_CENTRING_DOCUMENT_COUNT)
        return _normalise_rows(np.hstack([word_vectors, weight * centred_vectors]))


def _normalise_rows(matrix: NDArray[np.float32]) -> NDArray[np.float32]:
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-6)
