import sys
from dataclasses import replace

import pytest

from coref_g2gt.errors import InputError
from coref_g2gt.formats import read_documents
from scripts import compare_systems
from tests.helpers import SAMPLE_CONLL_PATH


def test_main_prints_both_tables_and_writes_plot(train_fixture_model, tmp_path, monkeypatch, capsys):
    for system, fixture in (("baseline", "coarse_to_fine"), ("overlap", "g2gt_overlap")):
        (tmp_path / system).symlink_to(train_fixture_model(fixture))
    monkeypatch.setattr("coref_g2gt.scoring.bootstrap.BOOTSTRAP_SAMPLE_COUNT", 200)
    monkeypatch.setattr(
        sys, "argv", ["", str(tmp_path), str(SAMPLE_CONLL_PATH), "--plot", str(tmp_path / "plot.png")]
    )
    capsys.readouterr()
    compare_systems.main()
    missing_line, systems_table, iterations_table = capsys.readouterr().out.strip().split("\n\n")
    assert missing_line.startswith("Not trained: truncated, reduced,")
    system_rows, iteration_rows = (
        [row.split(" | ") for row in table.splitlines()[2:]] for table in (systems_table, iterations_table)
    )
    assert [row[0] for row in system_rows] == ["| baseline", "| overlap"]
    assert [row[1] for row in iteration_rows] == ["2", "3", "4", "5"]
    assert system_rows[1][4].split()[0] == iteration_rows[1][5]  # The fixture is trained with T=3.
    assert float(iteration_rows[1][5]) >= 90
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_additional_seeds_appear_only_in_seeds_table(train_fixture_model, tmp_path, monkeypatch, capsys):
    runs = {"overlap": "g2gt_overlap", "overlap_seed2": "g2gt_overlap"}
    for name, fixture in runs.items():
        (tmp_path / name).symlink_to(train_fixture_model(fixture))
    monkeypatch.setattr("coref_g2gt.scoring.bootstrap.BOOTSTRAP_SAMPLE_COUNT", 200)
    monkeypatch.setattr(sys, "argv", ["", str(tmp_path), str(SAMPLE_CONLL_PATH), "--systems", *runs])
    capsys.readouterr()
    compare_systems.main()
    systems_table, iterations_table, seeds_table = (
        [row.strip("| ").split(" | ") for row in table.splitlines()[2:]]
        for table in capsys.readouterr().out.strip().split("\n\n")
    )
    assert {row[0] for row in systems_table + iterations_table} == {"overlap"}
    # Pooling identical runs gives the same scores.
    assert seeds_table == [
        [name, iterations_table[0][5], *iterations_table[1][5:]] for name in (*runs, "pooled")
    ]


def test_cache_is_keyed_by_archive_and_documents(train_fixture_model, tmp_path):
    documents = list(read_documents(SAMPLE_CONLL_PATH))
    cache_path, missing_archive = tmp_path / "counts.json", tmp_path / "missing.tar.gz"
    unlabelled = [replace(document, clusters=[]) for document in documents]

    def get_counts(archive, documents):
        return {
            iterations: counts.tolist()
            for iterations, counts in compare_systems.load_or_compute_counts(
                archive, cache_path, documents, -1
            ).items()
        }

    overlap, baseline = (
        train_fixture_model(name) / "model.tar.gz" for name in ("g2gt_overlap", "coarse_to_fine")
    )
    overlap_counts = get_counts(overlap, documents)
    assert get_counts(missing_archive, documents) == overlap_counts
    with pytest.raises(InputError, match="other documents"):
        get_counts(missing_archive, unlabelled)
    baseline_counts = get_counts(baseline, documents)
    assert list(baseline_counts) == [compare_systems.AS_TRAINED]
    assert get_counts(baseline, unlabelled) != baseline_counts
