"""Fixtures for all tests."""

import os
from pathlib import Path

import pytest
import torch
from filelock import FileLock

import coref_g2gt
from coref_g2gt.archive.encoder_assets import EncoderAssets
from scripts.local_ray import RAY_ENVIRONMENT
from tests.helpers import TINY_BERT, run_cli

os.environ.update(RAY_ENVIRONMENT)


@pytest.fixture(autouse=True)
def seed_torch():
    """Seed torch before each test."""
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def external_data_directory():
    """The directory with corpora/ and scorer-cases/. The test is skipped if it does not exist."""
    directory = Path(os.environ.get("COREF_G2GT_DATA", "unset"))
    if not (directory / "corpora").is_dir():
        pytest.skip("set COREF_G2GT_DATA to a directory with corpora/ and scorer-cases/")
    return directory


@pytest.fixture(scope="session")
def tiny_encoder_assets():
    """The config and tokenizer of a two-layer BERT."""
    return EncoderAssets.load(TINY_BERT, None)


@pytest.fixture(scope="session")
def train_fixture_model(tmp_path_factory):
    """A function that trains fixtures/NAME.jsonnet, once for all workers, and returns its directory."""
    worker_directory = tmp_path_factory.getbasetemp()
    shared_directory = worker_directory.parent if "PYTEST_XDIST_WORKER" in os.environ else worker_directory

    def train_model(name):
        with FileLock(shared_directory / f"{name}.lock"):
            if not (shared_directory / name / "model.tar.gz").exists():
                run_cli("train", f"fixtures/{name}.jsonnet", "-s", shared_directory / name, "--force")
        return shared_directory / name

    return train_model


@pytest.fixture
def overlap_archive_path(train_fixture_model):
    """The archive of the trained `overlap` fixture."""
    return train_fixture_model("g2gt_overlap") / "model.tar.gz"


@pytest.fixture(scope="session")
def default_resolver():
    """A resolver with the default model, on the CPU."""
    return coref_g2gt.load(device="cpu", threads=2)
