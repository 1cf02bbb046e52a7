"""Cells that a spreadsheet will not take for formulas, and cells that were merged."""

import re

from workbench.formats.fields import one_line

MERGED = "\x1e"
"""It begins a cell that repeats the value of a merged one. To Python it is white space."""

# Apostrophes count too, so that reading can take off exactly the one that writing added.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unprotected(cell: str) -> str:
    """The text that `inert` was given, on one line."""
    return one_line(cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell)
