"""A context-local progress callback, so that a model can report progress within one long document."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_callback: ContextVar[Callable[[int], object] | None] = ContextVar("progress_callback", default=None)


@contextmanager
def use_progress_callback(callback: Callable[[int], object]) -> Iterator[None]:
    """Pass each word count that `report_progress` receives inside the block to `callback`."""
    token = _callback.set(callback)
    try:
        yield
    finally:
        _callback.reset(token)


def report_progress(word_count: int) -> None:
    """Report that `word_count` more words were processed. Without an active callback, do nothing."""
    if callback := _callback.get():
        callback(word_count)
