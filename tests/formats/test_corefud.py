"""Tests of CorefUD heads, entity ids, spacing and trees, against udapi."""

import re
from dataclasses import replace

import pytest
import udapi
from udapi.block.corefud.movehead import MoveHead

from coref_g2gt.document import Document
from coref_g2gt.errors import InputError
from coref_g2gt.formats import conllu, read_documents, write_documents
from coref_g2gt.text.mention_heads import find_mention_heads
from tests.formats.helpers import write_and_read_documents
from tests.helpers import REGULAR_WORDS, build_annotated_result, generate_random_document

HEADER = "# newdoc id = d\n# global.Entity = eid-etype-head-other\n"


def format_node(node_id, form, misc="_", parent="_", relation="_", enhanced="_"):
    return f"{node_id}\t{form}\t_\t_\t_\t_\t{parent}\t{relation}\t{enhanced}\t{misc}\n"


def load_with_udapi(text):
    document = udapi.Document()
    document.from_conllu_string(text)
    return document


def get_udapi_heads(udapi_document):
    """Return the head of each mention, in word indices over the whole file."""
    indices = {node: index for index, node in enumerate(udapi_document.nodes)}
    return {
        (indices[mention.words[0]], indices[mention.words[-1]]): indices[mention.head]
        for mention in udapi_document.coref_mentions
    }


def generate_sentence_bound_document(seed):
    document = generate_random_document(seed, words=REGULAR_WORDS)
    spans = [span for cluster in document.clusters for span in cluster]
    starts = [i for i in document.sentence_starts if not any(start < i <= end for start, end in spans)]
    return replace(document, sentence_starts=starts)


@pytest.mark.slow
def test_udapi_reads_output_and_writes_same_entity_values(tmp_path):
    for seed in range(60):
        document = generate_sentence_bound_document(seed)
        text = conllu.format_document(document)
        udapi_document = load_with_udapi(text)
        assert get_udapi_heads(udapi_document) == find_mention_heads(document)
        assert len(udapi_document.coref_entities) == len(document.clusters)
        assert all(len(tree.children) == 1 for tree in udapi_document.trees)
        pattern = r"\tEntity=[^|\n]*"
        assert re.findall(pattern, udapi_document.to_conllu_string()) == re.findall(pattern, text)
        (restored,) = write_and_read_documents(tmp_path / "a.conllu", text)
        assert (restored.mention_heads or {}) == find_mention_heads(document)
        assert restored.dependency_parents is None


def test_entity_and_sentence_ids_are_unique_across_documents(tmp_path):
    document = Document(["Ana", "and", "her", "boat"], [0], clusters=[[(0, 0), (2, 2)], [(2, 3)]], key="d")
    write_documents([document] * 3, tmp_path / "a.conllu")
    assert len(load_with_udapi((tmp_path / "a.conllu").read_text()).coref_entities) == 6


def test_raw_text_keeps_spacing_and_heads(tmp_path):
    text = "The old ferry (Ana's) sank. It wasn't insured."
    prediction = build_annotated_result("[1 The old ferry] (Ana's) sank. [1 It] wasn't insured.").prediction
    output = conllu.format_document(replace(prediction.document, clusters=prediction.clusters, key="d"))
    udapi_document = load_with_udapi(output)
    assert " ".join(tree.text for tree in udapi_document.trees) == text
    assert " ".join(tree.compute_text() for tree in udapi_document.trees) == text
    MoveHead().run(udapi_document)
    assert [mention.head.form for mention in udapi_document.coref_mentions] == ["ferry", "It"]
    (restored,) = write_and_read_documents(tmp_path / "a.conllu", output)
    assert restored.offsets == prediction.document.offsets


def test_reader_applies_spacing_of_multiword_tokens(tmp_path):
    rows = [
        ("1-2", "don't", "SpaceAfter=No"),
        (1, "do"),
        (2, "n't"),
        (3, ","),
        ("4-5", "du"),
        (4, "de"),
        (5, "le"),
    ]
    (document,) = write_and_read_documents(tmp_path / "a.conllu", "".join(format_node(*row) for row in rows))
    assert "# text = don't, de le\n" in conllu.format_document(document)


def test_head_field_counts_empty_nodes_and_skips_gaps(tmp_path):
    text = (
        HEADER
        + format_node(1, "the", "Entity=(e1--3", 2, "det")
        + format_node("1.1", "_", enhanced="2:nmod")
        + format_node(2, "mast", "Entity=e1)", 0, "root")
        + format_node(3, "a", "Entity=(e2[1/2]--2)", 5, "det")
        + format_node(4, "er", "_", 5, "discourse")
        + format_node(5, "spar", "Entity=(e2[2/2]--2)", 2, "appos")
        + "\n"
    )
    (document,) = write_and_read_documents(tmp_path / "a.conllu", text)
    assert document.mention_heads == get_udapi_heads(load_with_udapi(text)) == {(0, 1): 1, (2, 4): 4}
    output = conllu.relabel_lines(text.splitlines(), replace(document, mention_heads={(0, 1): 0}), 2)
    assert get_udapi_heads(load_with_udapi(output)) == {(0, 1): 1, (2, 4): 4}
    assert "Entity=(e2000001--3\n" in output


def test_conversion_keeps_annotated_heads_and_tree(tmp_path):
    text = (
        HEADER + format_node(1, "a", "Entity=(e1--1", 2, "det") + format_node(2, "b", "Entity=e1)", 0, "root")
    )
    (document,) = write_and_read_documents(tmp_path / "a.conllu", text)
    udapi_document = load_with_udapi(conllu.format_document(document))
    assert get_udapi_heads(udapi_document) == {(0, 1): 0}
    assert [node.parent.ord for node in udapi_document.nodes] == [2, 0]


@pytest.mark.parametrize("head", ["0", "2", "x"])
def test_invalid_head_field_is_rejected(tmp_path, head):
    with pytest.raises(InputError, match=f"line 3: the head .* from 1 to 1, got '{head}'"):
        write_and_read_documents(tmp_path / "a.conllu", HEADER + format_node(1, "a", f"Entity=(e1--{head})"))


def test_invalid_head_column_is_ignored_with_warning(tmp_path, caplog):
    (document,) = write_and_read_documents(tmp_path / "a.conllu", format_node(1, "a", "_", 7, "det"))
    assert document.dependency_parents is None
    assert "ignored the HEAD column of 1 sentences" in caplog.text


def test_cross_sentence_mention_is_written_with_warning(caplog):
    conllu.format_document(Document(["a", "b"], [0, 1], clusters=[[(0, 1)]]))
    assert "1 mentions cross a sentence boundary" in caplog.text


def test_heads_from_gum_trees_agree_with_udapi(external_data_directory):
    mention_count = agreement_count = 0
    for path in (external_data_directory / "corpora/gum/dep").glob("*.conllu"):
        (document,) = read_documents(path)
        output = conllu.relabel_lines(path.read_text(encoding="utf-8").splitlines(), document)
        expected = load_with_udapi(output)
        for mention in expected.coref_mentions:
            mention.head = mention.words[0]
        MoveHead().run(expected)
        heads = get_udapi_heads(load_with_udapi(output))
        mention_count += len(heads)
        agreement_count += len(heads.items() & get_udapi_heads(expected).items())
    # udapi also consults enhanced dependencies if a mention is not a subtree.
    assert agreement_count > 0.995 * mention_count > 0
