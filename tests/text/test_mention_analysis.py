import pytest

from coref_g2gt.text.mention_analysis import MentionAnalyser
from tests.helpers import build_annotated_result


@pytest.mark.parametrize(
    ("annotated_text", "expected"),
    [
        ("[1 Nadia] sang.", "name"),
        ("They left [1 the US].", "name"),
        ("They left [1 Apollo 11].", "name"),
        ("[1 Nadia's van] broke.", "noun"),
        ("[1 Snow] fell, and more snow came.", "noun"),
        ("[1 Everyone] sang.", "noun"),
        ("[1 I] sang.", "pronoun"),
        ("[1 That] hurt.", "pronoun"),
    ],
)
def test_classify_mention(annotated_text, expected):
    prediction = build_annotated_result(annotated_text).prediction
    assert MentionAnalyser(prediction.document).classify_mention(prediction.clusters[0][0]) == expected
