"""The baseline's three stages and its higher-order updates, over any word vectors."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from coref_g2gt.document import Document, Span
from coref_g2gt.errors import InputError
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.modules.coarse_to_fine.antecedent_pruning import (
    AntecedentCandidates,
    select_antecedents_by_coarse_score,
    select_nearest_antecedents,
)
from coref_g2gt.modules.coarse_to_fine.feedforward import FeedForwardScorer
from coref_g2gt.modules.coarse_to_fine.fine_scorer import PairEmbeddings, compute_fine_scores
from coref_g2gt.modules.coarse_to_fine.span_pruning import enumerate_spans, score_spans, select_top_spans
from coref_g2gt.modules.layers.dropout import FastDropout
from coref_g2gt.modules.layers.losses import compute_marginal_loss
from coref_g2gt.modules.layers.span_extractor import SpanExtractor


@dataclass(frozen=True)
class SpanRankerConfig:
    """The span ranker's hyperparameters. The defaults are those of the BERT rows of Joshi et al. (2019)."""

    max_span_width: int = 30
    spans_per_word: float = 0.4
    max_antecedents: int = 50
    coarse_to_fine: bool = True
    """Whether to prune antecedents by coarse score. If False, the nearest are kept (Lee et al., 2017)."""
    rounds: int = 2
    """The number of fine-scoring rounds, with a gated update between rounds. 1 is a first-order model."""
    hidden_size: int = 3000
    hidden_layers: int = 1
    dropout: float = 0.3
    feature_size: int = 20
    speaker: bool = True
    genres: list[str] | None = None
    allow_crossing: bool = False
    """Whether candidates may cross, as in allennlp-models."""
    scalar_gate: bool = False
    """Whether to use one gate per mention, as in allennlp-models. The paper gates each dimension."""

    def __post_init__(self) -> None:
        for name in ("max_span_width", "spans_per_word", "max_antecedents", "rounds", "hidden_layers"):
            if (value := getattr(self, name)) <= 0:
                raise InputError(f"ranker.{name} must be greater than 0, got {value}")


@dataclass(frozen=True)
class SpanRankerOutput:
    """The candidate mentions, as sorted word spans, with the scores of their antecedents."""

    spans: tuple[Span, ...]
    mention_scores: Tensor  # [mentions]
    antecedents: Tensor  # [mentions, K]
    scores: Tensor  # [mentions, 1 + K], with the null antecedent in column 0

    def to_graph(self) -> CorefGraph:
        """Link each candidate to its highest-scoring antecedent."""
        choices = functional.pad(self.antecedents, (1, 0), value=-1).gather(1, self.scores.argmax(1, True))
        return CorefGraph.from_antecedents(self.spans, choices[:, 0].tolist())

    def to_prediction(self) -> GraphPrediction:
        """Return the graph, with each link's probability summed over the antecedents in its cluster."""
        graph = self.to_graph()
        entities = self.antecedents.new_tensor(graph.entities)
        probabilities = self.scores.float().softmax(1)
        coreferent = entities[:, None] == entities[self.antecedents]
        link_probabilities = (probabilities[:, 1:] * coreferent).sum(1)
        return GraphPrediction(
            [graph],
            dict(zip(self.spans, self.mention_scores.sigmoid().tolist(), strict=True)),
            dict(zip(self.spans, link_probabilities.clamp(max=1).tolist(), strict=True)),
        )

    def compute_loss(self, gold: CorefGraph) -> Tensor:
        """Return the negative marginal log-likelihood of the antecedents in `gold`."""
        entities = self.antecedents.new_tensor([gold.labels.get(span, -1) for span in self.spans])
        coreferent = (entities[:, None] == entities[self.antecedents]) & (entities[:, None] >= 0)
        return compute_marginal_loss(self.scores.log_softmax(1), coreferent & self.scores[:, 1:].isfinite())


