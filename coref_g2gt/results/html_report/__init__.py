"""Rendering of clusters as a self-contained HTML page: a header, any number of sections, and a footer."""

from coref_g2gt.results.html_report.page import PAGE_FOOTER, render_notice, render_page_header
from coref_g2gt.results.html_report.sections import (
    render_collection_header,
    render_collection_section,
    render_comparison_section,
    render_iterations_section,
)

__all__ = [
    "PAGE_FOOTER",
    "render_collection_header",
    "render_collection_section",
    "render_comparison_section",
    "render_iterations_section",
    "render_notice",
    "render_page_header",
]
