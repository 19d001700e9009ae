"""Recognition of mentions that cannot replace a pronoun: verbs, clauses, quantifiers and pronouns."""

from coref_g2gt.document import Span
from coref_g2gt.results.rewriting.context import RewriteContext
from coref_g2gt.text import english, nouns, verbs
from coref_g2gt.text.english import parse_word_set

NUMERALS = parse_word_set("two three four five six seven eight nine ten eleven twelve twenty")
_NON_REFERRING_STARTS = parse_word_set("no any each every either neither none not whose whoever whatever to")
_PRONOMINAL_HEADS = parse_word_set(
    """
    one ones all both each some many most several few other others another such someone somebody something
    anyone anybody anything everyone everybody everything nobody nothing there here latter former same lot
    lots couple bunch number plenty rest half thing things stuff
    """
)
_VERB_PREDECESSORS = verbs.MODALS | english.SUBJECT_PRONOUNS | parse_word_set("do does who which 've")
_VERB_SUCCESSORS = english.DETERMINERS | parse_word_set("me him us them it up out down off")


def is_noun_phrase(context: RewriteContext, span: Span, head: int, is_plural: bool) -> bool:
    """Return True if `span` is a complete noun phrase that names its referent."""
    (start, end), analyser = span, context.analyser
    first_word, head_word = context.get_word(start), context.get_word(head)
    words = analyser.get_normalised_words(span)
    if words.count('"') % 2 or words.count("(") != words.count(")") or not any(map(str.isalpha, head_word)):
        return False
    if (
        context.get_sentence_index(start) != context.get_sentence_index(end)
        and not context.words[end].istitle()
    ):
        return False
    if analyser.classify_mention((head, head)) == "pronoun" and (head == start or head_word != "i"):
        return head > start + 1 and context.get_word(head - 1) == "and"  # "Ana and me"
    if head > start and analyser.is_proper_noun(start, is_plural) and context.words[head].istitle():
        return True  # A title can contain any word.
    if (
        head_word in _PRONOMINAL_HEADS | NUMERALS | english.DETERMINERS
        or first_word in _NON_REFERRING_STARTS | english.PREPOSITIONS | english.SUBORDINATORS - {"that"}
        or any(
            context.is_uncapitalised_word(index, verbs.FINITE_AUXILIARIES - {"can", "will"})
            for index in range(start, end + 1)
        )
    ):
        return False
    lacks_determiner = is_bare(context, start, head)
    if (
        lacks_determiner
        and (context.words[start].islower() or analyser.is_sentence_start(start))
        and context.words[head].islower()
        and nouns.is_person_noun(head_word)
    ):
        return False  # A vocative ("Lucky fellow!") or a role ("as chief astrologer").
    if start < end:
        return first_word not in english.SUBJECT_PRONOUNS or context.get_word(start + 1) == "and"
    return not _is_verb(context, start, is_plural)


def is_bare(context: RewriteContext, start: int, head: int) -> bool:
    """Return True if no determiner or possessor precedes the head."""
    words = set(map(context.get_word, range(start, head)))
    return words.isdisjoint(english.DETERMINERS) and words.isdisjoint(("'s", "'", "and", "one"))


def _is_verb(context: RewriteContext, index: int, is_plural: bool) -> bool:
    """Detect an event mention of one word: the OntoNotes conventions link "it" and "this" to a verb."""
    word, next_word = context.get_word(index), context.get_word(index + 1)
    is_sentence_start = context.analyser.is_sentence_start(index)
    if word in verbs.FINITE_AUXILIARIES - {"may", "will"} and not context.words[index].isupper():
        return True
    if not context.words[index].islower():  # An imperative, or a name.
        is_gerund = (
            word.endswith("ing")
            and next_word.isalpha()
            and not (
                next_word in verbs.FINITE_AUXILIARIES
                or next_word.endswith("s")
                or verbs.is_past_tense(next_word)
            )
        )
        return is_sentence_start and (is_gerund or next_word in _VERB_SUCCESSORS - {"that"})
    if is_plural and nouns.is_plural_noun(word) is not False:
        return False
    if word in verbs.COPULAS or verbs.is_past_tense(word) or verbs.is_participle(word):
        return True
    previous_word = context.get_word(context.skip_adverbs(index - 1, -1))
    if previous_word in english.PREPOSITIONS - {"to"}:
        return word.endswith("ing") and next_word in _VERB_SUCCESSORS
    if next_word in verbs.SINGULAR_AUXILIARIES:
        return False
    is_question = context.get_word(context.get_sentence_range(index).stop - 1) == "?"
    if is_question and previous_word in verbs.FINITE_AUXILIARIES:  # "How does ketosis start?"
        return False
    return (
        word.endswith("ing")
        or nouns.is_plural_noun(word) is True
        or previous_word in _VERB_PREDECESSORS | {"to"}
        or (nouns.is_plural_noun(previous_word) is True and next_word.isalpha())
        or next_word in _VERB_SUCCESSORS
    )
