"""The dataset reader for training on several corpora at once."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from pathlib import Path

from allennlp.common import FromParams
from allennlp.data import DatasetReader, Instance

from coref_g2gt.augmentation.augmenter import Augmenter
from coref_g2gt.augmentation.concatenation import concatenate_unrelated_documents
from coref_g2gt.augmentation.name_substitution import NameSubstituter
from coref_g2gt.dataset_readers.graph_reader import Conll2012GraphReader
from coref_g2gt.errors import InputError
from coref_g2gt.formats import read_documents

_CONCATENATED_DOCUMENT_COUNTS = (2, 2, 3)
_CONCATENATION_CANDIDATE_COUNT = 9


class AugmentationParams(Augmenter, FromParams):
    """An `Augmenter` that AllenNLP can build from a config."""


@dataclass(frozen=True)
class CorpusSource(FromParams):
    """One corpus of a mixture."""

    path: str
    """Relative to the data path that the reader is given."""
    share: float
    """The sampling weight, in documents, relative to the other sources."""
    conventions: str | None = None
    variation: AugmentationParams | None = None
    """Overrides the reader's `variation`."""
    concatenate: bool = False
    """Whether each instance is a concatenation of two or three unrelated documents."""


@DatasetReader.register("corpus_mixture")
class MixtureReader(Conll2012GraphReader):
    """Sample an infinite stream of augmented excerpts, so the data loader needs `batches_per_epoch`.

    Within a source, a document is sampled in proportion to its length.
    """

    def __init__(
        self,
        encoder: str,
        sources: list[CorpusSource],
        variation: AugmentationParams | None = None,
        serialization_dir: str | None = None,
    ) -> None:
        super().__init__(encoder, serialization_dir=serialization_dir)
        # Each worker samples its own stream.
        self.manual_distributed_sharding = self.manual_multiprocess_sharding = True
        self._sources = sources
        # A recovered run has the same seed, but must not sample the same excerpts again.
        self._completed_epoch_count = (
            len(list(Path(serialization_dir).glob("metrics_epoch_*"))) if serialization_dir else 0
        )
        self._augmenter = variation or AugmentationParams()

    def _read(self, file_path: str) -> Iterator[Instance]:
        paths = dict.fromkeys(source.path for source in self._sources)
        corpora = {path: list(read_documents(Path(file_path, path))) for path in paths}
        for source in self._sources:
            if source.concatenate and any(document.partial for document in corpora[source.path]):
                raise InputError(f"concatenate=true needs fully labelled documents, got {source.path!r}")
        cumulative_lengths = {
            path: list(accumulate(len(document.words) for document in corpus))
            for path, corpus in corpora.items()
        }
        shares = [source.share for source in self._sources]
        substituter = NameSubstituter(chain.from_iterable(corpora.values()))
        rng = random.Random(f"{random.random()} {self.get_distributed_info()} {self._completed_epoch_count}")
        while True:
            (source,) = rng.choices(self._sources, shares)
            candidates = rng.choices(
                corpora[source.path],
                cum_weights=cumulative_lengths[source.path],
                k=_CONCATENATION_CANDIDATE_COUNT if source.concatenate else 1,
            )
            augmenter = source.variation or self._augmenter
            excerpts = (augmenter.sample_document(candidate, substituter, rng) for candidate in candidates)
            if source.concatenate:
                document = concatenate_unrelated_documents(
                    excerpts, rng.choice(_CONCATENATED_DOCUMENT_COUNTS)
                )
            else:
                document = next(excerpts)
            yield self.text_to_instance(replace(document, conventions=source.conventions))
