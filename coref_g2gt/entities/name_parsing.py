"""Parsing of a mention into the titles and the words of an entity's name."""

from dataclasses import dataclass, field

from coref_g2gt.document import Span
from coref_g2gt.entities import name_lexicon as lexicon
from coref_g2gt.text import english, nouns
from coref_g2gt.text.mention_analysis import MentionAnalyser

ANIMATE_TYPES = frozenset({"person", "animal"})

_MAX_NAME_WORDS = 12
_CONNECTORS = lexicon.NAME_PARTICLES | {"-", "&", "."}
_INTERNAL_FUNCTION_WORDS = frozenset({"of", "for", "on", "and", "the"})
_ENCLOSING_PUNCTUATION = frozenset("\"'_*.,!?")
_NON_UNIQUE_DETERMINERS = english.DETERMINERS - english.DEFINITE_DETERMINERS
"""Two mentions of "a Dutchman" need not refer to the same person."""


@dataclass(frozen=True, slots=True)
class EntityName:
    """A normalised proper name. Names are equal if their words and titles are."""

    words: tuple[str, ...]
    """Without titles, punctuation or a legal suffix. Empty for a title alone, such as "the Duchess"."""
    titles: tuple[str, ...] = ()
    is_acronym: bool = field(default=False, compare=False)
    span: Span = field(default=(0, 0), compare=False)
    """The word indices of the name, including its titles."""
    untitled_start: int = field(default=0, compare=False)
    """The index of the first word after the titles."""

    @property
    def is_office(self) -> bool:
        """Whether the name is a title alone, or a title with its domain: "the Queen of Hearts"."""
        return not self.words or (bool(self.titles) and "of" in self.words)

    @property
    def gender(self) -> str | None:
        """The gender of the first gendered title."""
        return next(filter(None, map(nouns.get_noun_gender, self.titles)), None)


def parse_name(analyser: MentionAnalyser, mention: Span, entity_type: str | None = None) -> EntityName | None:
    """Return the name that heads `mention`, or None if it has none or is a coordination.

    "the former President General Ivo Lund, who left" gives the words ("ivo", "lund"). If `entity_type` is
    inanimate, no word is parsed as a title, as in "General Motors".
    """
    span = _find_name_span(analyser, mention) or _find_appositive_name_span(analyser, mention)
    if span is None:
        return None
    start, end = span
    words = [word.replace(".", "") for word in analyser.get_normalised_words(span)]
    can_be_person = words[0] in lexicon.HONORIFICS or (
        entity_type in ANIMATE_TYPES or (entity_type is None and words[-1] not in lexicon.NON_PERSON_NOUNS)
    )
    title_count = _count_title_words(words) if can_be_person else 0
    prefix_length = title_count or (words.index("of") if can_be_person and "of" in words else 0)
    titles = [word for word in words[:prefix_length] if word in lexicon.TITLES]
    words = words[title_count:]
    if "of" in words[2:] and (title_count or entity_type == "person"):  # "Ivo Lund of Leeds"
        words = words[: words.index("of", 2)]
        end = start + title_count + len(words) - 1
    words = [word for word in words if word == "&" or any(map(str.isalnum, word))]
    while len(words) > 1 and (words[-1] in lexicon.LEGAL_SUFFIXES or words[-1] == "&"):
        words.pop()
    if words and not titles and _is_person_plural(words[-1]) and (len(words) == 1 or entity_type == "person"):
        return None
    if words == ["i"]:  # The pronoun, with the sentence's full stop.
        return None
    if not words and not (titles and analyser.get_lowercase_word(mention[0]) == "the"):  # "Sir" or "my Lord"
        return None
    if (
        len(words) == 1
        and not titles
        and _is_category(words[0])
        and analyser.get_lowercase_word(start - 1) in english.DETERMINERS
    ):
        return None  # "the University"
    if words and all(len(word) == 1 for word in words):  # "U. S."
        words = ["".join(words)]
    is_uppercase = all(word == word.upper() for word in analyser.words[start + title_count : end + 1])
    return EntityName(
        tuple(words),
        tuple(lexicon.TITLE_ABBREVIATIONS.get(title, title) for title in titles),
        len(words) == 1 and is_uppercase,
        (start, end),
        start + title_count,
    )


def _is_person_plural(word: str) -> bool:
    """Return True for a capitalised plural such as "Senators" or "Americans", which is often generic."""
    singular = word.removesuffix("s")
    is_person = nouns.is_person_noun(singular) and singular not in lexicon.SURNAME_TITLES
    return singular != word and len(word) > 7 and (is_person or word.endswith(("cans", "ians")))


def _is_category(word: str) -> bool:
    return word in lexicon.NON_PERSON_NOUNS or nouns.is_named_category(word)


