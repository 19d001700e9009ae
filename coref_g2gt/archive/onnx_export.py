"""ONNX export of the encoder's layers. The graph refers to the weights by name and does not contain them."""

import copy
import logging
import warnings

import torch
from torch import Tensor, nn

from coref_g2gt.archive.files import WEIGHTS_FILE
from coref_g2gt.modules.layers.graph_attention import AttentionInputs, GraphAttention
from coref_g2gt.modules.layers.packing import SequencePacking
from coref_g2gt.modules.layers.transformer import ComputeConfig, GraphTransformer


def _emit_contrib_operator(name: str, inputs: list, shape: list, **attributes: int) -> Tensor:
    return torch.onnx.ops.symbolic(
        f"com.microsoft::{name}", inputs, dict(attributes), dtype=torch.float32, shape=shape, version=1
    )


class _Int8Linear(nn.Module):
    """A dynamically quantised linear layer. The activation scale depends only on the call's one window."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.bias = linear.bias
        self.register_buffer("weight", torch.zeros(linear.weight.T.shape, dtype=torch.int8))
        self.register_buffer("weight_scale", torch.ones(linear.out_features))

    def forward(self, states: Tensor) -> Tensor:
        inputs = [states, self.weight, self.weight_scale, None, self.bias]
        return _emit_contrib_operator("DynamicQuantizeMatMul", inputs, [*states.shape[:-1], len(self.bias)])


class _FusedAttention(nn.Module):
    """Attention without graph input, as a single fused ONNX Runtime kernel."""

    def __init__(self, attention: GraphAttention) -> None:
        super().__init__()
        self.head_count, self.query_key_value = attention.head_count, attention.query_key_value

    def forward(self, states: Tensor, attention_inputs: AttentionInputs) -> Tensor:
        projections = list(self.query_key_value(states)[None].chunk(3, 2))
        attended = _emit_contrib_operator(
            "MultiHeadAttention", projections, [1, *states.shape], num_heads=self.head_count
        )
        return attended[0]


class _SingleWindowTransformer(nn.Module):
    """A copy of `transformer` for one window, built from the exportable modules above."""

    def __init__(self, transformer: GraphTransformer) -> None:
        super().__init__()
        self.transformer = copy.deepcopy(transformer)
        self.transformer.compute_config = ComputeConfig("fp32")
        for original_class, replacement_class in (
            (GraphAttention, _FusedAttention),
            (nn.Linear, _Int8Linear),
        ):
            for name, module in list(self.transformer.named_modules()):
                if isinstance(module, original_class):
                    self.transformer.set_submodule(name, replacement_class(module))  # type: ignore[arg-type]

    def forward(self, embedded: Tensor) -> Tensor:
        # The parameter name becomes the ONNX input name, which existing archives fix as `embedded`.
        return self.transformer(embedded, AttentionInputs(SequencePacking([0], embedded.device)))


def export_onnx_graph(transformer: GraphTransformer) -> bytes:
    """Return a serialised ONNX model that maps one window's embeddings [tokens, size] to its states."""
    import onnx_ir  # Deferred, because it is slow to import and prediction does not use it.

    example_input = torch.zeros(8, *transformer.input_norm.normalized_shape)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # It warns of each missing optional package.
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            _SingleWindowTransformer(transformer).eval(),
            (example_input,),
            dynamic_shapes=({0: torch.export.Dim("tokens")},),
            opset_version=21,
            optimize=False,  # The optimiser would deduplicate the identical placeholder weights.
            verbose=False,
        )
    assert program is not None
    graph = program.model.graph
    for name, weight in list(graph.initializers.items()):
        if name.startswith("transformer.") and (tensor := weight.const_value) is not None:
            weight.const_value = onnx_ir.ExternalTensor(
                WEIGHTS_FILE,
                0,
                tensor.nbytes,
                tensor.dtype,
                shape=onnx_ir.Shape(tensor.shape.numpy()),
                name=name,
            )
    for node in graph:
        node.metadata_props.clear()  # The metadata holds stack traces with local file paths.
    graph.metadata_props.clear()
    return onnx_ir.to_proto(program.model).SerializeToString()
