from itertools import compress

import pytest

from coref_g2gt.document import Document
from coref_g2gt.text.quotations import find_quoted_words
from coref_g2gt.text.segmenter import get_segmenter


def get_quoted_text(document):
    return " ".join(compress(document.words, find_quoted_words(document)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Ana said "I agree" and I left.', "I agree"),
        ("\u201cI agree,\u201d said Ana. \u2018So do I,\u2019 said Ivo.", "I agree , So do I ,"),
        ("The boys' coach said 'go home' to the girls' team.", "go home"),
        ('A 6" nail fell, and I said "ouch".', "ouch"),
        ('"One paragraph\n\n"Another one" ended it.', "One paragraph Another one"),
        ('I typed a stray "mark and went on.', ""),
    ],
)
def test_quoted_words_in_raw_text(text, expected):
    assert get_quoted_text(get_segmenter("en")(text)) == expected


def test_marks_alternate_in_tokenised_text_and_reset_at_a_new_speaker():
    words = ["a", '"', "b", '"', "c", '"', "d", "e", '"', "f", '"']
    assert get_quoted_text(Document(words, [0], ["A"] * 7 + ["B"] * 4)) == "b f"
