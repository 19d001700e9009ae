"""The participants of a conversation, whom "I" and "you" refer to."""

from coref_g2gt.results.rewriting.context import RewriteContext
from coref_g2gt.text import english
from coref_g2gt.text.english import parse_word_set

_FIRST_TO_SECOND_PERSON = {"i": "you", "me": "you", "my": "your", "mine": "yours"}
_SECOND_TO_FIRST_PERSON = {"you": "me", "your": "my", "yours": "mine"}
SPEAKER_PRONOUNS = frozenset({*_FIRST_TO_SECOND_PERSON, *_SECOND_TO_FIRST_PERSON})
POSSESSIVE_SPEAKER_PRONOUNS = parse_word_set("my mine your yours")
DEICTIC_PRONOUNS = SPEAKER_PRONOUNS | parse_word_set("we us our ours")

_FORMULAS = frozenset(
    {"thank you", "bless you", "you know ,", "you know .", "you see ,", "i mean ,", "you guys", "you all"}
    | {
        "you both",
        "you two",
        "you 're welcome",
        "you are welcome",
        "excuse me",
        "oh my",
        "my god",
        "of you .",
    }
)


class Speakers:
    """Identify the referents of first- and second-person pronouns. Indices are in words."""

    def __init__(self, context: RewriteContext) -> None:
        self._context = context
        document = context.document
        self._roles = {turn.speaker for turn in document.turns if not turn.is_named}
        speakers = {*document.speakers, *(turn.speaker for turn in document.turns)} - {None}
        if document.is_chat:
            speakers -= self._roles & {"system", "developer", "tool", "function"}
        self._participants = speakers
        # For each cluster, one of its first-person pronouns outside quotations, which identifies a speaker.
        self._first_person_indices: dict[int, int] = {}
        for (start, end), cluster_index in context.cluster_indices.items():
            is_first_person = start == end and context.get_word(start) in english.FIRST_PERSON_PRONOUNS
            if is_first_person and not context.is_quoted[start]:
                self._first_person_indices.setdefault(cluster_index, start)

    def find_referent(self, index: int) -> tuple[str, float] | None:
        """Return the speaker that an "I" or a "you" refers to and its probability, or else None."""
        context = self._context
        word, speaker = context.get_word(index), context.document.speakers[index]
        if speaker is None or context.is_quoted[index] or word not in SPEAKER_PRONOUNS:
            return None
        if word in _FIRST_TO_SECOND_PERSON:
            return speaker, 1.0
        if addressee := self._get_addressee(speaker):
            return addressee, 1.0
        cluster_index = context.cluster_indices.get((index, index))
        if cluster_index not in self._first_person_indices:
            return None
        first_person_index = self._first_person_indices[cluster_index]
        referent, confidences = context.document.speakers[first_person_index], context.prediction.confidences
        if referent is None or referent == speaker:
            return None
        return referent, confidences[index, index] * confidences[first_person_index, first_person_index]

    def get_name(self, speaker: str) -> str:
        """Return the speaker's name, which for a role is a definite phrase: "the user"."""
        is_role_noun = speaker in self._roles and speaker.isalpha() and len(speaker) > 2
        return f"the {speaker.lower()}" if is_role_noun else speaker

    def is_formula(self, index: int) -> bool:
        """Return True if the pronoun is part of a fixed expression, such as "thank you"."""
        return any(
            " ".join(map(self._context.get_word, range(start, start + length))) in _FORMULAS
            for length in (2, 3)
            for start in range(index - length + 1, index + 1)
        )

    def transfer_pronoun(self, source_index: int, target_index: int) -> tuple[str, float] | None:
        """Return the text that keeps a deictic pronoun's referent at `target_index`, and its probability.

        Returns None if the referent is unknown or no word can express it.
        """
        context = self._context
        word = context.get_word(source_index)
        if context.quotation_ids[source_index] != context.quotation_ids[target_index] and (
            context.is_quoted[source_index] or context.is_quoted[target_index]
        ):
            return None
        source_speaker, target_speaker = (context.document.speakers[i] for i in (source_index, target_index))
        if source_speaker == target_speaker:
            return "I" if word == "i" else word, 1.0
        if word not in POSSESSIVE_SPEAKER_PRONOUNS or not (referent := self.find_referent(source_index)):
            return None
        speaker, confidence = referent
        if speaker == target_speaker:
            return _SECOND_TO_FIRST_PERSON[word], confidence
        if target_speaker is not None and speaker == self._get_addressee(target_speaker):
            return _FIRST_TO_SECOND_PERSON.get(word, word), confidence
        return f"{self.get_name(speaker)}'s", confidence

    def _get_addressee(self, speaker: str) -> str | None:
        """Return the other participant of a conversation between two."""
        if len(self._participants) != 2 or speaker not in self._participants:
            return None
        return next(other for other in self._participants if other != speaker)
