"""The LangChain and LlamaIndex components, with those libraries' own splitters."""

import pickle

import pytest
from langchain_core.documents import Document as LangChainDocument
from langchain_text_splitters import (
    CharacterTextSplitter,
    RecursiveCharacterTextSplitter,
)
from llama_index.core import Document as LlamaIndexDocument
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.node_parser import MarkdownNodeParser, SentenceSplitter

from coref_g2gt.integrations.langchain_transformer import CorefSplitter
from coref_g2gt.integrations.llama_index_parser import CorefNodeParser

PARAGRAPHS = ["Ingrid Solberg opened a bakery in Bergen.", "She gets up at four, and she never complains."]
TEXT = "\n\n".join(PARAGRAPHS)
EXPECTED_CHUNKS = [PARAGRAPHS[0], "Ingrid Solberg gets up at four, and she never complains."]
MARKDOWN = f"# Bakers\n\n{PARAGRAPHS[0]}\n\n## Hours\n\n    her = 4\n\n{PARAGRAPHS[1]}"


@pytest.mark.parametrize("splitter_class", [RecursiveCharacterTextSplitter, CharacterTextSplitter])
def test_langchain_chunks_stand_alone_and_keep_their_metadata(default_resolver, splitter_class):
    splitter = splitter_class(chunk_size=50, chunk_overlap=0, add_start_index=True)
    documents = [LangChainDocument(TEXT, metadata={"source": "a"}), LangChainDocument("She left.")]
    chunks = CorefSplitter(splitter, default_resolver).split_documents(documents)
    assert [chunk.page_content for chunk in chunks] == [*EXPECTED_CHUNKS, "She left."]
    assert chunks[1].metadata == {"source": "a", "start_index": TEXT.index("She")}
    assert documents[0].page_content == TEXT


def test_langchain_options_reach_the_resolver(default_resolver):
    splitter, documents = (
        RecursiveCharacterTextSplitter(
            ["\n\n(?=#)"], is_separator_regex=True, chunk_size=75, chunk_overlap=0
        ),
        [LangChainDocument(MARKDOWN)],
    )
    _, chunk = CorefSplitter(splitter, default_resolver, markup="markdown").transform_documents(documents)
    assert chunk.page_content == f"## Hours\n\n    her = 4\n\n{EXPECTED_CHUNKS[1]}"
    _, chunk = CorefSplitter(splitter, default_resolver, min_confidence=1).transform_documents(documents)
    assert chunk.page_content.endswith(PARAGRAPHS[1])


def test_llama_index_nodes_stand_alone_and_keep_their_offsets():
    splitter = SentenceSplitter(
        chunk_size=12, chunk_overlap=0, tokenizer=str.split, paragraph_separator="\n\n"
    )
    document = LlamaIndexDocument(text=TEXT)
    first, second = IngestionPipeline(transformations=[CorefNodeParser(splitter=splitter)]).run(
        documents=[document]
    )
    assert [first.text, second.text] == EXPECTED_CHUNKS
    assert TEXT[second.start_char_idx : second.end_char_idx] == PARAGRAPHS[1]
    assert (second.ref_doc_id, second.prev_node.node_id) == (document.id_, first.node_id)


def test_llama_index_parser_pickles_and_reads_markdown():
    parser = pickle.loads(pickle.dumps(CorefNodeParser(splitter=MarkdownNodeParser(), markup="markdown")))
    _, node = parser.get_nodes_from_documents([LlamaIndexDocument(text=MARKDOWN)])
    assert node.text == f"## Hours\n\n    her = 4\n\n{EXPECTED_CHUNKS[1]}"


def test_llama_index_cache_key_depends_on_the_splitter_settings():
    first, second = (
        CorefNodeParser(splitter=SentenceSplitter(chunk_size=size)).to_dict() for size in (300, 400)
    )
    assert (first["splitter"]["chunk_size"], second["splitter"]["chunk_size"]) == (300, 400)
