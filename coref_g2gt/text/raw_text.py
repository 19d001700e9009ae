"""Conversion of raw text (plain, Markdown, HTML, a transcript or subtitles) to a `Document`."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from coref_g2gt.document import Document, Turn
from coref_g2gt.text.code_detection import blank_ranges, find_fenced_code, find_inline_code, find_urls
from coref_g2gt.text.prose import CharRange, Prose
from coref_g2gt.text.segmenter import get_segmenter
from coref_g2gt.text.subtitles import extract_subtitle_prose, is_subtitle_file
from coref_g2gt.text.transcripts import parse_transcript, strip_range

MARKUP_NAMES = ("markdown", "html", "text")
"""The values of the `markup` option. `text` means no markup language."""

_CODE_MASK = "<"
"""A character that is neither whitespace nor part of a URL, a speaker label or a code delimiter."""


class SegmentedText(NamedTuple):
    """A document in which each inline code span and URL is one placeholder word.

    A placeholder keeps its sentence grammatical, and is the antecedent of a pronoun that refers to the code.
    """

    document: Document
    placeholders: dict[int, str]
    """The code or URL at each placeholder's word index, in text order."""


def segment_raw_text(
    source: str,
    language: str = "en",
    *,
    markup: str | None = None,
    speaker_labels: bool | None = None,
    labelled_ranges: Sequence[CharRange] = (),
) -> SegmentedText:
    """Segment the prose of `source`. All offsets in the arguments and the result refer to `source`.

    Args:
        source: The raw text.
        language: The tokenizer's language code.
        markup: One of `MARKUP_NAMES`. None is equivalent to `text`.
        speaker_labels: Whether lines start with `Name:`. None detects it.
        labelled_ranges: Ranges whose ends must be word boundaries. A URL, a speaker label or, in plain text,
            code that contains such an end is read as prose.
    """
    markup = None if markup == "text" else markup
    is_subtitles = markup is None and is_subtitle_file(source)
    if is_subtitles:
        prose = extract_subtitle_prose(source, has_labels=speaker_labels is not False)
    else:
        prose = _extract_prose(source, markup)
    text = prose.get_text()
    prose_ranges = [tuple(map(prose.get_prose_offset, char_range)) for char_range in labelled_ranges]
    labelled_offsets = sorted({offset for start, end in prose_ranges for offset in (start, end - 1)})

    def select_unlabelled(ranges: Iterable[CharRange]) -> list[CharRange]:
        return [
            (start, end)
            for start, end in ranges
            if bisect_left(labelled_offsets, start) == bisect_left(labelled_offsets, end)
        ]

    block_ranges = [] if markup else select_unlabelled(find_fenced_code(text))
    masked_text = blank_ranges(text, block_ranges, padding=_CODE_MASK)
    code_ranges = select_unlabelled(prose.code_ranges if markup else find_inline_code(masked_text))
    url_ranges = select_unlabelled(find_urls(blank_ranges(masked_text, code_ranges, padding=_CODE_MASK)))
    code_ranges = sorted(code_ranges + url_ranges)
    turns, label_ranges = prose.turns, list[CharRange]()
    if speaker_labels is not False and not is_subtitles:
        masked_text = blank_ranges(masked_text, code_ranges, padding=_CODE_MASK)
        turns, label_ranges = parse_transcript(masked_text, is_forced=bool(speaker_labels))
    masked_text = blank_ranges(blank_ranges(text, block_ranges, "\n\n"), code_ranges, "X")
    masked_text = blank_ranges(masked_text, select_unlabelled(label_ranges))

    boundaries = {offset for prose_range in prose_ranges for offset in prose_range}
    boundaries.update(offset for start, _ in code_ranges for offset in (start, start + 1))
    boundaries.update(offset for turn in turns for offset in (turn.start_char, turn.end_char))
    document = get_segmenter(language)(masked_text, sorted(boundaries))
    code_ends = dict(code_ranges)
    offsets = [(start, code_ends.get(start, end)) for start, end in document.char_offsets]
    placeholders = {
        index: text[start:end] for index, (start, end) in enumerate(offsets) if start in code_ends
    }
    document = assign_turns(replace(document, offsets=offsets), turns, continues_sentences=is_subtitles)
    document.markup = markup
    document.offsets = [prose.get_source_range(start, end) for start, end in offsets]
    document.turns = tuple(_convert_turns_to_source(turns, prose))
    return SegmentedText(document, placeholders)


def assign_turns(document: Document, turns: Sequence[Turn], continues_sentences: bool = False) -> Document:
    """Give each word its turn's speaker. Unless `continues_sentences`, each turn starts a sentence."""
    if not turns:
        return document
    word_starts = [start for start, _ in document.char_offsets]
    speakers: list[str | None] = [None] * len(word_starts)
    sentence_starts = list(document.sentence_starts)
    for turn in turns:
        first, stop = bisect_left(word_starts, turn.start_char), bisect_right(word_starts, turn.end_char - 1)
        speakers[first:stop] = [turn.speaker] * (stop - first)
        if not continues_sentences:
            sentence_starts.append(first)
    return replace(document, speakers=speakers, sentence_starts=sentence_starts, turns=tuple(turns))


def _extract_prose(source: str, markup: str | None) -> Prose:
    # The parsers are imported on first use, because plain text does not need them.
    if markup == "markdown":
        from coref_g2gt.text.markdown_prose import extract_markdown_prose

        return extract_markdown_prose(source)
    if markup == "html":
        from coref_g2gt.text.html_prose import extract_html_prose

        return extract_html_prose(source)
    prose = Prose()
    prose.append_text(source, 0)
    return prose


def _convert_turns_to_source(turns: Sequence[Turn], prose: Prose) -> Iterable[Turn]:
    """Yield the non-empty turns, with source offsets and without surrounding whitespace."""
    text = prose.get_text()
    for turn in turns:
        start, end = strip_range(text, turn.start_char, turn.end_char)
        if start < end:
            yield Turn(*prose.get_source_range(start, end), turn.speaker, turn.is_named)
