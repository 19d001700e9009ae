from coref_g2gt.augmentation.span_replacement import replace_spans
from coref_g2gt.document import Document


def test_replacement_realigns_clusters_sentences_and_speakers():
    document = Document(
        ["Ivo", "rang", "um", "his", "sister"], [0, 2], list("AABBB"), [[(0, 0), (3, 3)], [(2, 2)], [(3, 4)]]
    )
    assert replace_spans(document, {(0, 0): ["the", "vet"], (2, 2): []}) == Document(
        ["the", "vet", "rang", "his", "sister"], [0, 3], list("AAABB"), [[(0, 1), (3, 3)], [(3, 4)]]
    )