def _count_title_words(words: list[str]) -> int:
    """Return the length of the prefix that ends with the last title: 2 for "pakistani president ivo lund"."""
    stop = words.index("of") if "of" in words else len(words)
    last_index = stop - 1
    while last_index > 0 and words[last_index] in {"", *lexicon.GENERATION_SUFFIXES}:
        last_index -= 1
    indices = [
        index
        for index, word in enumerate(words[:stop])
        if word in lexicon.TITLES or (0 < index < last_index - 1 and nouns.is_person_noun(word))
    ]
    if last_index > 0 and words[last_index] in lexicon.SURNAME_TITLES:
        previous_word = words[last_index - 1]
        if (
            previous_word in lexicon.HONORIFICS
            or previous_word not in lexicon.TITLES | lexicon.TITLE_MODIFIERS
        ):
            indices.pop()
    if not indices:
        return 0
    count = indices[-1] + 1
    if count == stop < len(words):  # "Secretary of State Ivo Lund", but "Queen of Hearts".
        return count + 2 if len(words) >= count + 4 and words[count + 1] != "the" else 0
    while count < len(words) and words[count] in ("", "-", "elect"):
        count += 1
    return count


def _find_name_span(analyser: MentionAnalyser, mention: Span) -> Span | None:
    """Return the run of proper nouns that ends with the mention's head, with its own "of" phrase."""
    first, last = analyser.strip_modifiers(mention, is_plural=False)
    get_word = analyser.get_lowercase_word
    if (
        get_word(first) == "the"
        and get_word(mention[1]) in lexicon.ORGANIZATION_NOUNS
        and all(
            word[:1].isupper() or word in (",", "&") for word in analyser.words[first + 1 : mention[1] + 1]
        )
        and last < mention[1]
    ):  # "the Lund, Berg Company"
        return first + 1, mention[1]
    while last > first and get_word(last) in _ENCLOSING_PUNCTUATION:
        last -= 1
    if get_word(first) in _NON_UNIQUE_DETERMINERS or analyser.classify_mention((first, last)) != "name":
        return None
    markers = (index for index in range(first + 1, last + 1) if get_word(index) in english.PREPOSITIONS)
    head = next(markers, last + 1) - 1

    def is_name_word(index: int) -> bool:
        word, lowercase = analyser.words[index], get_word(index)
        if lowercase in english.FUNCTION_WORDS and not (word.isupper() and lowercase in ("us", "who")):
            return False
        return word != word.lower() or (index > first and word.isdecimal())

    if not is_name_word(head):
        return None
    is_institution = get_word(head) in lexicon.NON_PERSON_NOUNS
    start = head
    for index in range(head - 1, first - 1, -1):
        if is_name_word(index):
            start = index
        elif get_word(index) not in _CONNECTORS and not (is_institution and get_word(index) in ("and", "'s")):
            break
    if any(get_word(index) in ("and", "or") for index in range(first, start)):
        return None
    if start < head and analyser.is_sentence_start(start) and _is_common_word(analyser, start, head):
        start = next(index for index in range(start + 1, head + 1) if is_name_word(index))
    end = head
    if head < last and (
        get_word(head + 1) == "of" or (is_institution and get_word(head + 1) in ("for", "on"))
    ):
        for index in range(head + 2, last + 1):
            if is_name_word(index):
                end = index
            elif get_word(index) not in _CONNECTORS | _INTERNAL_FUNCTION_WORDS:
                break
    # The comma of "Ivo, Mia and Ana" is not that of an appositive.
    tail = [get_word(index) for index in range(last + 1, min(mention[1], last + _MAX_NAME_WORDS) + 1)]
    is_list = tail[:1] == [","] and "and" in tail and analyser.is_proper_noun(last + 2, False)
    return (start, end) if end - start < _MAX_NAME_WORDS and not is_list else None


def _is_common_word(analyser: MentionAnalyser, index: int, head: int) -> bool:
    """Return whether the word at `index` is a modifier that is capitalised only by position: "Poor Alice"."""
    word = analyser.get_lowercase_word(index).rstrip(".")
    is_person = analyser.get_lowercase_word(head) not in lexicon.NON_PERSON_NOUNS
    return (
        is_person
        and (word in lexicon.SENTENCE_OPENERS or nouns.is_person_noun(word))
        and (word not in lexicon.TITLES)
    )


def _find_appositive_name_span(analyser: MentionAnalyser, mention: Span) -> Span | None:
    """Return the name in "her lawyer, Ivo Lund"."""
    first, last = analyser.strip_modifiers(mention, is_plural=False)
    if last + 2 > mention[1] or analyser.get_lowercase_word(last + 1) != ",":
        return None
    has_person_head = nouns.is_person_noun(analyser.get_lowercase_word(last))
    if not has_person_head or not english.PREPOSITIONS.isdisjoint(
        analyser.get_normalised_words((first, last))
    ):
        return None
    span = _find_name_span(analyser, (last + 2, mention[1]))
    return span if span and span[0] == last + 2 else None
