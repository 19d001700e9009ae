import pytest

from coref_g2gt.text.raw_text import segment_raw_text

EXPECTED_SENTENCES = [("Kofi", "I lost my keys ."), ("Marta Ruiz", "I saw them .")]


def get_spoken_sentences(source, **options):
    document = segment_raw_text(source, **options).document
    return [
        (document.speakers[sentence.start], " ".join(document.words[sentence.start : sentence.stop]))
        for sentence in document.sentence_ranges
    ]


@pytest.mark.parametrize(
    "label",
    [
        "{}: ",
        "{}:\r\n",
        "**{}:** ",
        "[00:01:02] {}: ",
        "00:01 {}: ",
        "{} (10:32 AM): ",
        "{} [00:01:02.500]: ",
        "{}: [00:01] ",
        "{} (CEO): ",
        "[12/03/2024, 10:32:01] {}: ",
        "12/03/24, 10:32 - {}: ",
        "2024-03-12 10:32:01 {}: ",
        "{}  0:03\n",
        "00:00:01\n{}: ",
    ],
)
def test_label_formats(label):
    source = f"{label.format('Kofi')}I lost\nmy keys.\n{label.format('Marta Ruiz')}I saw them.\n"
    assert get_spoken_sentences(source) == EXPECTED_SENTENCES


@pytest.mark.parametrize(
    ("source", "markup"),
    [
        ("**Kofi:** I lost my keys.\n**Marta Ruiz**: I saw them.", "markdown"),
        ("<p><b>Kofi:</b> I lost my keys.<br>Marta Ruiz: I saw them.</p>", "html"),
        (
            "\ufeffWEBVTT - it\n\nNOTE it\nit\n\nSTYLE\n::cue {}\n\nintro\n00:01.000 --> 00:02.000 line:0\n"
            "<v.loud Kofi>I lost <00:01.500><c>my</c></v>\n\n00:02.000 --> 00:03.000\n<v Kofi>keys.\n"
            "<v Marta Ruiz>I saw&nbsp;them.",
            None,
        ),
        (
            "1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}<i>Kofi: I lost</i>\r\n\r\n"
            "2\r\n00:00:02,000 --> 00:00:03,000\r\nmy keys.\r\n- Marta Ruiz: I saw\r\n"
            "3\r\n00:00:03,000 --> 00:00:04,000\r\nthem.\r\n",
            None,
        ),
    ],
)
def test_speakers_in_markup_and_subtitles(source, markup):
    assert get_spoken_sentences(source, markup=markup) == EXPECTED_SENTENCES
    document = segment_raw_text(source, markup=markup).document
    assert [source[start:end] for start, end in document.offsets] == document.words


def test_subtitle_dash_starts_unknown_speaker():
    source = "1\n00:00:01,000 --> 00:00:02,000\nKOFI: I won\n- I lost\n"
    assert get_spoken_sentences(source) == [("KOFI", "I won"), (None, "I lost")]


@pytest.mark.parametrize(
    "source",
    [
        "Note: I moved the file.\nWarning: you may lose it.\nNote: I have a copy.",
        "From: Ana Ruiz\nTo: Tom\nSubject: Can I call?\nDate: Monday\n\nI lost my keys.",
        "Apple: a red fruit.\nBanana: a yellow fruit.\nCherry: a small fruit.",
        "Python: You can write scripts.\nRust: You can write drivers.",
        "Tenant: The person who rents.\nLandlord: The person who owns.",
        "User: A person who logs in.\nAgent: A program that acts.",
        "Customer: Acme Ltd\nAgent: Tom Berg",
        "Step 1: Open my file.\nStep 2: Is it empty?",
        "Pros: It is fast.\nCons: It is loud.\nPros: It is cheap.\nCons: It is big.",
        "Make: Ford\nMileage: 900\n\nMake: Fiat\nMileage: 100",
        "Mercury: It is hot.\nVenus: Could it hold life?\nMars: It is cold.\nJupiter: It is big.",
        "Soil: why is it dry?\nWater: where does it go?\n\n" + "The farm has had no rain since May. " * 9,
        "He told me this: I was late.\nShe said: I know.",
        "10:32:01 INFO: Server started.\n10:32:02 ERROR: It failed.",
        "09:00 Breakfast: main hall\n10:00 Keynote: room 2",
        "Kofi: I lost my keys.",
        "Books\nLeeds: Ash Press, 1990.\nYork: Elm Press, 1994.\nLeeds: Ash Press, 2001.",
        "Ana Ruiz: I won.\nTom Berg: I lost.\n" + "The race was held on a wet track.\n" * 40,
        "```\nKofi: I won.\nMarta: I lost.\n```",
    ],
)
def test_prose_with_colons_is_not_a_transcript(source):
    assert segment_raw_text(source) == segment_raw_text(source, speaker_labels=False)


@pytest.mark.parametrize(
    ("source", "expected_turns"),
    [
        (
            "User: Compare them\nAssistant: Sure.\nDocker: a tool.\n```\nUser: it\n```\nUSER: See www.a.org",
            [
                ("Compare them", "user", False),
                ("Sure.\nDocker: a tool.\n```\nUser: it\n```", "assistant", False),
                ("See www.a.org", "user", False),
            ],
        ),
        (
            "Date: 3 May\n\nDr. O'Neil: Who won?\nNote: a pause\nSPEAKER_01: Ana did.\nQ: When?",
            [
                ("Who won?\nNote: a pause", "Dr. O'Neil", True),
                ("Ana did.", "speaker_01", False),
                ("When?", "q", False),
            ],
        ),
        (
            "ana: my build broke\ntom_b: i fixed it",
            [("my build broke", "ana", True), ("i fixed it", "tom_b", True)],
        ),
        (
            "Ana: The bus left.\nTom: It was early.\nAna: It was.",
            [("The bus left.", "Ana", True), ("It was early.", "Tom", True), ("It was.", "Ana", True)],
        ),
    ],
)
def test_turn_ranges_and_speakers(source, expected_turns):
    turns = segment_raw_text(source).document.turns
    assert [(source[start:end], *speaker) for start, end, *speaker in turns] == expected_turns


def test_speaker_labels_option_overrides_detection():
    assert get_spoken_sentences("Kofi: Rain fell", speaker_labels=True) == [("Kofi", "Rain fell")]
    assert get_spoken_sentences("A: I won\nB: I lost", speaker_labels=False) == [
        (None, "A : I won B : I lost")
    ]
