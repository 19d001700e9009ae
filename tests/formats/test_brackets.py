import pytest

from coref_g2gt.document import Document
from coref_g2gt.errors import InputError
from coref_g2gt.formats import write_documents
from tests.helpers import generate_random_document


@pytest.mark.parametrize("suffix", ["conll", "conllu"])
@pytest.mark.parametrize(
    ("document", "message"),
    [
        (
            Document(list("abcd"), [0], clusters=[[(0, 2), (1, 3)]]),
            r"\[0, 2\] and \[1, 3\] of one cluster cross",
        ),
        (Document(list("abc"), [0], clusters=[[(0, 1), (1, 2)]]), "cross"),
        (Document(["a\tb"], [0]), "has a tab"),
        (Document(["a"], [0], ["x\ny"]), "line break"),
    ],
)
def test_unrepresentable_document_is_rejected_and_existing_file_is_preserved(
    tmp_path, suffix, document, message
):
    path = tmp_path / f"out.{suffix}"
    path.write_text("existing content")
    with pytest.raises(InputError, match=message):
        write_documents([generate_random_document(0), document], path)
    assert path.read_text() == "existing content"
    assert list(tmp_path.iterdir()) == [path]
