"""Fit the entity type head to the span vectors of a trained archive."""

from pathlib import Path

import torch
from allennlp.models import load_archive
from torch import Tensor
from torch.nn import functional

import coref_g2gt.plugin  # noqa: F401
from coref_g2gt.modules.g2gt.entity_type_head import EntityTypeHead
from coref_g2gt.task import ENTITY_TYPES, Task
from coref_g2gt.text.mention_analysis import MentionAnalyser
from scripts.default_model.entity_type_labels import TypedDocument

_EPOCH_COUNT, _BATCH_SIZE, _LEARNING_RATE, _WEIGHT_DECAY, _INPUT_DROPOUT = 12, 256, 2e-3, 0.1, 0.3
_KIND_WEIGHTS = {"name": 3.0, "noun": 1.0, "pronoun": 0.3}
"""Names are the rarest kind of mention, and their types matter most."""


def extract_examples(archive_path: Path, documents: list[TypedDocument]) -> tuple[Tensor, Tensor, Tensor]:
    """Return the span vectors [mentions, size], type indices and loss weights of the typed mentions."""
    model = load_archive(archive_path).model
    vectors: list[Tensor] = []
    model.network.nodes.span_vectors.register_forward_hook(lambda _, __, output: vectors.append(output))
    labels, weights = [], []
    for document, types in documents:
        spans, analyser = sorted(types), MentionAnalyser(document)
        model.predict([Task(document, mentions=spans)], None)
        labels += [ENTITY_TYPES.index(types[span]) for span in spans]
        weights += [_KIND_WEIGHTS[analyser.classify_mention(span)] for span in spans]
    return torch.cat(vectors), torch.tensor(labels), torch.tensor(weights)


def fit_type_head(vectors: Tensor, labels: Tensor, weights: Tensor) -> EntityTypeHead:
    """Train a head on the output of `extract_examples`."""
    torch.manual_seed(0)
    head = EntityTypeHead(vectors.shape[1])
    batches = [b for _ in range(_EPOCH_COUNT) for b in torch.randperm(len(labels)).split(_BATCH_SIZE)]
    optimizer = torch.optim.AdamW(head.parameters(), weight_decay=_WEIGHT_DECAY)
    scheduler = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, len(batches))
    for batch in batches:
        logits = head(functional.dropout(vectors[batch], _INPUT_DROPOUT))
        (functional.cross_entropy(logits, labels[batch], reduction="none") * weights[batch]).mean().backward()
        optimizer.step()
        optimizer.zero_grad()
        scheduler.step()
    return head
