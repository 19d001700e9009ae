"""Prediction with a quantised archive, without AllenNLP, which takes seconds to import."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from coref_g2gt.archive.encoder_assets import ASSET_FILES, EncoderAssets
from coref_g2gt.archive.files import CONFIG_FILE, ONNX_GRAPH_FILE, WEIGHTS_FILE
from coref_g2gt.archive.quantisation import (
    SCALE_SUFFIX,
    StateDict,
    dequantise_weights,
    load_state_dict_from_bytes,
)
from coref_g2gt.errors import CorruptArchiveError, InputError
from coref_g2gt.inference.network_engine import NetworkEngine
from coref_g2gt.inference.onnx_runtime import Int8Embedding, OnnxTransformer
from coref_g2gt.inference.parallel_engine import ParallelEngine
from coref_g2gt.modules.g2gt.config import G2GTConfig, parse_model_config
from coref_g2gt.modules.g2gt.network_builder import build_network
from coref_g2gt.task import Engine

QUANTISED_MODEL_FILES = (WEIGHTS_FILE, ONNX_GRAPH_FILE, *ASSET_FILES)

_EMBEDDING_KEY = "encoder.piece_embedding.weight"
_TRANSFORMER_PREFIX = "encoder.transformer."


def supports_onnx_runtime(settings: Any) -> bool:
    """Return whether a config's `model` section describes a quantisable G2GT model.

    Raises `InputError` if the section has the type `g2gt` but is invalid.
    """
    is_g2gt = isinstance(settings, dict) and settings.get("type") == "g2gt"
    return is_g2gt and parse_model_config(settings).is_quantisable


def should_use_onnx_runtime(config: G2GTConfig, device: torch.device) -> bool:
    """Return whether a quantised archive's encoder runs in int8: on a CPU, with `precision` set to `auto`."""
    return config.is_quantisable and device.type == "cpu" and config.precision == "auto"


def load_quantised_engine(
    config: G2GTConfig, files: Mapping[str, bytes], device: torch.device, thread_count: int
) -> Engine:
    """Build an inference-only engine from `files`, the contents of an archive's `QUANTISED_MODEL_FILES`."""
    assets = EncoderAssets.from_files(files)
    use_onnx_runtime = should_use_onnx_runtime(config, device)
    weights = _load_network_weights(files)
    with _translate_loading_errors():
        with _SkipInitialisation():
            network = build_network(
                replace(config, precision="fp32") if use_onnx_runtime else config, assets.config
            )
        if use_onnx_runtime:
            # Replacing these modules avoids holding an fp32 copy of their weights.
            network.encoder.transformer = _build_onnx_transformer(files[ONNX_GRAPH_FILE], weights)
            network.encoder.piece_embedding = Int8Embedding(
                weights[_EMBEDDING_KEY], weights[_EMBEDDING_KEY + SCALE_SUFFIX]
            )
            replaced_prefixes = (_TRANSFORMER_PREFIX, _EMBEDDING_KEY)
            weights = {
                name: tensor for name, tensor in weights.items() if not name.startswith(replaced_prefixes)
            }
        network.load_state_dict(dequantise_weights(weights), assign=True)
    engine = NetworkEngine(
        network.eval().to(device), assets.tokenizer, config.singletons, config.separate_speakers
    )
    return ParallelEngine(engine, thread_count) if use_onnx_runtime else engine


def load_onnx_transformer(files: Mapping[str, bytes]) -> OnnxTransformer:
    """Load the encoder's layers from the contents of an archive's weights file and ONNX graph file."""
    with _translate_loading_errors():
        return _build_onnx_transformer(files[ONNX_GRAPH_FILE], _load_network_weights(files))


def _load_network_weights(files: Mapping[str, bytes]) -> StateDict:
    weights = load_state_dict_from_bytes(files.get(WEIGHTS_FILE, b""))
    return {name.removeprefix("network."): tensor for name, tensor in weights.items()}


def _build_onnx_transformer(onnx_graph: bytes, network_weights: StateDict) -> OnnxTransformer:
    # The exported layers take no coreference graph as input, so they have no relation embeddings.
    transformer_weights = {
        name.removeprefix("encoder."): tensor
        for name, tensor in network_weights.items()
        if name.startswith(_TRANSFORMER_PREFIX) and "relation_" not in name
    }
    return OnnxTransformer(onnx_graph, transformer_weights)


@contextmanager
def _translate_loading_errors() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # ONNX Runtime's exceptions have no common base class.
        raise CorruptArchiveError(
            f"{CONFIG_FILE}, {WEIGHTS_FILE} and {ONNX_GRAPH_FILE} are inconsistent ({error})"
        ) from error


class _SkipInitialisation(TorchFunctionMode):
    """Skips random weight initialisation, which is slow and advances the caller's random state."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(func, "__module__", None) == "torch.nn.init":
            return kwargs["tensor"]
        return func(*args, **(kwargs or {}))
