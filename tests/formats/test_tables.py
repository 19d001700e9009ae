import csv
import io
import random
from pathlib import Path

import pytest

from coref_g2gt.errors import InputError
from coref_g2gt.formats.tables import parse_table


def read_rows(content, table_format="csv", text_column=None):
    lines = enumerate(io.StringIO(content, newline=""), 1)
    return [row for _, row in parse_table(lines, Path("a"), table_format, text_column)]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_rows_equal_csv_writer_input(delimiter):
    rng = random.Random(0)
    texts = ["a" + "".join(rng.choices(' ",;\nb', k=rng.randrange(9))) for _ in range(300)] + ["a" * 200_000]
    writer = csv.writer(stream := io.StringIO(), delimiter=delimiter)
    writer.writerows([("ID", "Text", "url"), *((index, text, "x") for index, text in enumerate(texts))])
    assert read_rows(stream.getvalue()) == [{"id": str(i), "document": text} for i, text in enumerate(texts)]


@pytest.mark.parametrize(
    "content",
    [
        "sep=;\ntitle;body\nx;Ana, sang\n",
        'Export,\n\n,\nn, Review Text \n1, "Ana, sang"\n,\n',
        'comment,text,\nx,"Ana, sang",,\ncomment,text,\n',
    ],
)
def test_spreadsheet_exports_are_read(content):
    assert read_rows(content) == [{"document": "Ana, sang"}]


def test_text_column_overrides_usual_names():
    assert read_rows("text,notes\na,b\n", text_column="Notes") == [{"document": "b"}]


def test_unquoted_tsv_keeps_quotation_marks():
    texts = ['"Hi," she said.', '"It is open', "Plain.", 'It is closed."', '"Never closed']
    content = "n\ttext\n" + "".join(f"1\t{text}\n" for text in texts)
    assert [row["document"] for row in read_rows(content, "tsv")] == texts


@pytest.mark.parametrize(
    ("row", "message"),
    [("1,Ana, who sang", "has 3 cells"), ("1", "has 1 cells"), ('1,"Hi" she said', "invalid quoting")],
)
def test_invalid_row_does_not_affect_later_rows(row, message):
    error, record = read_rows(f"id,text\n{row}\n2,Hi\n")
    assert message in str(error)
    assert record == {"id": "2", "document": "Hi"}


@pytest.mark.parametrize(
    "content",
    [
        "1,Ana sang.\n2,She bowed.\n",
        "body,comment\na,b\n",
        ",kind,notes\n0,review,Ana sang.\n",
        "kind,notes\nreview,Ana sang.\nx,y\n",
    ],
)
def test_missing_or_ambiguous_text_column_is_rejected(content):
    with pytest.raises(InputError, match="--text-column"):
        read_rows(content)
