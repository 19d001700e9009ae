"""Helpers for the tests of the file formats."""

from coref_g2gt.formats import read_documents

CONLL_BEGIN, CONLL_END = "#begin document (d); part 000\n", "#end document\n"


def write_and_read_documents(path, content):
    """Write `content` (a string or bytes) to `path` without newline translation, and read its documents."""
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_documents(path))


def get_cluster_texts(document):
    return [
        [" ".join(document.words[start : end + 1]) for start, end in spans] for spans in document.clusters
    ]
