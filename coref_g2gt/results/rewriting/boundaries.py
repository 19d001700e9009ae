"""The boundaries and the head of the noun phrase inside a mention, from word lists and punctuation."""

from coref_g2gt.results.rewriting.context import RewriteContext
from coref_g2gt.text import english, nouns, verbs
from coref_g2gt.text.english import parse_word_set

_MAX_SCANNED_WORDS = 24
_MAX_WORDS_WITH_POSTMODIFIER = 7
_MAX_NAME_PARTICLE_LENGTH = 3
"""As in "Ludwig van Beethoven"."""
TRAILING_MODIFIERS = parse_word_set(
    "himself herself itself themselves all both each alone too here there now today out"
)


def find_clause_boundary(context: RewriteContext, start: int, end: int, is_plural: bool) -> int:
    """Return the index at which an appositive, a parenthetical or a clause starts, or else `end + 1`."""
    get_word = context.get_word
    for index in range(start + 1, min(end, start + _MAX_SCANNED_WORDS) + 1):
        word, previous_word = get_word(index), get_word(index - 1)
        if word == ",":
            is_list = is_plural and _continues_list(context, index, end)
            if not is_list and not _separates_premodifiers(context, start, index, end):
                return index
        elif word == "-" and context.document.offsets is not None and context.get_gap(index).isspace():
            return index  # A dash. Pre-tokenised text has spaces around hyphens too.
        elif context.is_uncapitalised_word(index, english.CLAUSE_MARKERS | english.SUBORDINATORS | {"["}):
            return index
        elif previous_word.isalnum() and previous_word not in english.FUNCTION_WORDS:
            starts_clause = context.is_uncapitalised_word(
                index, english.SUBJECT_PRONOUNS | english.DETERMINERS
            )
            if starts_clause and not (context.words[index - 1].istitle() and word == "the"):
                return index
            if _starts_participial_clause(context, start, index, end):
                return index
    return end + 1


def continues_after_parenthesis(context: RewriteContext, index: int, end: int) -> bool:
    """Detect "ferrous (Fe II) iron", whose head follows the parenthesis."""
    next_word = next((context.get_word(i + 1) for i in range(index, end) if context.get_word(i) == ")"), "")
    return (
        next_word.isalpha() and next_word not in english.FUNCTION_WORDS and not verbs.is_participle(next_word)
    )


def strip_trailing_words(context: RewriteContext, start: int, end: int) -> int:
    """Return the end of the phrase without final punctuation, reflexives and function words."""
    removable_words = TRAILING_MODIFIERS | english.PREPOSITIONS | english.COORDINATORS | english.ADVERBS
    while end > start:
        word = context.get_word(end)
        closes_quotation = word == '"' and '"' in map(context.get_word, range(start, end))
        is_punctuation = word in ",.;:!?-\"'*_" and not closes_quotation
        if not is_punctuation and not context.is_uncapitalised_word(end, removable_words):
            break
        end -= 1
    return end


def find_head(context: RewriteContext, start: int, end: int) -> int:
    """Return the last alphabetic word before the first preposition."""
    head = next((index - 1 for index in range(start + 1, end + 1) if _is_preposition(context, index)), end)
    while head > start and not any(map(str.isalpha, context.words[head])):  # "Apollo 11"
        head -= 1
    return head


def shorten_postmodifier(context: RewriteContext, start: int, head: int, end: int, is_name: bool) -> int:
    """Return the phrase's end, which keeps a short "of" phrase or a name's capitalised continuation."""
    boundaries = [index for index in range(head + 1, end + 1) if _is_preposition(context, index)]
    if not boundaries:
        return end
    first, *later = boundaries
    complement_end = later[0] - 1 if later else end
    is_short = complement_end - start < _MAX_WORDS_WITH_POSTMODIFIER
    words = context.analyser.get_normalised_words((first + 1, complement_end))
    if not words or words[-1] in english.PRONOUNS:
        return first - 1
    if is_name and context.words[complement_end][:1].isupper() and context.get_word(first) != "from":
        return complement_end
    return complement_end if is_short and context.get_word(first) in ("of", "between") else first - 1


def skip_description(context: RewriteContext, start: int, head: int, is_person: bool) -> int:
    """Return the start of the name in "her friend Tom", or `start` if no person noun precedes the name."""
    for index in range(head - 1, start - 1, -1):
        word = context.get_word(index)
        precedes_full_name = is_person and index < head - 1 and len(word) > _MAX_NAME_PARTICLE_LENGTH
        if context.words[index].islower() and (precedes_full_name or nouns.is_person_noun(word)):
            return index + 1 if context.words[index + 1][:1].isupper() else start
    return start


def _continues_list(context: RewriteContext, comma_index: int, end: int) -> bool:
    words = context.analyser.get_normalised_words((comma_index + 1, end))
    return "and" in words and words[0] not in english.SUBORDINATORS | english.PREPOSITIONS


def _separates_premodifiers(context: RewriteContext, start: int, comma_index: int, end: int) -> bool:
    """Detect the comma of "a small, damp cottage", after which the head noun is still to come."""
    get_word, previous_word = context.get_word, context.get_word(comma_index - 1)
    if nouns.is_person_noun(previous_word) or nouns.is_plural_noun(previous_word):
        return False
    if comma_index - 1 > start and not context.words[comma_index - 1].islower():
        return False
    stop = comma_index + 1
    while stop <= end and get_word(stop) not in english.FUNCTION_WORDS - english.COORDINATORS:
        stop += 1
    last_word = get_word(stop - 1)
    return (
        stop - comma_index > 2
        and context.words[comma_index + 1].islower()
        and last_word.isalpha()
        and not verbs.is_participle(last_word)
        and get_word(stop - 2)
        not in english.COORDINATORS | {"very", "so", "too", ","}  # "the sun, red and large"
    )


def _starts_participial_clause(context: RewriteContext, start: int, index: int, end: int) -> bool:
    """Detect the participle of "the girl holding a kite" and "a ferry built in Oslo"."""
    word, previous_word, next_word = (context.get_word(index + step) for step in (0, -1, 1))
    if not context.words[index].islower() or verbs.is_preverbal_adverb(previous_word):
        return False
    follows_noun = nouns.is_plural_noun(previous_word) or nouns.is_person_noun(previous_word)
    if word in ("called", "named"):
        return previous_word != "so"
    if word in verbs.FINITE_AUXILIARIES:
        return False
    if verbs.is_participle(word):
        return index == end or next_word in english.FUNCTION_WORDS - english.COORDINATORS
    if word.endswith("ing") and len(word) > 5 and index < end:
        return next_word in english.DETERMINERS - {"that"} or bool(follows_noun)
    return False


def _is_preposition(context: RewriteContext, index: int) -> bool:
    is_hyphenated = "-" in (context.get_word(index - 1), context.get_word(index + 1))
    return not is_hyphenated and context.is_uncapitalised_word(index, english.PREPOSITIONS)