class SpanRanker(nn.Module):
    """Prunes spans and antecedents, and scores the remaining pairs (Lee et al., 2018)."""

    def __init__(self, config: SpanRankerConfig, state_size: int, embedding_size: int) -> None:
        super().__init__()
        self.config = config
        self.span_vectors = SpanExtractor(
            state_size, embedding_size, config.max_span_width, config.feature_size
        )
        self.pair_embeddings = PairEmbeddings(config.feature_size, config.speaker, config.genres or ())
        size = self.span_vectors.output_size
        scorer_arguments = config.hidden_size, config.hidden_layers, config.dropout
        self.mention_scorer = FeedForwardScorer(size, *scorer_arguments)
        self.pair_scorer = FeedForwardScorer(3 * size + self.pair_embeddings.output_size, *scorer_arguments)
        self.coarse = nn.Linear(size, size) if config.coarse_to_fine else None
        self.gate = nn.Linear(2 * size, 1 if config.scalar_gate else size) if config.rounds > 1 else None
        self.dropout = FastDropout(config.dropout)
        if self.coarse:
            # With torch's default initialisation, coarse scores are so large that the first updates
            # destroy the encoder's pretrained weights.
            nn.init.normal_(self.coarse.weight, std=1 / size)

    def forward(
        self,
        document: Document,
        states: Tensor,
        embeddings: Tensor,
        required_mentions: list[Span] | None = None,
    ) -> SpanRankerOutput:
        """Score the antecedents of each candidate mention in `document`.

        Args:
            document: A document of at least one word.
            states: [words, state size], for span endpoints.
            embeddings: [words, embedding size], for span heads.
            required_mentions: Word spans to use as the candidates, which skips span pruning.
        """
        if required_mentions is None:
            spans = self._prune_spans(document, states, embeddings)
        else:
            spans = torch.tensor(sorted(set(required_mentions)), device=states.device)
        candidates = tuple(map(tuple, spans.tolist()))

        mentions = self.span_vectors(states, embeddings, spans)  # [mentions, size]
        mention_scores = self.mention_scorer(mentions)
        antecedents = self._prune_antecedents(mentions, mention_scores)
        # As in the authors' code, unknown speakers count as one speaker.
        speaker_to_id: dict[str | None, int] = {}
        speaker_ids = spans.new_tensor(
            [
                speaker_to_id.setdefault(document.speakers[start], len(speaker_to_id))
                for start, _ in candidates
            ]
        )
        table = self.pair_embeddings.build_table(document.genre)
        table_indices = self.pair_embeddings.compute_table_indices(antecedents.indices, speaker_ids)
        for remaining_rounds in reversed(range(self.config.rounds)):
            fine_scores = compute_fine_scores(self.pair_scorer, mentions, antecedents, table, table_indices)
            scores = functional.pad(antecedents.partial_scores + fine_scores, (1, 0))
            if remaining_rounds:
                mentions = self._update_mentions(mentions, antecedents.indices, scores)
        return SpanRankerOutput(candidates, mention_scores, antecedents.indices, scores)

    def _prune_spans(self, document: Document, states: Tensor, embeddings: Tensor) -> Tensor:
        spans = enumerate_spans(document, self.config.max_span_width).to(states.device)
        span_scores = score_spans(self.span_vectors, self.mention_scorer, states, embeddings, spans)
        max_spans = max(1, int(self.config.spans_per_word * len(states)))
        return select_top_spans(spans, span_scores, max_spans, self.config.allow_crossing)

    def _prune_antecedents(self, mentions: Tensor, mention_scores: Tensor) -> AntecedentCandidates:
        max_antecedents = self.config.max_antecedents
        if self.coarse is None:
            return select_nearest_antecedents(mention_scores, max_antecedents)
        return select_antecedents_by_coarse_score(
            mention_scores, self.dropout(mentions), self.dropout(self.coarse(mentions)), max_antecedents
        )

    def _update_mentions(self, mentions: Tensor, antecedents: Tensor, scores: Tensor) -> Tensor:
        """Interpolate each mention with its expected antecedent. Null represents the mention itself."""
        assert self.gate is not None
        choices = torch.cat([torch.arange(len(mentions), device=mentions.device)[:, None], antecedents], 1)
        expected_antecedents = functional.embedding_bag(
            choices, mentions, mode="sum", per_sample_weights=scores.softmax(1)
        )
        gate_values = self.gate(torch.cat([mentions, expected_antecedents], 1)).sigmoid()
        return gate_values * mentions + (1 - gate_values) * expected_antecedents
