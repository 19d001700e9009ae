"""Multi-threaded prediction on a CPU."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import torch

from coref_g2gt.inference.network_engine import NetworkEngine
from coref_g2gt.inference.onnx_runtime import window_map_function
from coref_g2gt.task import Prediction, Task
from coref_g2gt.text.word_pieces import TokenizedBatch

_MAX_SHORT_DOCUMENT_WORDS = 200
_MAX_SINGLE_THREAD_WORDS = 5000

type _Job = tuple[Task, TokenizedBatch | None]


class ParallelEngine:
    """An `Engine` that distributes documents across threads, and the windows of a long or single document.

    After the encoder, a short document's time is spent mostly in Python, where threads would contend for the
    GIL. One thread therefore runs that stage for all short documents, and the others prefetch encoder states.
    """

    def __init__(self, engine: NetworkEngine, thread_count: int) -> None:
        self._engine = engine
        self._thread_count = thread_count
        self._create_pools()

    def _create_pools(self) -> None:
        self._document_pool = _create_pool_without_intra_op_threads(self._thread_count)
        self._prefetch_pool = _create_pool_without_intra_op_threads(max(1, self._thread_count - 1))
        self._window_pool = ThreadPoolExecutor(self._thread_count)
        self._process_id = os.getpid()

    def predict(
        self, tasks: Sequence[Task], pieces: Sequence[TokenizedBatch | None] | None = None
    ) -> list[Prediction]:
        """Return one prediction per task. The parameters are those of `NetworkEngine.predict`."""
        if self._process_id != os.getpid():  # A forked process inherits no threads.
            self._create_pools()
        jobs = list(zip(tasks, pieces or [None] * len(tasks), strict=True))
        word_counts = [len(task.document.words) for task in tasks]
        can_prefetch = len(tasks) > 1 and self._thread_count > 1
        short_indices = [
            index
            for index, count in enumerate(word_counts)
            if can_prefetch and count <= _MAX_SHORT_DOCUMENT_WORDS
        ]
        other_indices = set(range(len(tasks))).difference(short_indices)
        parallel_window_threshold = min(_MAX_SINGLE_THREAD_WORDS, sum(word_counts) / self._thread_count)
        # Scheduling the longest documents first balances the threads' loads.
        futures = {
            index: self._document_pool.submit(
                copy_context().run,
                self._predict_document,
                jobs[index],
                word_counts[index] > parallel_window_threshold,
            )
            for index in sorted(other_indices, key=lambda index: -word_counts[index])
        }
        predictions = {index: future.result() for index, future in futures.items()}
        if short_indices:
            future = self._document_pool.submit(
                copy_context().run, self._predict_short_documents, [jobs[index] for index in short_indices]
            )
            predictions |= dict(zip(short_indices, future.result(), strict=True))
        return [predictions[index] for index in range(len(tasks))]

    def _predict_short_documents(self, jobs: list[_Job]) -> list[Prediction]:
        prefetch = self._engine.prefetch_encoder_states
        futures = [self._prefetch_pool.submit(prefetch, *job) for job in jobs]
        predictions: dict[int, Prediction] = {}
        last_index = len(jobs) - 1
        for index, future in enumerate(futures):
            # Work stealing: while the next prefetch is pending, this thread takes jobs from the queue's end.
            while last_index > index and not future.done() and futures[last_index].cancel():
                predictions[last_index] = prefetch(*jobs[last_index])()
                last_index -= 1
            if index <= last_index:
                predictions[index] = future.result()()
        return [predictions[index] for index in range(len(jobs))]

    def _predict_document(self, job: _Job, parallelise_windows: bool) -> Prediction:
        task, pieces = job
        window_map_function.set(self._window_pool.map if parallelise_windows else map)
        return self._engine.predict([task], [pieces])[0]


def _create_pool_without_intra_op_threads(thread_count: int) -> ThreadPoolExecutor:
    """Create a pool whose workers each run torch on one thread.

    `torch.set_num_threads` applies to the calling thread and to threads that start later, so the previous
    value is restored once every worker has called it.
    """
    previous_thread_count, barrier = torch.get_num_threads(), threading.Barrier(thread_count)

    def initialise_worker(_: int) -> None:
        torch.get_num_threads()  # Triggers torch's lazy per-thread initialisation, which resets the value.
        torch.set_num_threads(1)
        barrier.wait()

    pool = ThreadPoolExecutor(thread_count)
    list(pool.map(initialise_worker, range(thread_count)))
    torch.set_num_threads(previous_thread_count)
    return pool
