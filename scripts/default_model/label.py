"""Write each missing source file of a config, by labelling the data directory's file of the same name."""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from allennlp.common import Params
from more_itertools import constrained_batches

from coref_g2gt.document import Clusters, Document
from coref_g2gt.formats import read_documents, write_documents
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.loading import load_engine
from coref_g2gt.task import Engine, Task

_WORDS_PER_BATCH = 16_000


def apply_gold_links(predicted: Clusters, gold: Document) -> Clusters:
    """Correct the teacher's clusters with the clusters of `gold`, if it has any.

    Conventions differ on what to link, so gold links apply only among mentions that the teacher linked.
    In a partially labelled document they apply to every span that the teacher found.
    """
    eligible_spans = {span for spans in predicted if len(spans) > 1 or gold.partial for span in spans}
    constraints = CorefGraph.from_clusters(
        [[span for span in spans if span in eligible_spans] for spans in gold.clusters]
    )
    return CorefGraph.from_clusters(predicted).apply_cluster_constraints(constraints).clusters


def label_documents(teacher: Engine, documents: Iterable[Document], conventions: str) -> Iterator[Document]:
    """Yield each document with the teacher's clusters, including singletons."""
    for batch in constrained_batches(documents, _WORDS_PER_BATCH, get_len=lambda d: len(d.words)):
        tasks = [Task(document, conventions=conventions, singletons=True) for document in batch]
        for document, prediction in zip(batch, teacher.predict(tasks), strict=True):
            yield replace(document, clusters=apply_gold_links(prediction.clusters, document), partial=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", help="the teacher's archive")
    parser.add_argument("student_config", help="a config with a corpus_mixture reader")
    parser.add_argument("--device")
    args = parser.parse_args()
    config = Params.from_file(args.student_config).as_dict(quiet=True)
    data_directory = Path(config["train_data_path"])
    teacher, _ = load_engine(args.teacher, args.device, None)
    for source in config["dataset_reader"]["sources"]:
        output_path = data_directory / source["path"]
        if not output_path.exists():
            documents = read_documents(data_directory / output_path.name)
            write_documents(label_documents(teacher, documents, source["conventions"]), output_path)
            print(output_path, flush=True)


if __name__ == "__main__":
    main()
