"""The inputs of a net that pass a user's filters."""

import functools
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.models.model import Model, Weights
from workbench.models.settings import Stage
from workbench.reporting.figures import Cell, Column, Table

MAX_ROWS = 20_000
NO_LINK = "no link"
UNCOUNTED = -1

_COUNTED = (
    "strings that held it in training; for the structured net, in a sample from this project."
)


class SpansOf(NamedTuple):
    label: str


WeightGroup: TypeAlias = Stage | SpansOf
"""Which of a model's weights are read: a stage's, or those that find a label's spans."""


def weights_of(model: Model, part: WeightGroup) -> Weights:
    return model.weights(label=part.label) if isinstance(part, SpansOf) else model.weights(part)


class Links(StrEnum):
    YES_ONLY = "Only in correct strings"
    NO_ONLY = "Only in wrong strings"
    BOTH = "In both"


@dataclass(frozen=True)
class WeightFilter:
    text: str = ""
    links: Links | None = None
    size: int | None = None  # symbols; 0 for the inputs that are no tuples
    symbol: str | None = None

    @functools.cached_property
    def sought(self) -> str:
        return " ".join(self.text.casefold().split())


def linked(weights: Weights, links: Links) -> NDArray[np.bool_]:
    """Hodyne's inputs with those links. Another net's go by the strings that hold them or,
    where those are not counted, by their sign."""
    yes, no = weights.values > 0, weights.values < 0
    if weights.yes is not None and weights.no is not None:
        yes, no = ~np.isnan(weights.yes), ~np.isnan(weights.no)
    elif weights.in_correct is not None and weights.in_wrong is not None:
        uncounted = weights.in_correct == UNCOUNTED
        yes = np.where(uncounted, yes, weights.in_correct > 0)
        no = np.where(uncounted, no, weights.in_wrong > 0)
    return {Links.YES_ONLY: yes & ~no, Links.NO_ONLY: no & ~yes, Links.BOTH: yes & no}[links]


def symbols_of(weights: Weights) -> list[str]:
    """Every symbol in a tuple: the tags by name, and then the start symbol and the hypertags."""
    found = {symbol for symbols in weights.tuples for symbol in symbols}
    return sorted(found, key=lambda symbol: (not symbol[0].isalpha(), symbol))


def weight_table(weights: Weights, wanted: WeightFilter) -> Table:
    """An exact match comes first, then the largest. A row's key is its input's name."""
    matches = _matching(weights, wanted)
    strengths = np.abs(weights.values[matches])
    if wanted.sought:
        strengths[[len(weights.names[n]) == len(wanted.sought) for n in matches.tolist()]] = np.inf
    shown = matches[np.argsort(-strengths, kind="stable")[:MAX_ROWS]]
    names = [weights.names[number] for number in shown]
    numbers: dict[Column, NDArray[Any] | None] = {
        Column(
            "Weight",
            3,
            "Its part of a string's score, Γ. For Hodyne, the link for minus that against.",
        ): weights.values,
        Column("For", 3, "Hodyne's link to its output “yes”."): weights.yes,
        Column("Against", 3, "Hodyne's link to its output “no”."): weights.no,
        Column("Correct", 0, f"The correct {_COUNTED}"): weights.in_correct,
        Column("Wrong", 0, f"The wrong {_COUNTED}"): weights.in_wrong,
    }
    cells = {column: _cells(cells[shown]) for column, cells in numbers.items() if cells is not None}
    caption = f"{len(matches):,} of {len(weights.names):,} inputs."
    if len(matches) == len(weights.names):
        caption = f"{len(matches):,} inputs."
    if len(shown) < len(matches):
        caption += f" The {MAX_ROWS:,} largest are listed; search for the others."
    rows = list(zip(names, *cells.values(), strict=True))
    return Table("Weights", [Column("Input"), *cells], rows, caption, names)


def _matching(weights: Weights, wanted: WeightFilter) -> NDArray[np.intp]:
    """Each test runs only if it is asked for, since the structured net has many inputs."""
    passes = linked(weights, wanted.links) if wanted.links else np.ones(len(weights.names), bool)
    if text := wanted.sought:
        passes &= np.array([text in name.casefold() for name in weights.names], bool)
    if wanted.size is not None:
        passes &= np.array([len(symbols) == wanted.size for symbols in weights.tuples], bool)
    if wanted.symbol is not None:
        passes &= np.array([wanted.symbol in symbols for symbols in weights.tuples], bool)
    return np.flatnonzero(passes)


def _cells(values: NDArray[Any]) -> list[Cell]:
    if values.dtype.kind == "i":
        return [None if count == UNCOUNTED else count for count in values.tolist()]
    return [NO_LINK if weight != weight else weight for weight in values.tolist()]
