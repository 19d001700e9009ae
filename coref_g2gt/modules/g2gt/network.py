"""The base class and shared components of the G2GT architectures."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from torch import Tensor, nn

from coref_g2gt.errors import InputError
from coref_g2gt.graph.constraints import MentionConstraints
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.modules.g2gt.config import CandidateConfig
from coref_g2gt.modules.g2gt.linker import LinkerConfig
from coref_g2gt.modules.layers.encoder import GraphEncoder
from coref_g2gt.modules.layers.scorers import BiaffineScorer, ScorerFactory
from coref_g2gt.modules.layers.transformer import ComputeConfig
from coref_g2gt.text.word_pieces import TokenizedBatch


@dataclass(frozen=True)
class NetworkComponents:
    """The module factories and settings from which an architecture is built."""

    encoder_factory: Callable[[], GraphEncoder]
    mention_scorer_factory: ScorerFactory = BiaffineScorer
    link_scorer_factory: ScorerFactory = BiaffineScorer
    candidate_config: CandidateConfig = CandidateConfig()  # noqa: RUF009 (it is frozen)
    linker_config: LinkerConfig = LinkerConfig()  # noqa: RUF009 (it is frozen)
    iterations: int = 4
    """The maximum number of iterations (T in the paper), including the one that only detects mentions."""
    compute_config: ComputeConfig = ComputeConfig()  # noqa: RUF009 (it is frozen)

    def __post_init__(self) -> None:
        if self.iterations < 2:
            raise InputError(
                f"iterations must be at least 2, got {self.iterations}: the first only detects mentions"
            )


class Network(nn.Module, ABC):
    """The base class of a G2GT architecture. All spans in its inputs and outputs are piece indices."""

    def __init__(self, components: NetworkComponents) -> None:
        super().__init__()
        self.encoder = components.encoder_factory()
        self.iterations = components.iterations

    @abstractmethod
    def compute_losses(self, pieces: TokenizedBatch, gold: CorefGraph) -> Iterator[Tensor]:
        """Yield scalar losses that share no activations, so each can be backpropagated before the next."""

    @abstractmethod
    def predict(self, pieces: TokenizedBatch, constraints: MentionConstraints) -> GraphPrediction:
        """Predict the coreference graph of `pieces`, subject to `constraints`."""

    def prefetch_encoder_states(
        self, pieces: TokenizedBatch
    ) -> Callable[[MentionConstraints], GraphPrediction]:
        """Run any encoding that needs no graph, and return a function that completes `predict`."""
        return partial(self.predict, pieces)

    @property
    def uses_name_merging(self) -> bool:
        """Whether to merge a long document's entities by name across windows, which is not in the paper."""
        return False

    def count_truncated_pieces(self, pieces: TokenizedBatch) -> int:
        """Count the pieces that the network does not encode because of truncation."""
        return 0


def build_partial_label_constraints(pieces: TokenizedBatch, gold: CorefGraph) -> MentionConstraints:
    """Require the gold mentions of partially labelled documents as candidates.

    Such a document contributes to the loss only through its labelled mentions.
    """
    spans = (
        span
        for document in pieces.document_slices
        if document.partial
        for span in gold.get_mentions_starting_in(document.piece_range)
    )
    return MentionConstraints(CorefGraph.from_mentions(tuple(spans)))
