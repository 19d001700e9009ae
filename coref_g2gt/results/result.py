"""The result of resolving one text."""

import html
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from coref_g2gt.document import Clusters, Document, Span, Turn
from coref_g2gt.errors import InputError
from coref_g2gt.formats.jsonlines import get_document_key, get_identifiers
from coref_g2gt.results.clusters import build_clusters
from coref_g2gt.results.html_report import PAGE_FOOTER, render_iterations_section, render_page_header
from coref_g2gt.results.mentions import Cluster
from coref_g2gt.results.rewriting.chunks import rewrite_chunks
from coref_g2gt.results.rewriting.context import RewriteContext
from coref_g2gt.results.rewriting.edits import Rewrite
from coref_g2gt.results.rewriting.options import (
    EntitySelector,
    RewriteOptions,
    parse_entities,
    parse_min_confidence,
    parse_names,
)
from coref_g2gt.results.rewriting.rewriter import rewrite_text
from coref_g2gt.task import Prediction

_MAX_REPR_CLUSTERS = 20


@dataclass(frozen=True, repr=False)
class Result:
    """One text with its predicted clusters, and conversions to JSON, HTML and resolved text."""

    text: str
    """The input text or, for pre-tokenised input, the words joined by spaces."""
    prediction: Prediction
    identifiers: dict[str, Any]
    """The input's `id` and `doc_key`, if it had them."""

    @property
    def words(self) -> list[str]:
        """The words that the mentions' word indices refer to."""
        return self.prediction.document.words

    @property
    def unread_words(self) -> int:
        """The number of trailing words that a `truncated` model did not process."""
        return self.prediction.unread_words

    @cached_property
    def clusters(self) -> list[Cluster]:
        """The predicted entities, in order of first mention."""
        return build_clusters(self.text, self.prediction)

    @property
    def resolved(self) -> str:
        """The text with each confidently resolved third-person pronoun replaced by its entity's name."""
        return self._default_rewrite.text

    @property
    def resolved_messages(self) -> list[str] | None:
        """The resolved content of each message, or None if the input was not a list of messages."""
        return self._default_rewrite.messages

    @cached_property
    def _default_rewrite(self) -> Rewrite:
        return self.rewrite()

    def rewrite(
        self,
        noun_phrases: bool = False,
        *,
        min_confidence: float | None = None,
        entities: Iterable[EntitySelector] | None = None,
        names: Mapping[Any, str] | None = None,
        possessives: bool = True,
        quotations: bool = True,
        speaker_names: bool = False,
    ) -> Rewrite:
        """Return the resolved text with its edits. Raises `InputError` if an option is invalid.

        Args:
            noun_phrases: Whether to replace definite noun phrases, such as "the company", by proper names.
            min_confidence: The minimum confidence of an edit, from 0 to 1. None selects the default.
            entities: The only entities to rewrite. Each is an index into `clusters`, a `Cluster`, or the text
                of a cluster's name or mention.
            names: The replacement text for some entities, which are given as in `entities`.
            possessives: Whether to replace possessives, such as "her" in "her van".
            quotations: Whether to edit text between quotation marks.
            speaker_names: Whether to replace "I" and "you" by the speakers' names.
        """
        options = self._parse_options(
            noun_phrases, min_confidence, entities, names, possessives, quotations, speaker_names
        )
        return rewrite_text(RewriteContext(self.text, self.prediction), options)

    def resolve_chunks(
        self,
        char_ranges: Iterable[tuple[int, int]],
        noun_phrases: bool = False,
        *,
        min_confidence: float | None = None,
        entities: Iterable[EntitySelector] | None = None,
        names: Mapping[Any, str] | None = None,
        possessives: bool = True,
        quotations: bool = True,
        speaker_names: bool = False,
    ) -> list[str]:
        """Return the text of each half-open character range, edited so that it can be read alone.

        Only an entity's first mention in a chunk is replaced, and only if the phrase that names it is outside
        the chunk. The ranges can overlap. The options are those of `rewrite`.
        """
        options = self._parse_options(
            noun_phrases, min_confidence, entities, names, possessives, quotations, speaker_names
        )
        return rewrite_chunks(RewriteContext(self.text, self.prediction), char_ranges, options)

    def _parse_options(
        self,
        noun_phrases: bool,
        min_confidence: object,
        entities: object,
        names: object,
        possessives: bool,
        quotations: bool,
        speaker_names: bool,
    ) -> RewriteOptions:
        return RewriteOptions(
            noun_phrases,
            parse_min_confidence(min_confidence),
            None if entities is None else parse_entities(entities, self.clusters),
            {} if names is None else parse_names(names, self.clusters),
            possessives,
            quotations,
            speaker_names,
        )

    def to_record(self) -> dict[str, Any]:
        """Return the record that `allennlp predict` writes.

        Each mention lists one antecedent, which is the previous mention of its cluster.
        """
        prediction = self.prediction
        span_to_index = {span: index for index, span in enumerate(prediction.candidates)}
        antecedents = {
            anaphor: span_to_index[antecedent]
            for spans in prediction.clusters
            for antecedent, anaphor in pairwise(spans)
        }
        record = self.identifiers | {
            **({} if prediction.document.offsets is None else {"text": self.text}),
            "document": self.words,
            "sentence_starts": prediction.document.sentence_starts,
            "clusters": _convert_to_lists(prediction.clusters),
            "top_spans": [list(span) for span in prediction.candidates],
            "antecedent_indices": [[antecedents.get(span, 0)] for span in prediction.candidates],
            "predicted_antecedents": [0 if span in antecedents else -1 for span in prediction.candidates],
            "char_clusters": [
                [[mention.start_char, mention.end_char] for mention in cluster] for cluster in self.clusters
            ],
            "names": [cluster.name for cluster in self.clusters],
            "entity_types": [cluster.entity_type for cluster in self.clusters],
            "kinds": [[mention.kind for mention in cluster] for cluster in self.clusters],
            "confidences": [[mention.confidence for mention in cluster] for cluster in self.clusters],
        }
        optional_fields = {"markup": prediction.document.markup, "unread_words": prediction.unread_words}
        return record | {key: value for key, value in optional_fields.items() if value}

    def to_json(self) -> dict[str, Any]:
        """Return a JSON-serialisable dict: `to_record`, plus the other fields that `from_json` needs."""
        prediction, document = self.prediction, self.prediction.document
        record = self.to_record() | {
            "text": self.text,
            "word_offsets": None if document.offsets is None else list(map(list, document.offsets)),
            "word_speakers": list(document.speakers),
            "span_probabilities": list(prediction.candidates.values()),
            "iterations": [_convert_to_lists(clusters) for clusters in prediction.passes[:-1]],
        }
        if document.turns or document.is_chat:
            record |= {"turns": list(map(list, document.turns)), "is_chat": document.is_chat}
        if prediction.document_vector is not None:
            record["document_vector"] = list(prediction.document_vector)
        if prediction.entity_types is not None:
            record["span_types"] = [prediction.entity_types.get(span) for span in prediction.candidates]
        if prediction.antecedent_probabilities is not None:
            record["antecedent_probabilities"] = [
                [list(anaphor), [[*antecedent, value] for antecedent, value in distribution.items()]]
                for anaphor, distribution in prediction.antecedent_probabilities.items()
            ]
        return record

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Result:
        """Rebuild a result from the dict that `to_json` returned, or raise `InputError`."""
        try:
            identifiers = get_identifiers(record)
            offsets = record["word_offsets"] and _convert_to_spans(record["word_offsets"])
            document = Document(
                record["document"],
                record["sentence_starts"],
                record["word_speakers"],
                key=get_document_key(identifiers),
                offsets=offsets,
                markup=record.get("markup"),
                turns=tuple(Turn(*turn) for turn in record.get("turns", ())),
                is_chat=record.get("is_chat", False),
            )
            iterations = [
                list(map(_convert_to_spans, clusters))
                for clusters in (*record["iterations"], record["clusters"])
            ]
            confidences = {
                span: confidence
                for spans, values in zip(iterations[-1], record["confidences"], strict=True)
                for span, confidence in zip(spans, values, strict=True)
            }
            candidates = dict(
                zip(_convert_to_spans(record["top_spans"]), record["span_probabilities"], strict=True)
            )
            unread_words = record.get("unread_words", 0)
            distributions = None
            if "antecedent_probabilities" in record:
                distributions = {
                    (start, end): {(first, last): value for first, last, value in distribution}
                    for (start, end), distribution in record["antecedent_probabilities"]
                }
            types = None
            if "span_types" in record:
                types = {
                    span: name for span, name in zip(candidates, record["span_types"], strict=True) if name
                }
            prediction = Prediction(
                document,
                iterations[-1],
                candidates,
                confidences,
                iterations,
                unread_words,
                distributions,
                types,
                tuple(record["document_vector"]) if "document_vector" in record else None,
            )
            return cls(record["text"], prediction, identifiers)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"record must be a dict from Result.to_json, got {reprlib.repr(record)}: {error!r}"
            ) from None

    def to_html_section(self, title: str = "") -> str:
        """Return this result's `<section>`, for a page that has several results."""
        title = title or self.prediction.document.key
        return render_iterations_section(title, self.text, self.prediction, self.clusters)

    def to_html(self, title: str = "") -> str:
        """Return a self-contained HTML page that shows the clusters."""
        return render_page_header(title) + self.to_html_section(title) + PAGE_FOOTER

    def __getstate__(self) -> dict[str, Any]:
        """Omit the cached rewrite, so that a pickle does not name the rewriting classes."""
        return {name: value for name, value in vars(self).items() if name != "_default_rewrite"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Discard the cached clusters, which have no aliases or pronouns in a pickle of version 0.1.0."""
        vars(self).update({name: value for name, value in state.items() if name != "clusters"})

    def _repr_html_(self) -> str:
        # An iframe isolates the page's style sheet and script from the notebook's.
        style = f"width:100%;height:{min(600, 360 + len(self.text) // 2)}px;border:0"
        source = html.escape(self.to_html())
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{source}"></iframe>'

    def __repr__(self) -> str:
        cluster_count = len(self.clusters)
        lines = [f"Result: {cluster_count} cluster{'s' * (cluster_count != 1)} in {len(self.words)} words"]
        lines += [f"  {cluster!r}" for cluster in self.clusters[:_MAX_REPR_CLUSTERS]]
        if cluster_count > _MAX_REPR_CLUSTERS:
            lines.append(f"  and {cluster_count - _MAX_REPR_CLUSTERS} more")
        if self.unread_words:
            lines.append(f"  The last {self.unread_words} words were not read.")
        return "\n".join(lines)


def _convert_to_lists(clusters: Clusters) -> list[list[list[int]]]:
    return [[list(span) for span in spans] for spans in clusters]


def _convert_to_spans(pairs: list[list[int]]) -> list[Span]:
    return [(start, end) for start, end in pairs]
