"""The CoNLL-U format, with CorefUD's `Entity=` attribute in the MISC column."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from coref_g2gt.document import Document, Span
from coref_g2gt.errors import InputError, format_value
from coref_g2gt.formats.brackets import split_at_document_starts
from coref_g2gt.formats.corefud import (
    ENTITY_DECLARATION,
    CorefudBuilder,
    EntityFields,
    format_entity_values,
    parse_entity_declaration,
)
from coref_g2gt.formats.files import NumberedLines, strip_gzip_suffix, strip_line
from coref_g2gt.text.mention_heads import find_mention_heads

logger = logging.getLogger(__name__)

_NODE_ID_PATTERN = re.compile(r"\d+(?:([-.])(\d+))?")
_NEW_DOCUMENT_PATTERN = re.compile(r"#\s*newdoc(?: id)?\s*(?:=|$)")
_COREFERENCE_ATTRIBUTES = ("Entity=", "Bridge=", "SplitAnte=", "Split=")
_PLACEHOLDER_RELATIONS = frozenset({"_", "root", "dep"})


class _WordRow(NamedTuple):
    word_id: str
    parent_id: str
    relation: str


class _MultiwordToken(NamedTuple):
    first_word_index: int
    last_word_id: str
    form: str
    has_space_after: bool


def split_documents(lines: NumberedLines) -> Iterator[list[tuple[int, str]]]:
    """Yield the lines of each document without parsing them."""
    return split_at_document_starts(lines, _NEW_DOCUMENT_PATTERN.match)


def parse_documents(lines: NumberedLines, path: Path, first_document_index: int = 0) -> Iterator[Document]:
    """Parse the documents in `lines`. An error names `path` and the line number.

    The key of an unnamed document contains its line number, so `first_document_index` is unused. It exists
    for the signature to match `conll.parse_documents`.
    """
    stem = strip_gzip_suffix(path).stem
    builder = _ConlluBuilder(stem, path, EntityFields())
    has_newdoc = False
    for line_number, line in lines:
        line = strip_line(line)
        if not line:
            builder.end_sentence()
            builder.speaker = None
        elif line.startswith("#"):
            name, _, value = (part.strip() for part in line[1:].partition("="))
            if name in ("newdoc", "newdoc id"):
                if has_newdoc or builder.words:
                    yield builder.build_document()
                builder = _ConlluBuilder(value or f"{stem}_line{line_number}", path, builder.entity_fields)
                has_newdoc = True
            elif name == "speaker":
                builder.speaker = value
            elif name == "global.Entity":
                builder.entity_fields = parse_entity_declaration(value)
            elif name == "conll_header":
                builder.conll_header = unquote(value)
        else:
            try:
                builder.add_node(line.split("\t"), line_number)
            except InputError as error:
                raise InputError.from_line(path, line_number, error) from None
    if has_newdoc or builder.words:
        yield builder.build_document()


class _ConlluBuilder(CorefudBuilder):
    """Adds speakers, spacing and dependency trees to the words and mentions."""

    def __init__(self, key: str, path: Path, entity_fields: EntityFields) -> None:
        super().__init__(key, path, entity_fields)
        self.speaker: str | None = None
        self._has_space_after: list[bool] = []
        self._multiword_token: _MultiwordToken | None = None
        self._sentence_rows: list[_WordRow] = []
        self._parents: list[int | None] = []
        self._invalid_tree_count = 0

    def add_node(self, columns: list[str], line_number: int) -> None:
        """Add a word, a multiword token range (`1-2`) or an empty node (`1.1`)."""
        if len(columns) != 10:
            raise InputError(f"expected 10 columns separated by tabs, got {len(columns)}")
        node_id = _NODE_ID_PATTERN.fullmatch(columns[0])
        if not node_id:
            raise InputError(f"the ID column must be like 1, 1-2 or 1.1, got {format_value(columns[0])}")
        misc = dict(attribute.partition("=")[::2] for attribute in columns[9].split("|"))
        has_space_after = misc.get("SpaceAfter") != "No"
        if node_id[1] == "-":
            if "Entity" in misc:
                raise InputError(f"Entity= must be on a word, got it on the multiword token {columns[0]}")
            self._multiword_token = _MultiwordToken(len(self.words), node_id[2], columns[1], has_space_after)
            return
        is_empty_node = node_id[1] == "."
        if not is_empty_node:
            if columns[0] == "1":
                self.end_sentence()
            self.add_word(columns[1], unquote(misc["Speaker"]) if "Speaker" in misc else self.speaker)
            self._sentence_rows.append(_WordRow(columns[0], columns[6], columns[7]))
            self._has_space_after.append(has_space_after)
            if self._multiword_token and self._multiword_token.last_word_id == columns[0]:
                self._end_multiword_token(self._multiword_token)
        self.add_entity_value(misc.get("Entity", ""), is_empty_node, line_number)

    def _end_multiword_token(self, token: _MultiwordToken) -> None:
        """Join the token's words if they spell its form ("do" + "n't"), but not otherwise ("de" + "le")."""
        words = self.words[token.first_word_index :]
        inner_spaces = ["".join(words) != token.form] * (len(words) - 1)
        self._has_space_after[token.first_word_index :] = [*inner_spaces, token.has_space_after]
        self._multiword_token = None

    def end_sentence(self) -> None:
        """Insert a sentence boundary, and resolve the HEAD column of the sentence before it."""
        super().end_sentence()
        rows, self._sentence_rows = self._sentence_rows, []
        indices = {row.word_id: index for index, row in enumerate(rows, len(self._parents))} | {"0": -1}
        parent_ids = {row.parent_id for row in rows}
        is_placeholder = len(parent_ids - {"0"}) <= 1 and {row.relation for row in rows} <= (
            _PLACEHOLDER_RELATIONS
        )
        is_parsed = parent_ids <= indices.keys() and not is_placeholder
        self._invalid_tree_count += not parent_ids <= indices.keys() | {"_"}
        self._parents += [indices[row.parent_id] if is_parsed else None for row in rows]

    def build_document(self) -> Document:
        """Return the document. It has `offsets` only if some word is not followed by a space."""
        self.end_sentence()
        if count := self._invalid_tree_count:
            logger.warning("%s: ignored the HEAD column of %d sentences with invalid ids", self.key, count)
        document = super().build_document()
        if any(parent is not None for parent in self._parents):
            document.dependency_parents = self._parents
        if not all(self._has_space_after):
            document.offsets, start = [], 0
            for word, has_space_after in zip(self.words, self._has_space_after, strict=True):
                document.offsets.append((start, start + len(word)))
                start += len(word) + has_space_after
        return document


