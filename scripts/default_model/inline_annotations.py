"""Text whose clusters are annotated inline, as in `[1 Ana] lost [1 her] key`."""

import re

from coref_g2gt.document import Clusters


def parse_inline_annotations(annotated_text: str) -> tuple[str, Clusters]:
    """Return the plain text, and its clusters as half-open character ranges."""
    text = ""
    open_mentions: list[tuple[str, int]] = []
    clusters: dict[str, list[tuple[int, int]]] = {}
    for token in re.split(r"(\[\d+ |\])", annotated_text):
        if re.fullmatch(r"\[\d+ ", token):
            open_mentions.append((token, len(text)))
        elif token == "]":
            label, start = open_mentions.pop()
            clusters.setdefault(label, []).append((start, len(text)))
        else:
            text += token
    return text, list(clusters.values())
