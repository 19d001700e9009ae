import conllu
import pytest

from coref_g2gt.errors import InputError
from coref_g2gt.formats import write_documents
from tests.formats.helpers import write_and_read_documents
from tests.helpers import REGULAR_WORDS, generate_random_document


def format_node(node_id, form, misc="_"):
    return f"{node_id}\t{form}\t_\t_\t_\t_\t0\t_\t_\t{misc}\n"


def test_reader_parses_corefud_attributes_multiword_tokens_and_empty_nodes(tmp_path, caplog):
    text = (
        "# newdoc id = d\n# global.Entity = eid-etype-head\n# speaker = Kofi\n"
        + format_node("1-2", "Ana's")
        + format_node(1, "Ana", "Entity=(e2-object-3(e1-person-1|SpaceAfter=No")
        + format_node(2, "'s", "Entity=e1)")
        + format_node(3, "boat")
        + format_node("3.1", "_", "Entity=(e1-person-1)e2)")
        + "\n"
        + format_node(1, "The", "Entity=(e2[1/2]-object-1)")
        + format_node(2, "er")
        + format_node(3, "boat", "Entity=(e2[2/2]-object-1)")
    )
    (document,) = write_and_read_documents(tmp_path / "a.conllu", text)
    assert document.sentences == [["Ana", "'s", "boat"], ["The", "er", "boat"]]
    assert document.speakers == ["Kofi"] * 3 + [None] * 3
    assert document.clusters == [[(0, 1)], [(0, 2), (3, 5)]]
    assert "dropped 1 mentions that consist only of empty nodes" in caplog.text
    assert "1 discontinuous" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (format_node(1, "a") + "2\tb\n", "line 2: expected 10 columns"),
        (format_node(1, "a", "Entity=(e1"), "line 1: .* never closed"),
        (format_node("x", "a"), "line 1: the ID column .* got 'x'"),
        (format_node("1-2", "a", "Entity=(e1)"), "line 1: .* multiword token 1-2"),
    ],
)
def test_parse_error_reports_file_line_and_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=f"a.conllu, {message}"):
        write_and_read_documents(tmp_path / "a.conllu", content)


def test_conllu_library_parses_output(tmp_path):
    document = generate_random_document(4, 60, REGULAR_WORDS)
    write_documents([document], tmp_path / "out.conllu")
    sentences = conllu.parse((tmp_path / "out.conllu").read_text(encoding="utf-8"))
    assert [[token["form"] for token in sentence] for sentence in sentences] == document.sentences
