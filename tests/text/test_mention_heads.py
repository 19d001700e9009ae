import pytest

from coref_g2gt.document import Document
from coref_g2gt.text.mention_heads import find_mention_head


@pytest.mark.parametrize(
    "marked_mention",
    [
        "the old *ferry",
        "the *captain of the ferry",
        "Ana 's *boat",
        "*Ana 's",
        "*Marit Olsen",
        "Dr. *Marit Olsen , a vet",
        "the Harbour *Authority",
        "Bergen *University",
        "*Ana and Kofi",
        "a *ferry painted by Ana",
        "the painted *ferry",
        "an out - of - date *chart",
        "*Pier 9",
        "*- -",
    ],
)
def test_rule_finds_head(marked_mention):
    words = ["Yesterday", *marked_mention.split()]
    document = Document([word.removeprefix("*") for word in words], [0])
    assert words[find_mention_head(document, (1, len(words) - 1))].startswith("*")


@pytest.mark.parametrize(
    ("parents", "expected"),
    [
        pytest.param([1, 3, 1, -1], 1, id="subtree"),
        pytest.param([3, 2, -1, 2], 2, id="ancestor outside the mention"),
        pytest.param([3, 3, 3, -1], 0, id="siblings"),
        pytest.param([1, 2, 0, -1], 0, id="cycle"),
    ],
)
def test_tree_gives_highest_word(parents, expected):
    assert find_mention_head(Document(list("abcd"), [0], dependency_parents=parents), (0, 2)) == expected
