import gzip

import pytest

from coref_g2gt.errors import InputError
from coref_g2gt.formats import read_documents, write_documents
from tests.formats.helpers import CONLL_BEGIN, CONLL_END, write_and_read_documents
from tests.helpers import SAMPLE_CONLL_PATH


@pytest.mark.parametrize("suffix", ["conll", "conllu", "jsonl"])
@pytest.mark.parametrize(
    "transform",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n\n" + text.replace("\n", " \n") + "\n\n",
        lambda text: text.rstrip(),
    ],
)
def test_bom_line_endings_and_whitespace_do_not_affect_documents(tmp_path, suffix, transform):
    documents = list(read_documents(SAMPLE_CONLL_PATH))
    write_documents(documents, tmp_path / f"clean.{suffix}")
    text = transform((tmp_path / f"clean.{suffix}").read_text(encoding="utf-8"))
    assert write_and_read_documents(tmp_path / f"saved.{suffix}", text) == documents
    assert write_and_read_documents(tmp_path / "renamed.txt", text) == documents


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.conll",
            f"{CONLL_BEGIN}0\tZo\xeb\t-\n".encode("cp1252"),
            "line 2: invalid UTF-8 .*0xeb at column 5",
        ),
        ("a.conll", f"{CONLL_BEGIN}{CONLL_END}".encode("utf-16"), "the format is UTF-16 text"),
        ("a.conll.gz", gzip.compress(SAMPLE_CONLL_PATH.read_bytes())[:200], "ended before"),
    ],
    ids=["cp1252", "utf-16", "truncated-gzip"],
)
def test_undecodable_file_reports_name_and_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        write_and_read_documents(tmp_path / name, content)
