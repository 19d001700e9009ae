from dataclasses import replace

import pytest
import torch

from coref_g2gt.modules.g2gt.refiners import PretrainedRefiner
from coref_g2gt.modules.layers.encoder import GraphEncoder
from coref_g2gt.modules.layers.transformer import ComputeConfig

HIDDEN_SIZE, TABLE_SIZE = 8, 40


@pytest.fixture
def refiner(tiny_encoder_assets):
    config = replace(
        tiny_encoder_assets.config, hidden_size=HIDDEN_SIZE, feedforward_size=8, max_positions=TABLE_SIZE
    )
    return PretrainedRefiner(GraphEncoder(config, ComputeConfig("fp32")))


def embed_positions(refiner, positions):
    """Embed nodes that differ only in their positions."""
    ids, vectors = torch.full((len(positions),), 5), torch.ones(len(positions), HIDDEN_SIZE)
    return refiner.embed_nodes(ids, torch.tensor(positions), vectors)


@pytest.mark.parametrize(
    ("position", "table_row", "wrap_row"),
    [
        (1, 1, 0),
        (39, 39, 0),
        (40, 0, 1),
        (83, 3, 2),
        (63 * 40 + 7, 7, 63),
        (64 * 40, 0, 63),
        (10**6 + 9, 9, 63),
    ],
)
def test_position_selects_a_table_row_and_a_wrap_embedding(refiner, position, table_row, wrap_row):
    torch.nn.init.normal_(refiner.laps)
    origin, embedded = embed_positions(refiner, [0, position])
    table = refiner.encoder.position_embedding.weight
    expected = table[table_row] - table[0] + refiner.laps[wrap_row] - refiner.laps[0]
    torch.testing.assert_close(embedded - origin, expected)


def test_wrap_embeddings_start_at_zero_and_receive_gradients(refiner):
    embedded = embed_positions(refiner, [3, 2 * TABLE_SIZE + 3])
    torch.testing.assert_close(embedded[0], embedded[1])
    embedded.sum().backward()
    assert refiner.laps.grad.any(1).nonzero().flatten().tolist() == [0, 2]


def test_detector_vectors_are_rescaled_to_the_mean_token_embedding_norm(refiner):
    ids = positions = torch.arange(6)
    token_embeddings = refiner.encoder.piece_embedding(ids)
    embedded = refiner.embed_nodes(ids, positions, 100 * torch.randn(6, HIDDEN_SIZE))
    scaled_vectors = embedded - token_embeddings - refiner.encoder.position_embedding(positions)
    torch.testing.assert_close(scaled_vectors.norm(dim=1).mean(), token_embeddings.norm(dim=1).mean())
