"""The English word lists that name parsing and matching use. All entries are normalised and in lower case."""

from coref_g2gt.text import english
from coref_g2gt.text.english import parse_word_set

TITLES = english.TITLES - {"st", "saint"} | parse_word_set(
    """
    ambassador attorney baron baroness cardinal ceo chairwoman chief cmdr commander commissioner congressman
    congresswoman constable corporal councillor deputy earl executive imam leader marshal prosecutor rabbi rep
    representative sheikh sheriff speaker spokesman spokeswoman squire superintendent
    """
)
TITLE_MODIFIERS = parse_word_set("acting assistant elect former grand prime senior vice")
SURNAME_TITLES = parse_word_set(
    "baron bishop cardinal duke earl judge king lord major pope prince queen squire"
)
"""Titles that are also surnames, as in "Stephen King"."""
HONORIFICS = parse_word_set("mr mrs ms miss mx dr sir madame mme mademoiselle monsieur")
"""Titles that only a person's name can start with."""
SURNAME_HONORIFICS = HONORIFICS - {"miss", "sir"}
"""Titles that do not precede a given name alone."""
TITLE_ABBREVIATIONS = {
    "doctor": "dr", "professor": "prof", "reverend": "rev", "senator": "sen", "governor": "gov",
    "general": "gen", "colonel": "col", "captain": "capt", "lieutenant": "lt", "sergeant": "sgt",
    "representative": "rep", "mme": "madame",
}  # fmt: skip

NAME_PARTICLES = parse_word_set("al bin da de del della der di du el ibn la le van von")
GENERATION_SUFFIXES = parse_word_set("jr sr ii iii iv")
LEGAL_SUFFIXES = parse_word_set("ag co corp corporation gmbh inc incorporated llc ltd plc")

LOCATION_NOUNS = parse_word_set(
    """
    abbey airport avenue bay beach bridge building castle cathedral city cottage county creek district farm
    forest gardens grange grove hall harbor harbour hill hills hollow hospital hotel house inn island
    islands lake
    lane lodge manor moor mountain mountains ocean palace park province ranch river road sea square stadium
    station street tower valley village
    """
)
"""Nouns that end the name of a location, which is often named after a person or another location."""
ORGANIZATION_NOUNS = LEGAL_SUFFIXES | parse_word_set(
    """
    academy administration agency airlines army assembly association authority bank board bureau center centre
    church club college commission committee company council court department electric foundation fund group
    institute league library ministry motors museum office organisation organization party school service
    services society systems union university
    """
)
NON_PERSON_NOUNS = LOCATION_NOUNS | ORGANIZATION_NOUNS
SENTENCE_OPENERS = parse_word_set("dear even meanwhile now old only perhaps poor then today yesterday young")
"""Words that often precede a person's name at the start of a sentence, and are not part of it."""
DIRECTIONS = parse_word_set("central east eastern new north northern south southern west western")
"""Words that make a different name: "Virginia" and "West Virginia"."""
CALENDAR_NAMES = parse_word_set(
    """
    monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
    september october november december
    """
)
