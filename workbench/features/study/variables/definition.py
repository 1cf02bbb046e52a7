"""A variable as a study keeps it."""

import keyword
import re
from collections.abc import Collection
from dataclasses import dataclass

from workbench.corpus.folding import composed

_LONGEST_NAME = 32
# R reads these as constants or as syntax, so they cannot stand in a formula.
_RESERVED_IN_R = frozenset(
    ["TRUE", "FALSE", "NULL", "NA", "NaN", "Inf", "function", "repeat", "next"]
)


@dataclass(frozen=True)
class Definition:
    name: str  # fit for a formula, and the heading of its column in the tidy table
    expression: str  # such as `V.lemma` or `bins(age, 10)`


def fits_a_formula(name: str) -> bool:
    """Whether both R and Python read the text as one name."""
    is_reserved = keyword.iskeyword(name) or name in _RESERVED_IN_R
    return name.isidentifier() and name[0] != "_" and not is_reserved


def short_name(expression: str, taken: Collection[str] = ()) -> str:
    """A name that fits a formula and is not taken, such as `V_lemma` for `V.lemma`."""
    words = re.findall(r"[^\W_]+", composed(expression).replace(" - ", " minus "))
    stem = "_".join(words)[:_LONGEST_NAME].rstrip("_")
    if not fits_a_formula(stem):
        stem = f"x_{stem}" if fits_a_formula(f"x_{stem}") else "x"
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    return name
