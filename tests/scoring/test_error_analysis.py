from dataclasses import replace

from coref_g2gt.scoring.error_analysis import compute_error_breakdown
from tests.helpers import build_annotated_result


def test_breakdown_counts_each_error_type():
    key = build_annotated_result(
        "[1 Ivo] met [2 Mia]. [1 He] saw [3 a dog]. [2 She] fed [3 it] meat. So [1 he] left."
    ).prediction
    response = build_annotated_result(
        "[1 Ivo] met [2 Mia]. [1 He] saw a dog. [1 She] fed it [1 meat]. So [1 he] left."
    ).prediction
    breakdown = compute_error_breakdown([(replace(key.document, clusters=key.clusters), response.clusters)])
    assert breakdown["mentions"] == {
        "name": {"key": 2, "missed": 0, "extra": 0, "split": 0, "merged": 0},
        "noun": {"key": 1, "missed": 1, "extra": 1, "split": 0, "merged": 0},
        "pronoun": {"key": 4, "missed": 1, "extra": 0, "split": 1, "merged": 1},
    }
    assert breakdown["entities"] == {"key": 3, "missed": 1, "extra": 0, "split": 1, "merged": 1}
    distances = breakdown["sentences_apart"]
    assert (distances["1"], distances["2-4"]) == ({"links": 2, "missed": 1}, {"links": 2, "missed": 1})
