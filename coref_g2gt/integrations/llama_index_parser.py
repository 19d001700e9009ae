"""A LlamaIndex node parser that splits documents into nodes that stand alone."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from llama_index.core.node_parser import NodeParser, SentenceSplitter
from llama_index.core.schema import BaseNode, Document
from pydantic import Field, SerializeAsAny

from coref_g2gt.integrations.chunk_resolution import resolve_split_texts
from coref_g2gt.resolver import load

# The parser holds only the model's name, so that it can be pickled and hashed for the ingestion cache.
_load_resolver = cache(load)


class CorefNodeParser(NodeParser):
    """Split documents with `splitter`, and name in each node the entities that it only has pronouns for.

    A node's `start_char_idx` and `end_char_idx` remain offsets into its original document.
    """

    splitter: SerializeAsAny[NodeParser] = Field(default_factory=SentenceSplitter)
    model: str = Field(default="default", description="The `source` argument of `coref_g2gt.load`.")
    device: str | None = None
    markup: str | None = Field(default=None, description='"markdown" or "html", if the text has that markup.')
    rewrite_options: dict[str, Any] = Field(
        default_factory=dict, description="Keyword arguments of `Result.resolve_chunks`."
    )

    @classmethod
    def class_name(cls) -> str:
        return "CorefNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        chunk_lists = [self.splitter([node], **kwargs) for node in nodes]
        resolved_lists = resolve_split_texts(
            _load_resolver(self.model, device=self.device),
            [node.get_content() for node in nodes],
            [[chunk.get_content() for chunk in chunks] for chunks in chunk_lists],
            self.markup,
            self.rewrite_options,
        )
        for chunks, texts in zip(chunk_lists, resolved_lists, strict=True):
            for chunk, text in zip(chunks, texts, strict=True):
                chunk.set_content(text)
        return [chunk for chunks in chunk_lists for chunk in chunks]

    def _postprocess_parsed_nodes(
        self, nodes: list[BaseNode], parent_doc_map: dict[str, Document]
    ) -> list[BaseNode]:
        # `splitter` has set the offsets and relationships. A search for the rewritten text would move them.
        return nodes
