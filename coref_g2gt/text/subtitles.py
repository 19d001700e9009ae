"""Extraction of the prose and the speakers of WebVTT and SRT subtitles.

Subtitle libraries do not report source offsets, so this module scans the lines itself.
"""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from coref_g2gt.document import Turn
from coref_g2gt.text.prose import Prose
from coref_g2gt.text.speaker_labels import LABEL_PATTERN, Speaker, is_speaker_name, parse_speaker

_TIME = r"(?:\d{1,4}:)?\d\d?:\d\d[.,]\d{1,3}"
_TIMING = rf"[ \t]*+{_TIME}[ \t]*+-->[ \t]*+{_TIME}"
_TIMING_PATTERN = re.compile(_TIMING)
_HEADER_PATTERN = re.compile(rf"\ufeff?\s*+(?:WEBVTT(?!\S)|(?:\d++[ \t]*+[\r\n]++)?{_TIMING})")
_LINE_PATTERN = re.compile(r"([^\r\n]*+)(?:\r\n?|\n|\Z)")
_TAG_PATTERN = re.compile(
    r"<v(?:\.[^\s<>]*+)?[ \t]++(?P<voice>[^<>]*+)>|</?[A-Za-z0-9][^<>]*+>|\{\\[^{}]*+\}"
)
_CHANGE_MARKER_PATTERN = re.compile(r"[ \t]*+(?:>>+|(?:&gt;){2,}|[-\u2013](?![-\d]))[ \t]*+")
_BRACKETED_LABEL_PATTERN = re.compile(r"\[(?P<name>[^\[\]]{1,40})\]:")


def is_subtitle_file(text: str) -> bool:
    """Return True if `text` starts with a WebVTT header or an SRT cue, and has a cue."""
    return bool(_HEADER_PATTERN.match(text)) and "-->" in text


def extract_subtitle_prose(source: str, has_labels: bool = True) -> Prose:
    """Return the text of the cues, with a turn for each voice tag and, with `has_labels`, each `Name:`.

    A sentence can span cues. A turn ends at the next speaker, at `</v>`, or at a line's leading dash or `>>`.
    """
    reader = _CueReader(has_labels)
    for line, source_start in _find_cue_lines(source):
        reader.read_line(line, source_start)
    reader.end_turn()
    return reader.prose


def _find_cue_lines(source: str) -> Iterator[tuple[str, int]]:
    """Yield each line of cue text with its offset, omitting headers, comments, identifiers and timings."""
    is_in_cue = False
    for line, next_line in pairwise(_LINE_PATTERN.finditer(source + "\n")):
        if _TIMING_PATTERN.match(line[1].removeprefix("\ufeff")):
            is_in_cue = True
        elif not line[1] or (_TIMING_PATTERN.match(next_line[1]) and line[1].strip().isdigit()):
            is_in_cue = False
        elif is_in_cue:
            yield line[1], line.start()


class _CueReader:
    def __init__(self, has_labels: bool) -> None:
        self.prose = Prose()
        self._has_labels = has_labels
        self._speakers: dict[str, Speaker] = {}
        self._speaker: Speaker | None = None
        self._turn_start = 0

    def read_line(self, line: str, source_start: int) -> None:
        offset, is_line_start = 0, True
        for tag in [*_TAG_PATTERN.finditer(line), None]:
            text = line[offset : tag.start() if tag else None]
            prefix_length = self._read_prefix(text) if is_line_start else 0
            self.prose.append_escaped_text(text[prefix_length:], source_start + offset + prefix_length)
            is_line_start = is_line_start and not text[prefix_length:].strip()
            if tag is None:
                break
            offset = tag.end()
            if tag["voice"]:
                self._start_turn(html.unescape(tag["voice"][:200]).strip())
                is_line_start = False
            elif tag[0] == "</v>":
                self.end_turn()
        self.prose.append_separator(" ")

    def end_turn(self) -> None:
        if self._speaker is not None:
            self.prose.turns.append(Turn(self._turn_start, self.prose.length, *self._speaker))
        self._speaker = None

    def _start_turn(self, name: str) -> None:
        self.end_turn()
        self._speaker = self._speakers.setdefault(name.casefold(), parse_speaker(name)) if name else None
        if not self.prose.turns or self.prose.turns[-1].speaker != (self._speaker and self._speaker.name):
            self.prose.end_sentence()
        self._turn_start = self.prose.length

    def _read_prefix(self, text: str) -> int:
        """Process the change marker and the label at the start of a line, and return their length."""
        offset = 0
        if marker := _CHANGE_MARKER_PATTERN.match(text):
            self._start_turn("")
            offset = marker.end()
        label = _BRACKETED_LABEL_PATTERN.match(text, offset) or LABEL_PATTERN.match(text, offset)
        if self._has_labels and label and label[0].endswith(":") and _is_cue_label(label["name"]):
            self._start_turn(label["name"])
            return label.end()
        return offset


def _is_cue_label(name: str) -> bool:
    """A lower-case word before a colon usually continues the previous line's sentence."""
    return is_speaker_name(name) and not (name[0].islower() and parse_speaker(name).is_named)
