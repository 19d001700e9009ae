import gzip
import io
import tarfile
import zipfile

import pytest

from coref_g2gt.errors import InputError
from coref_g2gt.formats.detection import open_input

CONLLU_ROW = "1\tAna\t_\t_\t_\t_\t0\t_\t_\t_"


@pytest.mark.parametrize(
    ("name", "content", "expected_format"),
    [
        ("a", '{ "document": "Hi"}', "jsonl"),
        ("a.TXT", '{"document": "Hi"}', "jsonl"),
        ("a.json", '{"document": "Hi"}\n{"document": "Hi"}', "jsonl"),
        ("a.jsonl", '{"document": "Hi",\n{"document": "Hi"}', "jsonl"),
        ("a.jsonl", '["Ana", "sang"]', "jsonl"),
        ("a.jsonl", '{\n "document": "Hi"\n}', "json"),
        ("a", '{"id": 1,\n "document": "Hi"}', "json"),
        ("a.txt", '[\n {\n  "document": "Hi"\n }\n]', "json"),
        ("a", '["One text.", "Another text."]', "json"),
        ("a.json", "[1]", "json"),
        ("a", "{Draft} Ana sang.", "text"),
        ("a", '{"Hello," she said.}', "text"),
        ("a", '["Hello"] she said.', "text"),
        ("a", "[Draft] Ana sang.", "text"),
        ("a", "", "text"),
        ("a.txt", "# Comment\n#begin document (a);", "conll"),
        ("a.txt", "d 0 0 Ana NNP * (1)", "conll"),
        ("a.conll", "# newdoc id = a", "conllu"),
        ("a.txt", f"# text = Ana\n{CONLLU_ROW}", "conllu"),
        ("a.tsv", CONLLU_ROW, "conllu"),
        ("a.conllu", "# text = Hi", "conllu"),
        ("a.tsv", "ID\tText\tPronoun\tPronoun-offset", "gap"),
        ("a.txt", "id\tText\n1\tHi", "tsv"),
        ("a", '"id";"body"\n1;Hi', "csv"),
        ("a", "Text, image and sound were logged", "text"),
        ("a.md", "# Title\nAna sang.", "markdown"),
        ("a", "<!DOCTYPE html>", "html"),
        ("a.xhtml", '<?xml version="1.0"?>', "html"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000", "text"),
        ("a", "BMW and MZ built motorcycles.", "text"),
    ],
)
def test_detected_format_and_returned_content(tmp_path, name, content, expected_format):
    content = f" \n{content}\n\n"
    (tmp_path / name).write_text(content)
    file_format, fragments = open_input(tmp_path / name)
    assert (file_format, "".join(text for _, text in fragments)) == (expected_format, content)


def create_zip_content():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "Ana sang.")
    return stream.getvalue()


def create_tar_content():
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "format_name"),
    [
        ("a.txt", b"%PDF-1.4\n", "PDF"),
        ("a.txt.gz", gzip.compress(b"{\\rtf1 Ana}"), "RTF"),
        ("a.DOCX", create_zip_content(), "Word,"),
        ("a.xlsx", create_zip_content(), "Excel,"),
        ("a.jsonl", create_zip_content(), "ZIP"),
        ("a", create_tar_content(), "tar"),
        ("a.jsonl", gzip.compress(b"{}"), "gzip"),
        ("a.csv", "text\nAna".encode("utf-16"), "UTF-16"),
        ("a.xml", b'<?xml version="1.0"?>', "XML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unsupported_format_is_rejected_by_name(tmp_path, name, content, format_name):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: the format is {format_name}"):
        open_input(tmp_path / name)
