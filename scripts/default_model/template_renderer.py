"""Render templates with entities into a labelled document.

A slot is an entity's letter (A, B, I or T) and its case: s(ubject), o(bject), p(ossessive) or r(eflexive).
[Square brackets] mark a singleton mention, and <angle brackets> a mention of T.
"""

import re
from dataclasses import dataclass, field
from random import Random

from coref_g2gt.document import Document, Span

_CASES = "sopr"
_PRONOUN_FORMS = {
    "she": "she her her herself",
    "he": "he him his himself",
    "they": "they them their themselves",
    "it": "it it its itself",
    "I": "I me my myself",
    "you": "you you your yourself",
}


def split_options(text: str) -> list[str]:
    """Split `text` at "|", and normalise the whitespace of each option."""
    return [" ".join(option.split()) for option in text.split("|")]


@dataclass(frozen=True, eq=False)
class Entity:
    """What fills a slot. A mention whose phrase is empty is rendered as a form of `pronoun`."""

    pronoun: str
    first_mention: str = ""
    repeat_mention: str = ""
    repeat_probability: float = field(default=0.12, kw_only=True)
    """The probability that a later mention is `repeat_mention` and not a pronoun."""


class TemplateRenderer:
    """Accumulate the words, sentences and clusters of one document."""

    def __init__(self, rng: Random) -> None:
        self.words: list[str] = []
        self._rng = rng
        self._sentence_starts = [0]
        self._clusters: dict[object, list[Span]] = {}
        self._introduced_entities: set[Entity] = set()

    def render_template(
        self, template: str, slots: dict[str, Entity], referents: dict[str, object] | None = None
    ) -> None:
        """Append `template`. `referents` maps the slots of "I" and "you" to the keys of their clusters."""
        open_starts = []
        for token in re.findall(r"[\[\]<>]|[^\s\[\]<>]+", template):
            if token in "[<":
                open_starts.append(len(self.words))
            elif token == "]":
                self._clusters[object()] = [(open_starts.pop(), len(self.words) - 1)]
            elif token == ">":
                self._clusters.setdefault(slots["T"], []).append((open_starts.pop(), len(self.words) - 1))
                self._introduced_entities.add(slots["T"])
            elif re.fullmatch(f"[ABIT][{_CASES}]", token):
                self._append_mention(slots[token[0]], token[1], (referents or {}).get(token[0]))
            else:
                self._append_word(token)

    def append_sentences(self, sentences: list[list[str]]) -> None:
        """Append sentences that have no labels."""
        for words in sentences:
            self.words += words
            self._sentence_starts.append(len(self.words))

    def build_document(self, key: str, speakers: list[str] | None = None) -> Document:
        """Return all that was appended as a document. `speakers` has one entry for each word."""
        return Document(self.words, self._sentence_starts, speakers or (), list(self._clusters.values()), key)

    def _append_mention(self, entity: Entity, case: str, referent: object) -> None:
        spans, start = self._clusters.setdefault(referent or entity, []), len(self.words)
        is_introduced = entity in self._introduced_entities
        self._introduced_entities.add(entity)
        phrase = entity.repeat_mention if is_introduced else entity.first_mention
        if phrase and case != "r" and (not is_introduced or self._rng.random() < entity.repeat_probability):
            if phrase.startswith("my "):
                self._clusters.setdefault("narrator", []).append((start, start))
            if case == "p":
                phrase += " '" if entity.pronoun == "they" and phrase.endswith("s") else " 's"
        else:
            phrase = _PRONOUN_FORMS[entity.pronoun].split()[_CASES.index(case)]
        for word in phrase.split():
            self._append_word(word)
        spans.append((start, len(self.words) - 1))

    def _append_word(self, word: str) -> None:
        starts_quotation = self.words[-1:] == ['"'] and self.words.count('"') == 1
        is_capitalised = self._sentence_starts[-1] == len(self.words) or starts_quotation
        self.words.append(word[0].upper() + word[1:] if is_capitalised else word)
        if word == '"' and self.words[-2:-1] == ["."] and self.words.count('"') == 2:
            self._sentence_starts[-1] += 1  # A closing quotation mark belongs to the sentence before it.
        elif word in (".", "?"):
            self._sentence_starts.append(len(self.words))
