"""The number, gender and animacy of English nouns. All entries are in lower case."""

from coref_g2gt.text import english
from coref_g2gt.text.english import parse_word_set

_FEMININE_NOUNS = parse_word_set(
    """
    actress aunt baroness bride countess daughter duchess empress girl girlfriend goddess granddaughter
    grandma grandmother heroine hostess lady mama mistress mom mother mum niece nun sister waitress widow wife
    woman
    """
)
_MASCULINE_NOUNS = parse_word_set(
    """
    baron boy boyfriend brother dad earl emperor father gentleman grandfather grandpa grandson husband lad man
    monk nephew papa son widower
    """
)
_PERSON_NOUNS = parse_word_set(
    """
    accountant actor adult adviser advisor agent analyst applicant architect assistant athlete attorney author
    baby banker boss buyer candidate cashier chef chief child citizen clerk client colleague consultant cook
    critic customer dancer defendant designer developer driver editor employee employer engineer expert farmer
    fellow founder friend guard guest guy individual instructor kid landlord lawyer leader manager mechanic
    member neighbor neighbour nurse official owner painter parent participant partner passenger patient person
    philosopher photographer pilot plaintiff player plumber poet priest pupil reader reporter researcher
    resident reviewer scholar seller singer soldier someone speaker spouse stranger student supervisor surgeon
    teacher teenager tenant user vendor veteran victim visitor waiter witness worker writer
    """
)
_PERSON_SUFFIXES = ("ist", "ician", "arian", "orian", "person", "woman", "sman", "eman", "rman")
COLLECTIVE_NOUNS = parse_word_set(
    """
    administration agency airline army association audience authority band bank board business cast charity
    church class club coalition college commission committee community company corporation council couple
    court crew crowd department duo family firm force foundation gang generation government group hospital
    hotel industry institute jury majority management media military ministry navy office opposition
    organisation organization pair panel party population press public restaurant school shop society species
    squad staff store supplier team tribe union university
    """
)
"""Singular nouns that "they" can refer to."""
_NAMED_CATEGORIES = parse_word_set(
    """
    act airport album app bill book brand bridge building capital castle cathedral channel city continent
    country county district empire film game island journal kingdom lake language magazine mountain movie
    museum nation network newspaper novel park planet platform province region republic river series ship show
    site song stadium startup state station storm town treaty valley village website
    """
)
_IRREGULAR_PLURALS = parse_word_set(
    """
    algae alumni bacteria cattle children criteria feet folk fungi geese larvae men mice nuclei oxen people
    personnel phenomena police stimuli teeth women
    """
)
_NUMBER_INVARIANT_NOUNS = parse_word_set(
    "aircraft data deer fish headquarters means media offspring salmon series sheep species youth"
)
_SINGULARS_ENDING_IN_S = parse_word_set(
    "alias atlas bias canvas chaos cosmos diabetes gas herpes lens measles news rabies"
)


def get_noun_gender(word: str) -> str | None:
    """Return "feminine" or "masculine" for a gendered noun or title, or else None."""
    if word in _FEMININE_NOUNS:
        return "feminine"
    return "masculine" if word in _MASCULINE_NOUNS else english.get_title_gender(word)


def is_person_noun(word: str) -> bool:
    """Return True if `word` is a singular noun that denotes a person."""
    has_suffix = len(word) > 5 and word.endswith(_PERSON_SUFFIXES) and not word.endswith("list")
    return word in _PERSON_NOUNS or english.is_title(word) or get_noun_gender(word) is not None or has_suffix


def is_named_category(word: str) -> bool:
    """Return True if `word` is a kind of organisation, location or work that usually has a proper name."""
    return word in _NAMED_CATEGORIES or word in COLLECTIVE_NOUNS


def is_plural_noun(word: str) -> bool | None:
    """Return whether a common noun is plural, or None if its spelling does not show its number."""
    if word in _NUMBER_INVARIANT_NOUNS or word.endswith("ics"):
        return None
    if word in _IRREGULAR_PLURALS or word.endswith(("smen", "emen", "rmen", "women", "people", "children")):
        return True
    return word.endswith("s") and not word.endswith(("ss", "us", "is")) and word not in _SINGULARS_ENDING_IN_S
