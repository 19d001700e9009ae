"""Coreference links (Eq. 5 and 6): each candidate selects an earlier candidate or the null antecedent."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from coref_g2gt.document import Span
from coref_g2gt.errors import InputError, format_value
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.modules.g2gt.detector import MentionCandidates
from coref_g2gt.modules.g2gt.entity_features import EntityFeatures, sum_by_entity
from coref_g2gt.modules.g2gt.pair_features import PAIR_FEATURE_GROUPS, MentionPairs, PairFeatures
from coref_g2gt.modules.layers.losses import compute_marginal_loss
from coref_g2gt.modules.layers.packing import SequencePacking
from coref_g2gt.task import AntecedentProbabilities
from coref_g2gt.text.word_pieces import TokenizedBatch

ENTITY_FEATURE = "entity"
_NON_MENTION, _UNLABELLED = -1, -2
_MIN_ANTECEDENT_PROBABILITY = 0.005


@dataclass(frozen=True)
class LinkerConfig:
    """The linker's features, auxiliary loss and calibration."""

    features: Sequence[str] = ()
    """Keys of `PAIR_FEATURE_GROUPS`, and `ENTITY_FEATURE`."""
    pair_loss: float = 0.0
    """The weight of a binary loss on every pair, which makes each pair's score meaningful in isolation."""
    temperature: float = 1.5
    """Values above 1 lower the confidences. Links do not depend on it. docs/model.md describes the fit."""

    def __post_init__(self) -> None:
        if not 0.1 <= self.temperature <= 10:
            raise InputError(f"temperature must be in [0.1, 10], got {self.temperature}")
        supported_features = [*PAIR_FEATURE_GROUPS, ENTITY_FEATURE]
        if unknown_features := sorted(set(self.features) - set(supported_features)):
            raise InputError(
                f"unknown features {format_value(unknown_features)}; choose from {supported_features}"
            )


@dataclass(frozen=True)
class LinkerOutput:
    """The antecedent that each candidate selected in one iteration."""

    antecedents: list[int]
    """The index of an earlier candidate, or -1 for null."""
    probabilities: list[float]
    """The probability of each choice, summed over the antecedent's cluster. It is empty in training."""
    log_probability: float
    """The log-probability of each candidate's most probable antecedent, averaged over the candidates."""
    loss: Tensor | None
    distributions: Tensor | None = None
    """[candidates, earlier], the temperature-scaled probability of each antecedent. None in training."""


class LinkerInput:
    """The linker's inputs that do not change between iterations.

    Args:
        pieces: The batch that the candidates' spans index.
        candidates: The candidates of one or more consecutive windows.
        gold: The gold graph, or None to compute no loss.
        window_lengths: The number of candidates in each window. By default, all are in one window.
    """

    def __init__(
        self,
        pieces: TokenizedBatch,
        candidates: MentionCandidates,
        gold: CorefGraph | None,
        window_lengths: list[int] | None = None,
    ) -> None:
        self.candidates = candidates
        self.packing = SequencePacking(window_lengths or [len(candidates.spans)], candidates.logits.device)
        self.pairs = MentionPairs(pieces, candidates.span_array, self.packing)
        lengths = np.array(self.packing.lengths)
        self.window_starts = np.repeat(lengths.cumsum() - lengths, lengths)  # [candidates]
        self.labels: Tensor | None = None  # [windows, candidates]
        if gold is not None:
            labels = np.array([gold.labels.get(span, _NON_MENTION) for span in candidates.spans], dtype=int)
            is_partial = np.array([document.partial for document in pieces.document_slices])
            document_indices = pieces.piece_to_document[candidates.span_array[:, 0]]
            labels[(labels < 0) & is_partial[document_indices]] = _UNLABELLED
            self.labels = self.pairs.pad_values(labels)

    def get_entity_ids(self, graph: CorefGraph) -> Tensor:
        """Return the entity IDs of `graph` as [windows, candidates], relative to each window's start."""
        return self.pairs.pad_values(np.array(graph.entities) - self.window_starts)


