"""Measure the default model's time and peak memory as a function of document length."""

import argparse
import sys
from pathlib import Path

from matplotlib.figure import Figure

from coref_g2gt.formats.files import read_text
from coref_g2gt.text.segmenter import get_segmenter
from scripts.speed.benchmark import run_worker

FRACTIONS = (0.01, 0.1, 0.3, 1)


def main() -> None:
    """Print a Markdown table for prefixes of the novel, and plot it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novel", type=Path)
    parser.add_argument("plot", type=Path)
    args = parser.parse_args()
    novel, rows = read_text(args.novel), []
    print("| Fraction of the novel | Words | Seconds | Peak GB |\n| --- | --- | --- | --- |")
    for fraction in FRACTIONS:
        text = novel[: int(fraction * len(novel))]
        word_count = len(get_segmenter("en")(text).words)
        measurements = run_worker(sys.executable, "ours", "default", "cpu", [text])
        seconds, gigabytes = measurements["total_seconds"], measurements["peak_gigabytes"]
        rows.append((word_count / 1000, seconds, gigabytes))
        print(f"| {fraction:.0%} | {word_count:,} | {seconds:.1f} | {gigabytes:.2f} |", flush=True)
    lengths, *columns = zip(*rows, strict=True)
    figure = Figure(figsize=(7, 2.8), layout="constrained")
    for axes, values, label in zip(figure.subplots(1, 2), columns, ("Seconds", "Peak GB"), strict=True):
        axes.plot(lengths, values, marker="o")
        axes.set(xlabel="Thousands of words", ylabel=label, ylim=(0, 1.15 * max(values)))
    figure.savefig(args.plot, dpi=110)


if __name__ == "__main__":
    main()
