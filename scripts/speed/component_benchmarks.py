"""Benchmark file I/O, commands, integrations and architectures, on OntoGUM and a novel."""

import argparse
import json
import logging
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
from allennlp.common import Params
from allennlp.data import Batch, DatasetReader, Vocabulary
from allennlp.models import Model

import coref_g2gt.plugin
from coref_g2gt.augmentation.concatenation import concatenate_documents
from coref_g2gt.commands.train import configure_malloc_thresholds
from coref_g2gt.document import Document, find_crossing_spans
from coref_g2gt.formats import read_documents, write_documents
from coref_g2gt.formats.files import read_text
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.inference.onnx_runtime import OnnxTransformer
from coref_g2gt.task import Task
from scripts.default_model.prepare import HELD_OUT_NOVEL, read_document_files
from scripts.local_ray import start_local_cluster
from scripts.prepare_corpus import list_ontogum_files

Rows = Iterator[tuple[str, str]]
"""A benchmark's table rows, as (label, formatted measurement)."""


def measure_seconds(function: Callable[..., Any], *arguments: Any) -> float:
    """Return the wall-clock duration of a call, including the consumption of an iterator that it returns."""
    start = time.perf_counter()
    result = function(*arguments)
    if isinstance(result, Iterator):
        list(result)
    return time.perf_counter() - start


def format_throughput(documents: list[Document], duration: float) -> str:
    """Format the words per second, for `documents` processed in `duration` seconds."""
    return f"{sum(len(document.words) for document in documents) / duration:,.0f}"


def run_allennlp(*arguments: Any) -> None:
    """Run the `allennlp` command in a subprocess, and discard its output."""
    command = [Path(sys.executable).with_name("allennlp"), *arguments]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def write_texts(documents: list[Document], path: Path) -> list[str]:
    """Write each document's words as raw text to a JSON lines file, and return the texts."""
    texts = [" ".join(document.words) for document in documents]
    path.write_text("".join(json.dumps({"document": text}) + "\n" for text in texts))
    return texts


