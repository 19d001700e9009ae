import random
from dataclasses import replace
from itertools import islice
from random import Random

from allennlp.common import Params
from allennlp.data import DatasetReader

import coref_g2gt.dataset_readers  # noqa: F401
from coref_g2gt.augmentation.augmenter import Augmenter
from coref_g2gt.augmentation.name_substitution import NameSubstituter
from coref_g2gt.document import Document
from tests.helpers import SAMPLE_CONLL_PATH, TINY_BERT, generate_random_document

IDENTITY = Augmenter(short_excerpt=0, new_names=0, roles=0, no_speakers=0, lower_case=0)
SUBSTITUTER = NameSubstituter([])


def test_all_transformations_accept_random_documents():
    augmenter = Augmenter(max_words=60, lower_case=0.5, roles=0.5, introductions=0.5)
    changed_count = 0
    for seed in range(200):
        document = generate_random_document(seed, 1 + seed)
        sample = augmenter.sample_document(document, SUBSTITUTER, Random(seed))
        assert len(sample.clusters) <= len(document.clusters)
        changed_count += sample.words != document.words
    assert 150 < changed_count < 200


def test_excerpt_is_whole_sentences_within_max_words():
    document = Document(list(map(str, range(100))), list(range(0, 100, 10)))
    augmenter = replace(IDENTITY, max_words=35)
    samples = [augmenter.sample_document(document, SUBSTITUTER, Random(seed)) for seed in range(100)]
    assert {tuple(sample.words) for sample in samples} == {
        tuple(document.words[start : start + 30]) for start in range(0, 70, 10)
    }


def test_lower_case_without_punctuation_keeps_mentions():
    document = Document(["Ivo", "left", ".", "He", "ran", "."], [0, 3], clusters=[[(0, 0), (3, 3)]])
    augmenter = replace(IDENTITY, lower_case=1, no_punctuation=1)
    expected = Document(["ivo", "left", "he", "ran"], [0], clusters=[[(0, 0), (2, 2)]])
    assert augmenter.sample_document(document, SUBSTITUTER, Random(0)) == expected


def test_augmented_stream_is_determined_by_global_seed():
    def sample_documents(seed):
        random.seed(seed)
        sources = [{"path": SAMPLE_CONLL_PATH.name, "share": 1}]
        reader = DatasetReader.from_params(
            Params({"type": "corpus_mixture", "encoder": TINY_BERT, "sources": sources})
        )
        return [
            instance["source"].metadata for instance in islice(reader.read(SAMPLE_CONLL_PATH.parent), 100)
        ]

    assert sample_documents(1) == sample_documents(1) != sample_documents(2)
