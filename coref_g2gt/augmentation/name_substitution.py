"""Substitution of the names, genders and roles of the people in a labelled document."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import cycle
from random import Random

from coref_g2gt.augmentation import word_lists
from coref_g2gt.augmentation.span_replacement import replace_spans
from coref_g2gt.document import Document, Span
from coref_g2gt.text import english
from coref_g2gt.text.mention_analysis import MentionAnalyser
from coref_g2gt.text.names import extract_proper_name
from coref_g2gt.text.possessives import find_possessive_determiners

_NON_SUBSTITUTABLE_WORDS = (
    english.PRONOUNS | english.DETERMINERS | english.NON_NAME_WORDS | {"god", *word_lists.GENDER_SWAPS}
)
_REPLACEABLE_PRONOUNS = ("he", "she", "him", "her", "his")
_MAX_NAME_WORDS = 3
_MAX_SAMPLING_ATTEMPTS = 20
_NAMED_ANTECEDENT_PROBABILITY = 0.25


@dataclass(frozen=True)
class _PersonalName:
    mention: Span
    """The whole mention, without a possessive ending."""
    words: list[str]
    """The given names and the surname, as the document spells them."""
    has_title: bool


def _get_personal_name(analyser: MentionAnalyser, mention: Span) -> _PersonalName | None:
    """Return the substitutable words of the mention's name: "Ravi Iyer" in "Prime Minister Ravi Iyer"."""
    name = extract_proper_name(analyser, mention)
    if name is None or "of" in name.words:  # "The Duke of York" ends in a place name.
        return None
    words, (name_start, end) = analyser.words, name.span
    start = end + 1
    while start > name_start and _is_substitutable(words[start - 1]):
        start -= 1
    previous_word = words[start - 1] if start > mention[0] else ""
    if not 1 <= end + 1 - start <= _MAX_NAME_WORDS or previous_word.lower() in english.DETERMINERS:
        return None
    return _PersonalName((mention[0], end), words[start : end + 1], english.is_title(previous_word))


def _is_substitutable(word: str) -> bool:
    return word.istitle() and not english.is_title(word) and word.lower() not in _NON_SUBSTITUTABLE_WORDS


def _find_people(document: Document) -> Iterator[tuple[bool, list[_PersonalName]]]:
    """Yield (is_feminine, names) for each cluster whose pronouns have a majority gender."""
    analyser = MentionAnalyser(document)
    for spans in document.clusters:
        pronouns = (analyser.get_lowercase_word(start) for start, end in spans if start == end)
        genders = Counter(map(english.get_pronoun_gender, pronouns))
        if genders["feminine"] != genders["masculine"]:
            names = [name for span in spans if (name := _get_personal_name(analyser, span))]
            yield genders["feminine"] > genders["masculine"], names


class NameSubstituter:
    """Replace people's names with random ones.

    The pronouns in `documents` determine the gender of each given name there. Those names are then also
    replaced where no pronoun refers to them, and are sampled as replacements beside the built-in lists.
    """

    def __init__(self, documents: Iterable[Document]) -> None:
        counts = Counter(
            (word, is_feminine)
            for document in documents
            for is_feminine, names in _find_people(document)
            for word in {name.words[0] for name in names if len(name.words) == 2 and name.words[0].isalpha()}
        )
        self._is_feminine = {
            word: is_feminine
            for (word, is_feminine), count in counts.items()
            if count >= 2 and count > 5 * counts[word, not is_feminine]
        }
        self._given_name_pools: dict[bool, list[list[str]]] = {}
        for is_feminine, built_in_names in ((True, word_lists.FEMALE_NAMES), (False, word_lists.MALE_NAMES)):
            corpus_names = [word for word in self._is_feminine if self._is_feminine[word] == is_feminine]
            self._given_name_pools[is_feminine] = [built_in_names, corpus_names or built_in_names]

    def substitute_names(self, document: Document, rng: Random, swap_genders: bool) -> Document:
        """Return `document` with each given name and surname replaced consistently.

        With `swap_genders`, given names, pronouns, titles and gendered nouns also take the opposite gender.
        """
        is_feminine_name = {
            word: self._is_feminine[word] for word in document.words if word in self._is_feminine
        }
        surnames, non_final_words = set(), set()
        for is_feminine, names in _find_people(document):
            for name in names:
                if len(name.words) > 1 or name.has_title:
                    surnames.add(name.words[-1])
                non_final_words.update(name.words[:-1])
                if len(name.words) > 1 or not name.has_title:
                    is_feminine_name[name.words[0]] = is_feminine
        pools_by_word = {word: [word_lists.SURNAMES] for word in sorted(surnames)} | {
            word: self._given_name_pools[is_feminine != swap_genders]
            for word, is_feminine in is_feminine_name.items()
            if word not in surnames or word in non_final_words
        }
        used_words, substitutions = set(document.words), {}
        for word, pools in pools_by_word.items():
            # Reject a name that is in use, so that two people never get the same one.
            samples = (rng.choice(rng.choice(pools)) for _ in range(_MAX_SAMPLING_ATTEMPTS))
            substitutions[word] = next((name for name in samples if name not in used_words), word)
            used_words.add(substitutions[word])
        words = _swap_gendered_words(document) if swap_genders else document.words
        return replace(document, words=[substitutions.get(word, word) for word in words], offsets=None)


