import re
from collections import defaultdict
from dataclasses import replace

import pytest
from allennlp_models.common.ontonotes import Ontonotes

from coref_g2gt.document import Document, normalise_clusters
from coref_g2gt.errors import InputError
from coref_g2gt.formats import read_documents, write_documents
from tests.formats.helpers import CONLL_BEGIN, CONLL_END, write_and_read_documents
from tests.helpers import REGULAR_WORDS, generate_random_document


def test_reader_parses_ontonotes_columns(tmp_path):
    first, second = write_and_read_documents(
        tmp_path / "a.v4_gold_conll",
        """#begin document (bc/show/00/show_0001); part 000
bc/show/00/show_0001   0   0    Ana   NNP  (TOP(NP*)  -  -  -  Host#1  *  (ARG0*)  *   (4)|(9
bc/show/00/show_0001   0   1  -LRB-  -LRB-        *)  -  -  -  Host#1  *        *  *       9)

bc/show/00/show_0001   0   0    She   PRP     (TOP*)  -  -  -       -  *   (4)
#end document
#begin document (bc/show/00/show_0001); part 001
bc/show/00/show_0001   1   0     /.     .     (TOP*)  -  -  -   Guest  *     -

#end document
""",
    )
    assert (first.key, second.key, first.genre) == ("bc/show/00/show_0001_0", "bc/show/00/show_0001_1", "bc")
    assert first.sentences == [["Ana", "-LRB-"], ["She"]]
    assert first.speakers == ["Host#1", "Host#1", None]
    assert first.clusters == [[(0, 0), (2, 2)], [(0, 1)]]


def test_reader_parses_unnamed_three_column_document(tmp_path):
    bracket = "(place-9-A_%28b%29)"
    text = f"# begin document \n0\tAna\t(15{bracket}\n1\t\t15)\n2\t#\t{bracket}\n# end document"
    (document,) = write_and_read_documents(tmp_path / "GUM_news_x.conll", text)
    assert (document.key, document.genre, document.words) == ("GUM_news_x", "news", ["Ana", "", "#"])
    assert document.clusters == [[(0, 0), (2, 2)], [(0, 1)]]


def test_reader_accepts_empty_last_column(tmp_path):
    row = "d\t0\t0\tAna" + "\t_" * 8 + "\t"
    assert write_and_read_documents(tmp_path / "a.conll", f"{CONLL_BEGIN}{row}\n{row}(3)\n{CONLL_END}")[
        0
    ].clusters == [[(1, 1)]]


def test_duplicate_span_is_kept_in_first_cluster(tmp_path, caplog):
    (document,) = write_and_read_documents(
        tmp_path / "a.conll", f"{CONLL_BEGIN}0\ta\t(7)\n1\tb\t(2)|(7)\n2\tc\t(2)\n{CONLL_END}"
    )
    assert document.clusters == [[(0, 0), (1, 1)], [(2, 2)]]
    assert "removed 1 duplicate spans" in caplog.text


def test_unnamed_documents_get_distinct_keys(tmp_path):
    documents = write_and_read_documents(tmp_path / "a.conll", f"#begin document\n{CONLL_END}" * 3)
    assert [document.key for document in documents] == ["a", "a_1", "a_2"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{CONLL_BEGIN}0\ta\t-\n1\tb\t(1\n2\tc\t-\n{CONLL_END}", r"line 3: '\(1' opens .* never closed"),
        (f"{CONLL_BEGIN}0\ta\t1)\n{CONLL_END}", "line 2: .* never opened"),
        (f"{CONLL_BEGIN}0\ta\t(1 x\n1\tb\t1)\n{CONLL_END}", r"line 3: .* is '\(1 x' on line 2"),
        (f"{CONLL_BEGIN}0\ta\tNNP\n{CONLL_END}", "line 2: 'NNP' is not a coreference label"),
        (f"{CONLL_BEGIN}0\ta\t((1)\n{CONLL_END}", "line 2: .* is not a coreference label"),
        (f"{CONLL_BEGIN}d 0 0 a -\nd 0 -\n{CONLL_END}", "line 3: this row has 3 columns"),
        (f"{CONLL_BEGIN}0\ta\t-\n", "line 1: .* no '#end document'"),
        (f"\n{CONLL_BEGIN}0\ta\t-\n{CONLL_BEGIN}{CONLL_END}", "line 2: .* no '#end document'"),
        ("0\ta\t-\n", "line 1: expected '#begin document'"),
    ],
)
def test_parse_error_reports_file_line_and_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=f"a.conll, {message}"):
        write_and_read_documents(tmp_path / "a.conll", content)


