"""Write the default model's gold, synthetic and unlabelled data. None of it is marked non-commercial."""

import argparse
import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

from coref_g2gt.document import Document
from coref_g2gt.formats import read_documents, write_documents
from coref_g2gt.graph.crossing import select_non_crossing_spans
from scripts.default_model import synthetic_chats, synthetic_data
from scripts.default_model.snippets import sample_snippets
from scripts.prepare_corpus import list_litbank_files, list_ontogum_files

type Corpora = dict[str, list[Document]]

NON_COMMERCIAL_GENRES = {"fiction", "whow", "essay", "letter", "podcast"}
HELD_OUT_NOVEL = "41286_miss_marjoribanks"
"""A novel of LitBank that the unlabelled text does not contain, for measurements on a whole book."""
_FICTION_GENRES = ("amalgum_fiction", "novels")
_PROSE_GENRES = (
    "amalgum_academic",
    "amalgum_bio",
    "amalgum_fiction",
    "amalgum_interview",
    "amalgum_news",
    "amalgum_voyage",
    "novels",
    "speeches",
)
UNLABELLED_GENRES = (*_PROSE_GENRES, "assistant_dialogues", "meetings", "word_problems")
_MAX_SNIPPETS_PER_GENRE = 20_000


def read_document_files(paths: list[Path]) -> list[Document]:
    """Read the documents of all `paths`, in order."""
    return [document for path in paths for document in read_documents(path)]


def read_native_gum_labels(gum_directory: Path, document: Document) -> Document:
    """Return an OntoGUM `document` with GUM's own clusters."""
    (native,) = read_documents(gum_directory / "coref/gum/conll" / f"{document.key}.conll")
    if len(native.words) != len(document.words):
        raise ValueError(f"{document.key}: GUM has {len(native.words)} words, OntoGUM {len(document.words)}")
    return replace(document, clusters=native.clusters)


def add_singletons(document: Document, native: Document) -> Document:
    """Add the other mentions of `native` as singletons, since a detector learns better from all mentions."""
    linked_spans = [span for spans in document.clusters for span in spans]
    spans = linked_spans + sorted({span for spans in native.clusters for span in spans} - set(linked_spans))
    singletons = [[spans[index]] for index in select_non_crossing_spans(spans) if index >= len(linked_spans)]
    return replace(document, clusters=document.clusters + singletons)


def read_gold_corpora(corpora_directory: Path) -> Corpora:
    """Read the training splits, and OntoGUM's development split for validation."""
    gum_directory = corpora_directory / "gum"
    gum_files = list_ontogum_files(gum_directory)
    ontogum = [d for d in read_document_files(gum_files["train"]) if d.genre not in NON_COMMERCIAL_GENRES]
    gum = [read_native_gum_labels(gum_directory, document) for document in ontogum]
    return {
        "ontogum": list(map(add_singletons, ontogum, gum, strict=True)),
        "gum": gum,
        "litbank": read_document_files(list_litbank_files(corpora_directory / "litbank", None)["train"]),
        "tne": read_document_files([corpora_directory / "tne/train.jsonl.gz"]),
        "gap": read_document_files([corpora_directory / "gap/gap-development.tsv"]),
        "dev/ontogum": read_document_files(gum_files["dev"]),
    }


def generate_corpora(unlabelled: Corpora) -> Corpora:
    """Generate the templated documents, and the snippets and chats that are made from `unlabelled`."""

    def generate_documents(
        generate: Callable[[Random, str], Document], key: str, count: int
    ) -> list[Document]:
        return [generate(Random(seed), f"{key}_{seed}") for seed in range(count)]

    non_fiction = (d for genre in _PROSE_GENRES if genre not in _FICTION_GENRES for d in unlabelled[genre])
    things = synthetic_chats.find_thing_topics(non_fiction)
    people = synthetic_chats.find_article_topics(unlabelled["amalgum_bio"], "person")
    places = synthetic_chats.find_article_topics(unlabelled["amalgum_voyage"], "place")
    generate_chat = partial(synthetic_chats.generate_chat, [things, things, list(people), list(places)])
    rng = Random(0)
    return {
        "stories": generate_documents(synthetic_data.generate_story, "story", 8000),
        "dialogues": generate_documents(synthetic_data.generate_dialogue, "dialogue", 2000),
        "everyday": generate_documents(synthetic_data.generate_everyday_text, "everyday", 4000),
        "chats": generate_documents(generate_chat, "chat", 8000),
        "snippets": [
            snippet
            for genre in _PROSE_GENRES
            for snippet in sample_snippets(unlabelled[genre], _MAX_SNIPPETS_PER_GENRE, rng)
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory of the corpora; see docs/model.md")
    parser.add_argument("output_directory", type=Path)
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    unlabelled = {
        genre: list(read_documents(args.corpora / f"unlabelled/{genre}.*")) for genre in UNLABELLED_GENRES
    }
    # The validation file is last, since the Makefile takes it as the sign that all files are written.
    corpora = unlabelled | generate_corpora(unlabelled) | read_gold_corpora(args.corpora)
    for name, documents in corpora.items():
        write_documents(documents, args.output_directory / f"{name}.jsonl")
        print(f"{name}: {len(documents):,} documents, {sum(len(d.words) for d in documents):,} words")


if __name__ == "__main__":
    main()
