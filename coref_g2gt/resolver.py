"""The Python API. Every entry point resolves its input through `Resolver`."""

import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, Literal, overload

from coref_g2gt.document import Document, Span
from coref_g2gt.entities.collection import link_entities
from coref_g2gt.entities.entity_table import EntityCollection
from coref_g2gt.errors import InputError, format_value
from coref_g2gt.request import Item, Request, RequestOptions, build_request, reject_table
from coref_g2gt.results.result import Result
from coref_g2gt.task import Engine, Prediction
from coref_g2gt.text.placeholders import PlaceholderRemover
from coref_g2gt.utils.builtin_values import convert_to_builtins

logger = logging.getLogger(__name__)

_BATCH_WORD_THRESHOLD = 30_000
"""A batch ends with the item that brings its word count to this value."""

_Batch = list[Request | InputError]


def load(
    source: str | os.PathLike[str] = "default", *, device: str | None = None, threads: int | None = None
) -> Resolver:
    """Load a model and return its resolver.

    Args:
        source: `"default"`, the path of an archive or of a training run's directory, or an archive's URL.
        device: A torch device name. None selects a GPU if one is available.
        threads: The number of CPU threads that the model may use.
    """
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"source must be 'default', a path or a URL, got {format_value(source)}")
    threads = None if threads is None else _parse_count(threads, "threads")
    from coref_g2gt.loading import load_engine  # Importing this package must not import torch.

    return Resolver(*load_engine(source, device, threads))


