"""Synthetic short documents whose labels follow from grammar: agreement, binding, and who is speaking.

The corpora hold few texts as short as those that users type, and few dialogues with speakers.
"""

import re
from dataclasses import replace
from random import Random

from coref_g2gt.augmentation import word_lists
from coref_g2gt.document import Document
from scripts.default_model import synthetic_templates as templates
from scripts.default_model.template_renderer import Entity, TemplateRenderer

type _SlotsAndClauses = tuple[dict[str, Entity], list[str]]


def _sample_person(rng: Random, pronoun: str, use_role: bool) -> Entity:
    if pronoun == "they":
        if rng.random() < 0.4:
            return Entity(
                pronoun, " and ".join(rng.sample([*word_lists.FEMALE_NAMES, *word_lists.MALE_NAMES], 2))
            )
        return Entity(pronoun, *[f"the {rng.choice(templates.GROUP_NOUNS)}"] * 2)
    if use_role:
        return Entity(pronoun, *[f"the {rng.choice(word_lists.ROLE_NOUNS)}"] * 2)
    if rng.random() < 0.25:
        phrase = rng.choice(templates.GENDERED_PHRASES[pronoun])
        return Entity(pronoun, phrase, re.sub("^a ", "the ", phrase))
    given_name = rng.choice(word_lists.FEMALE_NAMES if pronoun == "she" else word_lists.MALE_NAMES)
    surname, title = (
        rng.choice(word_lists.SURNAMES),
        rng.choice(["Ms." if pronoun == "she" else "Mr."] * 2 + ["Dr."]),
    )
    forms = [(given_name, given_name)] * 4 + [
        (f"{given_name} {surname}", rng.choice([given_name, surname])),
        (f"{title} {surname}",) * 2,
    ]
    return Entity(pronoun, *rng.choice(forms))


def generate_story(rng: Random, key: str) -> Document:
    """Generate a story of a few clauses, in which agreement or binding determines each link."""
    renderer, kind = (
        TemplateRenderer(rng),
        rng.choice(["thing", "two"] * 3 + ["one", "one", "binding", "quote"]),
    )
    pronouns = rng.sample(["she", "he", "they"] if rng.random() < 0.4 else ["she", "he"], 2)
    if kind == "binding":
        first, second = (_sample_person(rng, rng.choice(["she", "he"]), rng.random() < 0.6) for _ in range(2))
        clause = rng.choice([clause for clause in templates.TWO_PERSON_CLAUSES if "Ap" not in clause])
        renderer.render_template(
            f"{clause} and {rng.choice(templates.COORDINATED_VERB_PHRASES)} .",
            {"A": first, "B": replace(second, repeat_mention="")},
        )
        return renderer.build_document(key)
    people = [_sample_person(rng, pronoun, kind != "two" and rng.random() < 0.4) for pronoun in pronouns]
    if kind == "quote":
        speaker = _sample_person(rng, rng.choice(["she", "he"]), use_role=False)
        quotation = rng.choice(templates.QUOTATION_FRAMES).format(rng.choice(templates.QUOTED_CLAUSES))
        continuation = rng.choice(["", f"{rng.choice(templates.ONE_PERSON_CLAUSES)} ."])
        slots = {"A": speaker, "I": Entity("I")}
        renderer.render_template(
            f"{quotation} {'' if quotation.endswith('"') else '.'} {continuation}", slots, {"I": speaker}
        )
        return renderer.build_document(key)
    noun = rng.choice(
        templates.CONTAINER_NOUNS if (is_container := rng.random() < 0.3) else templates.OBJECT_NOUNS
    )
    thing = Entity("it", f"{rng.choice(['a', 'a', 'the', 'an old', 'a small'])} {noun}", f"the {noun}")
    clauses = {
        "thing": templates.OBJECT_CLAUSES + templates.CONTAINER_CLAUSES * 2 * is_container,
        "two": templates.TWO_PERSON_CLAUSES,
        "one": templates.ONE_PERSON_CLAUSES,
    }[kind]
    for index in range(rng.choice([2, 2, 2, 3, 4])):
        if kind == "two":
            rng.shuffle(people)
        clause = rng.choice(templates.ONE_PERSON_CLAUSES if index and rng.random() < 0.3 else clauses)
        if people[0].pronoun == "they":
            clause = re.sub(r"\b(work|keep|swim|leave|eat)s\b", r"\1", clause.replace("As was", "As were"))
        renderer.render_template(
            f"{rng.choice(templates.CONNECTIVES)} {clause}" if index else clause,
            {"A": people[0], "B": people[1], "T": thing},
        )
    renderer.render_template("." * (rng.random() < 0.9), {})
    return renderer.build_document(key)


