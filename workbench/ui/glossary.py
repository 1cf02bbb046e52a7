"""The terms of art, for tooltips and for the glossary under Help."""

import functools
import tomllib

from workbench.core.paths import RESOURCES


@functools.cache
def terms() -> dict[str, str]:
    return tomllib.loads((RESOURCES / "glossary.toml").read_text(encoding="utf-8"))


def meaning(term: str) -> str:
    """What the glossary says of `term`; empty if it has no such entry."""
    return next((text for name, text in terms().items() if name.lower() == term.lower()), "")
