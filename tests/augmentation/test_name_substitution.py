from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

from coref_g2gt.augmentation.name_substitution import (
    NameSubstituter,
    insert_antecedents,
    replace_names_with_roles,
)
from coref_g2gt.augmentation.word_lists import FEMALE_NAMES, MALE_NAMES, ROLE_NOUNS, SURNAMES
from tests.helpers import build_annotated_result

ANNOTATED_TEXT = (
    "[1 Marit Olsen] sold [1 her] boat to [2 Ivo]. [2 He] paid [1 her], so [1 Mrs. Olsen] thanked [2 him]."
)


def build_document(annotated_text):
    prediction = build_annotated_result(annotated_text).prediction
    return replace(prediction.document, clusters=prediction.clusters)


def get_cluster_texts(document):
    return [
        [" ".join(document.words[start : end + 1]) for start, end in spans] for spans in document.clusters
    ]


def count_roles(document):
    return Counter(word for word in document.words if word in ROLE_NOUNS)


def test_gender_swap_is_consistent_across_names_titles_and_pronouns():
    document = build_document(ANNOTATED_TEXT)
    for seed in range(10):
        swapped = NameSubstituter([]).substitute_names(document, Random(seed), swap_genders=True)
        seller, buyer = get_cluster_texts(swapped)
        given_name, surname = seller[0].split()
        assert given_name in MALE_NAMES
        assert surname in SURNAMES
        assert seller[1:] == ["his", "him", f"Mr. {surname}"]
        assert buyer[0] in FEMALE_NAMES
        assert buyer[1:] == ["She", "her"]


def test_substitution_keeps_titles_and_place_names():
    document = build_document(
        "So [1 Prime Minister Ravi Iyer] said [1 he] met [2 the Duke of York] at [2 his] club."
    )
    minister, duke = get_cluster_texts(NameSubstituter([]).substitute_names(document, Random(0), False))
    *titles, given_name, surname = minister[0].split()
    assert titles == ["Prime", "Minister"]
    assert given_name in MALE_NAMES
    assert surname in SURNAMES
    assert duke == ["the Duke of York", "his"]


def test_one_role_replaces_all_names_of_a_person():
    seller, buyer = get_cluster_texts(replace_names_with_roles(build_document(ANNOTATED_TEXT), Random(0)))
    assert seller[0].lower() == seller[3] != buyer[0]
    assert {seller[3], buyer[0]} <= {f"the {role}" for role in ROLE_NOUNS}


def test_name_that_occurs_outside_its_cluster_is_not_replaced_by_role():
    document = build_document("So [1 Ivo] said [1 he] liked the name Ivo.")
    assert replace_names_with_roles(document, Random(0)) == document


def test_role_replacement_handles_more_people_than_roles():
    names = ["X" + "".join(letters) for letters in product("aeiou", repeat=4)][: 2 * len(ROLE_NOUNS)]
    # A nameless person precedes each named one, and must not consume a role.
    document = build_document(
        " ".join(
            f"So [{2 * index + 1} she] met [{2 * index + 2} {name}] at [{2 * index + 2} his] club."
            for index, name in enumerate(names)
        )
    )
    replaced = replace_names_with_roles(document, Random(0))
    assert set(names).isdisjoint(replaced.words)
    assert count_roles(replaced) == dict.fromkeys(ROLE_NOUNS, 2)


def test_antecedent_replaces_first_pronoun_of_pronoun_only_cluster():
    document = build_document("[1 Her] dog bit [2 him], so [1 she] rang [3 Ivo]. [3 He] calmed [2 him].")
    for seed in range(20):
        owner, victim, helper = get_cluster_texts(insert_antecedents(document, Random(seed)))
        assert (owner[1:], victim[1:], helper) == (["she"], ["him"], ["Ivo", "He"])
        assert owner[0] in {f"{name} 's" for name in [*FEMALE_NAMES, *(f"The {role}" for role in ROLE_NOUNS)]}
        assert victim[0] in {*MALE_NAMES, *(f"the {role}" for role in ROLE_NOUNS)}


def test_antecedent_insertion_handles_more_clusters_than_roles():
    # A cluster that is not a person precedes each person, and must not consume a role.
    document = build_document(
        " ".join(
            f"So [{2 * index + 1} it] hit [{2 * index + 2} him]." for index in range(2 * len(ROLE_NOUNS))
        )
    )
    augmented = insert_antecedents(document, Random(0))
    assert "him" not in augmented.words
    assert augmented.words.count("it") == 2 * len(ROLE_NOUNS)
    role_counts = count_roles(augmented)
    assert role_counts.keys() == set(ROLE_NOUNS)
    assert set(role_counts.values()) == {1, 2}
