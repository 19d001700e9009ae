"""Tests of a quantised archive that is loaded as an AllenNLP model."""

from dataclasses import replace

import pytest
import torch
from allennlp.data import Batch
from allennlp.models import load_archive

import coref_g2gt.plugin  # noqa: F401
from coref_g2gt.errors import InputError
from coref_g2gt.formats import read_documents
from coref_g2gt.loading import load_engine
from coref_g2gt.task import Task
from coref_g2gt.text.word_pieces import WordPieceTokenizer
from tests.helpers import REPOSITORY_ROOT, SAMPLE_CONLL_PATH

ARCHIVE_PATH = REPOSITORY_ROOT / "tests/compatibility/format_1/reduced_quantised.tar.gz"
TASKS = [Task(document) for document in read_documents(SAMPLE_CONLL_PATH)]


@pytest.fixture
def archive():
    return load_archive(ARCHIVE_PATH)


@pytest.fixture
def model(archive):
    return archive.model.eval()


@pytest.fixture
def batch(archive):
    return Batch(list(archive.dataset_reader.read(SAMPLE_CONLL_PATH))).as_tensor_dict()


def predict_with_archive(**archive_options):
    engine, _ = load_engine(ARCHIVE_PATH, "cpu", None, **archive_options)
    return engine.predict(TASKS)


def predict_with_torch(state_dict):
    """Predict with an explicit precision, which disables ONNX Runtime."""
    model = load_archive(ARCHIVE_PATH, overrides={"model.precision": "fp32"}).model.eval()
    model.load_state_dict(state_dict)
    return model.predict(TASKS, None)


@pytest.mark.parametrize("has_fast_bf16", [False, True])
def test_evaluation_uses_same_kernels_as_prediction(model, batch, monkeypatch, has_fast_bf16):
    monkeypatch.setattr("coref_g2gt.modules.layers.precision.has_fast_bf16", lambda _: has_fast_bf16)
    expected = predict_with_archive()
    assert expected[0].clusters
    assert model.predict_batch(TASKS, **batch) == expected
    assert predict_with_torch(model.state_dict()) != expected


def test_iterations_can_be_swept_on_loaded_model(model):
    for iterations in (2, 5, 3):
        model.iterations = iterations
        assert model.network.iterations == iterations
        predictions = model.predict(TASKS, None)
        assert {len(prediction.passes) for prediction in predictions} == {iterations - 1}
        assert predictions == predict_with_archive(overrides={"model.iterations": iterations})
    with pytest.raises(InputError, match="at least 2, got 1"):
        model.iterations = 1


def test_training_step_updates_encoder_and_later_predictions(model, batch, monkeypatch):
    monkeypatch.setattr("coref_g2gt.modules.layers.precision.has_fast_bf16", lambda _: False)
    initial_predictions = model.predict(TASKS, None)
    name = "network.encoder.transformer.layers.0.expand.weight"
    initial_weight = model.get_parameter(name).clone()
    model.train()(**batch)["loss"].backward()
    torch.optim.Adam(model.parameters(), 1e-3).step()
    assert not torch.equal(model.get_parameter(name), initial_weight)
    assert model.eval().predict(TASKS, None) == predict_with_torch(model.state_dict()) != initial_predictions


def test_loading_state_dict_disables_onnx_runtime(model, monkeypatch):
    monkeypatch.setattr("coref_g2gt.modules.layers.precision.has_fast_bf16", lambda _: False)
    state_dict = {name: 1.1 * tensor for name, tensor in model.state_dict().items()}
    model.load_state_dict(state_dict)
    assert model.predict(TASKS, None) == predict_with_torch(state_dict)


@pytest.mark.parametrize("overrides", [{}, {"model.precision": "fp32"}], ids=["parallel", "sequential"])
def test_validation_reuses_batch_pieces(batch, monkeypatch, overrides):
    model = load_archive(ARCHIVE_PATH, overrides=overrides).model.eval()
    expected = [prediction.clusters for prediction in model.predict(TASKS, None)]
    monkeypatch.setattr(WordPieceTokenizer, "validate_tokenization", lambda *_: None)
    monkeypatch.setattr(WordPieceTokenizer, "__call__", lambda *_: pytest.fail("tokenised again"))
    assert model(**batch)["clusters"] == expected


def test_validation_rejects_pieces_from_other_tokenizer(model, batch):
    batch["pieces"][-1] = replace(batch["pieces"][-1], ids=batch["pieces"][-1].ids + 1)
    with pytest.raises(InputError, match="same encoder"):
        model(**batch)