def _sample_pet_story(rng: Random) -> _SlotsAndClauses:
    pronoun, other = rng.sample(["she", "he"], 2)
    noun = rng.choice(templates.ANIMAL_NOUNS)
    pet = Entity(rng.choice([other, other, "it"]), f"a {noun}", f"the {noun}")
    clauses = [rng.choice(templates.PET_INTRODUCTIONS), *rng.sample(templates.PET_CLAUSES, rng.randint(1, 2))]
    return {"A": _sample_person(rng, pronoun, use_role=False), "T": pet}, clauses


def _sample_singular_they_story(rng: Random) -> _SlotsAndClauses:
    phrase = rng.choice(templates.GENERIC_PHRASES).format(rng.choice(word_lists.ROLE_NOUNS))
    if rng.random() < 0.1:
        phrase = rng.choice([*word_lists.FEMALE_NAMES, *word_lists.MALE_NAMES])
    clauses = templates.NUMBER_NEUTRAL_CLAUSES
    first = rng.choice([c for c in clauses if re.search("A[pr]", c)] + ["As said that As had forgotten"])
    person = Entity("they", re.sub("^a (?=[aeiou])", "an ", phrase))
    return {"A": person}, [first, *rng.sample(clauses, rng.randint(0, 1))]


def _sample_possession_story(rng: Random) -> _SlotsAndClauses:
    noun = rng.choice(templates.PUBLICATION_NOUNS)
    if rng.random() < 0.5:
        owner, work = (
            _sample_person(rng, rng.choice(["she", "he"]), rng.random() < 0.6),
            Entity("it", "", f"the {noun}", repeat_probability=0.5),
        )
    else:  # "It" could be either, so the work is never a pronoun.
        owner, work = (
            Entity("it", *[f"the {rng.choice(templates.ORGANISATION_NOUNS)}"] * 2),
            Entity("it", "", f"the {noun}", repeat_probability=1),
        )
    continuations = [c for c in templates.PUBLICATION_CLAUSES if owner.pronoun != "it" or "As" not in c]
    verb = rng.choice(templates.PUBLICATION_VERBS)
    opening = f"As {verb} <Ap {rng.choice(['', '', 'new', 'first', 'latest'])} {noun}>"
    return {"A": replace(owner, repeat_mention=""), "T": work}, [
        opening,
        *rng.sample(continuations, rng.randint(0, 1)),
    ]


def _sample_pair_story(rng: Random) -> _SlotsAndClauses:
    one, other = (_sample_person(rng, pronoun, use_role=False) for pronoun in rng.sample(["she", "he"], 2))
    clauses = [
        rng.choice(templates.ONE_PERSON_CLAUSES),
        re.sub(r"\bA(?=[sopr]\b)", "B", rng.choice(templates.ONE_PERSON_CLAUSES)),
    ]
    rng.shuffle(clauses)
    return {"A": one, "B": other}, [f"[As and Bs] {rng.choice(templates.PAIR_VERB_PHRASES)}", *clauses]


def _sample_split_antecedent_story(rng: Random) -> _SlotsAndClauses:
    """A "they" for two people who are mentioned apart corefers with neither."""
    first, second = (_sample_person(rng, rng.choice(["she", "he"]), rng.random() < 0.25) for _ in range(2))
    clauses = rng.sample(templates.NUMBER_NEUTRAL_CLAUSES, rng.randint(1, 2))
    continuations = [re.sub(r"\bA(?=[sopr]\b)", "T", clause) for clause in clauses]
    slots = {"A": first, "B": second, "T": Entity("they")}
    return slots, [rng.choice(templates.TWO_PERSON_CLAUSES), *continuations]


def generate_everyday_text(rng: Random, key: str) -> Document:
    """Generate a short text with a pet, a singular "they", a possession, or a pair of people."""
    renderer = TemplateRenderer(rng)
    slots, clauses = rng.choice(
        [
            _sample_pet_story,
            _sample_singular_they_story,
            _sample_possession_story,
            _sample_possession_story,
            _sample_pair_story,
            _sample_split_antecedent_story,
        ]
    )(rng)
    for index, clause in enumerate(clauses):
        renderer.render_template(
            f"{rng.choice(['.', '.', '.', ', and', ', but'])} {clause}" if index else clause, slots
        )
    renderer.render_template("." * (rng.random() < 0.9), {})
    return renderer.build_document(key)


def generate_dialogue(rng: Random, key: str) -> Document:
    """Generate a dialogue in which two speakers say "I" and "you"."""
    renderer, names = TemplateRenderer(rng), ["one", "other"]
    speakers: list[str] = []
    for _ in range(rng.randint(2, 5)):
        utterance = rng.choice(templates.UTTERANCES)
        end = "?" if utterance.startswith(("did", "could", "what")) else "."
        renderer.render_template(
            f"{utterance} {end}", {"A": Entity("I"), "B": Entity("you")}, dict(zip("AB", names, strict=True))
        )
        speakers += [names[0]] * (len(renderer.words) - len(speakers))
        if rng.random() < 0.75:
            names.reverse()
    return renderer.build_document(key, speakers)
