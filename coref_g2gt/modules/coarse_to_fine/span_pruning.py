"""The first stage: pruning all spans to the highest-scoring mention candidates."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from coref_g2gt.document import Document
from coref_g2gt.graph.crossing import select_non_crossing_spans
from coref_g2gt.modules.coarse_to_fine.feedforward import FeedForwardScorer
from coref_g2gt.modules.layers.span_extractor import SpanExtractor

_SPANS_PER_BLOCK = 512


def enumerate_spans(document: Document, max_width: int) -> Tensor:
    """Return every span of at most `max_width` words within a sentence, sorted, as [spans, 2]."""
    sentences = document.sentence_ranges
    stops = np.repeat([sentence.stop for sentence in sentences], [len(sentence) for sentence in sentences])
    starts, end_offsets = np.nonzero(np.arange(len(stops))[:, None] + np.arange(max_width) < stops[:, None])
    return torch.from_numpy(np.stack([starts, starts + end_offsets], 1))


@torch.no_grad()
def score_spans(
    extractor: SpanExtractor, scorer: FeedForwardScorer, states: Tensor, embeddings: Tensor, spans: Tensor
) -> Tensor:
    """Return `scorer(extractor(states, embeddings, spans))` [spans] for sorted spans, without dropout.

    No span vector is materialised. The first layer is linear, so each word is projected once, and a span's
    hidden vector is a weighted sum of nearby projections. Gradients are disabled, since pruned spans
    receive none.
    """
    weights = scorer.first.weight.split(extractor.feature_sizes, 1)
    start_weight, end_weight, width_weight, head_weight = weights
    width_projections = functional.linear(extractor.width_embedding.weight, width_weight, scorer.first.bias)
    word_projections = torch.stack(
        [
            functional.linear(states, start_weight),
            functional.linear(states, end_weight),
            functional.linear(embeddings, head_weight),
        ],
        1,
    )  # [words, 3, hidden size]
    head_scores = extractor.head_scorer(embeddings)[:, 0].float()
    scores = []
    for block in spans.split(_SPANS_PER_BLOCK):
        starts, ends = block[:, :1], block[:, 1:]
        word_slice = slice(int(starts[0]), int(ends.max()) + 1)
        words = torch.arange(word_slice.start, word_slice.stop, device=spans.device)
        is_outside_span = (words < starts) | (words > ends)
        attention = head_scores[word_slice].masked_fill(is_outside_span, -torch.inf).softmax(1)
        word_coefficients = torch.stack([words == starts, words == ends, attention], 2).flatten(1)
        width_coefficients = functional.one_hot((ends - starts)[:, 0], len(width_projections))
        coefficients = torch.cat([word_coefficients, width_coefficients], 1)
        projections = torch.cat([word_projections[word_slice].flatten(0, 1), width_projections])
        scores.append(scorer.score_from_first_layer(coefficients @ projections, apply_dropout=False))
    return torch.cat(scores)


def select_top_spans(spans: Tensor, scores: Tensor, max_spans: int, allow_crossing: bool) -> Tensor:
    """Return at most `max_spans` of `spans` [spans, 2] with the highest `scores`, in their original order."""
    ranked_indices = scores.argsort(descending=True, stable=True)
    if not allow_crossing:
        ranked_indices = ranked_indices[select_non_crossing_spans(spans[ranked_indices].tolist(), max_spans)]
    return spans[ranked_indices[:max_spans].sort().values]
