"""Replacements for an encoder's torch modules that compute with the stored int8 weights."""

import itertools
import os
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from coref_g2gt.archive.quantisation import StateDict
from coref_g2gt.modules.g2gt.network import Network
from coref_g2gt.modules.layers.graph_attention import AttentionInputs
from coref_g2gt.modules.layers.transformer import GraphTransformer

window_map_function: ContextVar[Callable[[Any, Iterable], Iterable]] = ContextVar(
    "window_map_function", default=map
)
"""The `map` that `OnnxTransformer` applies to windows. A thread pool's `map` runs them in parallel."""

_FATAL_LOG_LEVEL = 4


class Int8Embedding(nn.Module):
    """An embedding table `weight` [vocabulary, size] in int8, with one scale per row."""

    def __init__(self, weight: Tensor, scales: Tensor) -> None:
        super().__init__()
        self._weight, self._scales = weight, scales

    def forward(self, ids: Tensor) -> Tensor:
        """Map `ids` [tokens] to dequantised embeddings [tokens, size]."""
        return self._weight[ids] * self._scales[ids, None]


class OnnxTransformer(nn.Module):
    """The encoder's layers in ONNX Runtime.

    Each window is a separate single-threaded call, so its states do not depend on the batch or the thread
    count. `onnx_graph` is the output of `export_onnx_graph`, and `weights` are its external initialisers.
    """

    def __init__(self, onnx_graph: bytes, weights: StateDict) -> None:
        super().__init__()
        # Without this variable, the import stores a device ID and starts a telemetry thread.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # Windows also requires this call.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = _FATAL_LOG_LEVEL  # Errors are also raised as exceptions.
        options.enable_mem_pattern = False  # It would cache an allocation plan for each window length.
        # ONNX Runtime's matrices are [inputs, outputs], and torch's are [outputs, inputs].
        arrays = {name: np.ascontiguousarray(tensor.numpy().T) for name, tensor in weights.items()}
        ort_values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in arrays.values()]
        options.add_external_initializers(list(arrays), ort_values)
        self._session = onnxruntime.InferenceSession(onnx_graph, options, ["CPUExecutionProvider"])

    def forward(self, embedded: Tensor, attention_inputs: AttentionInputs) -> Tensor:
        """Map the concatenated windows' embeddings [tokens, size] to states [tokens, size]."""
        windows = np.split(
            embedded.numpy(), list(itertools.accumulate(attention_inputs.packing.lengths[:-1]))
        )
        map_function = window_map_function.get() if len(windows) > 1 else map
        return torch.from_numpy(np.concatenate(list(map_function(self._run, windows))))

    def _run(self, embedded: np.ndarray) -> np.ndarray:
        return self._session.run(None, {"embedded": embedded})[0]


class OnnxForwardOverride:
    """Redirects the forward pass of a network's encoder layers to an `OnnxTransformer`.

    The network keeps its modules and parameters, so it can still be saved and trained. The ONNX session
    holds a snapshot of the weights, so the override removes itself permanently when a state dict is loaded,
    or when the layers run with gradients enabled or on a GPU.

    While the override is active, the rest of the network runs in fp32, as in `load_quantised_engine`.
    """

    def __init__(self, network: Network, onnx_transformer: OnnxTransformer) -> None:
        self._torch_transformer = network.encoder.transformer
        self._onnx_transformer = onnx_transformer
        self._original_compute_configs = {
            module: module.compute_config
            for module in network.modules()
            if isinstance(module, GraphTransformer)
        }
        for module, compute_config in self._original_compute_configs.items():
            module.compute_config = replace(compute_config, precision="fp32")
        self._torch_transformer.forward = self._forward
        self._torch_transformer.register_load_state_dict_post_hook(lambda *_: self.remove())

    @property
    def is_active(self) -> bool:
        """Whether the encoder's layers still run in ONNX Runtime."""
        return "forward" in vars(self._torch_transformer)

    def remove(self) -> None:
        """Restore the torch forward pass and the configured precision. Repeated calls have no effect."""
        vars(self._torch_transformer).pop("forward", None)
        for module, compute_config in self._original_compute_configs.items():
            module.compute_config = compute_config

    def _forward(self, embedded: Tensor, attention_inputs: AttentionInputs) -> Tensor:
        if torch.is_grad_enabled() or not embedded.is_cpu:
            self.remove()
            return self._torch_transformer.forward(embedded, attention_inputs)
        return self._onnx_transformer(embedded, attention_inputs)
