"""Tests that loading with and without AllenNLP interprets a model config identically."""

import inspect
import json
import re
import shutil
import subprocess
import sys
from dataclasses import fields

import pytest
from allennlp.common import Params, Registrable
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model, load_archive
from torch import nn

import coref_g2gt.plugin
from coref_g2gt.errors import InputError
from coref_g2gt.models.architectures import Architecture
from coref_g2gt.models.scorers import PairScorer
from coref_g2gt.modules.g2gt.config import parse_model_config
from coref_g2gt.modules.g2gt.linker import LinkerConfig
from coref_g2gt.modules.g2gt.network import NetworkComponents
from coref_g2gt.modules.g2gt.network_builder import BUILT_IN_NETWORKS, build_network
from coref_g2gt.modules.g2gt.windowed_networks import OverlapNetwork
from tests.helpers import REPOSITORY_ROOT, TINY_BERT

QUANTISED_ARCHIVE_PATH = REPOSITORY_ROOT / "tests/compatibility/format_1/reduced_quantised.tar.gz"
MINIMAL_SETTINGS = {"type": "g2gt", "encoder": TINY_BERT, "architecture": "overlap"}


@pytest.mark.parametrize("load", [coref_g2gt.load, load_archive])
@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("iteration", 3, "{'iteration': 3}"),
        ("iteration", None, "{'iteration': None}"),
        ("architecture.windw", 64, "{'architecture.windw': 64}"),
        ("architecture.shallow_refiner.layer", 1, "{'architecture.shallow_refiner.layer': 1}"),
        ("candidates", {"treshold": 0.1}, "{'candidates.treshold': 0.1}"),
        ("evaluation", {"gold": True}, "{'evaluation.gold': True}"),
        ("iterations", 2.5, "iterations: Input should be a valid integer"),
        ("iterations", 1, "iterations must be at least 2"),
        ("features", "distance", "got 'distance'"),
        ("candidates", {"threshold": 2}, "threshold must be"),
        ("singletons", ["litbank"], "got ['litbank']"),
        ("encoder", None, "required key 'encoder'"),
        ("architecture", 3, "architecture must be a name or an object with a type, got 3"),
    ],
)
def test_invalid_setting_is_rejected_with_and_without_allennlp(tmp_path, load, key, value, message):
    shutil.unpack_archive(QUANTISED_ARCHIVE_PATH, tmp_path)
    config = json.loads((tmp_path / "config.json").read_bytes())
    *parent_keys, last_key = key.split(".")
    section = config["model"]
    for parent_key in parent_keys:
        section = section[parent_key]
    section[last_key] = value
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match=re.escape(message)):
        load(tmp_path)


@pytest.mark.parametrize("architecture", ["overlapp", {"type": "overlapp", "window": 64}])
def test_unknown_architecture_is_looked_up_in_registry(architecture):
    with pytest.raises(ConfigurationError, match="overlapp not in acceptable choices"):
        Model.from_params(Params(MINIMAL_SETTINGS | {"architecture": architecture}), vocab=Vocabulary())


def test_null_selects_default():
    null_settings = dict.fromkeys(["features", "candidates", "evaluation", "case_embedding", "link_scorer"])
    assert parse_model_config(MINIMAL_SETTINGS | null_settings) == parse_model_config(MINIMAL_SETTINGS)


@pytest.mark.parametrize("name", ["truncated", "overlap", "reduced"])
def test_config_defaults_equal_constructor_defaults(name):
    config = parse_model_config(MINIMAL_SETTINGS | {"architecture": name})
    _, *parameters = inspect.signature(BUILT_IN_NETWORKS[name]).parameters.values()
    assert vars(config.architecture) == {"type": name} | {
        parameter.name: parameter.default for parameter in parameters
    }
    linker_defaults = {field.name: getattr(config, field.name) for field in fields(LinkerConfig)}
    assert linker_defaults == vars(LinkerConfig())
    assert config.iterations == NetworkComponents.iterations


def test_registered_architecture_and_scorer_receive_their_settings(monkeypatch):
    for base_class in (Architecture, PairScorer):
        monkeypatch.setitem(Registrable._registry, base_class, dict(Registrable._registry[base_class]))

    @PairScorer.register("custom")
    class CustomScorer(nn.Module, PairScorer):
        def __init__(self, input_size: int, size: int = 64):
            super().__init__()
            self.projection = nn.Linear(input_size, size)

    @Architecture.register("custom")
    class CustomNetwork(OverlapNetwork, Architecture):
        def __init__(self, components: NetworkComponents, half_window: int):
            super().__init__(components, 2 * half_window)
            self.second_scorer = components.link_scorer_factory(7)

    settings = MINIMAL_SETTINGS | {
        "architecture": {"type": "custom", "half_window": 40},
        "link_scorer": {"type": "custom", "size": 5},
        "mention_scorer": {"hidden_size": 9},
    }
    network = Model.from_params(Params(settings), vocab=Vocabulary()).network
    assert isinstance(network, CustomNetwork)
    assert network.window_pieces == 78
    assert network.linker.scorer.projection.weight.shape == (5, 128)
    assert network.second_scorer.projection.weight.shape == (5, 7)
    assert network.detector.scorer.bilinear.in_features == 9


def test_registered_component_requires_registry(tiny_encoder_assets):
    config = parse_model_config(MINIMAL_SETTINGS | {"link_scorer": "linear"})
    with pytest.raises(InputError, match="'linear' requires a registry"):
        build_network(config, tiny_encoder_assets.config)


def test_config_module_does_not_import_torch():
    program = "import sys, coref_g2gt.modules.g2gt.config; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], cwd=REPOSITORY_ROOT, check=True)
