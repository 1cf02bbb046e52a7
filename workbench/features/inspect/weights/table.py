"""The inputs of a net that pass a user's filters."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.tagset import Tagset
from workbench.grammar.bans import banned_triples
from workbench.grammar.rules import Rules
from workbench.models.model import Model, Weights
from workbench.models.settings import Stage
from workbench.reporting.figures import Cell, Column, Table

MAX_ROWS = 20_000
NO_LINK = "no link"
UNCOUNTED = -1

_COUNTED = (
    "strings that held it in training; for the structured net, in a sample from this project."
)


@dataclass(frozen=True)
class SpansOf:
    label: str


@dataclass(frozen=True)
class ArcsOf:
    relation: str  # empty for the weights that choose governors


@dataclass(frozen=True)
class WordsOf:
    column: str  # "upos", "feats" or "lemmas"


WeightGroup: TypeAlias = Stage | SpansOf | ArcsOf | WordsOf
"""Which of a model's weights are read: a stage's, or those behind some spans, arcs or column."""

_COLUMN_TITLES = {"upos": "UPOS", "feats": "Features", "lemmas": "Lemmas"}


def later_groups(model: Model) -> dict[str, WeightGroup]:
    """By title: the groups that the model has beyond its main subject's."""
    spans = {f"Every {label}": SpansOf(label) for label in model.labels}
    relations = {f"Relation {relation}": ArcsOf(relation) for relation in sorted(model.relations)}
    columns = {_COLUMN_TITLES[column]: WordsOf(column) for column in model.word_columns}
    return {**spans, **columns, **({"Governors": ArcsOf("")} if relations else {}), **relations}


def weights_of(model: Model, part: WeightGroup) -> Weights:
    if isinstance(part, ArcsOf):
        return model.arc_weights(part.relation)
    if isinstance(part, WordsOf):
        return model.word_weights(part.column)
    return model.weights(label=part.label) if isinstance(part, SpansOf) else model.weights(part)


class Links(StrEnum):
    """Hodyne's links. They tell which strings it met an input in."""

    YES_ONLY = "Linked to “yes” alone"
    BOTH = "Linked to both"
    NO_ONLY = "Linked to “no” alone"


_BY_STRINGS = {
    Links.YES_ONLY: "Only in correct strings",
    Links.BOTH: "In both",
    Links.NO_ONLY: "Only in wrong strings",
}


@dataclass(frozen=True)
class WeightFilter:
    text: str = ""
    links: Links | None = None
    size: int | None = None  # symbols; 0 for the inputs that are no tuples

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


def link_filters(weights: Weights) -> dict[str, Links | None]:
    """The filters by name. Only Hodyne has links to two outputs."""
    if weights.yes is None:
        return {"In any strings": None} | {name: links for links, name in _BY_STRINGS.items()}
    return {"Any links": None} | {links.value: links for links in Links}


def banned_tuples(rules: Rules, tagset: Tagset) -> Callable[[Sequence[str]], bool]:
    """A test of whether the rules forbid some symbols in a row, whatever the words."""
    triples = banned_triples(rules.bans(tagset), tagset.symbols)
    pairs, numbers = np.all(triples, axis=0), {s: n for n, s in enumerate(tagset.symbols)}

    def is_banned(symbols: Sequence[str]) -> bool:
        if len(symbols) not in (2, 3) or not set(symbols) <= numbers.keys():
            return False
        at = tuple(numbers[symbol] for symbol in symbols)
        return bool(pairs[at[:2]] or (len(at) == 3 and triples[at]))

    return is_banned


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
            "Its part of a string's score, Γ. For Hodyne, the link to “yes” minus that to “no”.",
        ): weights.values,
        Column("To “yes”", 3, "Hodyne's link to its output “yes”."): weights.yes,
        Column("To “no”", 3, "Hodyne's link to its output “no”."): weights.no,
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
    return np.flatnonzero(passes)


def _cells(values: NDArray[Any]) -> list[Cell]:
    if values.dtype.kind == "i":
        return [None if count == UNCOUNTED else count for count in values.tolist()]
    return [NO_LINK if weight != weight else weight for weight in values.tolist()]
