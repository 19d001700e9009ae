import re

import pytest

from coref_g2gt.errors import InputError
from coref_g2gt.modules.coarse_to_fine.span_ranker import SpanRankerConfig
from coref_g2gt.modules.g2gt.config import CandidateConfig, DetectorWindowConfig, ShallowRefinerConfig
from coref_g2gt.modules.g2gt.linker import LinkerConfig
from coref_g2gt.modules.layers.encoder import InputFeatureConfig
from coref_g2gt.modules.layers.transformer import ComputeConfig


@pytest.mark.parametrize(
    ("config_class", "parameter", "value"),
    [
        (CandidateConfig, "threshold", 1.5),
        (CandidateConfig, "per_word", -2),
        (ComputeConfig, "precision", "fp8"),
        (DetectorWindowConfig, "overlap", 0.75),
        (InputFeatureConfig, "piece_dropout", 1.5),
        (LinkerConfig, "features", ["colour"]),
        (LinkerConfig, "temperature", 11),
        (ShallowRefinerConfig, "heads", -3),
        (ShallowRefinerConfig, "size", 255),
        (SpanRankerConfig, "rounds", -1),
    ],
)
def test_error_names_the_parameter_and_its_value(config_class, parameter, value):
    with pytest.raises(InputError, match=f"{parameter} .*{re.escape(repr(value))}"):
        config_class(**{parameter: value})
