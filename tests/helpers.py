"""Shared test utilities: seeded random documents, annotated results and CLI runners."""

import logging
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from coref_g2gt import Result
from coref_g2gt.commands.main import main
from coref_g2gt.document import Document, find_crossing_spans, normalise_clusters
from coref_g2gt.formats.labelled_text import segment_with_labels
from coref_g2gt.task import Prediction
from scripts.default_model.inline_annotations import parse_inline_annotations

REPOSITORY_ROOT = Path(__file__).parent.parent
SAMPLE_CONLL_PATH = REPOSITORY_ROOT / "fixtures/sample.conll"
STORY_TEXT = (REPOSITORY_ROOT / "fixtures/story.txt").read_text()
TINY_BERT = "google/bert_uncased_L-2_H-128_A-2"
ALLENNLP_EXECUTABLE = str(Path(sys.executable).with_name("allennlp"))

REGULAR_WORDS = ["the", "ferry", "she", "Olsen", "painted", "it", "unbelievably", "Kofi", ".", "his"]
EDGE_CASE_WORDS = [
    "",
    "#",
    "-",
    "_",
    "(",
    ")",
    "(1)",
    "|",
    "New York",
    "-LRB-",
    "/.",
    "\u674e\u96f7",
    "[SEP]",
    "a=b",
]
SPEAKERS = [None, "Kofi", "Marta Ruiz", "Speaker#1", "a|b=c", "100%"]


def mark_slow(*cases):
    """Return `parametrize` cases that only `make test-all` runs."""
    return [pytest.param(case, marks=pytest.mark.slow) for case in cases]


def generate_random_clusters(rng, length, allow_crossing=True, mention_count=None):
    """Return clusters over `length` words, with nested and crossing mentions and singletons.

    `allow_crossing` applies within a cluster. `mention_count` is an upper bound: duplicates are skipped.
    """
    clusters = [[] for _ in range(rng.randint(1, 5))]
    used_spans = set()
    for _ in range(rng.randint(0, length) if mention_count is None else mention_count):
        start = rng.randrange(length)
        span = (start, min(length - 1, start + rng.choice([0, 0, 1, 2, 5])))
        cluster = rng.choice(clusters)
        if span not in used_spans and (allow_crossing or not find_crossing_spans([*cluster, span])):
            used_spans.add(span)
            cluster.append(span)
    return [cluster for cluster in clusters if cluster]


def generate_random_document(seed, length=None, words=REGULAR_WORDS + EDGE_CASE_WORDS, allow_crossing=False):
    """Return a document with random words, sentences, speakers, clusters and key, determined by `seed`."""
    rng = random.Random(seed)
    length = length or rng.randint(1, 40)
    return Document(
        rng.choices(words, k=length),
        [start for start in range(length) if rng.random() < 0.15],
        rng.choices(SPEAKERS, k=length) if seed % 2 else [rng.choice(SPEAKERS)] * length,
        generate_random_clusters(rng, length, allow_crossing),
        rng.choice(["bc/cnn/00/cnn_0001_2", "story", "nw//7_0", "a story (draft)", "x_007", "#1"]),
    )


def run_cli_subprocess(*arguments, cwd=REPOSITORY_ROOT, env=None, stdin=None):
    """Run the installed `allennlp` command in a subprocess, and return the `CompletedProcess`."""
    command = [ALLENNLP_EXECUTABLE, *map(str, arguments)]
    environment = os.environ | (env or {})
    return subprocess.run(command, cwd=cwd, env=environment, input=stdin, capture_output=True, text=True)


def run_cli(*arguments, cwd=REPOSITORY_ROOT):
    """Run the `allennlp` command in this process, which avoids seconds of imports."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["allennlp", *map(str, arguments)])
        patch.setattr(sys, "excepthook", sys.excepthook)
        patch.setenv("ALLENNLP_LOG_LEVEL", "WARNING")
        patch.chdir(cwd)
        # Training replaces the log handlers.
        patch.setattr(logging.root, "handlers", list(logging.root.handlers))
        main()


def get_cli_error(*arguments):
    """Run a command that must exit, and return its error message."""
    with pytest.raises(SystemExit) as exit_info:
        run_cli(*arguments)
    return str(exit_info.value.code)


def extract_code_blocks(page, language):
    """Return the fenced `language` blocks of a Markdown file, whose path is relative to the repository."""
    return re.findall(
        rf"^```{language}\n(.*?)^```", (REPOSITORY_ROOT / page).read_text(), re.DOTALL | re.MULTILINE
    )


def get_mention_texts(result):
    """Return each cluster's mention texts, with whitespace collapsed."""
    return [[" ".join(mention.text.split()) for mention in cluster] for cluster in result.clusters]


def build_annotated_result(annotated_text, earlier_iterations=()):
    """Build a `Result` from text in which `[1 mention]` marks a mention of cluster 1."""
    text, ranges = parse_inline_annotations(annotated_text)
    document, clusters = segment_with_labels(text, ranges)
    clusters = normalise_clusters(clusters)
    probabilities = dict.fromkeys(sorted(span for spans in clusters for span in spans), 1.0)
    return Result(
        text,
        Prediction(document, clusters, probabilities, probabilities, [*earlier_iterations, clusters]),
        {},
    )
