import subprocess
import sys

import pytest

from coref_g2gt.formats import read_documents, write_documents
from tests.helpers import REPOSITORY_ROOT, SAMPLE_CONLL_PATH


def run_prepare_corpus(*arguments):
    command = [sys.executable, REPOSITORY_ROOT / "scripts/prepare_corpus.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_statistics_match_conll_line_counts():
    rows = dict(
        line.strip().rsplit(None, 2)[:2]
        for line in run_prepare_corpus("table", SAMPLE_CONLL_PATH).stdout.splitlines()[1:]
    )
    lines = [line for line in SAMPLE_CONLL_PATH.read_text().splitlines() if "\t" in line]
    mention_count = sum(line.split("\t")[-1].count("(") for line in lines)
    assert (rows["Documents"], rows["Words"], rows["Mentions"]) == ("4", str(len(lines)), str(mention_count))
    assert (rows["Clusters"], rows["Coreference links"]) == ("13", str(mention_count - 13))


def test_incomplete_split_is_rejected(tmp_path):
    (tmp_path / "splits.md").write_text(
        "## train\n * GUM_a_x\n * GUM_reddit_z\n## dev\n * GUM_a_x\n * GUM_a_y\n"
    )
    write_documents(read_documents(SAMPLE_CONLL_PATH), tmp_path / "coref/ontogum/conllu/GUM_a_x.conllu")
    process = run_prepare_corpus("ontogum", tmp_path, tmp_path / "out")
    assert process.returncode == 1
    assert "dev: 1 of 2 files are missing" in process.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("corpus", "directory_name", "expected_sizes"),
    [("ontogum", "gum", [177, 30]), ("litbank", "litbank", [80, 10])],
)
def test_public_corpora_have_expected_split_sizes(
    external_data_directory, tmp_path, corpus, directory_name, expected_sizes
):
    checkout = external_data_directory / "corpora" / directory_name
    process = run_prepare_corpus(corpus, checkout, tmp_path)
    assert process.returncode == 0, process.stderr
    assert [
        len(list(read_documents(tmp_path / f"{split}.jsonl"))) for split in ("train", "dev")
    ] == expected_sizes
    assert (tmp_path / "test.jsonl").exists() != ("test: none of its" in process.stderr)
