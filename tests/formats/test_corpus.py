import pytest

from coref_g2gt.document import Document
from coref_g2gt.errors import InputError
from coref_g2gt.formats import read_documents, write_documents
from tests.formats.helpers import CONLL_END, write_and_read_documents
from tests.helpers import generate_random_document


@pytest.mark.parametrize("suffix", ["conll", "conllu", "jsonl", "v4_gold_conll.gz", "conllu.gz", "jsonl.gz"])
def test_round_trip_preserves_documents(tmp_path, suffix):
    documents = [generate_random_document(seed, allow_crossing="json" in suffix) for seed in range(300)]
    documents.insert(7, Document([], [], key="empty"))
    write_documents(documents, tmp_path / f"corpus.{suffix}")
    assert list(read_documents(tmp_path / f"corpus.{suffix}")) == documents


def test_directory_and_glob_search_skips_hidden_and_duplicate_files(tmp_path):
    names = [
        "b/2.v4_gold_conll",
        "b/2.v4_auto_conll",
        "a/1.conll",
        "c/3.v4_auto_conll",
        "a/._1.conll",
        "README",
    ]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"#begin document ({name});\n{CONLL_END}")
    expected_keys = ["a/1.conll", "b/2.v4_gold_conll", "c/3.v4_auto_conll"]
    assert [document.key for document in read_documents(tmp_path)] == expected_keys
    assert [document.key for document in read_documents(f"{tmp_path}/**/*_conll")] == expected_keys[1:]
    with pytest.raises(InputError, match="no such file"):
        list(read_documents(tmp_path / "*.conllu"))


@pytest.mark.parametrize("name", ["a.conll", "a.conllu", "a.jsonl"])
def test_blank_file_is_rejected(tmp_path, name):
    with pytest.raises(InputError, match=f"{name}: no documents found"):
        write_and_read_documents(tmp_path / name, "\n")


@pytest.mark.parametrize("name", ["a.json", "a.txt"])
def test_unsupported_output_suffix_is_rejected(tmp_path, name):
    with pytest.raises(InputError, match=f"destination must end in .*{name}"):
        write_documents([], tmp_path / name)
