"""Loading of a model's prediction engine from a name, path or URL."""

import os
from typing import Any

import torch

from coref_g2gt.archive.files import (
    ONNX_GRAPH_FILE,
    read_archive_config,
    read_archive_files,
    resolve_archive_path,
)
from coref_g2gt.errors import InputError
from coref_g2gt.inference.quantised_engine import (
    QUANTISED_MODEL_FILES,
    load_quantised_engine,
    supports_onnx_runtime,
)
from coref_g2gt.modules.g2gt.config import parse_model_config
from coref_g2gt.task import Engine


def load_engine(
    source: str | os.PathLike[str], device: str | None, threads: int | None, **archive_options: Any
) -> tuple[Engine, str]:
    """Load a model, and return its engine and its language code.

    Args:
        source: `default`, or the path or URL of an archive, or a training run's output directory.
        device: A torch device name. None selects a GPU if one is available.
        threads: The number of CPU threads. None selects torch's current setting.
        archive_options: Further arguments for AllenNLP's `load_archive`. Without any, a quantised archive
            loads without importing AllenNLP.
    """
    if threads is not None and threads < 1:
        raise InputError(f"threads must be at least 1, got {threads}")
    path, torch_device = resolve_archive_path(source), _resolve_device(device)
    settings = read_archive_config(path)["model"]
    if not any(archive_options.values()) and supports_onnx_runtime(settings):
        files = read_archive_files(path, *QUANTISED_MODEL_FILES)
        if ONNX_GRAPH_FILE in files:
            config = parse_model_config(settings)
            engine = load_quantised_engine(config, files, torch_device, threads or torch.get_num_threads())
            return engine, config.language
    from coref_g2gt.models.engine import load_allennlp_engine  # Deferred, because it imports AllenNLP.

    return load_allennlp_engine(path, torch_device, threads, **archive_options)


def _resolve_device(name: str | None) -> torch.device:
    if name is None:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        device = torch.device(name)
    except RuntimeError, TypeError:
        pass
    else:
        if device.type == "cpu" or (
            device.type == "cuda" and (device.index or 0) < torch.cuda.device_count()
        ):
            return device
    available_names = ["cpu", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
    raise InputError(f"no device {name!r} is available; device must be one of {', '.join(available_names)}")
