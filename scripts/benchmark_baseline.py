"""Benchmark our baseline against allennlp-models' `coref` (the peer), with the BERT-base hyperparameters.

Both have random task weights, on which neither's cost depends. Each measurement runs in a new process,
after a warm-up. On a CPU, memory is the process's peak resident set size; on a GPU, it is the peak tensor
allocation. "ours, auto" is compared with the peer's best results, and the other rows with its fp32 results.
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from typing import Any

import torch
from allennlp.common import Params
from allennlp.data import Batch, DatasetReader, Instance, Vocabulary
from allennlp.models import Model
from allennlp.nn.util import move_to_device
from allennlp_models.coref import ConllCorefReader  # noqa: F401
from transformers import AutoConfig

import coref_g2gt.plugin  # noqa: F401
from coref_g2gt.document import Document
from coref_g2gt.formats import read_documents
from coref_g2gt.task import Task

PEER = "allennlp-models"
SEGMENT_SIZE = 128
HIDDEN_SIZE = 3000
FEATURE_SIZE = 20
DROPOUT = 0.3
MAX_SPAN_WIDTH = 30


def build_peer_config(encoder: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the reader and model configs of allennlp-models' `coref`."""
    encoder_size = AutoConfig.from_pretrained(encoder).hidden_size
    span_size = 3 * encoder_size + FEATURE_SIZE
    transformer = {
        "type": "pretrained_transformer_mismatched",
        "model_name": encoder,
        "max_length": SEGMENT_SIZE,
    }
    feedforward = {"num_layers": 1, "hidden_dims": HIDDEN_SIZE, "activations": "relu", "dropout": DROPOUT}
    reader = {
        "type": "coref",
        "max_span_width": MAX_SPAN_WIDTH,
        "token_indexers": {"tokens": dict(transformer)},
    }
    return reader, {
        "type": "coref",
        "text_field_embedder": {"token_embedders": {"tokens": transformer}},
        "context_layer": {"type": "pass_through", "input_dim": encoder_size},
        "mention_feedforward": feedforward | {"input_dim": span_size},
        "antecedent_feedforward": feedforward | {"input_dim": 3 * span_size + FEATURE_SIZE},
        "feature_size": FEATURE_SIZE,
        "max_span_width": MAX_SPAN_WIDTH,
        "spans_per_word": 0.4,
        "max_antecedents": 50,
        "coarse_to_fine": True,
        "inference_order": 2,
        "lexical_dropout": 0.0,
    }


def build_baseline_config(encoder: str, precision: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the reader and model configs of our baseline."""
    model = {"type": "coarse_to_fine", "encoder": encoder, "segment": SEGMENT_SIZE, "precision": precision}
    return {"type": "conll2012_words"}, model | {"ranker": {"genres": ["news"]}}


def run_benchmark(
    system: str, precision: str, task: str, encoder: str, documents: list[Document], device: torch.device
) -> tuple[float, float]:
    """Return words per second and peak gigabytes.

    The task "predict" is timed from words, and "train" from indexed instances.
    """
    reader_config, model_config = (
        build_peer_config(encoder) if system == PEER else build_baseline_config(encoder, precision)
    )
    reader = DatasetReader.from_params(Params(reader_config))
    # The peer would keep a checkpoint's fp16 weights as fp16, and its other layers as fp32.
    model = Model.from_params(Params(model_config), vocab=Vocabulary()).float()
    model.to(device).train(task == "train")
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-5)
    # This matches AllenNLP's trainer with `use_amp`. The peer's prediction also runs under autocast.
    use_amp = precision == "fp16"
    scaler = torch.amp.GradScaler(device.type, enabled=use_amp)
    autocast = torch.autocast(device.type, torch.float16, enabled=use_amp)

    def build_instance(document: Document) -> Instance:
        if system != PEER:
            return reader.text_to_instance(document)
        return reader.text_to_instance(document.sentences, document.clusters if task == "train" else None)

    def run_prediction(document: Document) -> None:
        if system == PEER:
            with autocast:
                model.forward_on_instance(build_instance(document))
        else:
            model.predict([Task(document)], reader)

    def run_training_step(instance: Instance) -> None:
        optimizer.zero_grad()
        with autocast:
            loss = model(**move_to_device(Batch([instance]).as_tensor_dict(), device))["loss"]
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()

    items: list[Any] = [documents[0].slice_words(range(min(100, len(documents[0].words)))), *documents]
    if task == "train":
        items = [build_instance(document) for document in items]
        Batch(items).index_instances(model.vocab)
    run_step: Any = run_training_step if task == "train" else run_prediction
    on_gpu = device.type == "cuda"
    # A GPU loads each kernel on its first use, so it warms up on every document.
    for item in items if on_gpu else items[:1]:
        run_step(item)
    torch.get_device_module(device).synchronize()
    start = time.perf_counter()
    for item in items[1:]:
        run_step(item)
    torch.get_device_module(device).synchronize()
    throughput = sum(len(document.words) for document in documents) / (time.perf_counter() - start)
    if on_gpu:
        return throughput, torch.cuda.max_memory_allocated() / 1e9
    return throughput, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def main() -> None:
    """Print the comparison as a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="labelled documents")
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L12-v2")
    parser.add_argument(
        "--documents", type=int, default=3, help="the number of documents to use, from the start"
    )
    parser.add_argument("--device", type=torch.device, default="cpu")
    args = parser.parse_args()
    documents = list(islice(read_documents(args.data), args.documents))
    word_count = sum(len(document.words) for document in documents)
    print(f"{args.encoder}, {word_count} words, {torch.get_num_threads()} threads\n")
    print("| Task | Model | Words/s | Speed ratio | Peak GB | Memory ratio |\n" + "| --- " * 6 + "|")
    # On a CPU, allennlp-models offers only fp32.
    peer_precisions = ["fp32", "fp16"] if args.device.type == "cuda" else ["fp32"]
    rows = [*((PEER, precision) for precision in peer_precisions), ("ours", "auto"), ("ours", "fp32")]
    for task in ("predict", "train"):
        measurements = {}
        for row in rows:
            with ProcessPoolExecutor(1, get_context("spawn")) as executor:
                measurements[row] = executor.submit(
                    run_benchmark, *row, task, args.encoder, documents, args.device
                ).result()
            throughput, memory = measurements[row]
            reference_precisions = peer_precisions if row == ("ours", "auto") else ["fp32"]
            peer_throughput = max(measurements[PEER, precision][0] for precision in reference_precisions)
            peer_memory = min(measurements[PEER, precision][1] for precision in reference_precisions)
            speed_ratio, memory_ratio = throughput / peer_throughput, memory / peer_memory
            cells = f"{throughput:,.0f} | {speed_ratio:.1f} | {memory:.1f} | {memory_ratio:.2f}"
            print(f"| {task} | {', '.join(row)} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
