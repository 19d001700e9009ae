import json
import random
from itertools import combinations, permutations

import pytest

from coref_g2gt.document import normalise_clusters
from coref_g2gt.formats import read_documents
from coref_g2gt.scoring.alignment import align_documents, compute_corpus_counts
from coref_g2gt.scoring.scores import compute_document_counts, summarise_scores
from tests.helpers import generate_random_clusters


def build_clusters(*entities):
    """Return one cluster for each string, with a one-word mention for each letter."""
    return [[(ord(letter), ord(letter)) for letter in entity] for entity in entities]


def test_scores_match_official_scorer(external_data_directory):
    directory = external_data_directory / "scorer-cases"
    comparison_count = 0
    for case in map(json.loads, (directory / "expected.jsonl").read_text().splitlines()):
        key, response = (list(read_documents(directory / case[side])) for side in ("key", "response"))
        # Some responses rename the words of their spurious mentions.
        pairs = align_documents(key, response, drop_singletons=False, ignore_words=True)
        scores = summarise_scores(compute_corpus_counts(pairs).sum(0))
        for metric in case.keys() & {"muc", "bcub", "ceafe", "ceafm"}:
            for measure, expected in case[metric].items():
                assert scores[f"{metric}_{measure}"] == pytest.approx(expected, abs=1e-4), (
                    case["id"],
                    metric,
                )
                comparison_count += 1
    assert comparison_count > 100


def test_scores_match_worked_example():
    scores = summarise_scores(
        compute_document_counts(build_clusters("abc", "defg"), build_clusters("ab", "cd", "fghi"))
    )
    expected = {
        "muc": (2 / 5, 2 / 5),
        "bcub": (4 / 8, (5 / 3 + 5 / 4) / 7),
        "ceafe": (1.3 / 3, 1.3 / 2),
        "ceafm": (4 / 8, 4 / 7),
        "lea": ((2 + 4 / 6) / 8, (1 + 4 / 6) / 7),
        "mentions": (6 / 8, 6 / 7),
    }
    for metric, values in expected.items():
        assert (scores[f"{metric}_precision"], scores[f"{metric}_recall"]) == pytest.approx(values)
    assert scores["coref_f1"] == pytest.approx(
        (scores["muc_f1"] + scores["bcub_f1"] + scores["ceafe_f1"]) / 3
    )


def compute_reference_recalls(key, response):
    """Compute each metric's recall by brute force from its definition, as an oracle."""
    key, response = list(map(set, key)), list(map(set, response))
    mentions, response_mentions = set().union(*key), set().union(*response)

    def compute_best_alignment(similarity):
        padded = response + [set()] * (len(key) - len(response))
        return max(
            sum(map(similarity, key, alignment, strict=True)) for alignment in permutations(padded, len(key))
        )

    def get_links(entity):
        return set(combinations(sorted(entity), 2)) or {(*entity, *entity)}

    partition_counts = [sum(bool(k & r) for r in response) + len(k - response_mentions) for k in key]
    response_links = set().union(*map(get_links, response))
    return {
        "muc": (len(mentions) - sum(partition_counts)) / max(1, len(mentions) - len(key)),
        "bcub": sum(len(k & r) / len(k) for k in key for r in response for _ in k & r) / len(mentions),
        "ceafe": compute_best_alignment(lambda k, r: 2 * len(k & r) / (len(k) + len(r))) / len(key),
        "ceafm": compute_best_alignment(lambda k, r: len(k & r)) / len(mentions),
        "lea": sum(len(k) * len(get_links(k) & response_links) / len(get_links(k)) for k in key)
        / len(mentions),
        "mentions": len(mentions & response_mentions) / len(mentions),
    }


def test_scores_match_brute_force_definitions():
    for seed in range(200):
        rng = random.Random(seed)
        key, response = (
            normalise_clusters(generate_random_clusters(rng, 6, mention_count=12)) for _ in range(2)
        )
        scores = summarise_scores(compute_document_counts(key, response))
        for measure, sides in (("recall", (key, response)), ("precision", (response, key))):
            for metric, expected in compute_reference_recalls(*sides).items():
                assert scores[f"{metric}_{measure}"] == pytest.approx(expected), (seed, metric)


def test_singletons_are_scored_unless_dropped():
    key, response = build_clusters("ab", "c"), build_clusters("ab", "d")
    scores = summarise_scores(compute_document_counts(key, response))
    assert scores["coref_f1"] == pytest.approx((1 + 2 / 3 + 1 / 2) / 3)
    assert summarise_scores(compute_document_counts(key, response, drop_singletons=True))["coref_f1"] == 1.0


def test_counts_are_additive_over_concatenated_documents():
    rng = random.Random(0)
    pairs = [(generate_random_clusters(rng, 20), generate_random_clusters(rng, 20)) for _ in range(1500)]
    key, response = (
        [
            [(start + 20 * index, end + 20 * index) for start, end in spans]
            for index, clusters in enumerate(side)
            for spans in clusters
        ]
        for side in zip(*pairs, strict=True)
    )
    assert compute_document_counts(key, response) == pytest.approx(
        sum(compute_document_counts(*pair) for pair in pairs)
    )
