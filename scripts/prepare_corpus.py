"""Prepare the splits of OntoGUM or LitBank, and print the paper's Table 1 for any corpus."""

import argparse
import logging
import re
import sys
from pathlib import Path

from coref_g2gt.document import Document
from coref_g2gt.errors import InputError
from coref_g2gt.formats import read_documents, write_documents
from coref_g2gt.formats.files import read_lines

SPLITS = ("train", "dev", "test")
LITBANK_SPLITS = "data/litbank_tenfold_splits/0 of github.com/dbamman/lrec2020-coref"


def list_ontogum_files(checkout: Path) -> dict[str, list[Path]]:
    """Return the files of each split in GUM's splits.md, except reddit's, whose text GUM does not publish."""
    files: dict[str, list[Path]] = {}
    split = ""
    for _, line in read_lines(checkout / "splits.md"):
        if line.startswith("## "):
            split = line[3:].strip()
        elif split in SPLITS and (name := re.match(r"\s*\*\s*(GUM_(?!reddit_)\w+)", line)):
            files.setdefault(split, []).append(checkout / "coref/ontogum/conllu" / f"{name[1]}.conllu")
    return files


def list_litbank_files(checkout: Path, splits_directory: Path | None) -> dict[str, list[Path]]:
    """Return the files of each split. `splits_directory` has the `.ids` files (default: checkout/splits)."""
    splits_directory = splits_directory or checkout / "splits"
    if not splits_directory.is_dir():
        raise InputError(f"{splits_directory} is not a directory; set --splits to {LITBANK_SPLITS}")
    return {
        split: [
            checkout / "coref/conll" / Path(line.strip()).with_suffix(".conll")
            for _, line in read_lines(splits_directory / f"{split}.ids")
            if line.strip()
        ]
        for split in SPLITS
    }


def write_splits(
    files: dict[str, list[Path]], output_directory: Path, suffix: str
) -> dict[str, list[Document]]:
    """Write each split to `output_directory`/SPLIT.`suffix`, and return its documents.

    A split with no existing file is reported and skipped. An incomplete one raises `InputError`.
    """
    corpus = {}
    for split in SPLITS:
        paths = files.get(split, [])
        missing_paths = [path for path in paths if not path.exists()]
        if len(missing_paths) == len(paths):
            print(f"{split}: none of its {len(paths)} files is in the checkout; not written", file=sys.stderr)
        elif missing_paths:
            raise InputError(
                f"{split}: {len(missing_paths)} of {len(paths)} files are missing, such as {missing_paths[0]}"
            )
        else:
            corpus[split] = [document for path in paths for document in read_documents(path)]
    if not corpus:
        raise InputError(f"the checkout has no file of any split ({', '.join(SPLITS)})")
    for split, documents in corpus.items():
        write_documents(documents, output_directory / f"{split}.{suffix}")
    return corpus


def compute_statistics(documents: list[Document]) -> dict[str, int]:
    """Return one column of the paper's Table 1, keyed by row label."""
    word_count = sum(len(document.words) for document in documents)
    clusters = [cluster for document in documents for cluster in document.clusters]
    mention_count = sum(map(len, clusters))
    return {
        "Documents": len(documents),
        "Words": word_count,
        "Average length": round(word_count / len(documents)),
        "Clusters": len(clusters),
        "Coreference links": mention_count - len(clusters),
        "Mentions": mention_count,
    }


def format_statistics_table(corpus: dict[str, list[Document]]) -> str:
    """Format the paper's Table 1, with a column for each key of `corpus` and one for the total."""
    columns = {name: compute_statistics(documents) for name, documents in corpus.items()}
    columns["total"] = compute_statistics(
        [document for documents in corpus.values() for document in documents]
    )
    lines = [" " * 18 + "".join(f"  {name:>10}" for name in columns)]
    for row in columns["total"]:
        cells = (f"  {column[row]:>{max(10, len(name))},}" for name, column in columns.items())
        lines.append(f"{row:<18}" + "".join(cells))
    return "\n".join(lines)


def parse_arguments() -> argparse.Namespace:
    """Parse the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, repository in (("ontogum", "amir-zeldes/gum"), ("litbank", "dbamman/litbank")):
        command = commands.add_parser(name, help=f"write the splits from a checkout of {repository}")
        command.add_argument("checkout", type=Path)
        command.add_argument("output", type=Path, help="the directory for train, dev and test")
        command.add_argument("--format", choices=["jsonl", "conll", "conllu"], default="jsonl")
        if name == "litbank":
            command.add_argument("--splits", type=Path, help=f"{LITBANK_SPLITS} (default: CHECKOUT/splits)")
    table = commands.add_parser("table", help="only print Table 1")
    table.add_argument("sources", nargs="+", help="a file, directory or glob for each column")
    return parser.parse_args()


def main() -> None:
    """Run the subcommand, and exit with a message on an input error."""
    logging.basicConfig(format="%(message)s")
    args = parse_arguments()
    try:
        if args.command == "table":
            corpus = {source: list(read_documents(source)) for source in args.sources}
        elif args.command == "ontogum":
            corpus = write_splits(list_ontogum_files(args.checkout), args.output, args.format)
        else:
            corpus = write_splits(list_litbank_files(args.checkout, args.splits), args.output, args.format)
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
    print(format_statistics_table(corpus))


if __name__ == "__main__":
    main()