class Linker(nn.Module):
    """Selects each candidate's antecedent with a pair scorer and optional pair and entity features."""

    def __init__(self, scorer: nn.Module, input_size: int, config: LinkerConfig) -> None:
        super().__init__()
        self.scorer = scorer
        self.config = config
        pair_features = [name for name in config.features if name != ENTITY_FEATURE]
        self.features = PairFeatures(pair_features, input_size) if pair_features else None
        self.entity_features = EntityFeatures(input_size) if ENTITY_FEATURE in config.features else None

    def forward(self, head_states: Tensor, inputs: LinkerInput, previous_graph: CorefGraph) -> LinkerOutput:
        """Link the candidates, given `head_states` [candidates, input size] and their previous graph."""
        if not len(head_states):
            return LinkerOutput([], [], 0.0, None if inputs.labels is None else head_states.sum())
        packing, pairs = inputs.packing, inputs.pairs
        states = packing.pad(head_states)
        # A link requires both of its mentions, so their probabilities are factors of its own (Eq. 3).
        mention_scores = packing.pad(functional.logsigmoid(inputs.candidates.logits))
        pair_scores = self.scorer(states, states) + mention_scores[:, :, None] + mention_scores[:, None]
        if self.features is not None:
            pair_scores = pair_scores + self.features(states, pairs)
        scores, entities = pair_scores, None  # [windows, later, earlier]
        if self.entity_features is not None and previous_graph.has_links:
            entities = inputs.get_entity_ids(previous_graph)
            scores = scores + self.entity_features(states, pair_scores, pairs, entities)

        log_probabilities = _compute_log_probabilities(scores.detach(), pairs.antecedent_mask)
        max_log_probabilities, choices = log_probabilities.max(2)
        if entities is not None:
            choices = _select_antecedent_by_cluster_probability(log_probabilities.exp(), entities)
        indices_in_window = packing.unpad(choices).cpu().numpy() - 1
        antecedents = np.where(indices_in_window < 0, -1, indices_in_window + inputs.window_starts).tolist()
        mean_log_probability = packing.unpad(max_log_probabilities).mean().item()
        if inputs.labels is not None:
            loss = self._compute_loss(scores, pair_scores, pairs, inputs.labels)
            return LinkerOutput(antecedents, [], mean_log_probability, loss)
        entities = inputs.get_entity_ids(CorefGraph.from_antecedents(previous_graph.mentions, antecedents))
        confidences, distributions = apply_temperature(
            log_probabilities.exp(), choices, entities, self.config.temperature
        )
        return LinkerOutput(
            antecedents,
            packing.unpad(confidences).tolist(),
            mean_log_probability,
            None,
            packing.unpad(distributions),
        )

    def _compute_loss(
        self, scores: Tensor, pair_scores: Tensor, pairs: MentionPairs, labels: Tensor
    ) -> Tensor:
        is_labelled = labels != _UNLABELLED
        pair_mask = pairs.antecedent_mask & is_labelled[:, :, None] & is_labelled[:, None]
        coreferent = pair_mask & (labels[:, :, None] == labels[:, None]) & (labels >= 0)[:, None]
        loss = compute_marginal_loss(_compute_log_probabilities(scores, pair_mask), coreferent)
        if self.config.pair_loss:
            # Normalise by the gold antecedent count, or a large entity's pairs would dominate the loss.
            weights = pair_mask / coreferent.sum(2, keepdim=True).clamp(min=1)
            loss = loss + self.config.pair_loss * functional.binary_cross_entropy_with_logits(
                pair_scores, coreferent.float(), weights, reduction="sum"
            )
        return loss


def _compute_log_probabilities(scores: Tensor, pair_mask: Tensor) -> Tensor:
    """Return [windows, later, 1 + earlier], where column 0 is the null antecedent, with a score of 0."""
    return functional.pad(scores.masked_fill(~pair_mask, -torch.inf), (1, 0)).log_softmax(2)


def _select_antecedent_by_cluster_probability(probabilities: Tensor, entities: Tensor) -> Tensor:
    """Return the column of the most probable antecedent in the most probable cluster, or 0 for null.

    The marginal loss spreads a link's probability over a cluster's mentions, so their sum is compared.
    """
    null_probabilities, link_probabilities = probabilities[:, :, 0], probabilities[:, :, 1:]
    cluster_probabilities = sum_by_entity(link_probabilities, entities)
    max_probabilities = cluster_probabilities.amax(2, keepdim=True)
    columns = (link_probabilities * (cluster_probabilities == max_probabilities)).argmax(2) + 1
    return torch.where(max_probabilities[:, :, 0] > null_probabilities, columns, 0)


def apply_temperature(
    probabilities: Tensor, choices: Tensor, entities: Tensor, temperature: float
) -> tuple[Tensor, Tensor]:
    """Scale each candidate's distribution over entities and null by `temperature`.

    Args:
        probabilities: [windows, later, 1 + earlier], with the null antecedent in column 0.
        choices: [windows, later], the selected columns of `probabilities`.
        entities: [windows, mentions], entity IDs relative to the start of each window.
        temperature: Applied after the probabilities are summed by entity.

    Returns:
        The probability [windows, later] of each selected entity or of null, and the probability
        [windows, later, earlier] of each antecedent, which keeps its share of its entity's.
    """
    outcomes = functional.pad(entities + 1, (1, 0))  # [windows, 1 + earlier], with 0 for null.
    columns = outcomes[:, None].expand_as(probabilities)
    outcome_probabilities = torch.zeros_like(probabilities).scatter_add_(2, columns, probabilities)
    tempered = outcome_probabilities.pow(1 / temperature)
    tempered /= tempered.sum(2, keepdim=True)
    confidences = tempered.gather(2, outcomes.gather(1, choices)[:, :, None])[:, :, 0]
    scales = tempered.div_(outcome_probabilities.clamp_(min=torch.finfo(probabilities.dtype).tiny))
    return confidences, (probabilities * scales.gather(2, columns))[:, :, 1:]


def extract_antecedent_probabilities(
    spans: Sequence[Span], distributions: Tensor, start: int
) -> AntecedentProbabilities:
    """Convert rows `start` onward of one window's `distributions` [spans, spans] to a sparse mapping."""
    matrix = distributions[start:].cpu().numpy()
    rows, columns = np.nonzero(matrix >= _MIN_ANTECEDENT_PROBABILITY)
    probabilities: AntecedentProbabilities = {span: {} for span in spans[start:]}
    for row, column, value in zip(
        rows.tolist(), columns.tolist(), matrix[rows, columns].tolist(), strict=True
    ):
        probabilities[spans[start + row]][spans[column]] = value
    return probabilities
