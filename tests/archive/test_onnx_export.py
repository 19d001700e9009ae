import pytest

import coref_g2gt
from coref_g2gt.loading import load_engine
from coref_g2gt.task import Task
from tests.helpers import STORY_TEXT


def test_onnx_graph_approximates_torch_on_same_weights(train_fixture_model):
    archive_path = train_fixture_model("g2gt_light") / "model.tar.gz"
    onnx_prediction = coref_g2gt.load(archive_path, device="cpu")(STORY_TEXT).prediction
    torch_engine, _ = load_engine(archive_path, "cpu", None, overrides={"model.precision": "fp32"})
    (expected,) = torch_engine.predict([Task(onnx_prediction.document)])
    assert onnx_prediction.clusters == expected.clusters != []
    assert onnx_prediction.confidences == pytest.approx(expected.confidences, abs=0.05)
    assert onnx_prediction.confidences != expected.confidences
