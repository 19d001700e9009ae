import pytest

from coref_g2gt.document import Document
from coref_g2gt.text.mention_analysis import MentionAnalyser
from coref_g2gt.text.possessives import find_possessive_determiners


def find_determiners(text, clusters=(), detected_spans=()):
    analyser = MentionAnalyser(Document(text.split(), [0]))
    return find_possessive_determiners(analyser, clusters, detected_spans)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Her dog bit his hand", {0, 3}),
        ("The dog is his .", set()),
        ("We saw her", set()),
        ("We gave her the key", set()),
        ("We thanked her warmly .", set()),
        ("We met her family .", {2}),
        ("We let her go", set()),
        ("We read her `` diary ''", {2}),
        ("We read her \u201c diary \u201d", {2}),
    ],
)
def test_adjacent_words_decide_without_spans(text, expected):
    assert find_determiners(text) == expected


def test_spans_override_adjacent_words():
    assert find_determiners("We saw her smile") == set()
    assert find_determiners("We saw her smile", clusters=[[(2, 3)]]) == {2}
    assert find_determiners("We saw her smile", detected_spans=[(2, 3), (3, 3)]) == {2}
    assert find_determiners("We gave her flowers") == {2}
    assert find_determiners("We gave her flowers", detected_spans=[(3, 3)]) == set()
