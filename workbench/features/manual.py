"""The manual's pages as HTML. The Markdown files that people read online are its only source."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from workbench.core.paths import DOCS

FRONT_PAGE = DOCS.parent / "README.md"
WORKSPACE_PAGES = {
    "Annotate": DOCS / "annotating.md",
    "Train": DOCS / "training.md",
    "Inspect": DOCS / "rules.md",
    "Parse": DOCS / "parsing.md",
    "Study": DOCS / "study.md",
    "Predict": DOCS / "prediction.md",
}

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


class Page(NamedTuple):
    html: str
    anchors: frozenset[str]
    links: list[str]


def read_page(path: Path) -> Page:
    """A file that is not Markdown, such as the licence, is shown as it stands."""
    text = path.read_text("utf-8")
    tokens = _MARKDOWN.parse(text if path.suffix == ".md" else f"````\n{text}\n````")
    anchors, seen, links = set(), Counter[str](), []
    for before, token in zip([None, *tokens], tokens, strict=False):
        children = token.children or []
        if before and before.type == "heading_open":
            name = _anchor_name(children)
            anchors.add(anchor := f"{name}-{seen[name]}" if seen[name] else name)
            seen[name] += 1
            children.insert(0, Token("html_inline", "", 0, content=f'<a name="{anchor}"></a>'))
        if token.type in (
            "fence",
            "code_block",
        ):  # Qt would show the last line end as a blank line.
            token.content = token.content.rstrip("\n")
        if style := token.attrs.pop("style", None):  # With a style, Qt gives a cell no border.
            token.attrs["align"] = str(style).removeprefix("text-align:")
        links += [str(child.attrs["href"]) for child in children if child.type == "link_open"]
    return Page(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}), frozenset(anchors), links)


def contents() -> dict[str, Path]:
    """The pages by title, in the order in which the front page lists them under “Manual”."""
    _, _, listing = FRONT_PAGE.read_text("utf-8").partition("\n## Manual\n")
    entries = re.findall(r"\[([^]]+)\]\((docs/[^)#]+\.md)\)", listing.partition("\n## ")[0])
    return {"Overview": FRONT_PAGE} | {title: DOCS.parent / path for title, path in entries}


def _anchor_name(heading: list[Token]) -> str:
    """As GitHub names it, so that one link serves both."""
    text = "".join(token.content for token in heading).lower()
    return re.sub(r"[^\w -]", "", text).replace(" ", "-")
