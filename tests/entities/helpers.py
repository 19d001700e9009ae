"""Builders of network outputs and results from annotated text."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from coref_g2gt.entities.corrections import correct_clusters
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.task import ENTITY_TYPES
from tests.helpers import build_annotated_result


def get_text(document, span):
    return " ".join(document.words[span[0] : span[1] + 1])


def build_network_output(annotated_text, probability=0.9, types=None):
    """Return a document, and an output in which each mention links to the previous one of its cluster.

    `types` maps mention texts to entity types. Other mentions get a uniform distribution.
    """
    prediction = build_annotated_result(annotated_text).prediction
    document, graph = prediction.document, CorefGraph.from_clusters(prediction.clusters)
    distributions = {span: {} for span in graph.mentions} | {
        later: {earlier: probability} for spans in graph.clusters for earlier, later in pairwise(spans)
    }
    type_probabilities = None
    if types is not None:
        type_probabilities = np.full((len(graph.mentions), len(ENTITY_TYPES)), 0.1, dtype=np.float32)
        for row, span in zip(type_probabilities, graph.mentions, strict=True):
            if entity_type := types.get(get_text(document, span)):
                row[:] = [name == entity_type for name in ENTITY_TYPES]
    output = GraphPrediction(
        [graph, graph],
        dict.fromkeys(graph.mentions, 1.0),
        dict.fromkeys(graph.mentions, probability),
        distributions,
        type_probabilities=type_probabilities,
    )
    return document, output


def correct_annotated_text(annotated_text, **options):
    """Return the distinct mention texts of each corrected cluster, in text order."""
    document, output = build_network_output(annotated_text, **options)
    clusters = correct_clusters(document, output).iteration_graphs[-1].clusters
    return [list(dict.fromkeys(get_text(document, span) for span in spans)) for spans in clusters]


def build_typed_result(annotated_text, types, **identifiers):
    """Return a result whose clusters have the entity `types`, in order."""
    result = build_annotated_result(annotated_text)
    clusters = result.prediction.clusters
    span_types = {span: name for spans, name in zip(clusters, types, strict=True) for span in spans}
    return replace(
        result, prediction=replace(result.prediction, entity_types=span_types), identifiers=identifiers
    )
