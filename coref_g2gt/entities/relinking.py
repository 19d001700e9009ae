"""Replacement of a prediction's clusters, with probabilities that describe the new clusters."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import NamedTuple

from coref_g2gt.document import Span
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.prediction import GraphPrediction

_INDIRECT_LINK_PROBABILITY = 0.3
"""For a mention that is in its cluster only because a later mention was linked by a rule."""


class RuleLink(NamedTuple):
    """A link that a rule made. `probability` estimates the rule's precision."""

    target: Span
    probability: float


def relink_prediction(
    prediction: GraphPrediction,
    labels: Mapping[Span, Hashable],
    rule_links: Mapping[Span, RuleLink],
    anchors: list[Span],
) -> GraphPrediction:
    """Return `prediction` with the final clusters of `labels`, which has every candidate.

    Args:
        prediction: The network's output, over word indices.
        labels: The new cluster label of each candidate.
        rule_links: The links that replace the network's. If a target follows its mention, the antecedent is
            the previous mention of the cluster.
        anchors: The mentions whose new clusters also constrain the graphs of earlier iterations.
    """
    *earlier_graphs, old_graph = prediction.iteration_graphs
    graph = CorefGraph.from_labels(labels)
    if graph == old_graph:
        return prediction
    old_labels, new_labels = old_graph.labels, graph.labels
    distributions = dict(prediction.antecedent_probabilities or {})
    confidences = dict(prediction.link_probabilities)
    previous_spans: dict[int, Span] = {}
    seen_label_pairs: set[tuple[int, int]] = set()
    for span, label in new_labels.items():
        old_label, previous_span = old_labels[span], previous_spans.get(label)
        row, link = distributions.get(span, {}), rule_links.get(span)
        old_mass = sum(value for other, value in row.items() if old_labels[other] == old_label)
        new_mass = sum(value for other, value in row.items() if new_labels[other] == label)
        if previous_span is None:
            if old_graph.mentions[old_label] != span:  # Its link was removed.
                distributions[span], confidences[span] = {}, 0.0
        elif link or (old_label, label) not in seen_label_pairs:
            target, probability = link or RuleLink(previous_span, _INDIRECT_LINK_PROBABILITY)
            confidences[span] = min(1.0, max(probability, new_mass))
            distributions[span] = {target if target < span else previous_span: confidences[span]}
        else:
            confidences[span] = min(1.0, max(0.0, confidences.get(span, 0.0) + (new_mass - old_mass)))
        previous_spans[label] = span
        seen_label_pairs.add((old_label, label))
    constraints = CorefGraph.from_labels({span: new_labels[span] for span in anchors})
    return replace(
        prediction,
        iteration_graphs=[
            *(earlier.apply_cluster_constraints(constraints) for earlier in earlier_graphs),
            graph,
        ],
        link_probabilities=confidences,
        antecedent_probabilities=None if prediction.antecedent_probabilities is None else distributions,
    )
