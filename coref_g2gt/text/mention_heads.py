"""The head word of a mention, from an annotation, a dependency tree or a rule for English."""

from collections.abc import Sequence

from coref_g2gt.document import Document, Span
from coref_g2gt.text import english
from coref_g2gt.text.normalisation import normalise_word

_HEAD_TERMINATORS = english.POSTMODIFIER_MARKERS | {
    "[", "when", "why", "and", "or", "as", "than", "like", "between", "among", "against", "into", "over",
    "under", "within", "without", "through", "during", "after", "before", "around", "across", "behind",
    "near", "toward", "towards", "upon", "via", "i", "you", "he", "she", "it", "we", "they", "is", "are",
    "was", "were",
}  # fmt: skip
"""Tokens that start a postmodifier or a later conjunct."""
_POSSESSIVE_ENDINGS = ("'s", "'")
_ARTICLES = ("the", "a", "an")
_COMMON_NOUNS_IN_NAMES = {
    "university", "college", "school", "institute", "museum", "church", "park", "street", "road", "avenue",
    "square", "city", "county", "island", "islands", "river", "lake", "valley", "bay", "sea", "ocean",
    "states", "kingdom", "republic", "party", "council", "company", "bank", "day", "war",
}  # fmt: skip
"""A name that ends in one of these is a compound, not a flat name."""
_ADJECTIVES_IN_NAMES = frozenset({"new", "north", "south", "east", "west", "great"})


def find_mention_heads(document: Document) -> dict[Span, int]:
    """Return the word index of the head of each mention in `document`."""
    return {span: find_mention_head(document, span) for cluster in document.clusters for span in cluster}


def find_mention_head(document: Document, span: Span) -> int:
    """Return the word index of the head of `span`.

    An annotated head takes precedence over the dependency tree, and the tree over the rule.
    """
    if document.mention_heads and span in document.mention_heads:
        return document.mention_heads[span]
    start, end = span
    if start == end:
        return start
    parents = document.dependency_parents
    if parents and None not in parents[start : end + 1]:
        return _find_head_in_tree(parents, range(start, end + 1))
    return start + _find_head_by_rule(document.words[start : end + 1])


def _find_head_in_tree(parents: Sequence[int | None], word_range: range) -> int:
    """Of the words whose parent is outside `word_range`, return the ancestor of all others, or the first."""
    candidates = [index for index in word_range if parents[index] not in word_range]
    highest_candidates = [index for index in candidates if not _has_ancestor_in(parents, index, word_range)]
    if len(highest_candidates) == 1:
        return highest_candidates[0]
    return candidates[0] if candidates else word_range.start


def _has_ancestor_in(parents: Sequence[int | None], index: int, word_range: range) -> bool:
    visited_indices = {index}  # A malformed tree can have a cycle.
    while (parent := parents[index]) is not None and parent >= 0 and parent not in visited_indices:
        if parent in word_range:
            return True
        visited_indices.add(parent)
        index = parent
    return False


def _find_head_by_rule(words: Sequence[str]) -> int:
    """Return the index of the last word before any postmodifier, or of the first word of a flat name.

    As in Universal Dependencies, a coordination is headed by its first conjunct.
    """
    forms = [normalise_word(word).lower() for word in words]
    head = None
    for index, form in enumerate(forms):
        is_after_noun = head is not None and forms[head] not in _ARTICLES
        is_hyphenated = "-" in forms[max(index - 1, 0) : index + 2]
        if is_after_noun and not is_hyphenated:
            is_new_phrase = form in english.DETERMINERS and forms[index - 1] not in ("all", "both", "such")
            is_participle = form.endswith(("ed", "ing")) and words[index].islower() and index + 1 < len(forms)
            if form in _HEAD_TERMINATORS or is_new_phrase:
                break
            if is_participle and _starts_complement(words[index + 1], form):
                break
        is_number_after_name = is_after_noun and form.isdigit() and words[index - 1].istitle()
        if any(map(str.isalnum, form)) and form not in _POSSESSIVE_ENDINGS and not is_number_after_name:
            head = index
    if head is None:
        return 0
    is_flat_name = (
        all(word[:1].isupper() for word in words[: head + 1])
        and forms[0] not in english.DETERMINERS | _ADJECTIVES_IN_NAMES
        and forms[head] not in _COMMON_NOUNS_IN_NAMES
    )
    if not is_flat_name:
        return head
    return next((index for index in range(head) if not english.is_title(words[index])), head)


def _starts_complement(next_word: str, participle: str) -> bool:
    """Return True if `next_word` shows that `participle` follows its noun: "a ferry painted by Ana"."""
    if participle.endswith("ing"):
        return next_word in english.DETERMINERS
    return next_word in english.DETERMINERS or next_word in _HEAD_TERMINATORS
