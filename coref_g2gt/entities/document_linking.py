"""Correction of one document's clusters by the names of its entities.

The network links mentions within a window. Over a novel, its few wrong links would transitively merge the
characters, and its missed links would split them. One pass in text order therefore assigns each name to an
entity, and every other mention follows its antecedents. The rules do not depend on the document's length.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass

from coref_g2gt.document import Document, Span
from coref_g2gt.entities.distance_limits import DistanceLimits
from coref_g2gt.entities.entity_types import select_confident_types
from coref_g2gt.entities.name_index import EntityProfile, NameIndex, find_supermajority
from coref_g2gt.entities.name_matching import NameMatch, is_personal_name
from coref_g2gt.entities.name_mentions import find_name_mentions
from coref_g2gt.entities.name_parsing import EntityName
from coref_g2gt.entities.relinking import RuleLink, relink_prediction
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.text import english
from coref_g2gt.text.mention_analysis import MentionAnalyser

_LINK_PROBABILITIES = {NameMatch.IDENTICAL: 0.7, NameMatch.ACRONYM: 0.8, NameMatch.SHORT_FORM: 0.8}
"""Near the precisions that scripts/default_model/measure_entities.py measures."""
_MIN_UNRELATED_LINK_PROBABILITY = 0.6
"""The network's link between two unrelated names is removed below this probability."""
_MAX_RARE_NAME_COUNT = 2
"""A more frequent name is that of a separate character, unless the text states that it is an alias."""
_MAX_RECENT_DISTANCE = 300
"""In words, from a mention back to an entity that counts as recently mentioned."""
_MAX_APPOSITION_DISTANCE = 3
_MAX_NETWORK_DISTANCE = 1000
"""In words. Beyond it, the network may not have compared two mentions."""
_MIN_SUPPORTING_PROBABILITY = 0.2
_MIN_CHARACTER_NAME_COUNT = 4
_MIN_MERGE_VOTES = 2
_ALIAS_MARKERS = frozenset({"(", "aka", "alias", "called", "nicknamed", "dubbed"})


@dataclass(frozen=True)
class _NameMention:
    name: EntityName
    profile: EntityProfile
    """The name, with the gender and type that this mention's context gives it."""


def merge_entities_by_name(document: Document, prediction: GraphPrediction) -> GraphPrediction:
    """Return `prediction` with one cluster for each named entity. Spans are word indices."""
    return _DocumentLinker(document, prediction).link_mentions()


