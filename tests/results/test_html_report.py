"""Tests of the HTML report, in Chromium."""

import re
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

from coref_g2gt import Result
from coref_g2gt.document import Document
from coref_g2gt.entities.entity_table import Entity, EntityMention
from coref_g2gt.formats import write_documents
from coref_g2gt.results.html_report import (
    PAGE_FOOTER,
    render_collection_header,
    render_collection_section,
    render_notice,
    render_page_header,
)
from coref_g2gt.task import Prediction
from tests.helpers import build_annotated_result, generate_random_document, run_cli

ANNOTATED_TEXT = "[1 Ivo] rang [2 [1 his] sister].\n[2 She] told [1 him] off."
DESKTOP_SIZE = {"width": 1200, "height": 700}
PHONE_SIZE = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("google-chrome") or pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def open_page(browser):
    """A function that loads HTML. The test fails on any script error, request or dialog."""
    page, unexpected_events = browser.new_page(), []
    for event in ("pageerror", "request", "dialog"):
        page.on(event, unexpected_events.append)

    def load_html(html, size=DESKTOP_SIZE):
        page.goto("about:blank")
        page.set_viewport_size(size)
        page.set_content(html)
        return page

    yield load_html
    page.close()
    assert unexpected_events == []


def get_texts(page, selector):
    return page.locator(selector).all_text_contents()


def get_entity_counts(page):
    return list(
        zip(get_texts(page, "#entity-list .name"), get_texts(page, "#entity-list .count"), strict=True)
    )


def get_position(page):
    return page.locator("#position").text_content()


def render_collection(texts, entities):
    """Render `texts`. Each entity is a name, a type, aliases and (document index, mention text) pairs."""
    mentions = [[] for _ in texts]
    for number, (*_, pairs) in enumerate(entities, 1):
        for index, text in pairs:
            start = texts[index].index(text)
            mention = EntityMention(index, None, start, start + len(text), text, "name", 0.75, None)
            mentions[index].append((number, mention))
    header = render_collection_header(Entity("id", *fields, ()) for *fields, _ in entities)
    sections = (render_collection_section(f"{i}.txt", text, mentions[i]) for i, text in enumerate(texts))
    return header + "".join(sections) + PAGE_FOOTER


def test_nested_mentions_are_bracketed_and_stepped_through(open_page):
    page = open_page(build_annotated_result(ANNOTATED_TEXT).to_html())
    assert get_texts(page, '.mention[data-entity="2"] > .mention[data-entity="1"]') == ["his"]
    get_bracket_content = (
        "element => ['::before', '::after'].map(pseudo => getComputedStyle(element, pseudo).content)"
    )
    assert page.locator(".mention").first.evaluate(get_bracket_content) == ['"["', '"]1"']
    page.get_by_text("She", exact=True).click()
    assert (get_texts(page, ".selected"), get_position(page)) == (["his sister", "She"], "2 of 2")
    assert get_texts(page, "#details")[0].startswith("“She”: entity 2 (his sister). Confidence 1.00.")
    page.locator("#entity-list button").first.click()
    page.get_by_text("Next").click()
    assert (get_texts(page, ".current"), get_position(page)) == (["his"], "2 of 3")
    for key, expected_text in [("ArrowRight", "him"), ("n", "Ivo"), ("ArrowLeft", "him")]:
        page.keyboard.press(key)
        assert get_texts(page, ".current") == [expected_text]
    page.keyboard.press("Escape")
    assert get_texts(page, ".selected, .current") == []


def test_every_iteration_marks_counts_and_explains_its_changes(open_page):
    second_iteration = [[(0, 0), (2, 2)], [(2, 3), (5, 5), (7, 7)], [(1, 1), (6, 6)]]
    page = open_page(build_annotated_result(ANNOTATED_TEXT, [second_iteration]).to_html())
    assert get_texts(page, "#legend button") == ["0 linked", "1 relinked", "2 removed"]
    assert get_entity_counts(page) == [("Ivo", "3"), ("his sister", "2")]
    page.get_by_text("2 removed").click()
    assert get_texts(page, "#details") == [
        "“rang”: in no entity. Iteration 3 removed it from entity 3 (rang)."
    ]
    page.get_by_text("him", exact=True).click()
    expect(page.locator("#details")).to_contain_text("Iteration 3 moved it from entity 2 (his sister).")
    page.get_by_role("button", name="Iteration 2").click()
    assert (get_texts(page, ".selected"), get_position(page)) == (["his sister", "She", "him"], "3 of 3")
    assert get_texts(page, "#legend button") == ["7 linked", "0 relinked", "0 removed"]
    assert get_entity_counts(page) == [("his sister", "3"), ("Ivo", "2"), ("rang", "2")]
    page.keyboard.press("1")
    assert (len(get_texts(page, '.mention[data-entity="0"]')), get_entity_counts(page)) == (7, [])


def test_controls_and_current_mention_stay_in_position_on_a_phone(open_page):
    page = open_page(build_annotated_result("\n".join([ANNOTATED_TEXT] * 150), [[]]).to_html(), PHONE_SIZE)
    next_button, current = page.locator("#next"), page.locator(".current")
    initial_box = next_button.bounding_box()
    page.locator("#sidebar-toggle").click()
    page.locator("#entity-list button").first.click()
    page.keyboard.press("p")
    assert get_position(page) == "450 of 450"
    expect(current).to_be_in_viewport()
    current_top = current.bounding_box()["y"]
    page.get_by_role("button", name="Iteration 2").click()
    assert current.bounding_box()["y"] == pytest.approx(current_top, abs=5)
    assert next_button.bounding_box() == initial_box
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE_SIZE["width"]
    get_background = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(get_background) == "rgb(255, 255, 255)"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(get_background) == "rgb(23, 24, 27)"


