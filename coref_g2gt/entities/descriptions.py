"""The display name, aliases and pronouns of an entity."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from coref_g2gt.document import Span
from coref_g2gt.entities.name_index import EntityProfile
from coref_g2gt.entities.name_parsing import EntityName


@dataclass(frozen=True, slots=True)
class SpelledName:
    """A parsed name with its spelling in the text."""

    name: EntityName
    text: str
    """With titles: "Dr. Helen Marsh"."""
    display_text: str
    """Without titles, unless only one word would remain: "Helen Marsh", but "Dr. Marsh"."""

    @classmethod
    def from_name(cls, name: EntityName, get_text: Callable[[Span], str]) -> SpelledName:
        """Spell `name` with `get_text`, which returns the text of a span of words."""
        text = get_text(name.span)
        has_full_name = len(name.words) > 1 and name.untitled_start > name.span[0]
        return cls(name, text, get_text((name.untitled_start, name.span[1])) if has_full_name else text)


def select_display_name(names: list[SpelledName], entity_type: str | None) -> str:
    """Return the fullest variant of the most frequent of `names`, which must not be empty.

    Among equally full variants the most frequent spelling wins, and an all-capitals heading loses.
    """
    profile = EntityProfile.from_names((spelled.name for spelled in names), None, entity_type)
    full_name = profile.full_name or names[0].name
    counts = Counter(spelled.display_text for spelled in names if spelled.name.words == full_name.words)
    return max(counts, key=lambda text: (not text.isupper(), counts[text]))


def sort_by_frequency(texts: Iterable[str]) -> tuple[str, ...]:
    """Return the distinct `texts`, most frequent first. The earliest wins a tie."""
    return tuple(text for text, _ in Counter(texts).most_common())
