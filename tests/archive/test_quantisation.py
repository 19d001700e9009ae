import io

import pytest
import torch

from coref_g2gt.archive.quantisation import dequantise_weights, load_state_dict_from_bytes, quantise_weights
from coref_g2gt.errors import CorruptArchiveError


def test_quantisation_error_is_at_most_half_a_step():
    name = "network.encoder.transformer.layers.0.expand.weight"
    weights = {name: torch.randn(8, 50) * torch.logspace(-6, 1, 8)[:, None], "bias": torch.randn(8)}
    quantised = quantise_weights(weights)
    assert quantised[name].dtype == torch.int8
    restored = dequantise_weights(quantised)
    assert restored.keys() == weights.keys()
    row_errors = (restored[name] - weights[name]).abs().amax(1)
    assert (row_errors <= weights[name].abs().amax(1) / 125).all()
    assert torch.equal(restored["bias"], weights["bias"])


@pytest.mark.parametrize("value", [[torch.zeros(1)], {"weight": 1}])
def test_weights_file_must_map_names_to_tensors(value):
    buffer = io.BytesIO()
    torch.save(value, buffer)
    with pytest.raises(CorruptArchiveError, match="other than tensors"):
        load_state_dict_from_bytes(buffer.getvalue())
