import pytest

from coref_g2gt.augmentation.concatenation import concatenate_documents, concatenate_unrelated_documents
from coref_g2gt.formats.labelled_text import build_labelled_document
from scripts.default_model.inline_annotations import parse_inline_annotations
from tests.helpers import generate_random_document


def parse_document(annotated_text):
    return build_labelled_document(*parse_inline_annotations(annotated_text), "")


def get_cluster_words(document):
    return [
        [" ".join(document.words[start : end + 1]) for start, end in spans] for spans in document.clusters
    ]


@pytest.mark.parametrize("seed", range(20))
def test_concatenation_preserves_sentences_and_clusters_and_separates_speakers(seed):
    first, second = generate_random_document(seed), generate_random_document(seed + 100)
    document = concatenate_documents([first, second])
    assert document.sentences == first.sentences + second.sentences
    assert get_cluster_words(document) == get_cluster_words(first) + get_cluster_words(second)
    boundary = len(first.words)
    assert set(document.speakers[:boundary]) & set(document.speakers[boundary:]) <= {None}
    assert len(set(document.speakers[boundary:])) == len(set(second.speakers))


def test_documents_that_could_corefer_are_skipped():
    texts = [
        "[1 Ivo] lost [1 his] way",
        "[1 Ivo] sang.",
        "[1 He] hurt [1 himself].",
        "[1 Sven] said [1 he] knew.",
        "[1 Olga] left.",
    ]
    document = concatenate_unrelated_documents(map(parse_document, texts), max_count=2)
    assert document.sentences == [["Ivo", "lost", "his", "way", "."], ["Sven", "said", "he", "knew", "."]]
    assert document.clusters == [[(0, 0), (2, 2)], [(5, 5), (7, 7)]]
