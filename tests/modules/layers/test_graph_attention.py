import random

import pytest
import torch

from coref_g2gt.fields.graph_field import GraphField
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.modules.layers.graph_attention import (
    GraphAttention,
    build_mention_attention_inputs,
    build_token_attention_inputs,
)
from coref_g2gt.modules.layers.packing import SequencePacking
from tests.helpers import generate_random_clusters

TOKEN_COUNT, HIDDEN_SIZE, HEAD_COUNT = 12, 16, 4


def compute_reference_attention(attention, states, graph):
    """Compute Eq. 8 with an explicit [heads, tokens, tokens, head size] tensor for each of L_k and L_v."""
    query, key, value = (
        chunk.view(TOKEN_COUNT, HEAD_COUNT, -1).transpose(0, 1)
        for chunk in attention.query_key_value(states).chunk(3, 1)
    )
    links = (
        GraphField(graph, TOKEN_COUNT).input_matrix().to_dense().to(states.dtype)
    )  # [relation, source, target]
    keys = key[:, None] + torch.einsum("rji,hrd->hijd", links, attention.relation_keys)
    values = value[:, None] + torch.einsum("rji,hrd->hijd", links, attention.relation_values)
    weights = ((query[:, :, None] * keys).sum(-1) / (HIDDEN_SIZE // HEAD_COUNT) ** 0.5).softmax(-1)
    return (weights[..., None] * values).sum(2).transpose(0, 1).flatten(1)


GRAPHS = [
    CorefGraph(),
    CorefGraph.from_clusters([[(0, 1), (1, 1)], [(0, 0)]]),  # Both relations in a cell, and a shared head.
    CorefGraph.from_labels(
        {(token, token): token % 3 for token in range(TOKEN_COUNT)}
    ),  # Every row has links.
    *(
        CorefGraph.from_clusters(generate_random_clusters(random.Random(seed), TOKEN_COUNT))
        for seed in range(8)
    ),
]


@pytest.mark.parametrize("graph", GRAPHS)
@pytest.mark.parametrize(("use_bf16", "tolerance"), [(False, 1e-5), (True, 0.05)])
def test_outputs_and_gradients_equal_the_literal_equation(graph, use_bf16, tolerance):
    attention = GraphAttention(HIDDEN_SIZE, HEAD_COUNT)
    torch.nn.init.normal_(attention.relation_keys)
    torch.nn.init.normal_(attention.relation_values)
    states = torch.randn(TOKEN_COUNT, HIDDEN_SIZE, requires_grad=True)
    with torch.autocast("cpu", torch.bfloat16, enabled=use_bf16):
        output = attention(states, build_token_attention_inputs(graph, 0, TOKEN_COUNT, states.device)).float()
    reference = compute_reference_attention(attention, states, graph)
    direction, inputs = torch.randn_like(reference), [states, *attention.parameters()]
    actual, expected = (
        [result, *torch.autograd.grad(result, inputs, direction, materialize_grads=True)]
        for result in (output, reference)
    )
    torch.testing.assert_close(actual, expected, atol=tolerance, rtol=tolerance)


def test_padded_windows_of_mention_nodes_equal_the_literal_equation():
    attention = GraphAttention(HIDDEN_SIZE, HEAD_COUNT)
    torch.nn.init.normal_(attention.relation_keys)
    torch.nn.init.normal_(attention.relation_values)
    longer_graph = CorefGraph.from_labels({(token, token): token % 4 for token in range(20)})
    graph = CorefGraph.concatenate_graphs([GRAPHS[2], longer_graph], [0, TOKEN_COUNT])
    states = torch.randn(TOKEN_COUNT + 20, HIDDEN_SIZE)
    output = attention(
        states, build_mention_attention_inputs(graph, SequencePacking([TOKEN_COUNT, 20], states.device))
    )
    torch.testing.assert_close(
        output[:TOKEN_COUNT], compute_reference_attention(attention, states[:TOKEN_COUNT], GRAPHS[2])
    )