def test_index_selects_document_and_lists_errors(open_page):
    first, second = map(build_annotated_result, (ANNOTATED_TEXT, "[1 Ana] lost [1 her] hat."))
    parts = [first.to_html_section("a.txt"), render_notice("b.txt: invalid"), second.to_html_section("c.txt")]
    page = open_page(render_page_header() + "".join(parts) + PAGE_FOOTER)
    assert get_texts(page, "#document-index .name") == ["a.txt", "Error: b.txt: invalid", "c.txt"]
    page.get_by_role("button", name="c.txt").click()
    assert get_entity_counts(page) == [("Ana", "2")]


def test_collection_is_searched_filtered_and_followed_across_documents(open_page):
    texts = ["Zoë Marsh joined the WTO.", "Nothing happened.", "Dr. Marsh resigned."]
    entities = [
        ("Zoë Marsh", "person", ("Zoë Marsh", "Dr. Marsh"), [(0, "Zoë Marsh"), (2, "Dr. Marsh")]),
        ("World Trade Organization", "organization", ("WTO",), [(0, "WTO")]),
    ]
    page = open_page(render_collection(texts, entities))
    assert get_texts(page, "#entity-list small") == ["person · 2 documents · Dr. Marsh", "organization · WTO"]
    for query, expected_name in [("wto", "World Trade Organization"), ("zoe", "Zoë Marsh")]:
        page.fill("#search", query)
        assert get_texts(page, "#entity-list .name") == [expected_name]
    page.fill("#search", "")
    page.select_option("#type-filter", "person")
    page.locator("#entity-list button").click()
    assert get_texts(page, "#document-index .count") == ["1", "", "1"]
    page.get_by_text("Next").click()
    assert (get_texts(page, ".active .current"), get_position(page)) == (["Dr. Marsh"], "2 of 2")
    page.check("#document-filter")
    assert get_entity_counts(page) == [("Zoë Marsh", "1")]


def test_text_is_escaped_in_page_and_notebook(open_page):
    result = build_annotated_result(
        """[1 '"><img src=x onerror=alert(1)>] </p><script>alert(2)</script> &amp; $title [1 it]"""
    )
    text = result.text
    collection = render_collection([text, text], [(text, text, (text + "!",), [(0, text)])])
    for html in (result.to_html("</title><script>alert(3)</script>"), collection):
        page = open_page(html)
        page.locator("#entity-list button").click()
        assert set(get_texts(page, "article p")) == {text}
        assert page.locator("img, body script").count() == 0
    assert get_entity_counts(page) == [(text, "1")]
    frame = open_page(result._repr_html_()).frame_locator("iframe")
    expect(frame.locator("article p")).to_have_text(text)
    expect(frame.locator("#entity-count")).to_have_text("1 entity")


def test_long_text_with_crossing_mentions_is_preserved(open_page):
    get_mention_texts = """mentions => [...Map.groupBy(mentions, mention => mention.dataset.span).values()]
        .map(parts => parts.map(part => part.textContent).join(""))"""
    for seed in range(2):
        document = generate_random_document(seed, 2000, words=["the", "<", "ferry", ".", "New York"])
        probabilities = {span: 1.0 for spans in document.clusters for span in spans}
        prediction = Prediction(
            document, document.clusters, probabilities, probabilities, [document.clusters]
        )
        page = open_page(Result(" ".join(document.words), prediction, {}).to_html())
        blocks = get_texts(page, "article p")
        assert (len(blocks) > 1, "".join(blocks)) == (True, " ".join(document.words))
        expected_texts = [" ".join(document.words[start : end + 1]) for start, end in probabilities]
        assert sorted(page.locator(".mention").evaluate_all(get_mention_texts)) == sorted(expected_texts)
        assert page.locator(".mention:not(.continuation)").count() == len(probabilities) > 0


def test_comparison_marks_totals_and_steps_through_each_kind_of_error(open_page, tmp_path):
    words = ["Ivo", "rang", "his", "sister", ".", "She", "told", "him", "that", "he", "won"]
    key = Document(words, [0, 5], clusters=[[(0, 0), (2, 2), (7, 7), (9, 9)], [(2, 3), (5, 5)]], key="a_0")
    response = replace(key, clusters=[[(0, 0), (2, 2), (9, 9)], [(3, 3), (5, 5), (7, 7)]])
    for name, document in {"key": key, "response": response}.items():
        write_documents([document, replace(document, key="b_0")], tmp_path / f"{name}.jsonl")

    def open_comparison(*arguments):
        run_cli("score", "key.jsonl", "response.jsonl", "--html", "page.html", *arguments, cwd=tmp_path)
        return open_page((tmp_path / "page.html").read_text())

    page = open_comparison()
    assert get_texts(page, "#legend button") == ["2 missed", "2 extra", "2 wrongly linked"]
    assert get_texts(page, "#document-index .count") == ["3", "3"]
    get_outline_styles = "elements => elements.map(element => getComputedStyle(element).outlineStyle)"
    assert len(set(page.locator("main [data-mark]").evaluate_all(get_outline_styles))) == 3
    for expected_text in [
        "“his sister”.*Missed",
        "“sister”.*Extra",
        r"“him”.*the key has it in entity 1 \(Ivo\)",
    ]:
        page.keyboard.press("n")
        assert re.match(expected_text, get_texts(page, "#details")[0])
    page.get_by_text("2 extra").click()
    page.keyboard.press("n")
    assert (get_texts(page, ".active h2"), get_position(page)) == (["b_0"], "2 of 2")
    page = open_comparison("--match", "head")
    assert get_texts(page, "#legend button") == ["0 missed", "0 extra", "2 wrongly linked"]
