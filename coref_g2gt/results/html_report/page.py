"""The parts of the page that surround the documents. A page can be streamed, one section at a time."""

import html
import json
from importlib.resources import files
from string import Template

PAGE_FOOTER = "</main>\n</body>\n</html>\n"
_SCRIPT_NAMES = ("state.js", "sidebar.js", "toolbar.js", "navigation.js")
"""The scripts are concatenated into one module, in this order."""


def render_page_header(title: str = "", collection: object = None) -> str:
    """Return the page up to the opening `<main>` tag, with its controls, style sheet and script inline.

    `collection` is the JSON-serialisable list of the entities that all the sections share, if there is one.
    """
    return Template(_read_asset("header.html")).substitute(
        title=html.escape(title or "Coreference"),
        style=_read_asset("style.css"),
        script="\n".join(map(_read_asset, _SCRIPT_NAMES)),
        collection=render_json_attribute(collection),
    )


def render_notice(message: str) -> str:
    """Return a highlighted paragraph with the plain-text `message`."""
    return f'<p class="notice">{html.escape(message)}</p>\n'


def render_json_attribute(value: object) -> str:
    """Return `value` as JSON in a single-quoted attribute value, in which `"` needs no escape."""
    content = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return "'" + html.escape(content, quote=False).replace("'", "&#39;") + "'"


def _read_asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text("utf-8")
