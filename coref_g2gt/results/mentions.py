"""The mention and cluster types of the public API."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from coref_g2gt.text.mention_analysis import MentionKind


@dataclass(frozen=True, slots=True)
class Mention:
    """A span that refers to an entity, with its character offsets and word indices."""

    text: str
    start_char: int
    end_char: int
    """Exclusive, as in a slice."""
    first_word: int
    last_word: int
    """Inclusive."""
    kind: MentionKind
    confidence: float
    """The model's probability that the mention belongs to its cluster."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Cluster:
    """The mentions of one entity, in text order."""

    name: str
    """The fullest proper name or, if there is none, the text of the representative mention."""
    mentions: tuple[Mention, ...]
    entity_type: str | None = None
    """One of `task.ENTITY_TYPES`, or None if the model has no type head."""
    aliases: tuple[str, ...] = ()
    """The distinct proper names among the mentions, most frequent first."""
    pronouns: tuple[str, ...] = ()
    """The distinct pronouns among the mentions, in lower case except for "I", most frequent first."""

    def __setstate__(self, state: list[Any]) -> None:
        """Unpickle the fields. A pickle of version 0.1.0 has only the first two."""
        Cluster.__init__(self, *state)

    def __iter__(self) -> Iterator[Mention]:
        return iter(self.mentions)

    def __len__(self) -> int:
        return len(self.mentions)

    def __getitem__(self, index: int) -> Mention:
        return self.mentions[index]

    def __repr__(self) -> str:
        texts = [repr(" ".join(mention.text.split())) for mention in self.mentions[:8]]
        suffix = [f"and {len(self) - len(texts)} more"] if len(self) > len(texts) else []
        # An unescaped control character could be a terminal command.
        name = "".join(
            character if character.isprintable() else repr(character)[1:-1] for character in self.name
        )
        return f"{name}: {', '.join(texts + suffix)}"
