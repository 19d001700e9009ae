import random
from dataclasses import replace
from itertools import pairwise

import pytest

from coref_g2gt.entities.corrections import correct_clusters
from tests.entities.helpers import build_network_output, correct_annotated_text

FILLER = "and so on, " * 1000
TWO_ANAS = (
    "[1 Ana Lund] is a judge. [1 She] will retire. "
    "[2 A girl] stole a car. Then [2 Ana] said [2 she] was sorry. "
)


@pytest.mark.parametrize(
    ("full_name", "alias"),
    [("the World Trade Organization", "the WTO"), ("Robert Hale", "Bob"), ("Dr. Helen Marsh", "Helen")],
)
def test_alias_joins_full_name(full_name, alias):
    text = f"We met [1 {full_name}] in the spring. Everyone likes [2 {alias}]."
    assert correct_annotated_text(text) == [[full_name, alias]]


@pytest.mark.parametrize(
    "text",
    [
        "So [1 Robert Hale] said [1 he] would. Later that day, [2 Hale] said [2 she] would not.",
        "So [1 Helen Marsh] met [2 Helen Lund] in the spring. Everyone likes [3 Helen].",
        "So [1 Kim Lund] came home in the spring. Everyone likes [2 Mrs. Lund].",
        "So [1 Ashcombe Hall] was cold in the spring. Then [2 Ashcombe] said [2 he] would go.",
        TWO_ANAS,
        TWO_ANAS + FILLER,
        FILLER + TWO_ANAS,
    ],
    ids=["gender", "ambiguous", "spouse", "place", "introduction", "text_after", "text_before"],
)
def test_different_entities_are_not_merged(text):
    document, output = build_network_output(text)
    assert correct_clusters(document, output).iteration_graphs == output.iteration_graphs


def test_type_separates_place_and_person():
    text = "We met [1 Ana Florence] in the spring. Everyone likes [2 Florence]."
    types = {"Ana Florence": "person", "Florence": "place"}
    assert correct_annotated_text(text, types=types) == [["Ana Florence"], ["Florence"]]
    assert correct_annotated_text(text, types=types | {"Florence": "person"}) == [
        ["Ana Florence", "Florence"]
    ]


def test_place_after_a_preposition_is_split_from_a_person():
    text = "So [1 Ana Florence] said [1 she] would go. Many people live in [1 Florence]."
    clusters = correct_annotated_text(text, types={"Florence": "place"})
    assert clusters == [["Ana Florence", "she"], ["Florence"]]


def test_repeated_full_name_does_not_make_a_short_form_ambiguous():
    text = "He was [1 Ivo Lund]. All of us knew [2 Ivo Lund] and [2 his] dog. Everyone likes [3 Ivo]."
    assert correct_annotated_text(text) == [["Ivo Lund"], ["Ivo Lund", "his", "Ivo"]]


def test_recurring_characters_are_split_with_their_pronouns():
    text = "So [1 the Mouse] said [1 it] would. Then [1 the Dodo] shook [1 its] head. " * 3
    assert correct_annotated_text(text) == [["the Mouse", "it"], ["the Dodo", "its"]]


def test_unrelated_name_needs_a_confident_link_or_a_marker():
    text = "So [1 Acme] grew. Then [1 Big Green] fell."
    assert correct_annotated_text(text) == [["Acme", "Big Green"]]
    assert correct_annotated_text(text, probability=0.4) == [["Acme"], ["Big Green"]]
    marked_text = "So [1 Ivo Lund] was known as [1 Red]. " + "Then [1 Red] left. " * 4
    assert correct_annotated_text(marked_text, probability=0.4) == [["Ivo Lund", "Red"]]


def test_two_given_names_are_split_in_a_short_text():
    text = "So [1 Tom] sells. [1 He] joined in 2015. Then [1 Peter] came, and we like [1 him]."
    assert correct_annotated_text(text) == [["Tom", "He"], ["Peter", "him"]]


def test_new_speaker_does_not_continue_a_distant_cluster():
    document, output = build_network_output("So [1 we] left. " + "and so on, " * 20 + "So [1 we] came.")
    speakers = ["Ana"] * (len(document.words) - 4) + ["Ivo"] * 4
    assert correct_clusters(document, output).iteration_graphs[-1].has_links
    assert not correct_clusters(replace(document, speakers=speakers), output).iteration_graphs[-1].has_links


