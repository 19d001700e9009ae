"""Conversion of a task's constraints to graphs, and of a network's graphs to a `Prediction`."""

from itertools import pairwise

from coref_g2gt.document import Clusters, Span, find_crossing_spans
from coref_g2gt.entities.context_vectors import compute_document_vector
from coref_g2gt.entities.entity_types import select_entity_types
from coref_g2gt.graph.constraints import MentionConstraints
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.crossing import select_non_crossing_spans
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.task import Prediction, Task

_MIN_SINGLETON_PROBABILITY = 0.5


def build_constraints(task: Task) -> MentionConstraints:
    """Convert the task's `mentions` and `known_clusters` to graphs over word indices."""
    known_clusters = CorefGraph.from_clusters(task.known_clusters)
    required_mentions = known_clusters.merge_mentions(CorefGraph.from_mentions(tuple(task.mentions or ())))
    return MentionConstraints(required_mentions, known_clusters, task.mentions is not None)


def build_prediction(
    task: Task,
    constraints: MentionConstraints,
    network_output: GraphPrediction,
    default_singletons: bool,
    truncated_word_count: int = 0,
) -> Prediction:
    """Select the final clusters and their confidences from a network's output.

    This is the step that guarantees `constraints`. A network uses them only to condition each window's
    iterations, and truncation, window merging and name merging can each violate them afterwards.

    Args:
        task: Supplies the document, the confidence threshold and the `singletons` option.
        constraints: The result of `build_constraints(task)`.
        network_output: The graphs and probabilities, over word indices.
        default_singletons: Whether to output singletons if `task.singletons` is None.
        truncated_word_count: The number of trailing words that the network did not process.
    """
    known_spans = set(constraints.known_clusters.mentions)
    forced_probabilities = dict.fromkeys(constraints.required_mentions.mentions, 1.0)
    mention_probabilities = network_output.mention_probabilities | forced_probabilities
    network_output = network_output.force_links(
        {
            later: earlier
            for spans in constraints.known_clusters.clusters
            for earlier, later in pairwise(spans)
        }
    )
    link_probabilities = network_output.link_probabilities | dict.fromkeys(known_spans, 1.0)
    include_singletons = default_singletons if task.singletons is None else task.singletons

    def remove_crossing_spans(cluster: list[Span]) -> list[Span]:
        # Windows can predict different boundaries for a mention, and bracket formats cannot encode both.
        if len(cluster) == 1 or not find_crossing_spans(cluster):
            return cluster
        ranked_spans = sorted(
            cluster, key=lambda span: (span not in known_spans, -mention_probabilities[span])
        )
        selected_spans = {ranked_spans[index] for index in select_non_crossing_spans(ranked_spans)}
        return sorted(selected_spans | known_spans.intersection(cluster))

    def select_clusters(graph: CorefGraph, threshold: float) -> Clusters:
        graph = graph.merge_mentions(constraints.required_mentions)
        selected_clusters = []
        for cluster in graph.apply_cluster_constraints(constraints.known_clusters).clusters:
            first_span, *later_spans = remove_crossing_spans(cluster)
            confident_spans = [span for span in later_spans if link_probabilities.get(span, 0.0) >= threshold]
            if confident_spans or first_span in known_spans:
                confident_spans.insert(0, first_span)
                selected_clusters.append(confident_spans)
            if include_singletons:
                selected_clusters += [
                    [span]
                    for span in set(cluster).difference(confident_spans)
                    if mention_probabilities[span] >= max(_MIN_SINGLETON_PROBABILITY, threshold)
                ]
        return sorted(selected_clusters)

    *earlier_graphs, final_graph = network_output.iteration_graphs
    clusters = select_clusters(final_graph, task.threshold)
    confidences: dict[Span, float] = {}
    for first_span, *later_spans in clusters:
        confidences |= {span: link_probabilities.get(span, 0.0) for span in later_spans}
        if first_span in known_spans or not later_spans:
            confidences[first_span] = mention_probabilities[first_span]
        else:  # A first mention has no antecedent, so it takes its cluster's highest link probability.
            confidences[first_span] = max(confidences[span] for span in later_spans)
    iteration_clusters = [*(select_clusters(graph, 0.0) for graph in earlier_graphs), clusters]
    candidates = dict(sorted(mention_probabilities.items()))
    return Prediction(
        task.document,
        clusters,
        candidates,
        confidences,
        iteration_clusters,
        truncated_word_count,
        network_output.antecedent_probabilities,
        select_entity_types(network_output, clusters),
        compute_document_vector(network_output),
    )
