"""The dataset reader for the baseline."""

from collections.abc import Iterator

from allennlp.data import DatasetReader, Field, Instance, Token, TokenIndexer
from allennlp.data.fields import MetadataField, TextField

from coref_g2gt.dataset_readers.sharding import pad_to_world_size
from coref_g2gt.document import Document
from coref_g2gt.errors import InputError
from coref_g2gt.formats import read_documents
from coref_g2gt.text.normalisation import normalise_word
from coref_g2gt.utils.windows import split_into_windows


@DatasetReader.register("conll2012_words")
class Conll2012WordsReader(DatasetReader):
    """Reads the same formats as `conll2012_graph`. An AllenNLP embedder requires `token_indexers`.

    `max_words` and `max_sentences` split longer documents into excerpts, to bound memory use in training.
    Omit them from the validation reader, because scoring requires whole documents.
    """

    def __init__(
        self,
        token_indexers: dict[str, TokenIndexer] | None = None,
        max_words: int | None = None,
        max_sentences: int | None = None,
        language: str = "en",
        max_instances: int | None = None,
    ) -> None:
        super().__init__(max_instances)
        for name, limit in (("max_words", max_words), ("max_sentences", max_sentences)):
            if limit is not None and limit < 1:
                raise InputError(f"{name} must be at least 1, got {limit}")
        self._token_indexers = token_indexers
        self._language = language
        self._max_words = max_words
        self._max_sentences = max_sentences

    def _read(self, file_path: str) -> Iterator[Instance]:
        return pad_to_world_size(self, self._read_instances(file_path))

    def _read_instances(self, file_path: str) -> Iterator[Instance]:
        for document in read_documents(file_path, language=self._language):
            excerpts = self._split_into_excerpts(document)
            if len(excerpts) <= 1:
                yield self.text_to_instance(document)
                continue
            for word_range in excerpts:
                yield self.text_to_instance(document.slice_words(word_range), is_excerpt=True)

    def _split_into_excerpts(self, document: Document) -> list[range]:
        word_count, sentence_starts = len(document.words), document.sentence_starts
        split_points = sentence_starts[:: self._max_sentences][1:] if self._max_sentences else []
        excerpts = []
        start = 0
        for stop in [*split_points, word_count]:
            excerpts += split_into_windows(
                range(start, stop), self._max_words or word_count, 0, sentence_starts
            )
            start = stop
        return excerpts

    def text_to_instance(self, document: Document, is_excerpt: bool = False) -> Instance:
        """Return an instance with the fields `source`, `is_excerpt` and, given token indexers, `text`."""
        fields: dict[str, Field] = {
            "source": MetadataField(document),
            "is_excerpt": MetadataField(is_excerpt),
        }
        if self._token_indexers:
            # Token indexers fail on an empty document or an empty word.
            tokens = [Token(normalise_word(word) or "-") for word in document.words or [""]]
            fields["text"] = TextField(tokens, self._token_indexers)
        return Instance(fields)
