"""The input and output types of an inference engine. All spans are inclusive word indices."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from coref_g2gt.document import Clusters, Document, Span

ENTITY_TYPES = (
    "person",
    "organization",
    "place",
    "event",
    "time",
    "object",
    "substance",
    "animal",
    "plant",
    "abstract",
)
"""The entity types of the GUM corpus, in the order of the type head's outputs."""

type AntecedentProbabilities = dict[Span, dict[Span, float]]
"""For each candidate, the probability of each likely antecedent. The remainder is that of no antecedent."""


@dataclass(frozen=True)
class Task:
    """A document to resolve, with its constraints and decoding options."""

    document: Document
    mentions: list[Span] | None = None
    """If not None, the only candidate spans."""
    known_clusters: Clusters = field(default_factory=list)
    """Clusters that the model must neither split nor merge with each other."""
    conventions: str | None = None
    """The annotation conventions to follow. None selects the model's default."""
    singletons: bool | None = None
    """Whether to return clusters of one mention. None selects the model's default."""
    threshold: float = 0.0
    """The minimum confidence of a returned mention."""


@dataclass(frozen=True)
class Prediction:
    """An engine's output for one task."""

    document: Document
    clusters: Clusters
    candidates: dict[Span, float]
    """The mention probability of every candidate span, sorted by span."""
    confidences: dict[Span, float]
    """For each mention in `clusters`, the probability that it belongs to its cluster."""
    passes: list[Clusters]
    """The clusters after each iteration, starting with the second. The last element is `clusters`."""
    unread_words: int = 0
    """The number of trailing words that a `truncated` model did not process."""
    antecedent_probabilities: AntecedentProbabilities | None = None
    """The last iteration's calibrated distributions, with the rules' links. None if the network has none."""
    entity_types: dict[Span, str] | None = None
    """Each candidate's type, which the mentions of a cluster share. None if the model has no type head."""
    document_vector: tuple[int, ...] | None = field(default=None, compare=False, repr=False)
    """The quantised mean of the mention vectors, for linking across documents. None if there are none."""


class Engine(Protocol):
    """A loaded model. Implementations are thread-safe."""

    def predict(self, tasks: Sequence[Task]) -> list[Prediction]:
        """Return one prediction per task, in order.

        Raises `InputError` if the model does not support a task's options, such as its `conventions`.
        """
        ...
