import shutil

import pytest


@pytest.fixture(params=["g2gt_overlap", "g2gt_light"])
def model_directory(request, train_fixture_model, tmp_path):
    """An extracted archive. AllenNLP loads `g2gt_overlap`, and the quantised engine loads `g2gt_light`."""
    shutil.unpack_archive(train_fixture_model(request.param) / "model.tar.gz", tmp_path / "model")
    return tmp_path / "model"
