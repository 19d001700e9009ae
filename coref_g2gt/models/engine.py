"""Prediction through AllenNLP, for any registered `CorefModel`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from allennlp.data import DatasetReader
from allennlp.models import load_archive

import coref_g2gt.dataset_readers  # noqa: F401 (registers the readers)
from coref_g2gt.errors import InputError
from coref_g2gt.models.coref_model import CorefModel
from coref_g2gt.task import Engine, Prediction, Task


class AllenNlpEngine:
    """The `Engine` of a `CorefModel`. If `thread_count` is set, torch uses that many threads to predict."""

    def __init__(self, model: CorefModel, reader: DatasetReader, thread_count: int | None = None) -> None:
        self._model = model.eval()
        self._reader = reader
        self._thread_count = thread_count

    def predict(self, tasks: Sequence[Task]) -> list[Prediction]:
        """Return one prediction per task."""
        previous_thread_count = torch.get_num_threads()
        if self._thread_count:
            torch.set_num_threads(self._thread_count)
        try:
            return self._model.predict(tasks, self._reader)
        finally:
            if self._thread_count:
                torch.set_num_threads(previous_thread_count)


def load_allennlp_engine(
    path: Path, device: torch.device, thread_count: int | None, **archive_options: Any
) -> tuple[Engine, str]:
    """Call AllenNLP's `load_archive` with `archive_options`, and return the engine and its language code."""
    with torch.random.fork_rng(devices=[]):
        archive = load_archive(path, -1 if device.type == "cpu" else device.index or 0, **archive_options)
    if not isinstance(archive.model, CorefModel):
        raise InputError(
            f"{path} is not a model of coref_g2gt, got {type(archive.model).__name__};"
            " load it with AllenNLP's Predictor.from_path"
        )
    engine = AllenNlpEngine(archive.model, archive.validation_dataset_reader, thread_count)
    return engine, archive.model.language
