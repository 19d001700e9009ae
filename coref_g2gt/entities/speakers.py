"""Clustering of first-person pronouns by their speaker."""

from dataclasses import replace
from itertools import pairwise

from coref_g2gt.document import Document, Span
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.text.english import FIRST_PERSON_PRONOUNS
from coref_g2gt.text.quotations import find_quoted_words

_MIN_MENTION_PROBABILITY = 0.5


def separate_speakers(document: Document, prediction: GraphPrediction) -> GraphPrediction:
    """Put each known speaker's first-person singular pronouns in one cluster, apart from other speakers'.

    Pronouns in quotations are not constrained. Any other mention stays with the previous mention of its
    cluster. Spans are word indices.
    """
    if not any(document.speakers):
        return prediction
    is_quoted = find_quoted_words(document)
    speakers: dict[Span, str] = {
        (start, end): speaker
        for (start, end), probability in prediction.mention_probabilities.items()
        if start == end and (speaker := document.speakers[start]) and not is_quoted[start]
        if document.words[start].lower() in FIRST_PERSON_PRONOUNS and probability >= _MIN_MENTION_PROBABILITY
    }
    constraints = CorefGraph.from_labels(speakers)
    labels = prediction.iteration_graphs[-1].labels
    forced_links = {
        later: earlier
        for spans in constraints.clusters
        for earlier, later in pairwise(spans)
        if labels[earlier] != labels[later]
    }
    graphs = [graph.apply_cluster_constraints(constraints) for graph in prediction.iteration_graphs]
    return replace(prediction, iteration_graphs=graphs).force_links(forced_links)
