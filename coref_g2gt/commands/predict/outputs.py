"""Serialisation of results and errors in the output formats of `allennlp predict`."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from coref_g2gt.commands.predict.inputs import COLUMN_FORMATS, InputRecord
from coref_g2gt.errors import InputError
from coref_g2gt.formats.corpus import format_default_key
from coref_g2gt.formats.detection import CORPUS_SUFFIX_TO_FORMAT, detect_format_from_path
from coref_g2gt.formats.files import strip_gzip_suffix
from coref_g2gt.formats.jsonlines import Record
from coref_g2gt.formats.labelled_records import align_words
from coref_g2gt.request import get_item_identifiers
from coref_g2gt.results.html_report import PAGE_FOOTER, render_notice, render_page_header
from coref_g2gt.results.result import Result

OUTPUT_FORMATS = ("jsonl", "conll", "conllu", "text", "html")
_OUTPUT_SUFFIX_TO_FORMAT = (
    CORPUS_SUFFIX_TO_FORMAT
    | {".json": "jsonl", ".html": "html", ".htm": "html"}
    | dict.fromkeys((".txt", ".text", ".md", ".markdown", ".vtt", ".srt"), "text")
)


def detect_output_format(
    path: Path | None, suffix_to_format: dict[str, str] = _OUTPUT_SUFFIX_TO_FORMAT
) -> str:
    """Return the format for the suffix of `path`, or jsonl for no suffix or standard output (None)."""
    if path is None:
        return "jsonl"
    output_format, suffix = (
        detect_format_from_path(path, suffix_to_format),
        strip_gzip_suffix(path).suffix,
    )
    if suffix and not output_format:
        raise InputError(
            f"--output-file {path} has the unsupported suffix {suffix!r};"
            f" use one of {', '.join(suffix_to_format)}, or pass --output-format"
        )
    return output_format or "jsonl"


def format_error_message(input_record: InputRecord, error: InputError) -> str:
    """Return the message of `error`, prefixed with the location unless it is a read error, which has one."""
    return str(error) if error is input_record.item else f"{input_record.location}: {error}"


@dataclass(frozen=True)
class OutputFormatter:
    """Formats each document's result or error in one of `OUTPUT_FORMATS`."""

    format: str
    resolved: bool
    """Whether a jsonl record includes the resolved text."""
    rewrite_options: dict[str, Any]
    """The arguments for `Result.rewrite` that differ from the defaults. Any of them implies `resolved`."""

    @property
    def header(self) -> str:
        """The text before the first document."""
        return render_page_header() if self.format == "html" else ""

    @property
    def footer(self) -> str:
        """The text after the last document."""
        return PAGE_FOOTER if self.format == "html" else ""

    def format_result(self, input_record: InputRecord, result: Result, document_index: int) -> str:
        """Return the output for `result`. Raises `InputError` if the format cannot represent it.

        `document_index` is the document's index in the whole output.
        """
        if self.format == "jsonl":
            return json.dumps(self._build_record(result)) + "\n"
        if self.format == "html":
            return result.to_html_section(result.prediction.document.key or input_record.location)
        if self.format == "text":
            text = result.rewrite(**self.rewrite_options).text
            return text if text.endswith("\n") and input_record.format == "text" else text + "\n"
        document = replace(result.prediction.document, clusters=result.prediction.clusters)
        if input_record.format == self.format:
            return COLUMN_FORMATS[self.format].relabel_lines(
                input_record.source_lines, document, document_index
            )
        default_key = format_default_key(
            input_record.path, input_record.line_number, input_record.index_in_line
        )
        document.key = document.key or default_key
        return COLUMN_FORMATS[self.format].format_document(document, document_index)

    def _build_record(self, result: Result) -> Record:
        """Return `Result.to_record`, plus the resolved text and the fields that fine-tuning cannot infer."""
        record, document = result.to_record(), result.prediction.document
        if document.markup:
            record["markup"] = document.markup
        if document.offsets is not None and align_words(document.words, result.text) != document.offsets:
            record["word_offsets"] = document.offsets
        if any(document.speakers):
            record["word_speakers"] = document.speakers
        if self.resolved or self.rewrite_options:
            rewrite = result.rewrite(**self.rewrite_options)
            record |= {"resolved": rewrite.text, "edits": list(map(asdict, rewrite.edits))}
            if rewrite.messages is not None:
                record["resolved_messages"] = rewrite.messages
        return record

    def format_error(self, input_record: InputRecord, error: InputError) -> str:
        """Return the output that replaces the result of an invalid document."""
        message = " ".join(format_error_message(input_record, error).split())
        if self.format == "jsonl":
            details = {"error": message, "file": str(input_record.path), "line": input_record.line_number}
            return (
                json.dumps(input_record.identifiers | get_item_identifiers(input_record.item) | details)
                + "\n"
            )
        if self.format == "html":
            return render_notice(message)
        return f"[error: {message}]\n" if self.format == "text" else f"# error = {message}\n"
