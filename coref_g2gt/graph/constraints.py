"""Constraints on the mentions and clusters that a network predicts."""

from dataclasses import dataclass

from coref_g2gt.graph.coref_graph import CorefGraph


@dataclass(frozen=True)
class MentionConstraints:
    """Mentions and clusters that the caller supplies, in word-piece indices."""

    required_mentions: CorefGraph = CorefGraph()  # noqa: RUF009 (it is frozen)
    """Spans that must be candidates, with the known links between them."""
    known_clusters: CorefGraph = CorefGraph()  # noqa: RUF009
    """Clusters that must be neither split nor merged with one another."""
    is_exhaustive: bool = False
    """Whether `required_mentions` are the only candidates."""

    def restrict_to_window(self, window: range) -> MentionConstraints:
        """Return a copy that requires only the mentions inside `window`."""
        return MentionConstraints(
            self.required_mentions.get_subgraph(window), self.known_clusters, self.is_exhaustive
        )
