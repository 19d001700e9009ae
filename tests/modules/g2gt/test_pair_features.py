import torch

from coref_g2gt.document import Document
from coref_g2gt.modules.g2gt.pair_features import PAIR_FEATURE_GROUPS, MentionPairs
from coref_g2gt.modules.layers.packing import SequencePacking


def test_pair_features_of_a_small_example(tiny_encoder_assets):
    words = ["Marit", "Olsen", "and", "her", "boat", "olsen"]
    pieces = tiny_encoder_assets.tokenizer(Document(words, [0, 5], ["A", "A", "A", "B", None, "A"]))
    spans = torch.tensor(pieces.to_piece_clusters([[(0, 1), (3, 3), (3, 4), (5, 5)]])[0]).numpy()
    pairs = MentionPairs(pieces, spans, SequencePacking([4], torch.device("cpu")))
    actual = {
        name: [getattr(pairs, feature)[0, 2:, :2].tolist() for feature in PAIR_FEATURE_GROUPS[name]]
        for name in PAIR_FEATURE_GROUPS
    }
    assert actual == {
        "distance": [[[2, 1], [3, 2]], [[0, 0], [1, 1]], [[0, 2], [0, 0]]],
        "speaker": [[[1, 2], [2, 1]], [[0, 0], [0, 0]]],
        "string_match": [[[0, 2], [4, 0]], [[0, 0], [2, 0]]],
    }


def test_person_feature_matches_first_and_second_person_across_speakers(tiny_encoder_assets):
    pieces = tiny_encoder_assets.tokenizer(Document(["I", "you", "me", "your", "she"], [0], list("AABBB")))
    spans = torch.tensor(pieces.to_piece_clusters([[(word, word) for word in range(5)]])[0]).numpy()
    person = MentionPairs(pieces, spans, SequencePacking([5], torch.device("cpu"))).person[0]
    assert person[2:, :2].tolist() == [[1, 2], [2, 1], [0, 0]]
