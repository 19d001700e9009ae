"""The English rules, with the clusters given."""

import pytest

from tests.results.rewriting.helpers import build_result


@pytest.mark.parametrize(
    ("mention", "pronoun", "expected"),
    [
        ("a tall, thin man", "him", "the tall, thin man"),
        ("the mayor, a former pilot", "her", "the mayor"),
        ("the sun, red and very large", "it", "the sun"),
        ("the house, newly built", "it", "the house"),
        ("a ferry built in Oslo", "it", "the ferry"),
        ("the old building in town", "it", "the old building"),
        ("the book she wrote", "it", "the book"),
        ("the history of jazz", "it", "the history of jazz"),
        ("a well-known firm", "it", "the well-known firm"),
        ("the Bank of England", "it", "the Bank of England"),
        ("Gone with the Wind", "it", "Gone with the Wind"),
        ("Apollo 11", "it", "Apollo 11"),
        ("our friend Tom", "him", "Tom"),
        ("a novelist named John Reed", "him", "John Reed"),
        ("the composer Ludwig van Beethoven", "him", "Ludwig van Beethoven"),
        ("the very same gentleman", "him", "the gentleman"),
        ("two sailors", "them", "the two sailors"),
        ("several sailors", "them", "these sailors"),
        ("workers who strike", "them", "these workers"),
        ("the Beatles", "them", "the Beatles"),
    ],
)
def test_replacement_is_whole_and_short(mention, pronoun, expected):
    result = build_result(f"We read about [1 {mention}]. We admire [1 {pronoun}].")
    assert [edit.text for edit in result.rewrite().edits] == [expected]


@pytest.mark.parametrize(
    ("mention", "expected"),
    [
        ("Docker images", "Docker images"),
        ("Local voters", "local voters"),
        ("Dutch voters", "Dutch voters"),
        ("Sailors", "sailors"),
        ("Ivo's sisters", "Ivo's sisters"),
    ],
)
def test_sentence_initial_capital_is_kept_for_names(mention, expected):
    assert build_result(f"[1 {mention}] are here. We like [1 them].").resolved.endswith(f"like {expected}.")


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("[1 They] are late.", "The client is late."),
        ("[1 They] were late.", "The client was late."),
        ("[1 They]'ve left.", "The client has left."),
        ("[1 They] don't pay.", "The client doesn't pay."),
        ("[1 They] usually try hard.", "The client usually tries hard."),
        ("[1 They] push hard.", "The client pushes hard."),
        ("[1 They] left and never paid.", "The client left and never paid."),
        ("[1 They] can wait.", "The client can wait."),
        ("Do [1 they] want it?", "Does the client want it?"),
        ("Why aren't [1 they] here?", "Why isn't the client here?"),
        ("The trouble is [1 they] need time.", "The trouble is the client needs time."),
        ("[1 They] want a date and need a price.", None),
        ("[1 They] put it off.", None),
        ("[1 They] blame themselves.", None),
        ("[1 He]'s worked here.", "The client has worked here."),
        ("[1 He]'s insured.", "The client's insured."),
        ("[1 He]'d left.", "The client had left."),
    ],
)
def test_verb_agrees_or_pronoun_is_kept(clause, expected):
    result = build_result(f"I rang [1 the client]. {clause}")
    assert result.resolved == (f"I rang the client. {expected}" if expected else result.text)


@pytest.mark.parametrize(
    "annotated_text",
    [
        # Verbs, clauses and quantifiers.
        "The plan [1 is] sound, and [1 it] is important.",
        "We should [1 leave] now. [1 It] would help.",
        "[1 Mix] the flour. [1 It] takes effort.",
        "We saw [1 what he did]. [1 It] shocked us.",
        "[1 Everyone] lost [1 their] hat.",
        "[1 No student] lost [1 his] hat.",
        "[1 Both of them] left, and we missed [1 them].",
        # Gender, number and animacy.
        "[1 Mr. Lund] left. [1 She] was tired.",
        "[1 The girl] left. [1 He] was tired.",
        "[1 The boy] fell. [1 It] hurt.",
        "[1 The fees] rose. [1 It] hurt.",
        "[1 Sales] fell. [1 It] hurt.",
        "[1 The kettle] broke. [1 They] fell.",
        "[1 The company] grew. [1 He] was glad.",
        # Split antecedents.
        "[1 Nadia] met Tom. [1 They] took a taxi.",
        "Nadia met [1 James]. [1 They] took a taxi.",
        "[1 The doctor] met the nurse. [1 They] talked.",
        "[1 Ana, who sang, and Tom] came. [1 They] ate.",
        # The empty "it".
        "We saw [1 the plan]. [1 It] is hard to say why.",
        "We saw [1 the plan]. [1 It] seems that nobody cares.",
        "We saw [1 the sky]. [1 It] was raining.",
        "We saw [1 the town]. We made [1 it] to the top.",
        # Constructions that need a pronoun.
        "[1 My dad], [1 he] left.",
        "We know [1 the plan] works, doesn't [1 it]?",
        "[1 The user] enters [1 his] or her name.",
        "We met [1 the twins]. We like [1 them] both.",
        "We like [1 the song]. We sang Let [1 It] Be.",
        "We saw [1 a ferry]. [1 It] was a ferry from Oslo.",
        "We met [1 Tom]. [1 His] name is Tom.",
        "In [1 his] memory [1 Paul] wrote a song.",
        "[1 Bacon] and [1 his] men fled.",
        "[1 Lucky fellow]! [1 He] won.",
    ],
)
def test_wrong_or_ungrammatical_edit_is_not_made(annotated_text):
    assert build_result(annotated_text).rewrite(min_confidence=0).edits == ()


def test_conflicting_minority_pronoun_is_kept():
    result = build_result("[1 Kim] sang. [1 She] bowed. [1 He] clapped. [1 She] left.")
    assert result.resolved == "Kim sang. Kim bowed. He clapped. Kim left."


def test_edit_that_harms_readability_is_skipped():
    result = build_result(
        "[1 Marit] sailed. [2 [1 Her] brother] doubted, but [2 he] lent [1 her] [2 his] tools."
    )
    assert (
        result.resolved == "Marit sailed. Marit's brother doubted, but Marit's brother lent Marit his tools."
    )


@pytest.mark.parametrize(
    "annotated_text",
    [
        "[1 Mecca] grew. [1 His tomb] stands.",
        "[1 Acme] grew. [1 The struggling company] sold a mill.",
        "[1 Acme] grew. [1 The companies] merged.",
        "[1 Mr. Lund] spoke. [1 The woman] left.",
    ],
)
def test_noun_phrase_is_kept_if_name_would_change_meaning(annotated_text):
    assert build_result(annotated_text).rewrite(noun_phrases=True).edits == ()
