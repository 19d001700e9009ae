"""The shipped model, on sentences that any resolver should get right."""

import json
import subprocess
import sys
import tarfile

import pytest

import coref_g2gt
from coref_g2gt import Resolver
from coref_g2gt.archive.files import DEFAULT_ARCHIVE_PATH, WEIGHTS_FILE
from coref_g2gt.loading import load_engine
from scripts.default_model.probes import measure_occupation_links, measure_same_gender_separation
from tests.helpers import (
    REPOSITORY_ROOT,
    STORY_TEXT,
    build_annotated_result,
    get_mention_texts,
    run_cli_subprocess,
)

SENTENCES = (REPOSITORY_ROOT / "tests/cases/sentences.txt").read_text().splitlines()


@pytest.mark.parametrize("annotated_text", SENTENCES)
def test_plain_sentences(default_resolver, annotated_text):
    expected = build_annotated_result(annotated_text)
    result = default_resolver(expected.text)
    assert get_mention_texts(result) == get_mention_texts(expected)
    assert result.prediction.clusters == expected.prediction.clusters


def test_possessive_of_either_gender_links_to_occupation(default_resolver):
    assert [measure_occupation_links(default_resolver, pronoun) for pronoun in ("his", "her")] == [100, 100]


def test_second_person_of_same_gender_is_a_separate_entity(default_resolver):
    assert measure_same_gender_separation(default_resolver) >= 95


def test_they_after_two_people_is_linked_to_neither(default_resolver):
    assert default_resolver("Nadia met Tom. They left.").clusters == []


def test_each_speaker_has_their_own_first_person_cluster(default_resolver):
    sentences = [["I", "finished", "it", "."], ["I", "read", "it", "."], ["I", "agree", "."]] * 2
    result = default_resolver(sentences, speakers=["Raj", "Chloe", "Anna"] * 2)
    indices = [[mention.first_word for mention in c] for c in result.clusters if c[0].text == "I"]
    assert indices == [[0, 11], [4, 15], [8, 19]]


def test_archive_is_small_and_has_one_copy_of_weights():
    assert DEFAULT_ARCHIVE_PATH.stat().st_size <= 45e6
    with tarfile.open(DEFAULT_ARCHIVE_PATH) as archive:
        assert [member.name for member in archive if member.size > 1e6] == [WEIGHTS_FILE]


def test_command_runs_offline_and_writes_no_files(tmp_path, monkeypatch):
    (tmp_path / "story.txt").write_text("Omar bought a kettle. He filled it.")
    (home := tmp_path / "home").mkdir()
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(home), "HOME": str(home), "XDG_CACHE_HOME": str(home)}
    process = run_cli_subprocess("predict", "default", "story.txt", cwd=tmp_path, env=offline)
    assert (process.returncode, process.stderr) == (0, "")
    assert json.loads(process.stdout)["clusters"] == [[[0, 0], [5, 5]], [[2, 3], [7, 7]]]
    assert list(home.iterdir()) == []


def test_import_and_load_have_no_side_effects(tmp_path):
    program = """
import logging, sys
import coref_g2gt
assert "torch" not in sys.modules
import torch
state, threads = torch.get_rng_state(), torch.get_num_threads()
assert coref_g2gt.load(device="cpu")("Ana sang. She bowed.").clusters
assert not {"allennlp", "transformers"} & set(sys.modules)
assert not logging.root.handlers
assert torch.equal(state, torch.get_rng_state()) and threads == torch.get_num_threads()
"""
    process = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert (process.returncode, process.stdout, process.stderr) == (0, "", "")


def test_onnx_encoder_agrees_with_torch(default_resolver):
    torch_resolver = Resolver(*load_engine("default", "cpu", None, overrides='{"model.precision": "fp32"}'))
    expected, actual = torch_resolver(STORY_TEXT).prediction, default_resolver(STORY_TEXT).prediction
    assert actual.clusters == expected.clusters
    assert actual.confidences == pytest.approx(expected.confidences, abs=0.1)


def test_litbank_conventions_have_singletons_and_only_some_kinds_of_entity(default_resolver):
    text = "The old captain lit his pipe. It was still warm. A boy came in."
    assert get_mention_texts(default_resolver(text, conventions="litbank")) == [
        ["The old captain", "his"],
        ["A boy"],
    ]
    assert get_mention_texts(default_resolver(text)) == [["The old captain", "his"], ["his pipe", "It"]]
    assert ["A boy"] in get_mention_texts(default_resolver(text, singletons=True))


def test_result_is_independent_of_thread_count(default_resolver):
    text = " ".join(build_annotated_result(annotated_text).text for annotated_text in SENTENCES) * 2
    assert coref_g2gt.load(device="cpu", threads=1)(text).to_json() == default_resolver(text).to_json()


def test_entities_span_a_long_text(default_resolver):
    scenes = [
        "Ingrid Solberg opened the shop early. She swept the floor and counted her coins.",
        "Rain fell on the harbour all afternoon, and the boats stayed in. " * 30,
        "Tomas Berg mended a net on the quay. He whistled while he worked.",
    ]
    result = default_resolver("\n\n".join(scenes * 25))
    people = {cluster.name: [m.text for m in cluster] for cluster in result.clusters}
    assert people["Ingrid Solberg"] == ["Ingrid Solberg", "She", "her"] * 25
    assert people["Tomas Berg"] == ["Tomas Berg", "He", "he"] * 25
