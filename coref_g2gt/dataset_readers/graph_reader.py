"""The dataset reader for G2GT models."""

from collections.abc import Iterator

from allennlp.data import DatasetReader, Field, Instance
from allennlp.data.fields import MetadataField

from coref_g2gt.archive.encoder_assets import EncoderAssets
from coref_g2gt.dataset_readers.sharding import pad_to_world_size
from coref_g2gt.document import Document
from coref_g2gt.fields.graph_field import GraphField
from coref_g2gt.formats import read_documents
from coref_g2gt.graph.coref_graph import CorefGraph


@DatasetReader.register("conll2012_graph")
class Conll2012GraphReader(DatasetReader):
    """Reads CoNLL-2012, CoNLL-U or jsonlines, from a file, a directory or a glob pattern.

    Each instance is one document. `encoder` selects the word-piece tokenizer, and `language` selects the
    word segmenter for texts that are labelled with character offsets. Both must match the model's settings.
    """

    def __init__(
        self,
        encoder: str,
        language: str = "en",
        max_instances: int | None = None,
        serialization_dir: str | None = None,
    ) -> None:
        super().__init__(max_instances)
        self._language = language
        self._tokenizer = EncoderAssets.load(encoder, serialization_dir).tokenizer

    def _read(self, file_path: str) -> Iterator[Instance]:
        documents = read_documents(file_path, language=self._language)
        return pad_to_world_size(self, map(self.text_to_instance, documents))

    def text_to_instance(self, document: Document) -> Instance:
        """Return an instance with the `source` document, its `pieces`, and the gold `graph` over them."""
        pieces = self._tokenizer(document)
        graph = CorefGraph.from_clusters(pieces.to_piece_clusters(document.clusters))
        fields: dict[str, Field] = {
            "source": MetadataField(document),
            "pieces": MetadataField(pieces),
            "graph": GraphField(graph, len(pieces)),
        }
        return Instance(fields)
