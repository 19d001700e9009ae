"""Resolution of chunks that a third-party splitter returns as strings, without their offsets."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from coref_g2gt.resolver import Resolver

logger = logging.getLogger(__name__)


def locate_chunks(text: str, chunks: Sequence[str]) -> list[tuple[int, int] | None]:
    """Return each chunk's character range in `text`, or None for a chunk that does not occur in it.

    Whitespace is ignored, since splitters strip and rejoin it. A chunk that occurs several times is taken
    to be the first occurrence that extends past the previous chunk.
    """
    source_indices = np.flatnonzero(~np.fromiter(map(str.isspace, text), bool, len(text)))
    compact_text = "".join(text.split())
    char_ranges: list[tuple[int, int] | None] = []
    previous_start = previous_end = 0
    for chunk in chunks:
        compact_chunk = "".join(chunk.split())
        start = compact_text.find(compact_chunk, max(previous_start, previous_end - len(compact_chunk) + 1))
        if start < 0:  # A hierarchical splitter covers the text again at each level.
            start = compact_text.find(compact_chunk)
        if start < 0 or not compact_chunk:
            char_ranges.append(None)
            continue
        previous_start, previous_end = start, start + len(compact_chunk)
        char_ranges.append((int(source_indices[start]), int(source_indices[previous_end - 1]) + 1))
    return char_ranges


def resolve_split_texts(
    resolver: Resolver,
    texts: Sequence[str],
    chunks_by_text: Sequence[Sequence[str]],
    markup: str | None,
    rewrite_options: Mapping[str, Any],
) -> Iterator[list[str]]:
    """Yield the chunks of each text as `Result.resolve_chunks` rewrites them.

    A chunk that needs no edit is yielded as it is. So is one that is not part of its text, with a warning.
    """
    results = resolver.pipe(texts, markup=markup)
    for text_index, (result, chunks) in enumerate(zip(results, chunks_by_text, strict=True)):
        char_ranges = locate_chunks(result.text, chunks)
        located = {index: char_range for index, char_range in enumerate(char_ranges) if char_range}
        if missing_count := sum(bool(c.strip()) and index not in located for index, c in enumerate(chunks)):
            logger.warning(
                "Document %d: the splitter altered the text of %d of %d chunks, so they are not resolved",
                text_index,
                missing_count,
                len(chunks),
            )
        resolved_chunks = list(chunks)
        rewritten = result.resolve_chunks(list(located.values()), **rewrite_options)
        for (index, (start, end)), chunk in zip(located.items(), rewritten, strict=True):
            if chunk != result.text[start:end]:
                resolved_chunks[index] = chunk
        yield resolved_chunks
