"""The verb of a replaced subject pronoun: expansion of contractions, and agreement."""

from coref_g2gt.results.rewriting.context import RewriteContext
from coref_g2gt.text import english, verbs

_PLURAL_EXPANSIONS = {"'ll": "will", "'re": "are", "'ve": "have", "'m": "am"}
CONTRACTIONS = frozenset({*_PLURAL_EXPANSIONS, "'s", "'d"})

_INVERTING_AUXILIARIES = verbs.FINITE_AUXILIARIES - {"'ll", "'d", "'m"}
_CLAUSE_OPENERS = (
    english.SUBORDINATORS
    | english.COORDINATORS
    | english.parse_word_set(
        "believe guess hope know maybe mean now perhaps said say sure then think thought"
    )
)
_MAX_CLAUSE_WORDS = 40


def expand_contraction(context: RewriteContext, index: int, is_singular: bool) -> str | None:
    """Return the full verb for the contraction at `index`, or None if it is ambiguous and must be kept."""
    contraction = context.get_word(index)
    if expansion := _PLURAL_EXPANSIONS.get(contraction):
        return (
            verbs.inflect_third_person_singular(expansion)
            if is_singular and expansion != "will"
            else expansion
        )
    verb_index = context.skip_adverbs(index + 1)
    verb, next_word = context.get_word(verb_index), context.get_word(verb_index + 1)
    if contraction == "'d":
        is_past = (verbs.is_participle(verb) or verbs.is_past_tense(verb)) and verb not in ("come", "become")
        return "had" if is_past or verb == "better" else "would"
    if not verbs.is_participle(verb):
        return "is"
    if verb in verbs.INTRANSITIVE_PARTICIPLES:
        return "has"
    if verb in verbs.PARTICIPIAL_ADJECTIVES or next_word in ("by", "as", "of"):
        return "is"
    # The object distinguishes "she's finished the book" from "it's finished".
    if next_word in english.DETERMINERS or next_word in english.PRONOUNS:
        return "has"
    return "is" if context.get_word(index - 1) == "it" else None


def inflect_verb_for_singular(context: RewriteContext, index: int) -> dict[int, str] | None:
    """Return the verb changes, by word index, after the "they", "I" or "you" at `index` becomes singular.

    Returns None if the verb cannot be identified, or if another word of the clause would also have to change.
    """
    get_word = context.get_word
    verb_index = context.skip_adverbs(index + 1)
    auxiliary_index = index - 1 - (get_word(index - 1) == "n't")
    if _is_inverted(context, index, auxiliary_index, verb_index):
        verb_index = auxiliary_index
    elif get_word(index) == "you" and not _is_subject(context, index, verb_index):
        is_object = context.get_previous_word(index) in english.PREPOSITIONS or not _is_content_word(
            get_word(verb_index)
        )
        return {} if is_object or verbs.is_past_tense(get_word(verb_index)) else None
    verb = get_word(verb_index)
    following_words = [
        get_word(other)
        for other in range(index + 1, context.get_sentence_range(index).stop)[:_MAX_CLAUSE_WORDS]
    ]
    if not {"themselves", "myself", "yourself"}.isdisjoint(following_words):
        return None
    if verb in verbs.MODALS or verb == "was" or verbs.is_past_tense(verb):
        return None if _has_coordinated_verb(following_words, auxiliaries_only=True) else {}
    is_auxiliary = verb in verbs.FINITE_AUXILIARIES
    if verb_index > index and _has_coordinated_verb(following_words, auxiliaries_only=verb in verbs.COPULAS):
        return None
    if verb in CONTRACTIONS:
        return {}
    is_regular = _is_content_word(verb) and verb not in verbs.INVARIANT_FORMS | {"ai", "gon", "wan", "be"}
    if not is_auxiliary and (not is_regular or (verb.endswith("ing") and len(verb) > 5)):
        return None
    if verb in verbs.SINGULAR_AUXILIARIES or (verb.endswith("s") and not verb.endswith(("ss", "us"))):
        return {}
    original, inflected = context.words[verb_index], verbs.inflect_third_person_singular(verb)
    return {
        verb_index: inflected.upper()
        if original.isupper()
        else inflected.title()
        if original.istitle()
        else inflected
    }


def _is_content_word(word: str) -> bool:
    return word.isalpha() and word not in english.OBJECT_PRONOUN_FOLLOWERS - {"like"} | english.DETERMINERS


def _is_inverted(context: RewriteContext, index: int, auxiliary_index: int, verb_index: int) -> bool:
    """Detect "do they want" and "where are they", but not "the problem is they want"."""
    sentence, auxiliary = context.get_sentence_range(index), context.get_word(auxiliary_index)
    if auxiliary_index not in sentence or auxiliary not in _INVERTING_AUXILIARIES:
        return False
    is_question = context.get_word(sentence.stop - 1) == "?"
    previous_word = context.get_previous_word(auxiliary_index)
    if auxiliary in verbs.SINGULAR_AUXILIARIES and context.get_word(index) != "i":
        return False
    if previous_word in english.SUBJECT_PRONOUNS or context.get_word(
        verb_index
    ) in verbs.FINITE_AUXILIARIES - {"have", "do"}:
        return False
    return (
        is_question or not previous_word.isalpha() or previous_word in _CLAUSE_OPENERS | {"only", "neither"}
    )


def _is_subject(context: RewriteContext, index: int, verb_index: int) -> bool:
    previous_word = context.get_previous_word(index)
    if previous_word in english.PREPOSITIONS - {"after", "as", "before", "since", "until"}:
        return False
    starts_clause = not previous_word.isalpha() or previous_word in _CLAUSE_OPENERS | english.PREPOSITIONS
    return starts_clause or context.get_word(verb_index) in verbs.FINITE_AUXILIARIES


def _has_coordinated_verb(words: list[str], auxiliaries_only: bool) -> bool:
    """Return True if a word after a coordinator can be a second present-tense verb of the same subject."""
    for position, word in enumerate(words):
        if word in english.SUBJECT_PRONOUNS - {"it", "you"}:
            break
        if word in english.COORDINATORS:
            verb = next(
                (other for other in words[position + 1 :] if not verbs.is_preverbal_adverb(other)), ""
            )
            can_be_verb = (
                _is_content_word(verb) and verb not in verbs.MODALS and not verbs.is_past_tense(verb)
            )
            if verb in verbs.PLURAL_AUXILIARIES | {"am"} or (can_be_verb and not auxiliaries_only):
                return True
    return False
