import pytest

from coref_g2gt.entities.name_matching import NameMatch, match_names
from coref_g2gt.entities.name_parsing import parse_name
from coref_g2gt.text.mention_analysis import MentionAnalyser
from tests.helpers import build_annotated_result


def parse_text(text, entity_type=None):
    prediction = build_annotated_result(f"We saw [1 {text}] there.").prediction
    return parse_name(MentionAnalyser(prediction.document), prediction.clusters[0][0], entity_type)


@pytest.mark.parametrize(
    ("text", "titles", "words"),
    [
        ("the President General Ivo Lund", "president gen", "ivo lund"),
        ("Dr. Helen Marsh's", "dr", "helen marsh"),
        ("poor Ana, who left", "", "ana"),
        ("party girl Tara Lund", "", "tara lund"),
        ("her lawyer, Ivo Lund", "", "ivo lund"),
        ("Secretary of State Ana Lund", "secretary", "ana lund"),
        ("Senator Ana Lund of Ohio", "sen", "ana lund"),
        ("the Chief Justice", "chief justice", ""),
        ("Stephen King", "", "stephen king"),
        ("Mr. King", "mr", "king"),
        ("General Motors", "", "general motors"),
        ("Acme Corp.", "", "acme"),
        ("the Bank of England", "", "bank of england"),
        ("the Food and Drug Administration", "", "food and drug administration"),
        ("Ivo from Leeds", "", "ivo"),
        ("the U.S.", "", "us"),
    ],
)
def test_parse_name(text, titles, words):
    name = parse_text(text)
    assert (" ".join(name.titles), " ".join(name.words)) == (titles, words)


@pytest.mark.parametrize(
    "text",
    ["Ivo and Mia", "Ivo, Mia and Ana", "Ivo's sister", "a Dutchman", "the University", "my Lord", "her"],
)
def test_parse_name_rejects_other_mentions(text):
    assert parse_text(text) is None


@pytest.mark.parametrize(
    ("first", "second", "entity_type", "expected"),
    [
        ("Ana Lund", "Dr. Ana Lund", None, "IDENTICAL"),
        ("Acme", "Acme Inc.", None, "IDENTICAL"),
        ("the WTO", "the World Trade Organization", None, "ACRONYM"),
        ("the FBI", "the Federal Bureau of Investigation", None, "ACRONYM"),
        ("the DOJ", "the Department of Justice", None, "ACRONYM"),
        ("Helen", "Dr. Helen Marsh", None, "SHORT_FORM"),
        ("Mr. Hale", "Robert Hale", None, "SHORT_FORM"),
        ("Bob", "Robert Hale", None, "SHORT_FORM"),
        ("Liz Hale", "Elizabeth A. Hale", None, "SHORT_FORM"),
        ("the Otters", "the Leeds Otters", "organization", "SHORT_FORM"),
        ("Lund", "Mrs. Lund", None, "COMPATIBLE"),
        ("the Queen", "the Queen of Hearts", None, "COMPATIBLE"),
        ("Virginia", "West Virginia", "place", "UNRELATED"),
        ("Spain", "the Prince of Spain", None, "UNRELATED"),
        ("Ashcombe", "Ashcombe Hall", None, "UNRELATED"),
        ("Ashcombe", "Ashcombe Hall", "person", "CONFLICT"),
        ("Mr. Lund", "Mrs. Lund", None, "CONFLICT"),
        ("Ana Lund", "Mia Lund", "person", "CONFLICT"),
        ("Ivo Lund Jr.", "Ivo Lund Sr.", "person", "CONFLICT"),
    ],
)
def test_match_names_in_both_orders(first, second, entity_type, expected):
    names = [parse_text(text, entity_type) for text in (first, second)]
    assert match_names(*names, entity_type) == match_names(*names[::-1], entity_type) == NameMatch[expected]
