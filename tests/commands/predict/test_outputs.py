import conllu
import pytest

from coref_g2gt.formats import read_documents, write_documents
from tests.commands.predict.helpers import get_record_clusters, parse_records, write_story_records
from tests.helpers import SAMPLE_CONLL_PATH


def read_clusters(path):
    return [document.clusters for document in read_documents(path)]


@pytest.mark.parametrize("suffix", ["conll", "conllu", "jsonl", "jsonl.gz"])
def test_output_formats_have_same_clusters(run_predict, tmp_path, suffix):
    input_path = write_story_records(tmp_path / "in.jsonl", 2)
    expected = list(map(get_record_clusters, parse_records(run_predict(input_path))))
    assert len(expected) == 2 and all(expected)
    assert run_predict(input_path, "--output-file", tmp_path / f"out.{suffix}") == ""
    assert read_clusters(tmp_path / f"out.{suffix}") == expected
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", f"out.{suffix}"]


@pytest.mark.parametrize("line_ending", ["\n", "\r\n"])
def test_conll_output_preserves_other_columns(run_predict, tmp_path, line_ending):
    original = SAMPLE_CONLL_PATH.read_text().replace("XX", "NN")
    unlabelled_lines = [
        line.rsplit(None, 1)[0] + "\t-" if line[:1].isalpha() else line for line in original.splitlines()
    ]
    (tmp_path / "in.conll").write_bytes(("\ufeff" + line_ending.join(unlabelled_lines)).encode())
    written = run_predict(tmp_path / "in.conll", "--output-format", "conll")
    (tmp_path / "out.conll").write_text(written)
    assert [line.split()[:-1] for line in written.splitlines()] == [
        line.split()[:-1] for line in unlabelled_lines
    ]
    assert read_clusters(tmp_path / "out.conll") == read_clusters(SAMPLE_CONLL_PATH)


def test_conllu_output_preserves_other_columns(run_predict, tmp_path):
    write_documents(read_documents(SAMPLE_CONLL_PATH), tmp_path / "gold.conllu")
    sentences = conllu.parse((tmp_path / "gold.conllu").read_text())
    for sentence in sentences:
        for token in sentence:
            token.update(lemma="x", misc={"Entity": "(e9)", "SpaceAfter": "No"})
    sentences[0].insert(0, {**sentences[0][0], "id": (1, "-", 2), "misc": None})
    (tmp_path / "in.conllu").write_text("".join(sentence.serialize() for sentence in sentences))
    run_predict(tmp_path / "in.conllu", "--output-file", tmp_path / "out.conllu")
    written = conllu.parse((tmp_path / "out.conllu").read_text())
    for sentence in (*sentences, *written):
        for token in sentence:
            (token["misc"] or {}).pop("Entity", None)
    assert [(s.metadata, list(s)) for s in written] == [(s.metadata, list(s)) for s in sentences]
    assert read_clusters(tmp_path / "out.conllu") == read_clusters(SAMPLE_CONLL_PATH)


def test_relabelling_public_corpora_changes_only_labels(external_data_directory, run_predict, tmp_path):
    for pattern in ("litbank/coref/conll/*", "gum/coref/ontogum/conll/*", "gum/dep/*", "winobias/*conll"):
        input_path = sorted((external_data_directory / "corpora").glob(pattern))[0]
        output_path = tmp_path / ("out.conllu" if input_path.suffix == ".conllu" else "out.conll")
        run_predict(input_path, "--output-file", output_path)
        expected = list(map(get_record_clusters, parse_records(run_predict(input_path))))
        assert read_clusters(output_path) == expected
        input_rows, output_rows = (
            [line.split("\t")[:-1] for line in path.read_text().split("\n") if "\t" in line]
            for path in (input_path, output_path)
        )
        assert output_rows == input_rows != []
