import json
import multiprocessing
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from coref_g2gt.integrations.spacy_component import _convert_to_document

TEXT = "Omar  bought a kettle.\nHe boiled water in it."
EXPECTED_GROUPS = {"coref_clusters_1": ["Omar", "He"], "coref_clusters_2": ["a kettle", "it"]}


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("coref_g2gt")
    return nlp


def get_span_groups(doc):
    return {key: [span.text for span in spans] for key, spans in doc.spans.items()}


def test_clusters_are_stored_as_span_groups(nlp):
    doc = nlp(TEXT)
    assert get_span_groups(doc) == EXPECTED_GROUPS
    assert doc.spans["coref_clusters_1"].attrs["name"] == "Omar"


def test_existing_tokenisation_is_used(nlp):
    words = ["Mary Ann", "sang", "She", "bowed"]
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[True, False, True, False]))
    assert [(span.start, span.end) for span in doc.spans["coref_clusters_1"]] == [(0, 1), (2, 3)]


@pytest.mark.parametrize(
    ("sentence_start", "expected"), [(1, [["Ana"], ["sang", "."]]), (3, [["Ana", "sang"], ["."]])]
)
def test_sentence_boundaries_are_mapped_past_whitespace_tokens(nlp, sentence_start, expected):
    doc = Doc(nlp.vocab, ["Ana", "\n", "sang", "."], sent_starts=[i in (0, sentence_start) for i in range(4)])
    assert _convert_to_document(doc).sentences == expected


def test_pipe_equals_single_calls(nlp):
    texts = [TEXT, "", " \n", "Ana sang. She bowed."] * 3
    expected = [get_span_groups(nlp(text)) for text in texts]
    assert expected[0] == EXPECTED_GROUPS
    assert [get_span_groups(doc) for doc in nlp.pipe(texts, batch_size=5)] == expected


def test_rerun_replaces_only_prefixed_span_groups(nlp):
    doc = nlp.make_doc(TEXT)
    doc.spans["coref_clusters_9"] = doc.spans["7"] = [doc[:1]]
    assert get_span_groups(nlp(doc)) == EXPECTED_GROUPS | {"7": ["Omar"]}


def test_doc_bin_round_trip_preserves_clusters(nlp):
    serialised_docs = DocBin(docs=[nlp(TEXT)]).to_bytes()
    (doc,) = DocBin().from_bytes(serialised_docs).get_docs(spacy.blank("en").vocab)
    assert get_span_groups(doc) == EXPECTED_GROUPS
    assert doc.spans["coref_clusters_2"].attrs["kinds"] == ["noun", "pronoun"]


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_saved_pipeline_runs_in_multiple_processes(nlp, tmp_path, start_method):
    """A forked worker inherits the model without its threads. A spawned one unpickles the component."""
    if start_method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"the platform does not support {start_method}")
    nlp.to_disk(tmp_path / "pipeline")
    program = f"""
import json, multiprocessing, os, spacy
multiprocessing.set_start_method({start_method!r})
forks = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=lambda: forks.append(True))
nlp = spacy.load("pipeline")
docs = [nlp({TEXT!r})]  # Load the model and start its threads before any worker starts.
docs += nlp.pipe([{TEXT!r}] * 4, n_process=2, batch_size=1)
groups = [{{key: [span.text for span in spans] for key, spans in doc.spans.items()}} for doc in docs]
print(json.dumps([len(forks), groups]))
"""
    command = [sys.executable, "-c", program]
    process = subprocess.run(command, cwd=tmp_path, timeout=120, stdout=subprocess.PIPE, check=True)
    assert json.loads(process.stdout) == [2 if start_method == "fork" else 0, [EXPECTED_GROUPS] * 5]
