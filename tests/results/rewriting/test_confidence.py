import random
from dataclasses import replace

import pytest

from coref_g2gt.results.rewriting.confidence import compute_path_confidences
from tests.results.rewriting.helpers import (
    add_detected_phrases,
    build_chat_result,
    build_result,
    set_link_probabilities,
)


def enumerate_paths(distributions, span, supporting_spans):
    """The oracle: the sum over every path, without memoisation or pruning."""
    if span in supporting_spans:
        return 1.0
    return sum(
        p * enumerate_paths(distributions, a, supporting_spans) for a, p in distributions[span].items()
    )


def get_confidences(result):
    return [edit.confidence for edit in result.rewrite(min_confidence=0).edits]


@pytest.mark.parametrize("seed", range(20))
def test_confidence_equals_sum_over_paths(seed):
    rng = random.Random(seed)
    spans = [(index, index) for index in range(9)]
    keys = {span: rng.sample("abc", rng.randrange(2)) for span in spans}
    distributions = {}
    for index, span in enumerate(spans):
        weights = {antecedent: rng.random() for antecedent in spans[:index]}
        distributions[span] = {a: weight / (sum(weights.values()) + 0.2) for a, weight in weights.items()}
    confidences = compute_path_confidences(distributions, spans[-1:], keys.__getitem__, lambda span: None)
    for key in "abc":
        expected = enumerate_paths(distributions, spans[-1], {span for span in spans if key in keys[span]})
        assert confidences[spans[-1]].get(key, 0) == pytest.approx(expected, abs=0.005)


def test_long_chain_keeps_bounded_state_and_retained_key():
    spans = [(index, index) for index in range(3000)]
    distributions = {span: {(span[0] - 1,) * 2: 1.0} for span in spans[1:]}
    confidences = compute_path_confidences(distributions, spans, lambda span: [span[0]], lambda span: 0)
    assert max(map(len, confidences.values())) < 20
    assert confidences[spans[-1]][0] == 1


def test_confidence_is_product_of_links_without_distributions():
    result = set_link_probabilities(build_result("[1 Acme] grew. [1 It] hired. [1 It] moved."), 0.7)
    result = replace(result, prediction=replace(result.prediction, antecedent_probabilities=None))
    assert get_confidences(result) == pytest.approx([0.7, 0.49])
    assert result.resolved == "Acme grew. Acme hired. It moved."
    assert result.rewrite(min_confidence=0.4).text == "Acme grew. Acme hired. Acme moved."
    assert result.rewrite(min_confidence=0.8).text == result.text


def test_confidence_sums_direct_and_indirect_paths():
    result = set_link_probabilities(build_result("[1 Acme] grew. [1 It] hired. [1 It] moved."), 0.8)
    result.prediction.antecedent_probabilities[6, 6] = {(0, 0): 0.3, (3, 3): 0.5}
    assert get_confidences(result) == pytest.approx([0.8, 0.3 + 0.5 * 0.8])


def test_null_antecedent_is_discounted_for_personal_pronoun():
    result = build_result("[1 Ana] sang. [1 She] bowed.")
    assert get_confidences(set_link_probabilities(result, 0.8)) == pytest.approx([1.0])
    assert get_confidences(set_link_probabilities(result, 0.2)) == pytest.approx([0.4])


def test_name_is_not_copied_across_merge_after_network():
    result = build_result("[1 Ana Ruiz] ruled. [1 Ana Ruiz] left. [1 Ana] played. [1 She] won.")
    assert result.resolved.endswith("Ana Ruiz won.")
    result = set_link_probabilities(result, 0.9)
    result.prediction.antecedent_probabilities[8, 8] = {}
    assert result.resolved.endswith("played. Ana won.")


@pytest.mark.parametrize(
    ("annotated_text", "competitor"),
    [
        ("[1 Maria] cooked. Julia washed up. [1 She] left. [1 She] slept.", "Julia"),
        ("[1 The parser] ran. The linter failed. [1 It] logged an error.", "The linter"),
        ("Who is [1 Ada Lovelace]? Who is Grace Hopper? When did [1 she] die?", "Grace Hopper"),
        ("Who was [1 Newton]? And Darwin? When did [1 he] die?", "Darwin"),
        ("[1 Maria] cooked. Later, Julia washed up. [1 She] left.", "Julia"),
        ("[1 Owen] chose Dr Patel because [1 he] understood [1 his] illness.", "Dr Patel"),
    ],
)
def test_competitor_halves_confidence_of_predicted_links_only(annotated_text, competitor):
    result = build_result(annotated_text)
    predicted = set_link_probabilities(result, 0.99)
    halved = [confidence / 2 for confidence in get_confidences(predicted)]
    assert get_confidences(add_detected_phrases(predicted, competitor)) == pytest.approx(halved) != []
    assert set(get_confidences(add_detected_phrases(result, competitor))) == {1.0}


def test_cluster_of_two_people_gives_latest_name():
    result = build_result("[1 Maria] cooked. [1 Julia] washed up. [1 She] left.")
    result = set_link_probabilities(result, 0.6)
    result.prediction.antecedent_probabilities[7, 7] = {(0, 0): 1.0}
    (edit,) = result.rewrite().edits
    assert (edit.text, edit.confidence) == ("Julia", pytest.approx(0.6))


def test_null_antecedent_is_not_discounted_after_code():
    result = set_link_probabilities(
        build_chat_result("Does `ffmpeg` need [1 the tool]? Is [1 it] free?"), 0.3
    )
    assert get_confidences(result) == pytest.approx([0.3])


@pytest.mark.parametrize(
    "annotated_text",
    [
        "[1 The tool] needs `ffmpeg`. Install [1 it].",
        "[1 The plan] failed. [1 This] hurt, and [1 it] cost us.",
    ],
)
def test_code_or_summarised_clause_competes(annotated_text):
    result = build_result(annotated_text, "markdown")
    assert len(result.rewrite().edits) == 1
    assert set_link_probabilities(result, 0.99).resolved == result.text
