"""The English lexicon that the mention heuristics use. All entries are in lower case."""

from itertools import permutations
from typing import Literal


def parse_word_set(text: str) -> frozenset[str]:
    """Return the whitespace-separated words of `text`."""
    return frozenset(text.split())


FEMININE_PRONOUNS = parse_word_set("she her hers herself")
MASCULINE_PRONOUNS = parse_word_set("he him his himself")
NEUTER_PRONOUNS = parse_word_set("it its itself")
PLURAL_PRONOUNS = parse_word_set("they them their theirs themselves themself")
FIRST_PERSON_PRONOUNS = parse_word_set("i me my mine myself")
SECOND_PERSON_PRONOUNS = parse_word_set("you your yours yourself")
THIRD_PERSON_PRONOUNS = FEMININE_PRONOUNS | MASCULINE_PRONOUNS | NEUTER_PRONOUNS | PLURAL_PRONOUNS
POSSESSIVE_PRONOUNS = parse_word_set("his hers its their theirs")
PRONOUNS = (FIRST_PERSON_PRONOUNS | SECOND_PERSON_PRONOUNS | THIRD_PERSON_PRONOUNS) | parse_word_set(
    """
    we us our ours ourselves yourselves thou thee thy thine thyself ye 'em em this that these those who whom
    whose which
    """
)

DEFINITE_DETERMINERS = parse_word_set("the this that these those my our your his her its their")
DETERMINERS = DEFINITE_DETERMINERS | parse_word_set("a an some any each every no another both all")
NON_NAME_WORDS = parse_word_set(
    """
    one two three four five six seven eight nine ten many most several few other others such someone somebody
    something anyone anybody anything everyone everybody everything nobody nothing there here people police
    children men women today tomorrow yesterday last next
    """
)
"""Words that are not proper nouns although they are capitalised at the start of a sentence."""

CLAUSE_MARKERS = parse_word_set(", ( : ; -- \u2013 \u2014 who whom whose which that where")
"""Tokens that start an appositive, a parenthetical or a relative clause."""
POSTMODIFIER_MARKERS = CLAUSE_MARKERS | parse_word_set("of in on at for with from to by about")
"""Tokens that start a modifier after the head of a noun phrase."""
PREPOSITIONS = parse_word_set(
    """
    about above across after against along among around as at before behind below beneath beside between
    beyond by despite during for from in including inside into like near of off on onto outside over per since
    than through throughout to toward towards under until upon versus via with within without
    """
)
COORDINATORS = parse_word_set("and or but nor &")
SUBORDINATORS = parse_word_set(
    "although because how if once so that though unless what when whenever where whether which while who why"
)
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | COORDINATORS | SUBORDINATORS | PRONOUNS
SUBJECT_PRONOUNS = parse_word_set("i you he she it we they")

OBJECT_PRONOUN_FOLLOWERS = parse_word_set(
    """
    a about across after again against alone along already also always an and another any anything anyway
    around as aside at away because before behind beside between but by down during either enough
    everything for from goodbye he her here herself him his how i if in inside instead into it later like my
    near never no nor not nothing now of off on once onto or our out outside over she since so some
    something soon than that the their them then there these they this those though through till to today
    together tomorrow tonight too toward towards twice under unless until up upon was we well were what when
    whenever where whether which while who whom why with within without yesterday yet you your
    """
)
"""Words that cannot follow a possessive determiner, so that a preceding "her" is an object."""
BARE_INFINITIVE_GOVERNORS = parse_word_set(
    "let lets letting make makes making made help helps helped see saw hear heard watch watched"
)
BARE_COMPLEMENTS = parse_word_set(
    """
    be go come do feel get take know leave stay cry laugh smile look see say sing speak think wait find keep
    carry enter sit understand happy sad angry
    """
)
"""After a governor and "her", these show that "her" is an object: "let her go"."""
PARTICIPLES = parse_word_set(
    """
    been got gotten had gone done seen taken given made said told known come become found left lost brought
    bought thought kept met paid sent sold spent won written heard forgotten eaten spoken chosen better
    """
)
ADVERBS = parse_word_set("not n't never just already always also still ever rather")

TITLES = parse_word_set(
    """
    mr mrs ms miss mx dr doctor prof professor sir dame lord lady madam madame mme mademoiselle monsieur
    master aunt uncle cousin father mother brother sister saint st rev reverend pope bishop archdeacon king
    queen prince princess duke duchess count countess emperor empress president minister secretary senator
    sen governor gov mayor judge justice chancellor premier chairman director officer inspector detective
    general gen colonel col major captain capt lieutenant lt sergeant sgt admiral coach
    """
)
_MASCULINE_TITLES = parse_word_set("mr sir lord monsieur king prince duke uncle")
_FEMININE_TITLES = parse_word_set(
    "mrs ms miss madam madame mme mademoiselle lady dame queen princess duchess aunt"
)
_EXCLUSIVE_TITLES = (_MASCULINE_TITLES, parse_word_set("mrs madame"), parse_word_set("miss mademoiselle"))

type PronounClass = Literal["feminine", "masculine", "neuter", "plural"]

_PRONOUN_CLASSES: dict[str, PronounClass] = {
    **dict.fromkeys(FEMININE_PRONOUNS, "feminine"),
    **dict.fromkeys(MASCULINE_PRONOUNS, "masculine"),
    **dict.fromkeys(NEUTER_PRONOUNS, "neuter"),
    **dict.fromkeys(PLURAL_PRONOUNS, "plural"),
}


def is_title(word: str) -> bool:
    """Return True if `word` is an honorific or a title of office, in any case: "Dr." or "judge"."""
    return word.lower().rstrip(".") in TITLES


def get_pronoun_gender(word: str) -> str | None:
    """Return "feminine" or "masculine" for a lowercase gendered pronoun, or else None."""
    return "feminine" if word in FEMININE_PRONOUNS else "masculine" if word in MASCULINE_PRONOUNS else None


def get_pronoun_class(word: str) -> PronounClass | None:
    """Return the class of a lowercase third-person pronoun, or None for another word."""
    return _PRONOUN_CLASSES.get(word)


def get_title_gender(word: str) -> str | None:
    """Return "feminine" or "masculine" for a normalised gendered title, or else None."""
    return "feminine" if word in _FEMININE_TITLES else "masculine" if word in _MASCULINE_TITLES else None


def are_titles_incompatible(first: str, second: str) -> bool:
    """Return True if one person cannot have both normalised titles, such as "mr" and "mrs"."""
    return any(first in left and second in right for left, right in permutations(_EXCLUSIVE_TITLES, 2))