def _swap_gendered_words(document: Document) -> list[str]:
    determiner_indices = find_possessive_determiners(MentionAnalyser(document), document.clusters)
    words = []
    for index, word in enumerate(document.words):
        lowercase = word.lower()
        replacement = word_lists.GENDER_SWAPS.get(lowercase)
        if lowercase == "her":
            replacement = "his" if index in determiner_indices else "him"
        elif lowercase == "his":
            replacement = "her" if index in determiner_indices else "hers"
        if replacement is None or word == "miss":  # In lower case, it is the verb.
            words.append(word)
        else:
            words.append(replacement.capitalize() if word[0].isupper() else replacement)
    return words


def _cycle_shuffled_roles(rng: Random) -> Iterator[str]:
    """Return an infinite iterator that repeats a role only after all the others."""
    return cycle(rng.sample(word_lists.ROLE_NOUNS, len(word_lists.ROLE_NOUNS)))


def replace_names_with_roles(document: Document, rng: Random) -> Document:
    """Replace each person's names with a random role ("the judge"), so that no role implies a gender.

    A person keeps their names if a word of them also occurs elsewhere, or if the mentions overlap.
    """
    replacements: dict[Span, list[str]] = {}
    replaced_indices: set[int] = set()
    sentence_starts, word_counts = set(document.sentence_starts), Counter(document.words)
    roles = _cycle_shuffled_roles(rng)
    for _, names in _find_people(document):
        spans = {name.mention for name in names}
        indices = [index for start, end in spans for index in range(start, end + 1)]
        has_overlap = len(set(indices)) < len(indices) or not replaced_indices.isdisjoint(indices)
        covered_counts = Counter(document.words[index] for index in indices)
        occurs_elsewhere = any(covered_counts[w] < word_counts[w] for name in names for w in name.words)
        if spans and not has_overlap and not occurs_elsewhere:
            role = next(roles)
            replaced_indices.update(indices)
            replacements |= {span: ["The" if span[0] in sentence_starts else "the", role] for span in spans}
    return replace_spans(document, replacements) if replacements else document


def insert_antecedents(document: Document, rng: Random) -> Document:
    """Replace the first pronoun with a role or a name, in each cluster that has only "he" or "she" forms.

    An excerpt often excludes a pronoun's antecedent, which users' texts seldom do. Without this, a model
    learns to leave "her" unlinked after "the judge".
    """
    replacements: dict[Span, list[str]] = {}
    determiner_indices = find_possessive_determiners(MentionAnalyser(document), document.clusters)
    roles = _cycle_shuffled_roles(rng)
    for spans in document.clusters:
        mention_texts = {" ".join(document.words[start : end + 1]).lower() for start, end in spans}
        is_feminine = mention_texts <= english.FEMININE_PRONOUNS
        is_masculine = mention_texts <= english.MASCULINE_PRONOUNS
        index = spans[0][0]
        pronoun = document.words[index]
        if not (is_feminine or is_masculine) or pronoun.lower() not in _REPLACEABLE_PRONOUNS:
            continue
        if rng.random() < _NAMED_ANTECEDENT_PROBABILITY:
            words = [rng.choice(word_lists.FEMALE_NAMES if is_feminine else word_lists.MALE_NAMES)]
        else:
            words = ["The" if pronoun.istitle() else "the", next(roles)]
        is_possessive = pronoun.lower() == "his" or index in determiner_indices
        replacements[spans[0]] = [*words, "'s"] if is_possessive else words
    return replace_spans(document, replacements) if replacements else document
