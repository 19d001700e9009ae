import pytest

from tests.results.rewriting.helpers import build_chat_result, build_result


def test_messages_keep_their_spacing():
    result = build_chat_result("What is  [1 Docker]?\n", "", "  Is [1 it] free? ")
    assert result.resolved_messages == ["What is  Docker?\n", "", "  Is Docker free? "]
    assert build_result("[1 Ana] sang. [1 She] bowed.").resolved_messages is None


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        (["[1 My laptop] died.", "Restart [1 it]."], "Restart your laptop."),
        (["Is [1 your laptop] on?", "[1 It] is."], "My laptop is."),
        (["[1 My laptop] died.", "Oh.", "I need [1 it]."], "I need my laptop."),
        (["[1 Our plan] failed.", "Drop [1 it]."], "Drop it."),
        (['Ivo said "[1 my laptop] died".', "Restart [1 it]."], "Restart it."),
    ],
)
def test_copied_phrase_keeps_its_meaning(contents, expected):
    assert build_chat_result(*contents).resolved_messages[-1] == expected


def test_phrase_copied_among_three_speakers_names_its_owner():
    result = build_chat_result("[1 My laptop] died.", "Oh.", "Restart [1 it].", names=["Ana", "Ivo", "Mia"])
    assert result.resolved_messages[-1] == "Restart Ana's laptop."


@pytest.mark.parametrize(
    ("utterance", "expected"),
    [
        ("I have your keys.", "Kofi has Marta's keys."),
        ("I'm late, so call me.", "Kofi is late, so call Kofi."),
        ("Then I was late.", "Then Kofi was late."),
        ("Do you want mine?", "Does Marta want Kofi's?"),
        ("I think you need it.", "Kofi thinks Marta needs it."),
        ("I'll give you the key.", "Kofi will give Marta the key."),
        ("Thank you.", "Thank you."),
        ('Ivo said "I quit".', 'Ivo said "I quit".'),
    ],
)
def test_speaker_names_replace_first_and_second_person(utterance, expected):
    result = build_chat_result(utterance, "Fine.", names=["Kofi", "Marta"])
    assert result.resolved_messages[0] == utterance
    assert result.rewrite(speaker_names=True).messages[0] == expected


def test_speaker_without_name_is_described_by_role():
    result = build_chat_result("I lost [1 my key].", "I found [1 it] for you.")
    assert result.rewrite(speaker_names=True).messages == [
        "The user lost the user's key.",
        "The assistant found the user's key for the user.",
    ]


def test_addressee_among_three_speakers_comes_from_cluster():
    result = build_result("Ana: Did [1 you] finish?\nRaj: [1 I] did.\nMia: Can you wait?\nAna: Yes.")
    expected = "Ana: Did Raj finish?\nRaj: Raj did.\nMia: Can you wait?\nAna: Yes."
    assert result.rewrite(speaker_names=True).text == expected


def test_chunk_names_each_speaker_once():
    result = build_result("Ana: I left and I slept.\nRaj: Fine.\nAna: Yes.")
    assert result.resolve_chunks([(5, 24)], speaker_names=True) == ["Ana left and I slept."]
