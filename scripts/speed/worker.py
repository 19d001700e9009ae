"""Benchmark one system in a new process. This also runs in F-coref's environment, without coref_g2gt."""

import json
import resource
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

SHORT_TEXT = "Marta lent Kofi her ladder on Monday. He brought it back to her the next day."


def save_f_coref(output_directory: str) -> None:
    """Save a model with F-coref's published dimensions and random weights, which do not affect its cost."""
    from fastcoref.coref_models.modeling_fcoref import FCorefModel
    from transformers import AutoConfig, AutoTokenizer

    name = "distilbert/distilroberta-base"
    config = AutoConfig.from_pretrained(name)
    config.coref_head = {
        "max_span_length": 30,
        "top_lambda": 0.25,
        "ffnn_size": 1024,
        "max_segment_len": 512,
        "dropout_prob": 0.3,
    }
    model = FCorefModel(config)
    model.mention_start_classifier.bias.data.fill_(-50)  # Otherwise it predicts many random clusters.
    model.save_pretrained(output_directory)
    AutoTokenizer.from_pretrained(name).save_pretrained(output_directory)


def load_system(system: str, model: str, device: str) -> Callable[[Any], Any]:
    """Return a function that maps a text, or a list of texts, to clusters with character offsets."""
    if system == "ours":
        import coref_g2gt

        resolver = coref_g2gt.load(model, device=device)
        return lambda texts: (
            resolver(texts).clusters
            if isinstance(texts, str)
            else [result.clusters for result in resolver.pipe(texts)]
        )
    import spacy
    from fastcoref import FCoref

    peer = FCoref(model, device, spacy.blank("en"), enable_progress_bar=False)
    return lambda texts: [
        result.get_clusters(as_strings=False)
        for result in peer.predict([texts] if isinstance(texts, str) else texts)
    ]


def measure_seconds(resolve: Callable[[Any], Any], texts: Any) -> float:
    """Return the wall-clock seconds that `resolve(texts)` takes."""
    start = time.perf_counter()
    resolve(texts)
    return time.perf_counter() - start


def main(system: str, model: str, device: str, start_time: str, texts_file: str) -> None:
    """Print the measurements as JSON. `start_time` is the Unix time at which the process was launched."""
    resolve = load_system(system, model, device)
    resolve(SHORT_TEXT)
    measurements = {"startup_seconds": time.time() - float(start_time)}
    measurements["latency_seconds"] = statistics.median(
        measure_seconds(resolve, SHORT_TEXT) for _ in range(30)
    )
    measurements["total_seconds"] = measure_seconds(resolve, json.loads(Path(texts_file).read_bytes()))
    measurements["peak_gigabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(json.dumps(measurements))


if __name__ == "__main__":
    save_f_coref(sys.argv[2]) if sys.argv[1] == "save" else main(*sys.argv[1:])
