import pytest
import torch

from coref_g2gt.document import Document
from coref_g2gt.graph.constraints import MentionConstraints
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.modules.g2gt.config import CandidateConfig
from coref_g2gt.modules.g2gt.detector import MentionDetector


def test_soft_target_applies_to_every_negative_span(tiny_encoder_assets):
    pieces = tiny_encoder_assets.tokenizer(Document(["the", "boat", "it"], [0, 2]))
    logits = torch.full((3, 3), 4.0, requires_grad=True)  # With the prior, every probability is 0.5.
    detector = MentionDetector(lambda ends, starts: logits[None], CandidateConfig(), soft_target=0.1)
    detector(
        torch.zeros(3, 1),
        pieces,
        [range(3)],
        [range(3)],
        MentionConstraints(),
        CorefGraph.from_clusters([[(0, 1)]]),
    ).loss.backward()
    torch.testing.assert_close(logits.grad, torch.tensor([[0.4, 0, 0], [-0.5, 0.4, 0], [0, 0, 0.4]]))


@pytest.mark.parametrize(
    ("gold_spans", "expected"),
    [
        ([(0, 0), (1, 1)], [(0, 0), (2, 2)]),
        ([(0, 0), (0, 1), (1, 1)], [(0, 0), (0, 1), (1, 1)]),
        (None, [(0, 0), (2, 2)]),
    ],
    ids=["recall 1/2", "recall 1/3", "prediction"],
)
def test_gold_mentions_replace_candidates_only_below_half_recall(tiny_encoder_assets, gold_spans, expected):
    pieces = tiny_encoder_assets.tokenizer(Document(["the", "boat", "it"], [0]))
    scores = torch.diag(torch.tensor([9.0, 0, 9]))[None]
    detector = MentionDetector(lambda ends, starts: scores, CandidateConfig(), use_gold_mention_fallback=True)
    gold = CorefGraph.from_clusters([gold_spans]) if gold_spans else None
    output = detector(torch.zeros(3, 1), pieces, [range(3)], [range(3)], MentionConstraints(), gold)
    assert list(output.candidates.spans) == expected