def parse_like_official_scorer(text):
    """Parse the last column in the official scorer's order: single-word, opening, closing brackets."""
    clusters, stacks = defaultdict(list), defaultdict(list)
    begin, *rows, end = filter(None, text.split("\n"))
    assert re.fullmatch(r"#begin document \(.*\);( part \d{3})?", begin)
    assert end == "#end document"
    for word_index, row in enumerate(rows):
        cell = row.split("\t")[-1]
        for label in re.findall(r"\((\d+)\)", cell):
            clusters[label].append((word_index, word_index))
        cell = re.sub(r"\(\d+\)", "", cell)
        for label in re.findall(r"\((\d+)", cell):
            stacks[label].append(word_index)
        for label in re.findall(r"(\d+)\)", cell):
            clusters[label].append((stacks[label].pop(), word_index))
    return normalise_clusters(clusters.values())


def test_output_has_same_clusters_under_official_scorer_rules(tmp_path):
    for seed in range(100):
        document = generate_random_document(seed)
        write_documents([document], tmp_path / "out.conll")
        assert (
            parse_like_official_scorer((tmp_path / "out.conll").read_text(encoding="utf-8"))
            == document.clusters
        )


def test_allennlp_models_parses_output(tmp_path):
    document = Document(
        REGULAR_WORDS, [0], ["Kofi"] * 10, [[(0, 1), (5, 5)], [(0, 3), (2, 3), (3, 3)]], "nw/a_1"
    )
    write_documents([document], tmp_path / "out.conll")
    ((sentence,),) = Ontonotes().dataset_document_iterator(str(tmp_path / "out.conll"))
    assert (sentence.document_id, sentence.words, sentence.speakers) == ("nw/a", REGULAR_WORDS, ["Kofi"] * 10)
    expected = {(label, span) for label, spans in enumerate(document.clusters, 1) for span in spans}
    assert sentence.coref_spans == expected


@pytest.mark.parametrize("intermediate_suffix", ["conll", "conllu", "jsonl"])
def test_conversion_keeps_begin_document_lines(tmp_path, intermediate_suffix):
    headers = [
        "#begin document (a); part 0",
        "#begin document (a); part 001",
        "#begin document (b); ",
        "# begin document 100% c",
        "# begin document ",
    ]
    documents = write_and_read_documents(
        tmp_path / "in.conll", "".join(f"{header}\r\n0\ta\t(1)\r\n#end document\r\n" for header in headers)
    )
    write_documents(documents, tmp_path / f"intermediate.{intermediate_suffix}")
    write_documents(read_documents(tmp_path / f"intermediate.{intermediate_suffix}"), tmp_path / "out.conll")
    assert re.findall(".*begin document.*", (tmp_path / "out.conll").read_text()) == headers
    assert list(read_documents(tmp_path / "out.conll")) == documents


def test_renamed_document_gets_new_begin_document_line(tmp_path):
    (document,) = write_and_read_documents(tmp_path / "a.conll", f"#begin document (a); part 0\n{CONLL_END}")
    write_documents([replace(document, key="b_1")], tmp_path / "out.conll")
    assert (tmp_path / "out.conll").read_text().startswith("#begin document (b); part 001\n")
