"""The spaCy component. spaCy imports this module through an entry point, so it must import quickly."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, tee
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

from coref_g2gt.document import Document
from coref_g2gt.resolver import Resolver, load
from coref_g2gt.results.result import Result
from coref_g2gt.text.normalisation import CHARACTER_NORMALISATION_TABLE
from coref_g2gt.text.segmenter import find_sentence_starts


@Language.factory("coref_g2gt", assigns=["doc.spans"])
class CorefComponent:
    """A pipeline component that stores cluster N, counting from 1, in `doc.spans["PREFIX_N"]`.

    `model` and `device` are passed to `load`, and the prediction options to the resolver.
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str = "default",
        device: str | None = None,
        conventions: str | None = None,
        singletons: bool | None = None,
        threshold: float | None = None,
        prefix: str = "coref_clusters",
    ) -> None:
        self.name = name
        self._model, self._device, self._prefix = model, device, prefix
        self._options: dict[str, Any] = {
            "conventions": conventions,
            "singletons": singletons,
            "threshold": threshold,
        }

    @cached_property
    def resolver(self) -> Resolver:
        """The resolver, which is loaded on first use."""
        return load(self._model, device=self._device)

    def __getstate__(self) -> dict[str, Any]:
        """Exclude the resolver from the pickle, so that each process loads its own copy."""
        return {name: value for name, value in vars(self).items() if name != "resolver"}

    def __call__(self, doc: Doc) -> Doc:
        """Add the clusters to `doc.spans`, replacing those of an earlier run, and return `doc`."""
        return self._set_span_groups(doc, self.resolver(_convert_to_document(doc), **self._options))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 64) -> Iterator[Doc]:
        """Process `docs` lazily, in batches of at most `batch_size`."""
        docs, prefetched_docs = tee(docs)
        documents = map(_convert_to_document, prefetched_docs)
        results = self.resolver.pipe(documents, batch_size=batch_size, **self._options)
        return (self._set_span_groups(doc, result) for result, doc in zip(results, docs, strict=True))

    def _set_span_groups(self, doc: Doc, result: Result) -> Doc:
        key_prefix = f"{self._prefix}_"
        for key in list(doc.spans):
            if key.startswith(key_prefix) and key.removeprefix(key_prefix).isdigit():
                del doc.spans[key]
        token_indices = [token.i for token in doc if not token.is_space]
        for cluster_number, cluster in enumerate(result.clusters, 1):
            key = f"{key_prefix}{cluster_number}"
            spans = [
                doc[token_indices[mention.first_word] : token_indices[mention.last_word] + 1]
                for mention in cluster
            ]
            attrs = {
                "name": cluster.name,
                "kinds": [mention.kind for mention in cluster],
                "confidences": [mention.confidence for mention in cluster],
            }
            doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=spans)
        return doc


def _convert_to_document(doc: Doc) -> Document:
    """Omit the tokens that spaCy creates for extra whitespace, which must not affect the clusters."""
    tokens = [token for token in doc if not token.is_space]
    if doc.has_annotation("SENT_START"):
        word_counts = (sum(not token.is_space for token in sentence) for sentence in doc.sents)
        sentence_starts = list(accumulate(word_counts))
    else:
        offsets = [(token.idx, token.idx + len(token)) for token in tokens]
        sentence_starts = find_sentence_starts(doc.text.translate(CHARACTER_NORMALISATION_TABLE), offsets)
    return Document([token.text for token in tokens], sentence_starts)
