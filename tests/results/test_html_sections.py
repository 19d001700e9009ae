"""Tests of the page's markup that need no browser."""

import random
import re

import pytest

from coref_g2gt.document import Document
from coref_g2gt.results.html_report import render_comparison_section
from coref_g2gt.scoring.error_analysis import compute_error_breakdown
from tests.helpers import generate_random_clusters, generate_random_document


def count_marks(section, mark):
    return len(re.findall(rf'<span class="mention"[^>]* data-mark="{mark}"', section))


@pytest.mark.parametrize("seed", range(10))
def test_comparison_totals_equal_error_analysis(seed):
    key = generate_random_document(seed, 150)
    response = generate_random_clusters(random.Random(-seed - 1), len(key.words))
    section = render_comparison_section(key, response, response)
    rows = compute_error_breakdown([(key, response)])["mentions"].values()
    for mark in ("missed", "extra"):
        assert count_marks(section, mark) == sum(row[mark] for row in rows)
    assert "data-mark" not in render_comparison_section(key, key.clusters, key.clusters)


def test_comparison_of_empty_document_has_no_mentions():
    assert "<span" not in render_comparison_section(Document([], []), [], [])
