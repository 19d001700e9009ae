import json
import subprocess
import time
from functools import partial

import pytest
import torch
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.models import load_archive

from coref_g2gt.errors import InputError
from tests.helpers import (
    ALLENNLP_EXECUTABLE,
    REPOSITORY_ROOT,
    SAMPLE_CONLL_PATH,
    get_cli_error,
    mark_slow,
    run_cli,
    run_cli_subprocess,
)

OVERLAP_CONFIG_PATH = REPOSITORY_ROOT / "fixtures/g2gt_overlap.jsonnet"
TWO_EPOCH_OVERRIDES = '{"trainer.num_epochs": 2}'


def load_weights(output_directory, name="best.th"):
    return torch.load(output_directory / name)


@pytest.mark.parametrize(
    "name", ["g2gt_overlap", "g2gt_truncated", "g2gt_light", "coarse_to_fine", *mark_slow("g2gt_reduced")]
)
def test_model_fits_fixture_data(train_fixture_model, name):
    metrics = json.loads((train_fixture_model(name) / "metrics.json").read_text())
    assert metrics["best_validation_coref_f1"] >= 0.9


@pytest.mark.slow
def test_seed_determines_weights(tmp_path, request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(2)
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        overrides = json.dumps({"trainer.num_epochs": 1, "pytorch_seed": seed})
        run_cli("train", OVERLAP_CONFIG_PATH, "-s", tmp_path / name, "-o", overrides)
    torch.testing.assert_close(load_weights(tmp_path / "a"), load_weights(tmp_path / "b"), atol=0, rtol=0)
    key = "network.detector.scorer.bilinear.weight"
    assert not torch.equal(load_weights(tmp_path / "a")[key], load_weights(tmp_path / "c")[key])


@pytest.mark.parametrize("failing_save_number", [3, *mark_slow(1, 4)])
def test_recovery_from_failed_checkpoint_reproduces_weights(tmp_path, monkeypatch, failing_save_number):
    run_cli("train", OVERLAP_CONFIG_PATH, "-s", tmp_path / "uninterrupted", "-o", TWO_EPOCH_OVERRIDES)
    save, saved_paths = torch.save, []

    def save_or_fail(content, path):
        saved_paths.append(path)
        if len(saved_paths) == failing_save_number:
            path.write_bytes(b"truncated")
            raise MemoryError
        save(content, path)

    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(torch, "save", save_or_fail)
        run_cli("train", OVERLAP_CONFIG_PATH, "-s", tmp_path / "interrupted", "-o", TWO_EPOCH_OVERRIDES)
    (tmp_path / "interrupted/best.th").unlink(missing_ok=True)
    run_cli(
        "train", OVERLAP_CONFIG_PATH, "-s", tmp_path / "interrupted", "-o", TWO_EPOCH_OVERRIDES, "--recover"
    )
    for name in ("best.th", "model_state_e2_b0.th"):
        expected = load_weights(tmp_path / "uninterrupted", name)
        torch.testing.assert_close(load_weights(tmp_path / "interrupted", name), expected, atol=0, rtol=0)


@pytest.mark.slow
def test_recovery_after_sigkill_reproduces_weights(train_fixture_model, tmp_path):
    command = ["train", OVERLAP_CONFIG_PATH, "-s", tmp_path / "run"]
    with subprocess.Popen(
        [ALLENNLP_EXECUTABLE, *command], cwd=REPOSITORY_ROOT, stdout=subprocess.DEVNULL
    ) as process:
        while process.poll() is None and not (tmp_path / "run/metrics_epoch_5.json").exists():
            time.sleep(0.01)
        process.kill()
    assert not (tmp_path / "run/model.tar.gz").exists()
    assert run_cli_subprocess(*command, "--recover").returncode == 0
    torch.testing.assert_close(
        load_weights(tmp_path / "run"), load_weights(train_fixture_model("g2gt_overlap")), atol=0, rtol=0
    )


def test_minimal_config_produces_self_contained_archive(tmp_path):
    config = Params.from_file(OVERLAP_CONFIG_PATH, TWO_EPOCH_OVERRIDES).as_dict(quiet=True) | {
        "data_loader": {"batch_size": 3}
    }
    config["model"] |= {"link_scorer": "linear", "gradient_checkpointing": True, "singletons": True}
    config["train_data_path"] = config["validation_data_path"] = str(SAMPLE_CONLL_PATH)
    config["trainer"] = {"num_epochs": 1, "optimizer": "adam", "num_gradient_accumulation_steps": 2}
    del config["include_in_archive"]
    (tmp_path / "config.json").write_text(json.dumps(config))
    run_cli("train", tmp_path / "config.json", "-s", tmp_path / "run")
    assert type(load_archive(tmp_path / "run/model.tar.gz").model.network.linker.scorer).__name__ == "Linear"
    with pytest.raises(InputError, match="include_in_archive"):
        train_model(Params(config), tmp_path / "python")


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"train_data_path": "absent.conll"}, "absent.conll: no such file"),
        ({"model.iterations": 1}, "iterations must be at least 2"),
        ({"model.architecture.window": 600}, "more than the encoder's 512"),
        ({"model.architecture.type": "overlapp"}, "overlapp not in acceptable choices"),
        ({"model.features": ["colour"]}, "unknown features ['colour']"),
        ({"model.precision": "fp8"}, "choose from auto"),
        ({"model.iteration": 3}, "Extra parameters passed to G2GT: {'iteration': 3}"),
        ({"dataset_reader.encoder": "google-bert/bert-base-cased"}, "must name the same encoder"),
    ],
)
def test_invalid_config_reports_error(tmp_path, overrides, message):
    assert message in get_cli_error("train", OVERLAP_CONFIG_PATH, "-s", tmp_path, "-o", json.dumps(overrides))


def test_missing_environment_variable_is_reported(tmp_path, monkeypatch):
    monkeypatch.delenv("COREF_TRAIN_DATA", raising=False)
    monkeypatch.setenv("COREF_DEV_DATA", str(SAMPLE_CONLL_PATH))
    error = get_cli_error("train", "training_config/ontogum/overlap.jsonnet", "-s", tmp_path)
    assert "requires the environment variable COREF_TRAIN_DATA" in error
