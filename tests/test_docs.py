"""Run the examples in the docs, and check their links."""

import doctest
import re
import shlex
import shutil
import sys

import pytest

from coref_g2gt.formats import read_documents
from tests.helpers import REPOSITORY_ROOT, SAMPLE_CONLL_PATH, extract_code_blocks, run_cli

PAGES = [*sorted(REPOSITORY_ROOT.glob("*.md")), *sorted(REPOSITORY_ROOT.glob("docs/*.md"))]
RELATIVE_LINK_PATTERN = re.compile(r"\]\((?!https:)([^)#]*)#?([^)]*)\)")


@pytest.fixture
def working_directory(tmp_path, monkeypatch):
    for directory in ("fixtures", "training_config"):
        shutil.copytree(REPOSITORY_ROOT / directory, tmp_path / directory)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path


def run_documented_commands(page, directory):
    lines = [line for block in extract_code_blocks(page, "bash") for line in block.splitlines()]
    commands = [line for line in lines if line.startswith("allennlp")]
    assert commands
    for command in commands:
        run_cli(*shlex.split(command, comments=True)[1:], cwd=directory)


@pytest.mark.parametrize(
    "name", [str(page.relative_to(REPOSITORY_ROOT)) for page in PAGES if "```pycon" in page.read_text()]
)
def test_doctests_pass(name):
    examples = doctest.DocTestParser().get_doctest(
        "\n".join(extract_code_blocks(name, "pycon")), {}, name, None, 0
    )
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0
    assert failed == 0


def test_conversion_example_preserves_documents(working_directory):
    exec(*extract_code_blocks("docs/data.md", "python"))
    assert list(read_documents(working_directory / "sample.jsonl.gz")) == list(
        read_documents(SAMPLE_CONLL_PATH)
    )


def test_prediction_examples_run(working_directory, capsys):
    run_documented_commands("docs/prediction.md", working_directory)
    assert "Marit Olsen painted" in capsys.readouterr().out
    assert "Olsen" in (working_directory / "story.html").read_text()
    (working_directory / "in.jsonl").write_text(extract_code_blocks("docs/prediction.md", "json")[0])
    run_cli("predict", "default", "in.jsonl", cwd=working_directory)
    assert capsys.readouterr().out.count('"clusters"') == 3


@pytest.mark.slow
def test_html_report_examples_run(working_directory):
    run_documented_commands("docs/html-report.md", working_directory)
    for name in ("story.html", "entities.html", "errors.html", "entities.csv"):
        assert "Olsen" in (working_directory / name).read_text()


@pytest.mark.slow
def test_readme_quick_start_commands_run(working_directory, capsys):
    for line in extract_code_blocks("README.md", "bash")[1].splitlines():
        run_cli(*shlex.split(line)[1:], cwd=working_directory)
    assert (working_directory / "story.html").exists()
    assert '"coref_f1": ' in capsys.readouterr().out


def test_custom_scorer_example_trains_and_predicts(working_directory, capsys):
    (working_directory / "my_scorers.py").write_text(*extract_code_blocks("docs/extending.md", "python"))
    (working_directory / "dot.jsonnet").write_text(*extract_code_blocks("docs/extending.md", "jsonnet"))
    run_documented_commands("docs/extending.md", working_directory)
    assert '"type": "dot"' in (working_directory / "runs/dot/config.json").read_text()
    assert '"clusters"' in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    for path, anchor in RELATIVE_LINK_PATTERN.findall(page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in headings]


def test_readme_links_to_every_docs_page():
    linked_paths = {
        path for path, _ in RELATIVE_LINK_PATTERN.findall((REPOSITORY_ROOT / "README.md").read_text())
    }
    docs_paths = {f"docs/{page.name}" for page in PAGES if page.parent.name == "docs"}
    assert docs_paths
    assert docs_paths <= linked_paths
