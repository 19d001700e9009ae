import pytest

from coref_g2gt.text.mention_analysis import MentionAnalyser
from coref_g2gt.text.names import ProperName, extract_proper_name
from tests.helpers import build_annotated_result


@pytest.mark.parametrize(
    ("annotated_text", "expected"),
    [
        ("[1 Ivo] left.", ProperName((0, 0), ("ivo",), ())),
        ("We took [1 poor Dr. Ivo Lund's] van.", ProperName((3, 5), ("dr", "ivo", "lund"), ("poor",))),
        ("We rang [1 the Bank of Oslo].", ProperName((3, 5), ("bank", "of", "oslo"), ("the",))),
        ("We met [1 Ivo's sister].", None),
        ("We met [1 Ivo and Mia].", None),
        ("We met [1 Ivo from Leeds].", None),
        ("We met [1 the mayor of Leeds].", None),
        ("[1 She] left.", None),
    ],
)
def test_extract_proper_name(annotated_text, expected):
    prediction = build_annotated_result(annotated_text).prediction
    assert extract_proper_name(MentionAnalyser(prediction.document), prediction.clusters[0][0]) == expected
