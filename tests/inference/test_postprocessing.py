from coref_g2gt.document import Document
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.inference.postprocessing import build_constraints, build_prediction
from coref_g2gt.task import Task

A, B, C, D = (0, 0), (2, 2), (4, 4), (6, 6)


def postprocess(clusters, link_probabilities, **options):
    task = Task(Document(["word"] * 8, [0]), **options)
    graph = CorefGraph.from_clusters(clusters)
    network_output = GraphPrediction([graph], dict.fromkeys(graph.mentions, 0.75), link_probabilities)
    return build_prediction(task, build_constraints(task), network_output, default_singletons=False)


def test_known_clusters_are_enforced_when_network_output_violates_them():
    # The network merged the two known clusters, and did not output D.
    prediction = postprocess([[A, B, C]], {B: 0.6, C: 0.6}, known_clusters=[[A, C], [B, D]])
    assert prediction.clusters == [[A, C], [B, D]]
    assert prediction.confidences == dict.fromkeys([A, B, C, D], 1.0)


def test_threshold_removes_link_and_first_mention_takes_highest_confidence():
    link_probabilities = {B: 0.4, C: 0.7, D: 0.9}
    prediction = postprocess([[A, B, C, D]], link_probabilities, threshold=0.5)
    assert prediction.clusters == [[A, C, D]]
    assert prediction.confidences == {A: 0.9, C: 0.7, D: 0.9}
    with_singletons = postprocess([[A, B, C, D]], link_probabilities, threshold=0.5, singletons=True)
    assert with_singletons.clusters == [[A, C, D], [B]]
    assert with_singletons.confidences[B] == 0.75
