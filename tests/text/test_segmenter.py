import random

import pytest

from coref_g2gt.text.normalisation import normalise_word
from coref_g2gt.text.segmenter import Segmenter

segmenter = Segmenter()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        (" \n\t \n", []),
        ("Dr. Lund left. He ran!", ["Dr. Lund left .", "He ran !"]),
        ('She said "Go." "Why?" (Odd.) Yes', ['She said " Go . "', '" Why ? "', "( Odd . )", "Yes"]),
        ("The harbour\r\nmaster\r\n \r\nHe waited", ["The harbour master", "He waited"]),
        ("\ufeffTomas\u00a0Berg \u200b ate \u00ad it", ["Tomas Berg ate it"]),
        ("Ingrid\u2019s bus hadn\u2019t come", ["Ingrid \u2019s bus had n\u2019t come"]),
        ("Lena pasted " + "(" * 50_000, ["Lena pasted " + "(" * 50_000]),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_sentence_boundaries(text, expected):
    assert [" ".join(sentence) for sentence in segmenter(text).sentences] == expected


def test_offsets_are_exact_and_tokenisation_ignores_whitespace():
    chunks = [
        "Ana's",
        "won't",
        '"Go,"',
        "(so)",
        "U.S.",
        "end.",
        "\U0001f389",
        "Zoe\u0308",
        "\u674e",
        "a-b",
        "\ud83c",
    ]
    for seed in range(100):
        rng = random.Random(seed)
        sampled_chunks = rng.choices(chunks, k=20)
        text = "".join(
            chunk + rng.choice([" ", "  ", "\t", "\r\n", "\u00a0", " \n "]) for chunk in sampled_chunks
        )
        text = text.replace("'", "\u2019") if seed % 2 else text
        document, reference = segmenter(text), segmenter(" ".join(sampled_chunks))
        assert [text[start:end] for start, end in document.offsets] == document.words
        assert "".join(document.words) == "".join(text.split())
        assert list(map(normalise_word, document.words)) == list(map(normalise_word, reference.words))
        assert document.sentence_starts == reference.sentence_starts
