"""Benchmark the default model against F-coref, from raw text to clusters. docs/speed.md has the method."""

import argparse
import json
import logging
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from coref_g2gt import Resolver
from coref_g2gt.formats import gap
from coref_g2gt.formats.files import read_lines
from coref_g2gt.loading import load_engine
from coref_g2gt.text.segmenter import get_segmenter
from scripts.default_model.measure import reconstruct_raw_text, score_resolver
from scripts.default_model.prepare import read_document_files
from scripts.prepare_corpus import list_ontogum_files

WORKER_PATH = Path(__file__).with_name("worker.py")
CPUID_SHIM_PATH = Path(__file__).with_name("hide_avx512.c")

Measurements = dict[str, float]


def run_worker(
    python: str, system: str, model: str, device: str, texts: list[str], **environment: str
) -> Measurements:
    """Run worker.py under `python`, with extra `environment` variables, and return its measurements."""
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump(texts, file)
        file.flush()
        command = [python, str(WORKER_PATH), system, model, device, str(time.time()), file.name]
        process = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    if process.returncode:
        sys.exit(f"{system} failed:\n{process.stderr}")
    return json.loads(process.stdout.splitlines()[-1])


def benchmark_both_systems(
    args: argparse.Namespace, peer_directory: str, texts: list[str], **environment: str
) -> dict[str, tuple[float, float]]:
    """Return our median and F-coref's for each measurement. Runs alternate, since machine speed drifts."""
    systems = [(sys.executable, "ours", args.model), (args.peer_python, "f-coref", peer_directory)]
    runs = [
        [run_worker(*system, args.device, texts, **environment) for system in systems]
        for _ in range(args.repeats)
    ]
    return {
        name: (
            statistics.median(run[0][name] for run in runs),
            statistics.median(run[1][name] for run in runs),
        )
        for name in runs[0][0]
    }


def print_cost_row(label: str, costs: tuple[float, float], scale: float = 1, digits: int = 1) -> None:
    """Print a table row for our cost and F-coref's, both multiplied by `scale`."""
    ours, peer = costs
    print(
        f"| {label} | {scale * ours:.{digits}f} | {scale * peer:.{digits}f} | {peer / ours:.1f}x |",
        flush=True,
    )


def print_throughput_row(label: str, texts: list[str], seconds: tuple[float, float]) -> None:
    """Print a table row of words per second, from our time and F-coref's on `texts`."""
    word_count = sum(len(get_segmenter("en")(text).words) for text in texts)
    ours, peer = (word_count / value for value in seconds)
    print(f"| {label}, words/s | {ours:,.0f} | {peer:,.0f} | {ours / peer:.1f}x |", flush=True)


def main() -> None:
    """Print the comparison as a Markdown table, followed by the model's accuracy."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory that contains gum/ and gap/")
    parser.add_argument("peer_python", help="the interpreter of an environment with peer-requirements.txt")
    parser.add_argument("--model", default="default")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--avx2", action="store_true", help="also time as on a CPU without AVX-512")
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    paths = list_ontogum_files(args.corpora / "gum")["dev"]
    documents = read_document_files(paths)
    long_texts = [
        reconstruct_raw_text(path, document)[0] for path, document in zip(paths, documents, strict=True)
    ]
    path = args.corpora / "gap/gap-development.tsv"
    short_texts = [passage.text for passage in gap.parse_passages(read_lines(path), path)]

    with tempfile.TemporaryDirectory() as peer_directory:
        subprocess.run([args.peer_python, WORKER_PATH, "save", peer_directory], check=True)
        print("| Measurement | coref_g2gt | F-coref | Improvement |\n| --- | --- | --- | --- |")
        measurements = benchmark_both_systems(args, peer_directory, long_texts)
        print_throughput_row("OntoGUM dev", long_texts, measurements["total_seconds"])
        print_cost_row("Latency for two sentences after warm-up, ms", measurements["latency_seconds"], 1000)
        print_cost_row("Time from process start to first result, s", measurements["startup_seconds"])
        print_cost_row("Peak memory on OntoGUM dev, GB", measurements["peak_gigabytes"], digits=2)
        print_throughput_row(
            f"{len(short_texts):,} GAP passages",
            short_texts,
            benchmark_both_systems(args, peer_directory, short_texts)["total_seconds"],
        )
        if args.avx2:
            library = f"{peer_directory}/hide_avx512.so"
            subprocess.run(["cc", "-shared", "-fPIC", CPUID_SHIM_PATH, "-o", library], check=True)
            measurements = benchmark_both_systems(args, peer_directory, long_texts, LD_PRELOAD=library)
            print_throughput_row(
                "OntoGUM dev, both restricted to AVX2", long_texts, measurements["total_seconds"]
            )
    print()
    for name, overrides in (("as timed", ""), ("in fp32", '{"model.precision": "fp32"}')):
        resolver = Resolver(*load_engine(args.model, args.device, None, overrides=overrides))
        print(f"CoNLL F1 on OntoGUM dev, {name}: {score_resolver(resolver, documents):.2f}")


if __name__ == "__main__":
    main()