def benchmark_file_io(documents: list[Document], corpora: Path, temporary_directory: Path) -> Rows:
    """Time the writing and reading of each format, `allennlp score` and `allennlp --help`."""
    # Bracket notation cannot represent the few OntoGUM clusters that have crossing spans.
    writable_documents = [
        replace(document, clusters=[spans for spans in document.clusters if not find_crossing_spans(spans)])
        for document in documents
    ]
    for suffix in ("conll", "conllu", "jsonl"):
        path = temporary_directory / f"documents.{suffix}"
        durations = (
            measure_seconds(write_documents, writable_documents, path),
            measure_seconds(read_documents, path),
        )
        yield (
            f"Write, read {suffix}",
            ", ".join(format_throughput(writable_documents, value) for value in durations) + " words/s",
        )
    key = concatenate_documents(documents * 5)
    halves = [part for spans in key.clusters for part in (spans[: len(spans) // 2], spans[len(spans) // 2 :])]
    write_documents([key], temporary_directory / "key.jsonl")
    write_documents(
        [replace(key, clusters=[spans for spans in halves if spans])], temporary_directory / "response.jsonl"
    )
    duration = measure_seconds(
        run_allennlp, "score", temporary_directory / "key.jsonl", temporary_directory / "response.jsonl"
    )
    yield f"`allennlp score`, {sum(map(len, key.clusters)):,} mentions in one document", f"{duration:.1f} s"
    yield "`allennlp --help`", f"{measure_seconds(run_allennlp, '--help'):.2f} s"


def benchmark_predict_command(documents: list[Document], corpora: Path, temporary_directory: Path) -> Rows:
    """Compare `allennlp predict` with `resolver.pipe`."""
    texts, resolver = (
        write_texts(documents, temporary_directory / "texts.jsonl"),
        coref_g2gt.load(device="cpu"),
    )
    write_texts([documents[0].slice_words(range(10))], temporary_directory / "short.jsonl")
    startup_seconds, total_seconds = (
        measure_seconds(
            run_allennlp, "predict", "default", temporary_directory / f"{name}.jsonl", "--device", "cpu"
        )
        for name in ("short", "texts")
    )
    duration = measure_seconds(lambda: [result.clusters for result in resolver.pipe(texts)])
    yield "`resolver.pipe` on OntoGUM train", f"{duration:.1f} s"
    yield "`allennlp predict` on the same", f"{total_seconds:.1f} s, of which start-up {startup_seconds:.1f}"


def benchmark_encoder_overhead(documents: list[Document], corpora: Path, temporary_directory: Path) -> Rows:
    """Measure the fraction of prediction time that is spent outside the encoder."""
    resolver, forward, encoder_durations = coref_g2gt.load(device="cpu", threads=1), OnnxTransformer._run, []

    def run_timed(*arguments: Any) -> Any:
        start, states = time.perf_counter(), forward(*arguments)
        encoder_durations.append(time.perf_counter() - start)
        return states

    resolver("Warm up.")
    with patch.object(OnnxTransformer, "_run", run_timed):
        total = measure_seconds(
            lambda: [resolver(" ".join(document.words)).clusters for document in documents[::6]]
        )
    yield (
        "Fraction of prediction time outside the encoder, on one thread",
        f"{1 - sum(encoder_durations) / total:.0%}",
    )


def benchmark_novel_output(documents: list[Document], corpora: Path, temporary_directory: Path) -> Rows:
    """Time the rewriting and the HTML report of a novel."""
    result = coref_g2gt.load(device="cpu")(read_text(corpora / f"litbank/original/{HELD_OUT_NOVEL}.txt"))
    yield (
        "Resolved text, HTML of a novel",
        f"{measure_seconds(result.rewrite):.1f} s, {measure_seconds(result.to_html):.1f} s",
    )


def benchmark_memory_growth(documents: list[Document], corpora: Path, temporary_directory: Path) -> Rows:
    """Measure the growth of resident memory over 10,000 calls that each contain a new word."""
    resolver, resident_megabytes = coref_g2gt.load(device="cpu"), []
    sentences = [" ".join(words[:12]) for document in documents for words in document.sentences]
    for call in range(1, 10_001):
        resolver(f"{sentences[call % len(sentences)]} word{call}")
        if call in (1000, 10_000):
            resident_megabytes.append(
                int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6
            )
    yield (
        "Growth of memory from call 1,000 to call 10,000",
        f"{resident_megabytes[1] - resident_megabytes[0]:.0f} MB",
    )


def benchmark_ray_workers(documents: list[Document], corpora: Path, temporary_directory: Path) -> Rows:
    """Measure the Ray stage's throughput with one and with two workers."""
    (temporary_directory / "ray").mkdir()
    for index in range(8):
        write_texts(documents[index::8], temporary_directory / f"ray/{index}.jsonl")
    with start_local_cluster():
        from coref_g2gt.integrations.ray_stage import read_jsonlines, resolve_dataset

        texts = read_jsonlines(str(temporary_directory / "ray")).materialize()
        for workers in (1, 2):
            duration = measure_seconds(resolve_dataset(texts, workers=workers, batch_size=8).materialize)
            yield (
                f"Ray, workers: {workers}, start-up included",
                f"{format_throughput(documents, duration)} words/s",
            )


def run_training_step(model: Model, batch: dict[str, Any]) -> None:
    """Run the forward and the backward pass on one batch."""
    model(**batch)["loss"].backward()


def benchmark_architectures(documents: list[Document], corpora: Path, temporary_directory: Path) -> Rows:
    """Time each architecture untrained, with the candidates per word fixed at a trained model's rate."""
    configure_malloc_thresholds()
    sample, placeholder_variables = documents[::45], dict.fromkeys(["COREF_TRAIN_DATA", "COREF_DEV_DATA"], "")
    for name in ("truncated", "overlap", "reduced", "reduced_light", "baseline"):
        config = Params.from_file(f"training_config/ontogum/{name}.jsonnet", ext_vars=placeholder_variables)
        if name != "baseline":
            config["model"]["candidates"] = {"threshold": 0, "per_word": 0.25}
        if name == "reduced":
            config["model"]["architecture"]["soft_target"] = 0
        reader = DatasetReader.from_params(config["dataset_reader"])
        model = Model.from_params(config["model"], vocab=Vocabulary())
        batches = [Batch([reader.text_to_instance(document)]).as_tensor_dict() for document in sample]
        run_training_step(model, batches[0])
        training_seconds = sum(measure_seconds(run_training_step, model, batch) for batch in batches)
        prediction_seconds = measure_seconds(model.eval().predict, list(map(Task, sample)), reader)
        yield (
            f"Train, predict: {name}",
            f"{format_throughput(sample, training_seconds)},"
            f" {format_throughput(sample, prediction_seconds)} words/s",
        )
        if name == "overlap":
            yield benchmark_graph_attention(model, sample[0])


def benchmark_graph_attention(model: Any, document: Document) -> tuple[str, str]:
    """Compare the encoder's time on one window with the gold graph and with an empty graph."""
    pieces, encoder = model.network_engine.tokenizer(document), model.network.encoder
    window = pieces.split_into_windows(510, 0)[0]
    graph = CorefGraph.from_clusters(pieces.to_piece_clusters(document.clusters)).get_subgraph(window)
    with torch.inference_mode():
        durations = [
            [
                measure_seconds(encoder.encode_window, pieces, window, input_graph)
                for input_graph in (graph, CorefGraph())
            ]
            for _ in range(20)
        ]
    graph_seconds, empty_graph_seconds = map(statistics.median, zip(*durations, strict=True))
    return "A pass with a gold graph, against one with none", f"{graph_seconds / empty_graph_seconds:.2f}x"


BENCHMARKS = {
    function.__name__.removeprefix("benchmark_"): function
    for function in (
        benchmark_file_io,
        benchmark_predict_command,
        benchmark_encoder_overhead,
        benchmark_novel_output,
        benchmark_memory_growth,
        benchmark_ray_workers,
        benchmark_architectures,
    )
}


def main() -> None:
    """Print the selected benchmarks as Markdown table rows."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory that contains gum/ and litbank/")
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=list(BENCHMARKS))
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    documents = read_document_files(list_ontogum_files(args.corpora / "gum")["train"])
    with tempfile.TemporaryDirectory() as temporary_directory:
        for name in args.only:
            for label, measurement in BENCHMARKS[name](documents, args.corpora, Path(temporary_directory)):
                print(f"| {label} | {measurement} |", flush=True)


if __name__ == "__main__":
    main()
