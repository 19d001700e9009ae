"""English verb forms, for subject-verb agreement without a tagger. All entries are in lower case."""

from coref_g2gt.text import english
from coref_g2gt.text.english import parse_word_set

MODALS = parse_word_set("can could may might must shall should will would ca wo sha cannot ought 'll 'd did")
SINGULAR_AUXILIARIES = parse_word_set("is was has does")
PLURAL_AUXILIARIES = parse_word_set("are were have do")
FINITE_AUXILIARIES = MODALS | SINGULAR_AUXILIARIES | PLURAL_AUXILIARIES | parse_word_set("am had 'm 're 've")
COPULAS = parse_word_set("is was are were 's 're be been being am 'm become becomes became")

IRREGULAR_PAST_FORMS = parse_word_set(
    """
    arose ate awoke became began bent bit bled blew bore bought bound bred broke brought built burnt came
    caught chose clung crept dealt did drank drew dreamt drove dug fed fell felt fled flew flung forbade
    forgave forgot fought found froze gave got grew had heard held hid hung kept knelt knew laid lay learnt
    led left lent lit lost made meant met overcame oversaw paid ran rang rebuilt rode rose said sang sank sat
    saw sent shook shone shot slept slid sold sought spent spoke sprang spun stole stood struck stuck swam
    swept swore swung taught thought threw told took tore understood undertook underwent went wept withdrew
    woke won wore wrote
    """
)
IRREGULAR_PARTICIPLES = (english.PARTICIPLES - {"better"}) | parse_word_set(
    """
    begun blown born broken built caught drawn driven fallen felt flown fought frozen grown held hidden led
    ridden risen shown stolen stood sung taught thrown torn understood worn
    """
)
INVARIANT_FORMS = parse_word_set(
    """
    beat bet bid broadcast burst cast cost cut fit hit hurt let put quit read set shed shut split spread upset
    """
)
"""Verbs whose past tense is spelt like the present tense."""
INTRANSITIVE_PARTICIPLES = parse_word_set(
    """
    agreed appeared arrived become been begun come decided died fallen gone got gotten grown had happened
    lived looked managed promised refused remained returned risen seemed stayed talked travelled traveled
    tried waited wanted worked
    """
)
"""Participles that are rarely passive, so that a preceding "'s" means "has"."""
PARTICIPIAL_ADJECTIVES = parse_word_set(
    """
    allowed annoyed bored called concerned confused dressed engaged excited exhausted interested involved
    known married named pleased scared supposed surprised tired used worried
    """
)
"""Participles after which a preceding "'s" means "is"."""

_PREVERBAL_ADVERBS = english.ADVERBS | parse_word_set(
    """
    again almost even first however later maybe now often once perhaps seldom sometimes soon then therefore
    thus
    """
)
_VERBS_ENDING_IN_LY = parse_word_set(
    "ally apply bully comply fly imply multiply rally rely reply supply tally"
)
_BASE_FORMS_ENDING_IN_ED = parse_word_set(
    "bleed breed embed exceed feed heed need proceed seed shed shred speed succeed wed weed"
)
_IRREGULAR_SINGULARS = {"am": "is", "are": "is", "were": "was", "have": "has"}


def is_preverbal_adverb(word: str) -> bool:
    """Return True if `word` can stand between a subject and its verb."""
    return word in _PREVERBAL_ADVERBS or (word.endswith("ly") and word not in _VERBS_ENDING_IN_LY)


def has_past_suffix(word: str) -> bool:
    """Return True if `word` is spelt like a regular past tense or participle."""
    return len(word) > 3 and word.endswith("ed") and word not in _BASE_FORMS_ENDING_IN_ED


def is_past_tense(word: str) -> bool:
    """Return True if `word` is a regular or an irregular past tense."""
    return has_past_suffix(word) or word in IRREGULAR_PAST_FORMS


def is_participle(word: str) -> bool:
    """Return True if `word` is a regular or an irregular past participle."""
    return has_past_suffix(word) or word in IRREGULAR_PARTICIPLES


def inflect_third_person_singular(verb: str) -> str:
    """Return the third-person singular of a present-tense `verb`, or of "were"."""
    if verb in _IRREGULAR_SINGULARS:
        return _IRREGULAR_SINGULARS[verb]
    if verb.endswith(("s", "x", "z", "ch", "sh", "o")) and not verb.endswith("oo"):
        return verb + "es"
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + "s"
