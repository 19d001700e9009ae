"""A LangChain document transformer that splits documents into chunks that stand alone."""

from collections.abc import Iterable, Sequence
from typing import Any

from langchain_core.documents import BaseDocumentTransformer, Document

from coref_g2gt.integrations.chunk_resolution import resolve_split_texts
from coref_g2gt.resolver import Resolver, load


class CorefSplitter(BaseDocumentTransformer):
    """Split documents with `splitter`, and name in each chunk the entities that it only has pronouns for.

    Args:
        splitter: Any LangChain text splitter. The chunks keep the metadata that it gives them.
        resolver: The default model is loaded if this is None.
        markup: "markdown" or "html", if the documents' text has that markup.
        rewrite_options: Keyword arguments of `Result.resolve_chunks`, such as `min_confidence`.
    """

    def __init__(
        self,
        splitter: BaseDocumentTransformer,
        resolver: Resolver | None = None,
        *,
        markup: str | None = None,
        **rewrite_options: Any,
    ) -> None:
        self._splitter = splitter
        self._resolver = resolver or load()
        self._markup = markup
        self._rewrite_options = rewrite_options

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> list[Document]:
        """Return the resolved chunks of all `documents`, in order."""
        chunk_lists = [self._splitter.transform_documents([document], **kwargs) for document in documents]
        resolved_lists = resolve_split_texts(
            self._resolver,
            [document.page_content for document in documents],
            [[chunk.page_content for chunk in chunks] for chunks in chunk_lists],
            self._markup,
            self._rewrite_options,
        )
        return [
            chunk.model_copy(update={"page_content": text})
            for chunks, texts in zip(chunk_lists, resolved_lists, strict=True)
            for chunk, text in zip(chunks, texts, strict=True)
        ]

    def split_documents(self, documents: Iterable[Document]) -> list[Document]:
        """Call `transform_documents`, under the name that LangChain's splitters use."""
        return self.transform_documents(list(documents))
