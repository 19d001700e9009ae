"""Helpers for the tests of `allennlp predict`."""

import json

from tests.helpers import REPOSITORY_ROOT, STORY_TEXT

TINY_ARCHIVE_PATH = REPOSITORY_ROOT / "tests/compatibility/format_1/reduced_quantised.tar.gz"
OLSEN_MENTIONS = ["Marit Olsen", "She", "Her", "her"]
"""The first cluster of `STORY_TEXT`."""


def parse_records(text):
    return [json.loads(line) for line in text.splitlines()]


def write_story_records(path, record_count):
    """Write `STORY_TEXT` as `record_count` jsonlines records with consecutive ids, and return `path`."""
    records = ({"id": index, "document": STORY_TEXT} for index in range(record_count))
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def get_record_mentions(text, record):
    """Return the substrings of `text` that the `char_clusters` of an output record refer to."""
    return [[text[start:end] for start, end in cluster] for cluster in record["char_clusters"]]


def get_record_clusters(record):
    """Return the `clusters` of an output record with tuples as spans, as in a `Document`."""
    return [list(map(tuple, cluster)) for cluster in record["clusters"]]
