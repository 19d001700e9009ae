import random

import pytest

from coref_g2gt.document import Document
from coref_g2gt.entities.speakers import separate_speakers
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.prediction import GraphPrediction


def run_separation(words, speakers, entities):
    graph = CorefGraph.from_labels({(index, index): entity for index, entity in entities.items()})
    probabilities = dict.fromkeys(graph.mentions, 0.8)
    prediction = GraphPrediction([graph], probabilities, probabilities, {span: {} for span in graph.mentions})
    return separate_speakers(Document(words, [0], speakers), prediction)


def get_word_indices(prediction):
    return [[start for start, _ in spans] for spans in prediction.iteration_graphs[-1].clusters]


def test_merged_speakers_are_separated_and_the_addressee_stays():
    words, speakers = ["I", "you", "I", "I", "my"], ["Anna", "Anna", "Raj", "Chloe", "Anna"]
    prediction = run_separation(words, speakers, {0: "a", 1: "b", 2: "b", 3: "b", 4: "b"})
    assert get_word_indices(prediction) == [[0, 4], [1, 2], [3]]
    assert prediction.antecedent_probabilities[4, 4] == {(0, 0): 1.0}
    assert (prediction.link_probabilities[4, 4], prediction.link_probabilities[2, 2]) == (1.0, 0.8)


def test_quoted_pronouns_and_unknown_speakers_are_not_constrained():
    words, speakers = ["I", "I", '"', "I", '"', "I"], ["Raj", *["Anna"] * 4, None]
    prediction = run_separation(words, speakers, {0: "raj", 1: "anna", 3: "raj", 5: "raj"})
    assert get_word_indices(prediction) == [[0, 3, 5], [1]]


@pytest.mark.parametrize("seed", range(20))
def test_first_person_pronouns_corefer_exactly_if_they_share_a_speaker(seed):
    rng = random.Random(seed)
    words, speakers = ["I", "me", *rng.choices(["I", "my", "you", "Ana"], k=28)], rng.choices("ABC", k=30)
    prediction = run_separation(words, speakers, {index: rng.randrange(4) for index in range(30)})
    labels = prediction.iteration_graphs[-1].labels
    pairs = {(speakers[i], labels[i, i]) for i, word in enumerate(words) if word in ("I", "me", "my")}
    assert len(pairs) == len({speaker for speaker, _ in pairs}) == len({entity for _, entity in pairs})
