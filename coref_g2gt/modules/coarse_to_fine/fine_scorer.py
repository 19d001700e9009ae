"""The third stage: the expensive fine score of each pair that remains after pruning."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from coref_g2gt.modules.coarse_to_fine.antecedent_pruning import AntecedentCandidates
from coref_g2gt.modules.coarse_to_fine.feedforward import FeedForwardScorer
from coref_g2gt.modules.coarse_to_fine.pair_layer import apply_pair_layer

_DISTANCE_BOUNDARIES = [1, 2, 3, 4, 5, 8, 16, 32, 64]
_DISTANCE_BUCKET_COUNT = len(_DISTANCE_BOUNDARIES) + 1
_PAIRS_PER_BLOCK = 2048


class PairEmbeddings(nn.Module):
    """Embeddings of a pair's distance, speaker match and genre.

    A document has few combinations of these, so all of them are precomputed as one table.
    """

    def __init__(self, feature_size: int, use_speaker: bool, genres: Sequence[str]) -> None:
        super().__init__()
        self.genres = list(genres)
        self.distance = nn.Parameter(0.02 * torch.randn(_DISTANCE_BUCKET_COUNT, feature_size))
        self.speaker = nn.Parameter(0.02 * torch.randn(2, feature_size)) if use_speaker else None
        # The last row is for any other genre.
        self.genre = nn.Parameter(torch.zeros(len(genres) + 1, feature_size)) if genres else None
        self.output_size = feature_size * (1 + use_speaker + bool(genres))

    def build_table(self, genre: str | None) -> Tensor:
        """Return [2 * distance buckets, output size]: rows for different speakers, then for the same."""
        features = [self.distance.repeat(2, 1)]
        if self.speaker is not None:
            features.append(self.speaker.repeat_interleave(_DISTANCE_BUCKET_COUNT, 0))
        if self.genre is not None:
            row = self.genres.index(genre) if genre in self.genres else -1
            features.append(self.genre[row].expand(2 * _DISTANCE_BUCKET_COUNT, -1))
        return torch.cat(features, 1)

    @staticmethod
    def compute_table_indices(antecedents: Tensor, speaker_ids: Tensor) -> Tensor:
        """Return the table row of each of `antecedents` [mentions, K], given `speaker_ids` [mentions]."""
        distances = torch.arange(len(antecedents), device=antecedents.device)[:, None] - antecedents
        buckets = torch.bucketize(distances, distances.new_tensor(_DISTANCE_BOUNDARIES), right=True)
        return buckets + _DISTANCE_BUCKET_COUNT * (speaker_ids[:, None] == speaker_ids[antecedents])


def compute_fine_scores(
    scorer: FeedForwardScorer,
    mentions: Tensor,
    antecedents: AntecedentCandidates,
    table: Tensor,
    table_indices: Tensor,
) -> Tensor:
    """Return `scorer([g_i, g_j, g_i * g_j, features])` as [mentions, K], with 0 for padding.

    The first layer is applied per pair only to the product, and per mention or table row to the rest.

    Args:
        scorer: The pair scorer.
        mentions: [mentions, size], the span vectors g.
        antecedents: The pairs to score.
        table: The pair features, from `PairEmbeddings.build_table`.
        table_indices: [mentions, K], from `PairEmbeddings.compute_table_indices`.
    """
    mention_count, size = mentions.shape
    weights = scorer.first.weight.split([size, size, size, table.shape[1]], 1)
    terms = torch.cat(
        [
            functional.linear(mentions, weights[0], scorer.first.bias),
            functional.linear(mentions, weights[1]),
            functional.linear(table, weights[3]),
        ]
    )
    mentions, product_weight = mentions.to(terms.dtype), weights[2].to(terms.dtype)  # Under autocast, bf16.
    later, columns = (~antecedents.partial_scores.isneginf()).nonzero(as_tuple=True)
    earlier, feature_rows = antecedents.indices[later, columns], table_indices[later, columns]
    pairs = torch.stack([later, mention_count + earlier, 2 * mention_count + feature_rows], 1)
    scores = [
        scorer.score_from_first_layer(apply_pair_layer(mentions, product_weight, terms, block))
        for block in pairs.split(_PAIRS_PER_BLOCK)
    ]
    return scores[0].new_zeros(table_indices.shape).index_put((later, columns), torch.cat(scores))
