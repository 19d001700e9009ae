"""Constructions in which a mention must not be replaced, whatever its confidence."""

from coref_g2gt.document import Span
from coref_g2gt.results.rewriting.context import RewriteContext
from coref_g2gt.results.rewriting.empty_it import is_empty_it
from coref_g2gt.results.rewriting.phrases import Phrase
from coref_g2gt.results.rewriting.verb_forms import CONTRACTIONS
from coref_g2gt.text import english, nouns, verbs
from coref_g2gt.text.english import parse_word_set

_OBJECT_PRONOUNS = parse_word_set("him her it them")
_FLOATING_QUANTIFIERS = parse_word_set("all both each")
_NAMING_WORDS = parse_word_set("call calls called name names named dubbed nicknamed titled")
_PREDICATIVE_MARKERS = verbs.COPULAS | _NAMING_WORDS | {"as"}
_MAX_PREDICATE_DISTANCE = 7


def is_replaceable_pronoun(context: RewriteContext, index: int) -> bool:
    """Return False if a noun phrase in this position would be ungrammatical or change the meaning."""
    get_word = context.get_word
    word, previous_word, next_word = get_word(index), context.get_previous_word(index), get_word(index + 1)
    is_object_form = word in _OBJECT_PRONOUNS and index not in context.determiner_indices
    return not (
        is_empty_it(context, index)
        or _is_part_of_name(context, index)
        or _is_part_of_compound(context, index)
        or _is_in_tag_question(context, index)
        or (word in ("he", "she", "they") and next_word == "who")
        or (word in ("it", "them") and next_word in _FLOATING_QUANTIFIERS)
        or (next_word in ("or", "/") and get_word(index + 2) in english.THIRD_PERSON_PRONOUNS)  # "he or she"
        or (previous_word in ("or", "/") and get_word(index - 2) in english.THIRD_PERSON_PRONOUNS)
        or (previous_word == next_word == '"')  # The word itself is quoted.
        or _follows_own_mention(context, index, is_object_form)
    )


def is_tautology(context: RewriteContext, index: int, phrase: Phrase) -> bool:
    """Detect a clause that introduces `phrase`, where an edit would give "the ferry is a ferry"."""
    get_word = context.get_word
    if get_word(index - 1) in _NAMING_WORDS and _starts_with_key(context, index + 1, phrase):
        return True
    stop = min(context.get_sentence_range(index).stop, index + _MAX_PREDICATE_DISTANCE)
    for marker_index in range(index + 1, stop):
        if get_word(marker_index) in _PREDICATIVE_MARKERS and _starts_with_key(
            context, marker_index + 1, phrase
        ):
            return True
        if get_word(marker_index) in english.COORDINATORS | english.SUBORDINATORS:
            break
    return False


def is_replaceable_noun_phrase(context: RewriteContext, span: Span) -> bool:
    """Return True for a determiner and a noun whose referent usually has a name, such as "the company".

    A phrase with a modifier, such as "the retired pilot", adds information that a name would lose.
    """
    analyser, cluster_index = context.analyser, context.cluster_indices[span]
    is_plural = context.has_plural_pronoun[cluster_index]
    start, end = analyser.strip_possessive(span)
    noun = context.get_word(end)
    return (
        end - start == 1
        and context.get_word(start) in english.DEFINITE_DETERMINERS
        and (nouns.is_person_noun(noun) or nouns.is_named_category(noun))
        and context.words[end].islower()
        and analyser.classify_mention(span, is_plural) == "noun"
        and context.get_previous_word(start) not in _PREDICATIVE_MARKERS
        and (end < span[1] or context.get_word(end + 1) not in ("of", "who", "whose", "which", "-"))
        and not _is_appositive(context, span)
    )


def _is_part_of_name(context: RewriteContext, index: int) -> bool:
    """Detect "IT" and a pronoun in a title, such as "Let It Be"."""
    word, neighbours = context.words[index], context.words[max(0, index - 1) : index + 2]
    if word.isupper() and len(word) > 1:
        return not all(neighbour == neighbour.upper() for neighbour in neighbours)
    is_capitalised = word.istitle() and word != "I" and not context.analyser.is_sentence_start(index)
    return is_capitalised and context.words[index - 1].istitle() and "\n" not in context.get_gap(index)


def _is_part_of_compound(context: RewriteContext, index: int) -> bool:
    """Detect "he/she", "she-wolf", a file name such as "it.txt", and a contraction without its apostrophe."""
    start, end = context.offsets[index]
    before, after = context.text[max(0, start - 2) : start], context.text[end : end + 2]
    if context.get_word(index + 1) in CONTRACTIONS:
        return False
    joins_previous = len(before) == 2 and before[0].isalnum() and before[1] in "-/_"
    joins_next = after[:1].isalnum() or (after[1:].isalnum() and after[0] in "-/_")
    return joins_previous or joins_next


def _is_in_tag_question(context: RewriteContext, index: int) -> bool:
    auxiliary_index = index - 1 - (context.get_word(index - 1) == "n't")
    return (
        context.get_word(index + 1) in ("?", ".")
        and context.get_word(auxiliary_index) in verbs.FINITE_AUXILIARIES
        and context.get_word(auxiliary_index - 1) == ","
    )


def _follows_own_mention(context: RewriteContext, index: int, is_object_form: bool) -> bool:
    """Detect a resumptive pronoun ("my dad, he left") and an object linked to its subject."""
    previous_mention = context.get_previous_mention((index, index))
    sentence = context.get_sentence_range(index)
    if previous_mention is None or previous_mention[0] not in sentence or previous_mention[1] >= index:
        return False
    start, end = previous_mention
    if start != sentence.start or context.analyser.strip_possessive(previous_mention) != previous_mention:
        return False
    if context.get_word(index) in english.SUBJECT_PRONOUNS and (
        end == index - 1 or (end == index - 2 and context.get_word(end + 1) == ",")
    ):
        return True
    if context.get_word(index) == "it" and context.get_word(index + 1).isalpha():
        return False  # It can be a subject: "NASA said it would wait".
    is_possessor = end in context.determiner_indices or context.get_word(end) in english.POSSESSIVE_PRONOUNS
    return (
        is_object_form
        and not is_possessor
        and end == index - 2
        and verbs.is_past_tense(context.get_word(end + 1))
    )


def _is_appositive(context: RewriteContext, span: Span) -> bool:
    """Return True if a name adjoins `span`, apart from punctuation: "the pilot, Ivo" or "Ivo the pilot"."""
    start, end = span
    before = start - 1 - (context.get_word(start - 1) in (",", "("))
    after = end + 1 + (context.get_word(end + 1) in (",", "(", '"', ":"))
    sentence = context.get_sentence_range(start)
    follows_name = before > sentence.start or (before, before) in context.cluster_indices
    return any(
        index in sentence and context.analyser.is_proper_noun(index, False)
        for index in ((before, after) if follows_name else (after,))
    )


def _starts_with_key(context: RewriteContext, index: int, phrase: Phrase) -> bool:
    while context.get_word(index) in ("a", "an", "the", '"'):
        index += 1
    end = index + len(phrase.key) - 1
    is_repeated = context.analyser.get_normalised_words((index, end)) == phrase.key
    return is_repeated and context.get_word(end + 1) != "'s"
