"""The union of the graphs of overlapping windows (section 6.1)."""

from coref_g2gt.graph.coref_graph import CorefGraph


class GraphUnion:
    """Accumulates graphs, merging the clusters that share a mention."""

    def __init__(self) -> None:
        # Imported lazily: the import is slow, and the default model does not use this class.
        from scipy.cluster.hierarchy import DisjointSet

        self._clusters = DisjointSet()
        self._latest_graph = CorefGraph()

    def add_graph(self, graph: CorefGraph) -> None:
        """Add the mentions and links of the next window's graph."""
        for span, entity in graph.labels.items():
            self._clusters.add(span)
            self._clusters.merge(span, graph.mentions[entity])
        self._latest_graph = graph

    def get_shared_subgraph(self, window: range) -> CorefGraph:
        """Return the latest graph's mentions inside `window`, with the links of all the graphs added."""
        mentions = self._latest_graph.get_subgraph(window).mentions
        return CorefGraph.from_labels({span: self._clusters[span] for span in mentions})

    def to_graph(self) -> CorefGraph:
        """Return the union of all the graphs added."""
        return CorefGraph.from_labels({span: self._clusters[span] for span in self._clusters})
