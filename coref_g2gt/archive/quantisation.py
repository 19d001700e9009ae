"""Deserialisation, quantisation and dequantisation of an archive's weights."""

import io
import pickle
import re

import torch
from torch import Tensor

from coref_g2gt.archive.files import WEIGHTS_FILE
from coref_g2gt.errors import CorruptArchiveError

StateDict = dict[str, Tensor]

SCALE_SUFFIX = "_scale"
"""The per-row scales of the int8 matrix `name` are stored under the key `name + SCALE_SUFFIX`."""

_EMBEDDING_KEY_PATTERN = re.compile(r"network\.encoder\.piece_embedding\.weight")
_LINEAR_KEY_PATTERN = re.compile(r"network\.encoder\.transformer\.layers\..*\.weight")
_MAX_EMBEDDING_MAGNITUDE = 127
# Without VNNI, a CPU sums pairs of 8-bit products in 16 bits, which larger weights would overflow.
_MAX_LINEAR_MAGNITUDE = 63


def load_state_dict_from_bytes(content: bytes) -> StateDict:
    """Deserialise the content of a weights file onto the CPU, without executing pickled code."""
    message = f"{WEIGHTS_FILE} is missing, is truncated or contains objects other than tensors"
    try:
        weights = torch.load(io.BytesIO(content), "cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, ValueError) as error:
        raise CorruptArchiveError(message) from error
    if not isinstance(weights, dict) or not all(isinstance(value, Tensor) for value in weights.values()):
        raise CorruptArchiveError(message)
    return weights


def quantise_weights(weights: StateDict) -> StateDict:
    """Convert the encoder's matrices to int8 with per-row scales, and all other matrices to fp16."""
    quantised_weights = {}
    for name, tensor in weights.items():
        if tensor.ndim < 2:
            quantised_weights[name] = tensor
        elif max_magnitude := _get_max_int8_magnitude(name):
            scales = tensor.abs().amax(1).clamp(min=1e-12) / max_magnitude
            quantised_weights[name] = (tensor / scales[:, None]).round().to(torch.int8)
            quantised_weights[name + SCALE_SUFFIX] = scales
        else:
            quantised_weights[name] = tensor.half()
    return quantised_weights


def dequantise_weights(weights: StateDict) -> StateDict:
    """Convert int8 and fp16 weights to fp32 and drop their scales. Other tensors are unchanged."""
    return {
        name: tensor * weights[name + SCALE_SUFFIX][:, None]
        if name + SCALE_SUFFIX in weights
        else _upcast_to_float32(tensor)
        for name, tensor in weights.items()
        if not (name.endswith(SCALE_SUFFIX) and name.removesuffix(SCALE_SUFFIX) in weights)
    }


def _get_max_int8_magnitude(name: str) -> int | None:
    if _EMBEDDING_KEY_PATTERN.fullmatch(name):
        return _MAX_EMBEDDING_MAGNITUDE
    return _MAX_LINEAR_MAGNITUDE if _LINEAR_KEY_PATTERN.fullmatch(name) else None


def _upcast_to_float32(tensor: Tensor) -> Tensor:
    return tensor.float() if tensor.dtype == torch.float16 else tensor
