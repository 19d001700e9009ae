"""The GAP format (Webster et al., 2018): passages in which one pronoun and two names are labelled."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from coref_g2gt.document import Document, Span
from coref_g2gt.errors import InputError, format_value
from coref_g2gt.formats.files import NumberedLines
from coref_g2gt.formats.labelled_text import build_labelled_document

HEADER_PREFIX = "ID\tText\tPronoun\t"

_BOOLEAN_VALUES = {"TRUE": True, "FALSE": False}


@dataclass(frozen=True)
class GapPassage:
    """One row of a GAP file. Spans are half-open character ranges."""

    key: str
    text: str
    pronoun: Span
    names: dict[Span, bool]
    """For each name, whether the pronoun refers to it."""


def parse_passages(lines: NumberedLines, path: Path) -> Iterator[GapPassage]:
    """Parse the header and the rows of a GAP file. An error names `path` and the line number."""
    rows = ((line_number, line.rstrip("\r\n").split("\t")) for line_number, line in lines if line.strip())
    _, header = next(rows)
    for line_number, cells in rows:
        row = dict(zip(header, cells, strict=False))
        try:
            names = {_parse_span(row, name): _BOOLEAN_VALUES[row[f"{name}-coref"].upper()] for name in "AB"}
            yield GapPassage(row["ID"], row["Text"], _parse_span(row, "Pronoun"), names)
        except InputError as error:
            raise InputError.from_line(path, line_number, error) from None
        except (KeyError, ValueError) as error:
            cause = f"expected valid values in the GAP columns {', '.join(header)} ({format_value(error)})"
            raise InputError.from_line(path, line_number, cause) from None


def _parse_span(row: dict[str, str], column: str) -> Span:
    mention, start = row[column], int(row[f"{column}-offset"])
    if start < 0 or not mention.strip() or not row["Text"].startswith(mention, start):
        raise InputError(f"{column}-offset is {start}, but {format_value(mention)} is not at that offset")
    return start, start + len(mention)


def parse_documents(lines: NumberedLines, path: Path) -> Iterator[Document]:
    """Parse each passage as a partially labelled document, in which a non-coreferent name is a singleton."""
    for passage in parse_passages(lines, path):
        referents = [name for name, is_coreferent in passage.names.items() if is_coreferent]
        singletons = [[name] for name, is_coreferent in passage.names.items() if not is_coreferent]
        clusters = [[passage.pronoun, *referents], *singletons]
        yield build_labelled_document(passage.text, clusters, passage.key, partial=True)
