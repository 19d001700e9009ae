import pytest

from coref_g2gt.metrics.coref_scores import CorefScores

PAIR = [(0, 0), (1, 1)]
GOLD = [PAIR, [(2, 2)]]


def test_reset_clears_accumulated_counts():
    metric = CorefScores()
    metric([GOLD], [GOLD])
    assert set(metric.get_metric(reset=True).values()) == {1.0}
    assert set(metric.get_metric().values()) == {0.0}


@pytest.mark.parametrize(
    ("options", "expected"), [({}, (1 + 2 / 3 + 1 / 2) / 3), ({"drop_singletons": True}, 1.0)]
)
def test_singletons_are_scored_unless_dropped(options, expected):
    metric = CorefScores(**options)
    metric([[PAIR, [(3, 3)]], []], [GOLD, []])
    assert metric.get_metric()["coref_f1"] == pytest.approx(expected)