class Resolver:
    """A thread-safe coreference resolver. `language` selects the tokenizer for raw text."""

    def __init__(self, engine: Engine, language: str = "en") -> None:
        self._engine = engine
        self._language = language

    def __call__(
        self,
        item: Item,
        *,
        speakers: Sequence[Any] | None = None,
        mentions: Sequence[Span] | None = None,
        known_clusters: Sequence[Sequence[Span]] | None = None,
        char_mentions: Sequence[Span] | None = None,
        known_char_clusters: Sequence[Sequence[Span]] | None = None,
        conventions: str | None = None,
        singletons: bool | None = None,
        threshold: float | None = None,
        markup: str | None = None,
        speaker_labels: bool | None = None,
    ) -> Result:
        """Resolve one item. Raises `InputError` if the item or an option is invalid.

        Args:
            item: A text, a list of words, a list of sentences, a list of chat messages, a `Document` (whose
                clusters are ignored), or a jsonlines record, whose own options override the arguments.
            speakers: For pretokenised input, one entry per sentence or, for a list of words, per word.
            mentions: For pretokenised input, the only candidate spans, as inclusive word indices.
            known_clusters: For pretokenised input, clusters that are neither split nor merged together.
            char_mentions: The equivalent of `mentions` for a text, as half-open character ranges.
            known_char_clusters: The equivalent of `known_clusters` for a text.
            conventions: The annotation conventions to follow, such as `"litbank"`.
            singletons: Whether to return clusters of one mention. The default depends on the conventions.
            threshold: The minimum confidence of a returned mention, from 0 to 1.
            markup: `"markdown"`, `"html"` or `"text"`. The default is Markdown for messages, else plain text.
            speaker_labels: Whether a text is a transcript of `Name: utterance` lines. None detects it.
        """
        options = RequestOptions(
            speakers=speakers,
            mentions=mentions,
            known_clusters=known_clusters,
            char_mentions=char_mentions,
            known_char_clusters=known_char_clusters,
            conventions=conventions,
            singletons=singletons,
            threshold=threshold,
            markup=markup,
            speaker_labels=speaker_labels,
        )
        request = build_request(item, options, self._language)
        return _build_result(request, self._engine.predict([request.task])[0])

    @overload
    def pipe(
        self, items: Iterable[Item], *, errors: Literal["raise"] = "raise", **options: Any
    ) -> Iterator[Result]: ...

    @overload
    def pipe(
        self, items: Iterable[Item | InputError], *, errors: Literal["yield"], **options: Any
    ) -> Iterator[Result | InputError]: ...

    def pipe(  # type: ignore[misc]
        self,
        items: Iterable[Item | InputError],
        *,
        errors: Literal["raise", "yield"] = "raise",
        batch_size: int = 64,
        progress: bool = False,
        conventions: str | None = None,
        singletons: bool | None = None,
        threshold: float | None = None,
        markup: str | None = None,
        speaker_labels: bool | None = None,
    ) -> Iterator[Result | InputError]:
        """Resolve many items in batches, and return a lazy iterator over the results in input order.

        The arguments from `conventions` on are as in `__call__`, and apply to every item.

        Args:
            items: The items to resolve. An `InputError` among them counts as an invalid item.
            errors: Whether to raise an invalid item's `InputError`, or to yield it instead of the result.
            batch_size: The maximum number of items per batch. With 1, no item is prefetched.
            progress: Whether to display a progress bar.
        """
        _validate_items(items)
        if not isinstance(errors, str) or errors not in ("raise", "yield"):
            raise InputError(f"errors must be 'raise' or 'yield', got {format_value(errors)}")
        batch_size = _parse_count(batch_size, "batch_size")
        options = RequestOptions(
            conventions=conventions,
            singletons=singletons,
            threshold=threshold,
            markup=markup,
            speaker_labels=speaker_labels,
        )
        if conventions is not None:
            self("", conventions=conventions)  # Reject unsupported conventions once, not once per item.
        batches = self._batch_requests(items, options, batch_size)
        results = self._resolve_batches(batches, prefetch_count=1 if batch_size > 1 else 0)
        if errors == "raise":
            results = _raise_first_error(results)
        if not progress:
            return results
        from tqdm.auto import tqdm

        return iter(tqdm(results, total=len(items) if isinstance(items, Sized) else None, unit=" texts"))

    def link_entities(self, items: Iterable[Item], **options: Any) -> EntityCollection:
        """Resolve a collection, and return its entities, with each named one linked across the items.

        `options` are those of `pipe`, except `errors`: an invalid item raises `InputError`.
        """
        if "errors" in options:
            raise InputError("link_entities has no errors option: an invalid item always raises InputError")
        return link_entities(self.pipe(items, **options))

    def _batch_requests(
        self, items: Iterable[Item | InputError], options: RequestOptions, batch_size: int
    ) -> Iterator[_Batch]:
        # `more_itertools.constrained_batches` reads one item past a full batch, which blocks on an
        # interactive stream, and it discards the pending batch if `items` raises.
        batch: _Batch = []
        word_count = 0
        try:
            for item in items:
                request = self._build_request_or_error(item, options)
                batch.append(request)
                word_count += len(request.task.document.words) if isinstance(request, Request) else 0
                if len(batch) == batch_size or word_count >= _BATCH_WORD_THRESHOLD:
                    yield batch
                    batch, word_count = [], 0
        except Exception:  # If `items` raises, the items that it has already yielded are still resolved.
            yield batch
            raise
        yield batch

    def _build_request_or_error(
        self, item: Item | InputError, options: RequestOptions
    ) -> Request | InputError:
        try:
            return item if isinstance(item, InputError) else build_request(item, options, self._language)
        except InputError as error:
            return error

    def _resolve_batches(
        self, batches: Iterator[_Batch], prefetch_count: int
    ) -> Iterator[Result | InputError]:
        """Run the engine in a worker thread while this thread tokenises `prefetch_count` more batches."""
        pending: deque[Future[list[Result | InputError]]] = deque()
        with ThreadPoolExecutor(1) as executor:
            try:
                for batch in batches:
                    pending.append(executor.submit(copy_context().run, self._resolve_batch, batch))
                    if len(pending) > prefetch_count:
                        yield from pending.popleft().result()
            except Exception:
                yield from (result for future in pending for result in future.result())
                raise
            yield from (result for future in pending for result in future.result())

    def _resolve_batch(self, batch: _Batch) -> list[Result | InputError]:
        tasks = [request.task for request in batch if isinstance(request, Request)]
        try:
            predictions = iter(self._engine.predict(tasks))
        except InputError as error:  # Retry each request separately, to isolate the invalid ones.
            return [error] if len(batch) == 1 else [self._resolve_batch([request])[0] for request in batch]
        return [
            _build_result(request, next(predictions)) if isinstance(request, Request) else request
            for request in batch
        ]


def _validate_items(items: Any) -> None:
    reject_table(items)
    is_single = isinstance(items, str | bytes | Mapping | Document) or getattr(items, "ndim", None) == 0
    if is_single or not (isinstance(items, Iterable) or hasattr(type(items), "__getitem__")):
        raise InputError(
            f"items must be an iterable of items, got a single {type(items).__name__};"
            " use resolver(item) for one item"
        )


def _parse_count(value: Any, name: str) -> int:
    count = convert_to_builtins(value)
    if type(count) is not int:
        raise InputError(f"{name} must be an integer, got {format_value(value)}")
    if count < 1:
        raise InputError(f"{name} must be at least 1, got {format_value(count)}")
    return count


def _build_result(request: Request, prediction: Prediction) -> Result:
    remover = PlaceholderRemover(request.placeholder_indices)
    prediction = remover.convert_prediction(prediction, keeps_singletons=bool(request.task.singletons))
    if prediction.unread_words:
        logger.warning(
            "The truncated model did not process the last %d of %d words",
            prediction.unread_words,
            len(prediction.document.words),
        )
    return Result(request.text, prediction, request.identifiers)


def _raise_first_error(results: Iterator[Result | InputError]) -> Iterator[Result | InputError]:
    for index, result in enumerate(results):
        if isinstance(result, InputError):
            raise InputError(f"item {index}: {result}") from None
        yield result