def test_pronoun_follows_the_name_of_its_gender():
    text = "So [1 Mr Lund] said [1 he] would. So [1 Miss Lund] heard [1 him], and [1 she] left."
    assert correct_annotated_text(text) == [["Mr Lund", "he", "him"], ["Miss Lund", "she"]]


def test_only_names_and_the_narrator_link_over_a_long_distance():
    passage = "So [1 Ana Lund] and [2 I] saw [3 the house]. "
    clusters = correct_annotated_text(passage + FILLER + passage)
    assert clusters == [["Ana Lund"], ["I"], ["the house"], ["the house"]]


def test_narrator_is_separated_from_a_named_character():
    assert correct_annotated_text("So [1 I] watched [1 Ivo] work. " * 10) == [["I"], ["Ivo"]]


@pytest.mark.parametrize(
    "quotation",
    [
        '"[1 I] know," said [2 the Duchess].',
        '"[1 I] know!" [2 the Duchess] sharply replied.',
        'Then [2 the Duchess] said, "[1 I] know."',
        '"Well," said [2 the Duchess], "[1 I] know."',
    ],
)
def test_quoted_pronoun_joins_the_tagged_speaker(quotation):
    clusters = correct_annotated_text(f"So [1 Ana] came. {quotation}")
    assert list(map(sorted, clusters)) == [["Ana"], ["I", "the Duchess"]]


@pytest.mark.parametrize(
    "quotation",
    [
        '"[1 I] know." [2 Ivo] said nothing.',
        '"Well," said [2 Ivo].\n\n"[1 I] know."',
        '"[1 I] know," said [2 Ivo]\'s aunt.',
    ],
)
def test_quoted_pronoun_without_a_tag_is_unchanged(quotation):
    assert correct_annotated_text(f"So [1 Ana] came. {quotation}") == [["Ana", "I"], ["Ivo"]]


def test_rule_link_has_an_uncertain_probability():
    document, output = build_network_output(
        "So [1 Robert Hale] joined in the spring. Everyone likes [2 Bob]."
    )
    corrected = correct_clusters(document, output)
    full_name, alias = output.iteration_graphs[-1].mentions
    assert corrected.antecedent_probabilities[alias] == {full_name: corrected.link_probabilities[alias]}
    assert 0.5 < corrected.link_probabilities[alias] < 1
    assert corrected.iteration_graphs[0].clusters == [[full_name, alias]]


@pytest.mark.parametrize("seed", range(40))
def test_probabilities_describe_the_corrected_clusters(seed):
    generator = random.Random(seed)
    texts = [
        "Ana Lund",
        "Ana",
        "Mr Lund",
        "Mrs Lund",
        "Lund",
        "Lund Hall",
        "the Queen",
        "he",
        "she",
        "I",
        "a girl",
    ]
    templates = ["So {} saw {} there. ", '"{} know," said {}. ']
    text = "".join(
        generator.choice(templates).format(
            *(f"[{generator.randint(1, 6)} {generator.choice(texts)}]" for _ in range(2))
        )
        for _ in range(15)
    )
    document, output = build_network_output(text)
    corrected = correct_clusters(document, output)
    graph = corrected.iteration_graphs[-1]
    assert graph.mentions == output.iteration_graphs[-1].mentions
    for spans in graph.clusters:
        for _, span in pairwise(spans):
            row = corrected.antecedent_probabilities[span]
            assert all(antecedent < span for antecedent in row)
            cluster_probability = sum(value for antecedent, value in row.items() if antecedent in spans)
            assert corrected.link_probabilities[span] == pytest.approx(cluster_probability)


@pytest.mark.parametrize(
    ("text", "name", "alias"),
    [
        (
            "The World Trade Organization met in Geneva. The WTO made no statement.",
            "World Trade Organization",
            "WTO",
        ),
        ("Robert Hale joined in May. Everyone likes Bob.", "Robert Hale", "Bob"),
    ],
)
def test_default_model_joins_aliases(default_resolver, text, name, alias):
    cluster = default_resolver(text).clusters[0]
    assert (cluster.name, cluster.aliases) == (name, (name, alias))
