"""The graphs and probabilities that a network predicts."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from coref_g2gt.document import Span
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.task import AntecedentProbabilities


@dataclass(frozen=True)
class GraphPrediction:
    """A network's output before post-processing. Spans index the tokens that the network received."""

    iteration_graphs: list[CorefGraph]
    """One graph for each iteration from the second on; the last is the result. Each has every candidate."""
    mention_probabilities: dict[Span, float]
    """The probability that each candidate is a mention."""
    link_probabilities: dict[Span, float]
    """The confidence of each candidate's antecedent choice."""
    antecedent_probabilities: AntecedentProbabilities | None = None
    """None if the network does not provide them."""
    mention_vectors: NDArray[np.float32] | None = None
    """[candidates, size], for the sorted candidates. None if the network has no node for each mention."""
    type_probabilities: NDArray[np.float32] | None = None
    """[candidates, `ENTITY_TYPES`], for the sorted candidates. None if the network has no type head."""

    def force_links(self, antecedents: dict[Span, Span]) -> GraphPrediction:
        """Return a copy in which each key's link to its value in `antecedents` has probability 1."""
        if not antecedents:
            return self
        distributions = self.antecedent_probabilities
        if distributions is not None:
            distributions = distributions | {span: {earlier: 1.0} for span, earlier in antecedents.items()}
        link_probabilities = self.link_probabilities | dict.fromkeys(antecedents, 1.0)
        return replace(self, link_probabilities=link_probabilities, antecedent_probabilities=distributions)
