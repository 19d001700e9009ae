"""Tests of the readers on public corpora, against independently computed counts."""

import re

import pytest

from coref_g2gt.formats import read_documents
from coref_g2gt.graph.coref_graph import CorefGraph


@pytest.mark.parametrize(
    "directory",
    [
        "gum/coref/ontogum/conllu",
        "gum/coref/ontogum/conll",
        "gum/coref/gum",
        "gum/dep",
        "litbank/coref",
        "winobias",
    ],
)
def test_reader_loads_every_word_and_mention(external_data_directory, directory):
    word_count = mention_count = 0
    for path in (external_data_directory / "corpora" / directory).rglob("*?conll*"):
        for row in path.read_text(encoding="utf-8").split("\n") if path.is_file() else ():
            if path.suffix == ".conllu":
                word_count += bool(re.match(r"\d+\t", row))
                mention_count += "".join(re.findall(r"[\t|]Entity=([^|]*)", row)).count("(")
            elif row and not row.startswith("#"):
                word_count += 1
                mention_count += row.split("\t")[-1].count("(")
    documents = list(read_documents(external_data_directory / "corpora" / directory))
    assert sum(len(document.words) for document in documents) == word_count > 0
    assert sum(sum(map(len, d.clusters)) + d.repeated_mentions for d in documents) == mention_count > 0
    for document in documents:
        assert CorefGraph.from_clusters(document.clusters).clusters == document.clusters


def test_ontogum_conll_and_conllu_have_same_clusters(external_data_directory):
    directory = external_data_directory / "corpora/gum/coref/ontogum"
    documents = list(read_documents(directory / "conll"))
    assert any(document.clusters for document in documents)
    for document in documents:
        (conllu_document,) = read_documents(directory / "conllu" / f"{document.key}.conllu")
        assert document.clusters == conllu_document.clusters


@pytest.mark.parametrize(
    ("path", "expected_count"), [("gap/gap-validation.tsv", 454), ("tne/train.jsonl.gz", 3988)]
)
def test_character_labelled_corpus_has_published_size(external_data_directory, path, expected_count):
    assert len(list(read_documents(external_data_directory / "corpora" / path))) == expected_count
