"""Read the entity type of each mention from GUM's and LitBank's files."""

from collections import defaultdict
from pathlib import Path

from coref_g2gt.document import Document, Span
from coref_g2gt.formats import read_documents
from coref_g2gt.formats.brackets import parse_brackets
from coref_g2gt.formats.files import read_text
from scripts.default_model.prepare import NON_COMMERCIAL_GENRES, read_document_files, read_native_gum_labels
from scripts.prepare_corpus import list_litbank_files, list_ontogum_files

type TypedDocument = tuple[Document, dict[Span, str]]

_LITBANK_TYPES = {
    "PER": "person",
    "ORG": "organization",
    "FAC": "place",
    "GPE": "place",
    "LOC": "place",
    "VEH": "object",
}


def read_gum_types(gum_directory: Path, split: str) -> list[TypedDocument]:
    """Read a split with GUM's own clusters. The training split excludes the non-commercial genres."""
    typed_documents = []
    for document in read_document_files(list_ontogum_files(gum_directory)[split]):
        if split == "train" and document.genre in NON_COMMERCIAL_GENRES:
            continue
        lines = read_text(gum_directory / "coref/gum/conll" / f"{document.key}.conll").splitlines()
        cells = [line.rpartition("\t")[2] for line in lines if line and not line.startswith("#")]
        open_starts: defaultdict[str, list[int]] = defaultdict(list)
        types = {}
        for index, cell in enumerate(cells):
            for label, opens, closes in parse_brackets(cell) if cell != "_" else ():
                if opens:
                    open_starts[label].append(index)
                if closes:  # A label is the type, the cluster's number and possibly a Wikipedia title.
                    types[open_starts[label].pop(), index] = label.partition("-")[0]
        typed_documents.append((read_native_gum_labels(gum_directory, document), types))
    return typed_documents


def read_litbank_types(litbank_directory: Path) -> list[TypedDocument]:
    """Read the training split, with LitBank's six types mapped to GUM's."""
    typed_documents = []
    for path in list_litbank_files(litbank_directory, None)["train"]:
        (document,) = read_documents(path)
        starts, types = document.sentence_starts, {}
        for line in read_text(litbank_directory / "coref/tsv" / f"{path.stem}.ann").splitlines():
            match line.split("\t"):
                case ["MENTION", _, first_sentence, first_word, last_sentence, last_word, _, label, _]:
                    start = starts[int(first_sentence)] + int(first_word)
                    types[start, starts[int(last_sentence)] + int(last_word)] = _LITBANK_TYPES[label]
        typed_documents.append((document, types))
    return typed_documents
