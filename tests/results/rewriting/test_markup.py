import html

import pytest
from markdown_it import MarkdownIt

from coref_g2gt.results.rewriting.markup import escape_text
from tests.results.rewriting.helpers import build_result


@pytest.mark.parametrize(
    ("markup", "annotated_text", "expected"),
    [
        ("markdown", "[1 The **new** parser] ran. *[1 It]* failed.", "The new parser"),
        ("html", '<p>[1 <a href="a b">Ivo</a> Lund] ran. <b>[1 He]</b> fell.</p>', "Ivo Lund"),
        ("html", "<p>[1 Smith &amp; Sons] is big. [1 It] grew.</p>", "Smith &amp; Sons"),
        ("markdown", "[1 The `parse` function] ran. [1 It] failed.", "The function"),
        ("markdown", "[1 The old `a` and `b` flags] broke. [1 They] went.", None),
        ("html", "<p>[1 Ivo] ran. [1 <b>H</b>e] fell.</p>", None),
        ("html", "<p>[1 Ivo] ran. <b>[1 He]</b>'ll fall.</p>", None),
    ],
)
def test_edit_neither_copies_nor_touches_markup(markup, annotated_text, expected):
    edits = build_result(annotated_text, markup).rewrite().edits
    assert [edit.text for edit in edits] == [expected] * bool(expected)


def test_cluster_name_has_no_markup():
    assert (
        build_result("[1 The **new** parser] ran. [1 It] failed.", "markdown").clusters[0].name
        == "The new parser"
    )


@pytest.mark.parametrize(
    "name", ["*a* _b_ c_d", "<b>x</b> &amp; AT&T", "[a](b) `c` \\", "# 1", "1. a", "- a"]
)
def test_escaped_name_is_rendered_literally(name):
    rendered = MarkdownIt().render(escape_text(name, "markdown"))
    assert rendered == f"<p>{html.escape(name)}</p>\n"
    assert html.unescape(escape_text(name, "html")) == name
    assert "<" not in escape_text(name, "html")
