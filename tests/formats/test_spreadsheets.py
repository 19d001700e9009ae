"""Tests of the CSV writer."""

import csv
import io
import random

import pytest

from coref_g2gt.formats.spreadsheets import escape_formula, write_csv


@pytest.mark.parametrize("text", ["=1+1", "+1", "-A1", "@SUM(A1)", "  =1", "\t1", "\r1", "\uff1d1", "\0=1"])
def test_formula_gets_apostrophe(text):
    assert escape_formula(text) == "'" + text


@pytest.mark.parametrize("text", ["", "Jean-Luc", "a = b", "O'Neil", '"Ana"', "Ana; Tom", "two\nlines"])
def test_other_text_is_unchanged(text):
    assert escape_formula(text) == text


@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_cell_is_a_formula_with_any_delimiter(delimiter):
    rng, file = random.Random(0), io.StringIO(newline="")
    texts = ["".join(rng.choices("=+-@a ,;\t\r\n\"'", k=rng.randint(0, 6))) for _ in range(3000)]
    write_csv(file, ["index", "text"], ({"index": index, "text": text} for index, text in enumerate(texts)))
    file.seek(0)
    cells = [cell for row in csv.reader(file, delimiter=delimiter) for cell in row]
    assert len(cells) > len(texts)
    assert [cell for cell in cells if cell.lstrip(" ").startswith(tuple("=+-@"))] == []


def test_numbers_are_not_escaped_and_containers_are_json():
    file = io.StringIO(newline="")
    write_csv(file, ["a", "b", "c"], [{"a": -1, "b": None, "c": ["é"]}])
    assert file.getvalue() == '\ufeffa,b,c\r\n-1,,"[""é""]"\r\n'
