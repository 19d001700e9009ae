import json

import pytest
import torch

import coref_g2gt
from tests.helpers import STORY_TEXT, run_cli

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.parametrize(
    "name", ["g2gt_truncated", "g2gt_overlap", "g2gt_reduced", "g2gt_light", "coarse_to_fine"]
)
def test_gpu_trained_model_predicts_on_gpu_and_cpu(name, tmp_path):
    run_cli("train", f"fixtures/{name}.jsonnet", "-s", tmp_path, "-o", '{"trainer.cuda_device": 0}')
    assert json.loads((tmp_path / "metrics.json").read_text())["best_validation_coref_f1"] >= 0.9
    for device in ("cuda", "cpu"):
        assert coref_g2gt.load(tmp_path, device=device)(STORY_TEXT).clusters


def test_default_model_gpu_output_matches_cpu():
    gpu_prediction, cpu_prediction = (
        coref_g2gt.load(device=device)(STORY_TEXT).prediction for device in ("cuda", "cpu")
    )
    assert gpu_prediction.clusters == cpu_prediction.clusters != []
    assert gpu_prediction.confidences == pytest.approx(cpu_prediction.confidences, abs=0.1)
