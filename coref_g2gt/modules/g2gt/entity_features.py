"""Link features computed from the previous iteration's clusters. They are not in the paper.

An antecedent's entity includes only the mentions that precede the anaphor. The features therefore never
expose the anaphor's own previous choice, which the model would learn to copy.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from coref_g2gt.modules.g2gt.pair_features import MentionPairs

_FEATURE_COUNT = 10


def sum_by_entity(values: Tensor, entities: Tensor) -> Tensor:
    """Replace each of `values` [windows, later, earlier] with the sum over the earlier mention's entity.

    `entities` [windows, mentions] holds entity IDs relative to the start of each window.
    """
    columns = entities[:, None].expand_as(values)
    return torch.zeros_like(values).scatter_add(2, columns, values).gather(2, columns)


class EntityFeatures(nn.Module):
    """Scores statistics of each antecedent's entity, with weights predicted from the anaphor's state."""

    def __init__(self, input_size: int) -> None:
        super().__init__()
        self.weights = nn.Linear(input_size, _FEATURE_COUNT)
        nn.init.zeros_(self.weights.weight)
        nn.init.zeros_(self.weights.bias)

    def forward(self, states: Tensor, pair_scores: Tensor, pairs: MentionPairs, entities: Tensor) -> Tensor:
        """Return the term to add to `pair_scores`, of the same shape.

        Args:
            states: [windows, mentions, input size].
            pair_scores: [windows, later, earlier], the link logits without entity features.
            pairs: The mentions' pair features.
            entities: [windows, mentions], entity IDs relative to the start of each window.
        """
        antecedent_mask = pairs.antecedent_mask.float().expand_as(pair_scores)

        def sum_over_antecedents(values: Tensor) -> Tensor:
            return sum_by_entity(values * antecedent_mask, entities)

        weights = self.weights(states)[..., None].unbind(2)  # Each [windows, later, 1].
        entity_sizes = sum_by_entity(antecedent_mask, entities).clamp(min=1)
        coreferent = entities[:, :, None] == entities[:, None]
        # A mention's successors are the later mentions of its entity.
        successor_mask = (coreferent & pairs.antecedent_mask.mT).float()
        agreement, exact_match = pair_scores.sigmoid(), (pairs.same_string & 1).float()
        successor_agreement = successor_mask @ agreement / successor_mask.sum(2, keepdim=True).clamp(min=1)
        # One incompatible mention, such as "he" for "she", penalises the whole entity.
        conflict = functional.logsigmoid(pair_scores).clamp(min=-12) / 4
        weighted_sums = sum_over_antecedents(
            weights[0] * agreement + weights[1] * conflict + weights[2] * successor_agreement
        )
        rank_in_entity = (coreferent & pairs.antecedent_mask).sum(2)[:, None] + 1
        statistics = [
            entity_sizes.log(),
            rank_in_entity == entity_sizes,  # The antecedent is its entity's latest mention.
            sum_over_antecedents(exact_match) > 0,
            sum_over_antecedents((pairs.shared_words > 1).float()) > 0,
            sum_over_antecedents((pairs.nesting > 0).float()) > 0,
            sum_over_antecedents(successor_mask @ exact_match) > 0,
            sum_over_antecedents((pairs.sentence_distance <= 1).float()).log1p(),
        ]
        terms = (weight * statistic for weight, statistic in zip(weights[3:], statistics, strict=True))
        return sum(terms, weighted_sums / entity_sizes)