class _DocumentLinker:
    def __init__(self, document: Document, prediction: GraphPrediction) -> None:
        self._analyser = MentionAnalyser(document)
        self._prediction = prediction
        self._distributions = prediction.antecedent_probabilities or {}
        self._distance_limits = DistanceLimits(document)
        self._graph = prediction.iteration_graphs[-1]
        self._linked_spans = {span for spans in self._graph.clusters if len(spans) > 1 for span in spans}
        self._names = self._collect_names()
        self._name_counts = Counter(mention.name.words or mention.name for mention in self._names.values())
        self._titled_surnames = {
            (title, *mention.name.words[-1:])
            for mention in self._names.values()
            for title in mention.name.titles
            if mention.name.words
        }
        self._index = NameIndex()
        self._entities: dict[Span, EntityProfile] = {}
        # For each of the network's clusters, the latest mention of each entity in it, with the latest last.
        self._cluster_entities: defaultdict[int, dict[EntityProfile, Span]] = defaultdict(dict)
        self._first_spans: dict[EntityProfile, Span] = {}
        self._latest_spans: dict[EntityProfile, Span] = {}
        self._latest_name_spans: dict[EntityProfile, Span] = {}
        # An unnamed entity is redirected to a named one at most once, so there are no chains.
        self._redirects: dict[EntityProfile, EntityProfile] = {}
        self._merge_votes: Counter[tuple[EntityProfile, EntityProfile]] = Counter()
        self._rule_links: dict[Span, RuleLink] = {}

    def link_mentions(self) -> GraphPrediction:
        for span, cluster in self._graph.labels.items():
            entity = self._find_antecedent_entity(span, cluster)
            if entity and self._is_too_distant(span, entity):
                entity = None
            if span in self._names:
                entity = self._assign_name(span, entity)
            entity = self._entities[span] = entity or EntityProfile()
            self._first_spans.setdefault(entity, span)
            self._latest_spans[entity] = span
            self._cluster_entities[cluster].pop(entity, None)
            self._cluster_entities[cluster][entity] = span
        labels = {span: self._redirects.get(entity, entity) for span, entity in self._entities.items()}
        targets = self._merge_voted_entities()
        labels = {span: targets.get(entity, entity) for span, entity in labels.items()}
        return relink_prediction(self._prediction, labels, self._rule_links, list(self._names))

    def _collect_names(self) -> dict[Span, _NameMention]:
        """Parse the names. A name's gender is that of the pronouns that directly follow it in its cluster."""
        types = select_confident_types(self._prediction)
        probabilities = self._prediction.mention_probabilities
        names = find_name_mentions(self._analyser, probabilities, self._linked_spans, types)
        gender_votes: defaultdict[tuple[int, EntityName], Counter[str]] = defaultdict(Counter)
        previous_names: dict[int, EntityName | None] = {}
        for span, cluster in self._graph.labels.items():
            if (name := previous_names.get(cluster)) and (gender := self._get_pronoun_gender(span)):
                gender_votes[cluster, name][gender] += 1
            previous_names[cluster] = names.get(span)
        mentions = {}
        for span, name in names.items():
            gender = find_supermajority(gender_votes[self._graph.labels[span], name])
            mentions[span] = _NameMention(name, EntityProfile.from_names([name], gender, types.get(span)))
        return mentions

    def _get_pronoun_gender(self, span: Span) -> str | None:
        word = self._analyser.get_lowercase_word(span[0]) if span[0] == span[1] else ""
        return english.get_pronoun_gender(word)

    def _find_antecedent_entity(self, span: Span, cluster: int) -> EntityProfile | None:
        """Return the most probable of the entities into which the mention's cluster has been split."""
        latest_spans = self._cluster_entities[cluster]
        if not latest_spans:
            return None
        scores: defaultdict[EntityProfile, float] = defaultdict(float)
        for entity in reversed(latest_spans):
            if scores and span[0] - latest_spans[entity][0] > _MAX_RECENT_DISTANCE:
                break
            scores[self._redirects.get(entity, entity)] = 0.0
        for antecedent, probability in self._distributions.get(span, {}).items():
            if self._graph.labels[antecedent] == cluster:
                entity = self._entities[antecedent]
                scores[self._redirects.get(entity, entity)] += probability
        gender = self._get_pronoun_gender(span)
        return max(scores, key=lambda entity: (not gender or entity.gender in (None, gender), scores[entity]))

    def _is_too_distant(self, span: Span, entity: EntityProfile) -> bool:
        """Return whether the entity's latest mention is too distant. One of its own names never is."""
        if span in self._names and entity.match_profile(self._names[span].profile) >= NameMatch.ACRONYM:
            return False
        probability = self._prediction.link_probabilities.get(span, 0.0)
        return self._distance_limits.is_exceeded(span, self._latest_spans[entity], probability)

    def _assign_name(self, span: Span, predicted: EntityProfile | None) -> EntityProfile:
        """Add a name to its entity, and return that. `predicted` is the entity that the network chose."""
        entity = self._select_entity(span, predicted)
        if entity is None:
            return EntityProfile()
        entity.update(self._names[span].profile)
        self._index.add_profile(entity, [self._names[span].name])
        self._latest_name_spans[entity] = span
        return entity

    def _select_entity(self, span: Span, predicted: EntityProfile | None) -> EntityProfile | None:
        """Return an existing or new entity, or None for a singleton that must not attract later mentions."""
        mention = self._names[span]
        match = predicted.match_profile(mention.profile) if predicted else NameMatch.UNRELATED
        if predicted and predicted.entity_type == "person" and self._is_location(span):
            match = NameMatch.CONFLICT
        if match == NameMatch.IDENTICAL:
            return predicted
        unnamed = predicted if predicted and not predicted.names else None
        found, found_match = self._search_entity(span, unnamed) or (None, NameMatch.UNRELATED)
        if predicted and match >= NameMatch.COMPATIBLE:
            if found is None or found_match != NameMatch.IDENTICAL:
                return predicted
            # Several relatives can each be called by their surname alone.
            is_surname = mention.name == EntityName(predicted.full_name_words[-1:])
            self._merge_votes[found, predicted] += 1
            if is_surname and match == NameMatch.SHORT_FORM and not predicted.has_conflicting_traits(found):
                return predicted
        if found is None:
            is_alias = predicted and match == NameMatch.UNRELATED and self._is_alias(span, predicted)
            return predicted if unnamed or is_alias else EntityProfile()
        if not self._accepts_link(span, found, found_match):
            return (unnamed or EntityProfile()) if span in self._linked_spans else None
        self._rule_links[span] = RuleLink(self._latest_name_spans[found], _LINK_PROBABILITIES[found_match])
        if unnamed:
            self._redirects[unnamed] = found
        return found

    def _merge_voted_entities(self) -> dict[EntityProfile, EntityProfile]:
        """Map an entity to one with a variant of its name, if the network repeatedly linked the two."""
        targets: dict[EntityProfile, EntityProfile] = {}
        merged_entities: set[EntityProfile] = set()
        for (source, target), count in self._merge_votes.most_common():
            count += self._merge_votes[target, source]
            target = targets.get(target, target)
            if count < _MIN_MERGE_VOTES or source is target or source in merged_entities:
                continue
            is_variant = target.match_profile(source) >= NameMatch.SHORT_FORM
            if is_variant and not target.has_conflicting_traits(source):
                target.update(source)
                targets[source] = target
                merged_entities |= {source, target}
        return targets

    def _search_entity(
        self, span: Span, unnamed: EntityProfile | None
    ) -> tuple[EntityProfile, NameMatch] | None:
        """Return the earlier entity that the name denotes by its spelling, unless it is ambiguous."""
        profile = self._names[span].profile
        matches = self._index.find_matches(profile)
        if not matches:
            return None
        match = max(matches.values())
        entities = [entity for entity in matches if matches[entity] == match]
        if match == NameMatch.SHORT_FORM:
            if self._is_introduction(span, unnamed):
                return None
            recent_entities = [
                entity
                for entity in entities
                if span[0] - self._latest_name_spans[entity][0] <= _MAX_RECENT_DISTANCE
            ]
            # Entities with one full name, such as a predicate and its subject, do not make it ambiguous.
            counts: Counter[tuple[str, ...]] = Counter()
            for entity in recent_entities or entities:
                counts[entity.full_name_words] += entity.names.total()
            words = find_supermajority(counts)
            entities = [entity for entity in recent_entities or entities if entity.full_name_words == words]
            if not entities:
                return None
        agreeing_entities = [entity for entity in entities if not entity.has_conflicting_traits(profile)]
        return max(agreeing_entities or entities, key=self._latest_name_spans.__getitem__), match

    def _accepts_link(self, span: Span, entity: EntityProfile, match: NameMatch) -> bool:
        """Return False where annotation conventions, which the network has learnt, can exclude the link.

        OntoNotes links no appositive, predicate, generic plural or modifier, whatever its spelling.
        """
        name, profile = self._names[span].name, self._names[span].profile
        target, name_count = self._latest_name_spans[entity], entity.names.total()
        distance, is_linked = span[0] - target[1], span in self._linked_spans
        if match == NameMatch.ACRONYM:
            return distance > 0
        is_person = not name.is_office and bool(entity.gender or profile.gender or is_personal_name(name))
        if distance <= (0 if is_person and is_linked else _MAX_APPOSITION_DISTANCE):
            return False
        if match == NameMatch.SHORT_FORM:
            return distance <= _MAX_NETWORK_DISTANCE * name_count
        if distance > _MAX_NETWORK_DISTANCE:
            is_bare = name.span[0] - span[0] <= 1 and span[1] - name.span[1] <= 1 and not name.is_office
            return is_person or (is_bare and name_count > 1) or (is_linked and target in self._linked_spans)
        # The network has compared the two identical names, and has kept them apart.
        if len(name.words) == 1 and entity.has_conflicting_traits(profile):
            return False
        if (is_linked and target in self._linked_spans) or (
            is_person and name_count >= _MIN_CHARACTER_NAME_COUNT
        ):
            return True
        row = self._distributions.get(span, {})
        mass = sum(value for other, value in row.items() if self._entities[other] is entity)
        return mass >= _MIN_SUPPORTING_PROBABILITY

    def _is_location(self, span: Span) -> bool:
        """Return whether both the type head and the preposition mark the name as a place: "in Washington"."""
        is_locative = self._analyser.get_lowercase_word(span[0] - 1) in ("in", "near")
        return (
            is_locative
            and "place" in self._names[span].profile.types
            and not self._names[span].profile.genders
        )

    def _is_introduction(self, span: Span, unnamed: EntityProfile | None) -> bool:
        """Return whether the text presents the name's entity as new: "a girl" or "her name is Ana"."""
        get_word = self._analyser.get_lowercase_word
        is_indefinite = unnamed and get_word(self._first_spans[unnamed][0]) in ("a", "an", "another")
        return bool(is_indefinite) or get_word(span[0] - 1) == "named" or get_word(span[0] - 2) == "name"

    def _is_alias(self, span: Span, entity: EntityProfile) -> bool:
        """Return whether to keep the network's link from a new name to an entity with unrelated names."""
        get_word, name = self._analyser.get_lowercase_word, self._names[span].name
        previous_index = span[0] - (2 if get_word(span[0] - 1) in ('"', "'") else 1)
        if get_word(previous_index) in _ALIAS_MARKERS or get_word(previous_index - 1) == "known":
            return True
        if name.is_office and (name.titles[-1], *entity.full_name_words[-1:]) in self._titled_surnames:
            return True
        # "Tom" and "Peter" are two people, whereas "Tom" can be "Mr Lund" or "the Baker".
        is_person = self._names[span].profile.entity_type == "person" or is_personal_name(name)
        is_bare = not name.titles and get_word(span[0]) not in english.DETERMINERS
        has_untitled_name = any(not other.titles for other in entity.names)
        if is_person and is_bare and has_untitled_name and entity.entity_type in (None, "person"):
            return False
        is_rare = self._name_counts[name.words or name] <= _MAX_RARE_NAME_COUNT
        is_inanimate = entity.entity_type not in (None, "person")
        probability = self._prediction.link_probabilities.get(span, 0.0)
        return (is_rare or is_inanimate) and probability >= _MIN_UNRELATED_LINK_PROBABILITY
