"""Profiles of named entities, and an index that finds the profiles that a name can denote."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from coref_g2gt.entities.name_matching import (
    NameMatch,
    is_personal_name,
    list_acronyms,
    list_formal_names,
    match_names,
)
from coref_g2gt.entities.name_parsing import ANIMATE_TYPES, EntityName

_SUPERMAJORITY = 2 / 3
_MAX_PROFILES_PER_KEY = 32
"""A lookup compares only the most recently indexed profiles, so that its time is constant."""
_MAX_COMPARED_NAMES = 16


@dataclass(eq=False, slots=True)
class EntityProfile:
    """The names of one entity, with the votes for its gender and type. Profiles are compared by identity."""

    names: Counter[EntityName] = field(default_factory=Counter)
    genders: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    full_name: EntityName | None = None
    """The fullest name that is a variant of the first one."""

    @classmethod
    def from_names(
        cls, names: Iterable[EntityName], gender: str | None, entity_type: str | None
    ) -> EntityProfile:
        """Build the profile of one cluster. Its most frequent name that is no office is added first."""
        counts = Counter(names)
        gender = next((name.gender for name, _ in counts.most_common(1) if name.gender), gender)
        profile = cls(genders=Counter(filter(None, [gender])), types=Counter(filter(None, [entity_type])))
        for name in sorted(counts, key=lambda name: (name.is_office, -counts[name])):
            profile._add_name(name, counts[name])
        return profile

    @property
    def full_name_words(self) -> tuple[str, ...]:
        """The words of `full_name`, or none for an unnamed entity."""
        return self.full_name.words if self.full_name else ()

    @property
    def gender(self) -> str | None:
        """The gender that has a supermajority of the votes."""
        return find_supermajority(self.genders)

    @property
    def entity_type(self) -> str | None:
        """The type that has a supermajority of the votes, with "person" for an animate or gendered entity."""
        entity_type = find_supermajority(self.types)
        is_gendered = self.genders.total() > self.types.total() / 2
        return "person" if entity_type in ANIMATE_TYPES or is_gendered else entity_type

    def update(self, other: EntityProfile) -> None:
        """Add the names and votes of `other`."""
        self.genders.update(other.genders)
        self.types.update(other.types)
        for name, count in other.names.items():
            self._add_name(name, count)

    def has_conflicting_traits(self, other: EntityProfile) -> bool:
        """Return whether the genders differ, or only one of the two known types is animate."""
        types = {self.entity_type, other.entity_type} - {None}
        return len({self.gender, other.gender} - {None}) > 1 or (len(types) > 1 and "person" in types)

    def match_profile(self, other: EntityProfile) -> NameMatch:
        """Return the best match between this entity's names and the full name of `other`.

        A variant must also be related to this entity's full name. Otherwise "Lund" would join "Ana Lund" to
        "Mia Lund". The traits are not compared for identical names.
        """
        name = other.full_name
        if name is None or self.full_name is None:
            return NameMatch.UNRELATED
        if name in self.names:
            return NameMatch.IDENTICAL
        types = {self.entity_type, other.entity_type} - {None}
        entity_type = types.pop() if len(types) == 1 else None
        if entity_type == "organization" and self.entity_type != other.entity_type:
            entity_type = None  # "Leeds" is short for "Leeds Otters" only if it is an organization too.
        full_match = match_names(name, self.full_name, entity_type)
        matches = [match_names(name, alias, entity_type) for alias in islice(self.names, _MAX_COMPARED_NAMES)]
        if NameMatch.IDENTICAL in (full_match, *matches):
            return NameMatch.IDENTICAL
        if NameMatch.CONFLICT in (full_match, *matches) or self.has_conflicting_traits(other):
            return NameMatch.CONFLICT
        if full_match == NameMatch.UNRELATED:
            return full_match
        # "Mrs Lund" is as likely to be the wife of a "Kim Lund" whose gender is unknown.
        is_unverified = any(
            titled.gender == "feminine"
            and titled.words[-1:] == untitled.words[-1:] != untitled.words
            and not gender
            for titled, untitled, gender in (
                (name, self.full_name, self.gender),
                (self.full_name, name, other.gender),
            )
        )
        return NameMatch.COMPATIBLE if is_unverified else max(full_match, *matches)

    def _add_name(self, name: EntityName, count: int) -> None:
        if self.full_name is None or self._is_fuller(name, self.full_name):
            self.full_name = name
        self.names[name] += count

    def _is_fuller(self, name: EntityName, full_name: EntityName) -> bool:
        if name.is_office or full_name.is_office:
            return full_name.is_office and (not name.is_office or len(name.words) > len(full_name.words))
        shorter, longer = sorted((name.words, full_name.words), key=len)
        if len(shorter) == len(longer):
            return False
        is_person = self.entity_type == "person" or (not self.types and is_personal_name(EntityName(shorter)))
        if (is_person or longer[0].isdecimal()) and len(shorter) > 1 and longer[-len(shorter) :] == shorter:
            return name.words == shorter  # The prefix is a description: "Leeds Striker Ivo Lund".
        return name.words == longer and match_names(name, full_name, self.entity_type) >= NameMatch.COMPATIBLE


class NameIndex:
    """An inverted index from the words of names to entity profiles."""

    def __init__(self) -> None:
        # Each inner dict is an ordered set, with the most recently indexed profile last.
        self._profiles: defaultdict[object, dict[EntityProfile, None]] = defaultdict(dict)

    def add_profile(self, profile: EntityProfile, names: Iterable[EntityName]) -> None:
        """Index `profile` under `names`, as the most recent entry for each."""
        for name in names:
            for key in (*_list_keys(name), *list_acronyms(name)):
                self._profiles[key].pop(profile, None)
                self._profiles[key][profile] = None

    def find_matches(self, query: EntityProfile) -> dict[EntityProfile, NameMatch]:
        """Return the profiles of which the full name of `query` is at least a short form or a long form."""
        name = query.full_name
        if name is None:
            return {}
        keys = _list_keys(name)
        if name.words:
            keys += [*sorted(list_acronyms(name)), *sorted(list_formal_names(name.words[0]))]
        candidates = dict.fromkeys(
            profile
            for key in keys
            for profile in islice(reversed(self._profiles.get(key, {})), _MAX_PROFILES_PER_KEY)
        )
        matches = {profile: profile.match_profile(query) for profile in candidates}
        return {profile: match for profile, match in matches.items() if match >= NameMatch.SHORT_FORM}


def find_supermajority[Key](votes: Counter[Key]) -> Key | None:
    """Return the key that has more than two thirds of `votes`, if there is one."""
    threshold = _SUPERMAJORITY * votes.total()
    return next((key for key, count in votes.items() if count > threshold), None)


def _list_keys(name: EntityName) -> list[object]:
    if not name.words:
        return [name]
    return [name.words, (name.words[0], name.words[-1]), name.words[0], name.words[-1]]
