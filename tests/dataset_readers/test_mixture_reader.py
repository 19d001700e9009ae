import random
from collections import Counter
from itertools import islice

import pytest

from coref_g2gt import InputError
from coref_g2gt.dataset_readers.mixture_reader import AugmentationParams, CorpusSource, MixtureReader
from coref_g2gt.document import Document
from coref_g2gt.formats import write_documents
from tests.helpers import TINY_BERT

NO_AUGMENTATION = AugmentationParams(short_excerpt=0, new_names=0, roles=0, lower_case=0)


def sample_documents(directory, sources, count, partial=False):
    names = ["Ivo", "Sven", "Omar", "Kofi", "Luca", "Hans"]
    documents = [
        Document([name, "hurt", "himself", "."], [0], clusters=[[(0, 0), (2, 2)]], key=name, partial=partial)
        for name in names
    ]
    write_documents(documents, directory / "data.jsonl")
    random.seed(0)
    instances = MixtureReader(TINY_BERT, sources, NO_AUGMENTATION).read(str(directory))
    return [instance["source"].metadata for instance in islice(instances, count)]


def test_sources_are_sampled_by_share_and_carry_their_conventions(tmp_path):
    sources = [CorpusSource("data.jsonl", 3, "ontonotes"), CorpusSource("data.jsonl", 1, "litbank")]
    counts = Counter(document.conventions for document in sample_documents(tmp_path, sources, 800))
    assert counts == pytest.approx({"ontonotes": 600, "litbank": 200}, abs=40)


def test_concatenated_source_gives_each_name_its_own_cluster(tmp_path):
    documents = sample_documents(tmp_path, [CorpusSource("data.jsonl", 1, concatenate=True)], 50)
    assert {len(document.clusters) for document in documents} == {2, 3}
    for document in documents:
        assert len(set(document.words[::4])) == len(document.clusters)


def test_concatenating_partially_labelled_documents_is_an_error(tmp_path):
    with pytest.raises(InputError, match=r"fully labelled.*data\.jsonl"):
        sample_documents(tmp_path, [CorpusSource("data.jsonl", 1, concatenate=True)], 1, partial=True)
