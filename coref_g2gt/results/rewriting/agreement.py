"""Agreement in gender, number and animacy between a pronoun and its replacement."""

from bisect import bisect_left

from coref_g2gt.document import Span
from coref_g2gt.results.rewriting.context import RewriteContext
from coref_g2gt.results.rewriting.phrases import Phrase
from coref_g2gt.text import english, nouns, verbs
from coref_g2gt.text.english import get_pronoun_class

_PLURAL_MARKERS = english.parse_word_set("both all each together two three")
_PLURAL_GOVERNORS = english.parse_word_set("of between among")
_PLURAL_NAME_SUFFIXES = ("ans", "ists", "ites", "crats")
_CLOSED_CLASS_WORDS = english.FUNCTION_WORDS | verbs.FINITE_AUXILIARIES
_VOTING_MENTION_COUNT = 10
_MAX_SPLIT_ANTECEDENT_DISTANCE = 60


def is_plural_phrase(context: RewriteContext, phrase: Phrase) -> bool | None:
    """Return whether `phrase` is grammatically plural, or None if neither its head nor its verb shows it."""
    if phrase.is_coordination:
        return True
    is_plural = nouns.is_plural_noun(context.get_word(phrase.head))
    if is_plural is False or (is_plural and not phrase.is_name):
        return is_plural
    next_word, previous_word = (
        context.get_word(phrase.mention[1] + 1),
        context.get_word(phrase.mention[0] - 1),
    )
    for verb in (next_word, previous_word):
        if verb in verbs.SINGULAR_AUXILIARIES | verbs.PLURAL_AUXILIARIES:
            return verb in verbs.PLURAL_AUXILIARIES
    return None


def get_phrase_gender(context: RewriteContext, phrase: Phrase) -> str | None:
    """Return the gender that the phrase's head noun or, in a name, its title shows."""
    if not phrase.is_name:
        return nouns.get_noun_gender(context.get_word(phrase.head))
    words = context.analyser.get_normalised_words((phrase.span[0], phrase.head - 1))
    titles = [word for word in words if english.is_title(word)]
    return nouns.get_noun_gender(titles[0]) if titles and "'s" not in words else None


def agrees_with_pronoun(context: RewriteContext, phrase: Phrase, index: int) -> bool:
    """Return True unless the phrase's gender, number or animacy conflicts with the pronoun at `index`."""
    pronoun_class = get_pronoun_class(context.get_word(index))
    is_plural, gender = is_plural_phrase(context, phrase), get_phrase_gender(context, phrase)
    if pronoun_class == "plural":
        if not is_singular_for_they(context, phrase):
            return True
        return gender is None and _allows_singular_they(context, phrase, index)
    if is_plural:
        return False
    if pronoun_class == "neuter":
        return not (is_plural is None and _is_capitalised_plural(context, phrase)) and not _is_person(
            context, phrase
        )
    is_group = not phrase.is_name and context.get_word(phrase.head) in nouns.COLLECTIVE_NOUNS
    return gender in (None, pronoun_class) and not is_group


def is_singular_for_they(context: RewriteContext, phrase: Phrase) -> bool:
    """Return True if `phrase` takes a singular verb although "they" refers to it: "the client", "James"."""
    is_plural = is_plural_phrase(context, phrase)
    if is_plural is None and phrase.is_name:
        has_determiner = bool(phrase.determiner) or context.get_word(phrase.span[0]) in english.DETERMINERS
        head_word = context.get_word(phrase.head)
        is_group_name = head_word.endswith(_PLURAL_NAME_SUFFIXES) or nouns.is_person_noun(head_word[:-1])
        return not (has_determiner or is_group_name)  # "the Beatles", "Americans", "Senators"
    return is_plural is False


def agrees_with_noun_phrase(context: RewriteContext, name: Phrase, noun_phrase: Phrase) -> bool:
    """Return True unless the gender, animacy or number of `name` conflicts with `noun_phrase`."""
    genders = {get_phrase_gender(context, name), get_phrase_gender(context, noun_phrase)} - {None}
    is_plural = bool(is_plural_phrase(context, noun_phrase))
    is_person = nouns.is_person_noun(context.get_word(noun_phrase.head))
    if not is_person and get_phrase_gender(context, name):
        return False
    return len(genders) < 2 and is_plural != is_singular_for_they(context, name)


def is_outvoted(context: RewriteContext, index: int) -> bool:
    """Return True if most of the cluster's nearby pronouns, by confidence, conflict with the one at `index`.

    "It" and "they" do not conflict, since both can refer to an organisation.
    """
    pronoun_class = get_pronoun_class(context.get_word(index))
    spans = context.get_cluster((index, index))
    position = bisect_left(spans, (index, index))
    compatible_classes = ("neuter", "plural") if pronoun_class in ("neuter", "plural") else (pronoun_class,)
    balance = 0.0
    for start, end in spans[max(0, position - _VOTING_MENTION_COUNT) : position + _VOTING_MENTION_COUNT]:
        if start == end and (other_class := get_pronoun_class(context.get_word(start))):
            confidence = context.prediction.confidences.get((start, end), 0.0)
            balance += confidence if other_class in compatible_classes else -confidence
    return balance < 0


def _is_capitalised_plural(context: RewriteContext, phrase: Phrase) -> bool:
    """Detect a plural that looks like a name: "the Goods", or the first word of "Sales fell"."""
    start, end = phrase.span
    if not phrase.is_name or not nouns.is_plural_noun(context.get_word(end)):
        return False
    return (
        context.analyser.is_sentence_start(start)
        if start == end
        else end == start + 1 and context.get_word(start) == "the"
    )


def _is_person(context: RewriteContext, phrase: Phrase) -> bool:
    """Return True if a gendered noun or a title shows that `phrase` is a person, unlike "Queen Anne Park"."""
    has_gender = get_phrase_gender(context, phrase) is not None
    if phrase.is_name:
        return has_gender and phrase.span[1] - phrase.span[0] <= 1
    return has_gender or english.is_title(context.get_word(phrase.head))


def _allows_singular_they(context: RewriteContext, phrase: Phrase, index: int) -> bool:
    """Return True if "they" can mean the singular `phrase` alone, and not that entity with another one."""
    head_word = context.get_word(phrase.head)
    if head_word in nouns.COLLECTIVE_NOUNS:
        return True
    if not phrase.is_name and not nouns.is_person_noun(head_word):
        return False
    if context.get_word(index + 1) in _PLURAL_MARKERS or context.get_word(index - 1) in _PLURAL_GOVERNORS:
        return False

    start = max(
        0, min(context.get_sentence_range(phrase.span[0]).start, context.get_sentence_range(index).start - 1)
    )
    start = max(context.get_sentence_range(start).start, index - _MAX_SPLIT_ANTECEDENT_DISTANCE)
    own_spans = _get_spans_near(context.get_cluster(phrase.mention), start, index)
    for other_index in range(start, index):
        word = context.get_word(other_index)
        is_entity = (
            nouns.is_person_noun(word)
            or english.get_pronoun_gender(word)
            or (context.analyser.is_proper_noun(other_index, False) and word not in _CLOSED_CLASS_WORDS)
        )
        if (
            is_entity
            and word != head_word
            and not any(first <= other_index <= last for first, last in own_spans)
        ):
            return False
    other_names = {
        context.get_word(last) for _, last in own_spans if context.analyser.is_proper_noun(last, False)
    }
    return len(other_names) <= 1


def _get_spans_near(spans: list[Span], start: int, stop: int) -> list[Span]:
    return spans[max(0, bisect_left(spans, (start, 0)) - 1) : bisect_left(spans, (stop, 0))]
