import pytest

from coref_g2gt.errors import InputError
from coref_g2gt.formats import read_documents, write_documents
from tests.formats.helpers import get_cluster_texts, write_and_read_documents

GAP_HEADER = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL"
GAP_ROW = 'p-1\t"Ana Ruiz met Lea and she sang.\tshe\t22\tAna Ruiz\t1\tTRUE\tLea\t14\tFALSE\t-'


@pytest.mark.parametrize("text", [f"{GAP_HEADER}\n{GAP_ROW}", f"\ufeff{GAP_HEADER}\r\n{GAP_ROW}\r\n\r\n"])
def test_passage_is_partially_labelled_after_round_trip(tmp_path, text):
    (document,) = write_and_read_documents(tmp_path / "gap.tsv", text)
    assert get_cluster_texts(document) == [["Ana Ruiz", "she"], ["Lea"]]
    write_documents([document], tmp_path / "gap.jsonl")
    assert next(read_documents(tmp_path / "gap.jsonl")).partial


@pytest.mark.parametrize(
    ("value", "replacement", "message"),
    [("22", "21", "Pronoun-offset is 21"), ("TRUE", "yes", "columns.*YES")],
)
def test_invalid_row_reports_line_and_cause(tmp_path, value, replacement, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        write_and_read_documents(tmp_path / "gap.tsv", f"{GAP_HEADER}\n{GAP_ROW.replace(value, replacement)}")
