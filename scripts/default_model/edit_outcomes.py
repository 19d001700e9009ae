"""Compare edits with gold clusters and gold rewrites. docs/resolved-text.md defines the measures."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from coref_g2gt import Edit
from coref_g2gt.document import Clusters
from coref_g2gt.text.english import parse_word_set

PRONOUNS = parse_word_set("he him his she her hers it its they them their theirs")
_STOP_WORDS = PRONOUNS | parse_word_set(
    "a an the of and or in on for to s this that these those i my we our you your"
)
_PRONOUN_EDIT_PATTERN = re.compile(r"(?P<pronoun>\w+)(?P<contraction>[^\w ]+\w*)?")


@dataclass
class EditOutcomes:
    """The edits that a system made, and the number that it could have made."""

    confidences: list[float] = field(default_factory=list)
    is_correct: list[bool] = field(default_factory=list)
    resolvable_count: int = 0

    def __iadd__(self, other: EditOutcomes) -> Self:
        self.confidences += other.confidences
        self.is_correct += other.is_correct
        self.resolvable_count += other.resolvable_count
        return self

    @property
    def precision(self) -> float:
        """The percentage of the edits that are correct."""
        return 100 * sum(self.is_correct) / max(1, len(self.is_correct))

    @property
    def recall(self) -> float:
        """The correct edits, as a percentage of `resolvable_count`."""
        return 100 * sum(self.is_correct) / max(1, self.resolvable_count)


def extract_content_words(text: str) -> list[str]:
    """Return the lowercase words of `text` without stop words, each without a final "s"."""
    words = re.findall(r"[^\W_]+", text.lower())
    return [word.removesuffix("s") for word in words if word not in _STOP_WORDS]


def score_pronoun_edits(text: str, gold_clusters: Clusters, edits: Iterable[Edit]) -> EditOutcomes:
    """Score the edits of third-person pronouns against `gold_clusters`, which are character ranges."""
    expected_words: dict[int, set[str]] = {}
    for ranges in gold_clusters:
        if words := _get_cluster_words(text, ranges):
            expected_words |= {start: words for start, end in ranges if text[start:end].lower() in PRONOUNS}
    outcomes = EditOutcomes(resolvable_count=len(expected_words))
    for edit in edits:
        match = _PRONOUN_EDIT_PATTERN.fullmatch(text, edit.start, edit.end)
        if match and match["pronoun"].lower() in PRONOUNS:
            replacement = edit.text.rsplit(" ", 1)[0] if match["contraction"] else edit.text
            outcomes.confidences.append(edit.confidence)
            outcomes.is_correct.append(_is_supported(replacement, expected_words.get(edit.start, set())))
    return outcomes


def score_noun_phrase_edits(text: str, gold_clusters: Clusters, edits: Iterable[Edit]) -> EditOutcomes:
    """Score the edits of several words by the criterion for pronouns.

    A gold mention is resolvable if it is a definite phrase in lower case whose cluster has a mention that
    ends in a capitalised word other than a pronoun.
    """
    expected_words: dict[int, set[str]] = {}
    outcomes = EditOutcomes()
    for ranges in gold_clusters:
        words, mentions = _get_cluster_words(text, ranges), [text[start:end] for start, end in ranges]
        if any(
            re.search(r"\b[A-Z]\w+$", mention) and mention.lower() not in PRONOUNS for mention in mentions
        ):
            pattern = re.compile(r"(?i:the|this|that|these|those|my|our|your|his|her|its|their) [^A-Z]+")
            outcomes.resolvable_count += sum(bool(pattern.fullmatch(mention)) for mention in mentions)
        expected_words |= {start: words for start, end in ranges if " " in text[start:end]}
    for edit in edits:
        if len(text[edit.start : edit.end].split()) > 1:
            outcomes.confidences.append(edit.confidence)
            outcomes.is_correct.append(_is_supported(edit.text, expected_words.get(edit.start, set())))
    return outcomes


def score_turn_rewrite(original: str, gold_rewrite: str, rewrite: str) -> EditOutcomes:
    """Score the rewrite of one chat turn. A turn without a third-person pronoun does not count."""
    if not _count_pronouns(original):
        return EditOutcomes()
    original_words = set(extract_content_words(original))
    expected_words = set(extract_content_words(gold_rewrite)) - original_words
    added_words = set(extract_content_words(rewrite)) - original_words
    is_resolvable = _count_pronouns(gold_rewrite) < _count_pronouns(original)
    is_correct = is_resolvable and 2 * len(added_words & expected_words) >= len(added_words)
    return EditOutcomes([], [is_correct] if added_words else [], int(is_resolvable))


def _get_cluster_words(text: str, ranges: list[tuple[int, int]]) -> set[str]:
    return {word for start, end in ranges for word in extract_content_words(text[start:end])}


def _is_supported(replacement: str, expected_words: set[str]) -> bool:
    words = extract_content_words(replacement)
    matches = [word in expected_words for word in words]
    return bool(matches) and matches[-1] and 2 * sum(matches) >= len(matches)


def _count_pronouns(text: str) -> int:
    return sum(word in PRONOUNS for word in re.findall(r"\w+", text.lower()))
