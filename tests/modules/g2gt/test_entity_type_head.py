import pytest
import torch
from allennlp.models import load_archive

import coref_g2gt.plugin  # noqa: F401
from coref_g2gt.modules.g2gt.entity_type_head import EntityTypeHead
from scripts.default_model.fit_type_head import fit_type_head
from tests.helpers import REPOSITORY_ROOT


def test_type_head_is_created_frozen_when_the_weights_have_one():
    model = load_archive(REPOSITORY_ROOT / "tests/compatibility/format_1/reduced_quantised.tar.gz").model
    nodes = model.network.nodes
    assert nodes.type_head is None
    head = EntityTypeHead(nodes.span_vectors.output_size)
    model.load_state_dict(model.state_dict() | head.state_dict(prefix="network.nodes.type_head."))
    vectors = torch.randn(3, nodes.span_vectors.output_size)
    assert torch.equal(nodes.type_head(vectors), head(vectors))
    assert [parameter.requires_grad for parameter in nodes.type_head.parameters()] == [False] * 4


def test_fit_recovers_separable_types():
    labels = torch.randint(10, (3000,))
    vectors = torch.randn(10, 64)[labels] + torch.randn(3000, 64)
    head = fit_type_head(vectors[:2500], labels[:2500], torch.ones(2500))
    assert (head(vectors[2500:]).argmax(1) == labels[2500:]).float().mean().item() == pytest.approx(
        1, abs=0.02
    )