def format_document(document: Document, document_index: int = 0) -> str:
    """Return `document` in the CoNLL-U format, with placeholders for lemmas, tags and relations.

    `document_index` is the document's index in the output file, which makes its ids unique.
    """
    heads = find_mention_heads(document)
    entity_values = format_entity_values(document, heads, range(len(document.words)), document_index)
    parents = _complete_dependency_trees(document, heads)
    spaces = ["" if end == start else " " for (_, end), (start, _) in pairwise(document.char_offsets)] + [" "]
    lines = [f"# newdoc id = {document.key}", ENTITY_DECLARATION]
    if document.conll_header:
        lines.append(f"# conll_header = {quote(document.conll_header, safe='/();')}")
    sentence_id_prefix = re.sub(r"[\s/]", "_", f"{document.key}-d{document_index + 1}")
    for sentence_number, sentence in enumerate(document.sentence_ranges, 1):
        lines.append(f"# sent_id = {sentence_id_prefix}-s{sentence_number}")
        speaker = document.speakers[sentence.start]
        if speaker:
            lines.append(f"# speaker = {speaker}")
        lines.append("# text = " + "".join(document.words[i] + spaces[i] for i in sentence).removesuffix(" "))
        for word_id, index in enumerate(sentence, 1):
            misc = [f"Entity={entity_values[index]}"] if entity_values[index] else []
            if not spaces[index]:
                misc.append("SpaceAfter=No")
            if document.speakers[index] != speaker:
                misc.append("Speaker=" + quote(document.speakers[index] or "_"))
            dependency = "0\troot" if parents[index] < 0 else f"{parents[index] - sentence.start + 1}\tdep"
            lines.append(
                f"{word_id}\t{document.words[index]}\t_\tX\t_\t_\t{dependency}\t_\t{'|'.join(misc) or '_'}"
            )
        lines.append("")
    return "\n".join(lines) + "\n"


def _complete_dependency_trees(document: Document, heads: Mapping[Span, int]) -> list[int]:
    """Return each word's parent, or -1 for a root. A sentence without a parse gets a flat tree.

    The root of a flat tree is, if possible, not a dependent in any mention. Tools that recompute heads from
    the tree, such as udapi's `corefud.MoveHead`, then keep `heads`.
    """
    dependents = {i for (start, end), head in heads.items() for i in range(start, end + 1) if i != head}
    parents: list[int] = []
    for sentence in document.sentence_ranges:
        parsed_parents = (document.dependency_parents or [])[sentence.start : sentence.stop]
        valid_parents = [p for p in parsed_parents if p is not None and (p < 0 or p in sentence)]
        if len(valid_parents) == len(sentence):
            parents += valid_parents
        else:
            root = next((index for index in sentence if index not in dependents), sentence.start)
            parents += [-1 if index == root else root for index in sentence]
    return parents


def relabel_lines(lines: Sequence[str], document: Document, document_index: int = 0) -> str:
    """Return the source `lines` of `document`, with their coreference attributes replaced by its clusters.

    The source's annotated heads are not used. `document_index` is as in `format_document`.
    """
    output_lines = [strip_line(line) for line in lines if not re.match(r"\W*global\.Entity\b", line)]
    node_ids = [line.partition("\t")[0] for line in output_lines if re.match(r"[\d.]+\t", line)]
    word_to_node = [index for index, node_id in enumerate(node_ids) if node_id.isdigit()]
    heads = find_mention_heads(replace(document, mention_heads=None))
    entity_values = iter(format_entity_values(document, heads, word_to_node, document_index))
    for index, line in enumerate(output_lines):
        if line and not line.startswith("#"):
            *columns, misc = line.split("\t")
            entity_value = next(entity_values) if columns[0].isdigit() else ""
            output_lines[index] = "\t".join([*columns, _relabel_misc(misc, entity_value)])
    newdoc_index = next((i for i, line in enumerate(output_lines) if _NEW_DOCUMENT_PATTERN.match(line)), None)
    if newdoc_index is None:  # Without `# newdoc`, the document would be read as part of the previous one.
        newdoc_index = 0
        output_lines.insert(0, f"# newdoc id = {document.key}")
    output_lines.insert(newdoc_index + 1, ENTITY_DECLARATION)
    return "\n".join(output_lines).rstrip("\n") + "\n\n"


def _relabel_misc(misc: str, entity_value: str) -> str:
    attributes = [
        attribute
        for attribute in misc.split("|")
        if attribute != "_" and not attribute.startswith(_COREFERENCE_ATTRIBUTES)
    ]
    if entity_value:  # The insertion index preserves alphabetical order.
        attributes.insert(sum(attribute < "Entity=" for attribute in attributes), f"Entity={entity_value}")
    return "|".join(attributes) or "_"
