"""What a query is made of. `cql` builds these from text, and `matcher` finds them."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import TypeAlias

from workbench.core.errors import WorkbenchError

SENTENCE = "s"
"""The label of a whole sentence."""
WHOLE_HIT = "hit"
"""Variables call the whole hit so, as in `hit.lemma`."""
Stretch: TypeAlias = tuple[int, int]
"""A stretch of the query's characters."""
MAX_CHARACTERS = 10_000
_QUOTED = 30  # characters


class QueryError(WorkbenchError):
    """A mistake, and the characters of the query at which it lies."""

    def __init__(self, cause: str, place: Stretch, query: str = "") -> None:
        before = " ".join(query[: place[1]].split())
        shown = before if len(before) <= _QUOTED else f"…{before[-_QUOTED:]}"
        *earlier_lines, line = query[: place[0]].split("\n")
        in_line = f"line {len(earlier_lines) + 1}, " if "\n" in query.strip() else ""
        where = f", at {in_line}character {len(line) + 1} (“{shown}”)" if shown else ""
        super().__init__(f"in the query{where}: {cause}")
        self.cause, self.place = cause, place


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise QueryError(f"it is over the limit of {MAX_CHARACTERS:,} characters", (0, len(text)))


def check_name(name: str, place: Stretch) -> None:
    if name == WHOLE_HIT:
        raise QueryError(f"the name “{name}” is kept for the whole hit; choose another", place)


@contextlib.contextmanager
def pointing_into(query: str) -> Iterator[None]:
    """A mistake that is found inside the block quotes the query up to its place."""
    try:
        yield
    except QueryError as error:
        raise QueryError(error.cause, error.place, query) from None


@dataclass(frozen=True)
class Test:
    """`attribute="pattern"%flags`"""

    attribute: str
    pattern: str
    flags: str = ""
    place: Stretch = field(default=(0, 0), compare=False)


@dataclass(frozen=True)
class Not:
    condition: "Condition"


@dataclass(frozen=True)
class And:
    conditions: tuple["Condition", ...]  # none: anything passes


@dataclass(frozen=True)
class Or:
    conditions: tuple["Condition", ...]


Condition: TypeAlias = Test | Not | And | Or
ANYTHING = And(())


@dataclass(frozen=True)
class Word:
    """`[condition]`, or `name:[condition]`"""

    condition: Condition = ANYTHING
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Region:
    """`<label condition/>`, or `<label condition> content </label>`"""

    label: str
    condition: Condition = ANYTHING
    content: "Pattern | None" = None
    place: Stretch = field(default=(0, 0), compare=False)
    names: tuple[str, ...] = ()  # for its head


@dataclass(frozen=True)
class RegionEdge:
    """`<label>` or `</label>` without its partner."""

    region: Region
    closing: bool

    def opens(self, label: str) -> bool:
        return not self.closing and self.region.label == label


@dataclass(frozen=True)
class Chain:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Either:
    options: tuple["Pattern", ...]


@dataclass(frozen=True)
class Repeat:
    pattern: "Pattern"
    least: int
    most: int


@dataclass(frozen=True)
class Filter:
    """`pattern within other` or `pattern containing other`"""

    pattern: "Pattern"
    other: "Pattern"
    within: bool
    negated: bool = False


Pattern: TypeAlias = Word | Region | RegionEdge | Chain | Either | Repeat | Filter
Node: TypeAlias = Pattern | Condition


class Strategy(StrEnum):
    """Which matches are hits. All but the last are CQP's matching strategies."""

    STANDARD = "standard"  # each start's earliest end, unless it lies within an earlier hit
    LONGEST = "longest"  # those that lie within no other match
    SHORTEST = "shortest"  # those that hold no other match
    TRADITIONAL = "traditional"  # each start's earliest end
    ALL = "all"


@dataclass(frozen=True)
class Doubt:
    """Text that may be another tool's syntax. It is a mistake if the corpus has no such text."""

    pattern: Pattern
    mistake: QueryError
    meant: Pattern | None = None  # If given, it is a mistake only if the corpus has this instead.


@dataclass(frozen=True)
class OtherReading:
    """A plain query's `|` may join two words or two phrases. This is the reading not taken."""

    pattern: Pattern
    joins_words: bool
    ambiguity: QueryError  # raised if the corpus suggests that this one was meant


@dataclass(frozen=True)
class Query:
    pattern: Pattern
    strategy: Strategy = Strategy.STANDARD
    doubts: tuple[Doubt, ...] = ()
    other_reading: OtherReading | None = None


def children(node: Node) -> list[Node]:
    values = (getattr(node, part.name) for part in fields(node))
    items = (item for value in values for item in (value if isinstance(value, tuple) else (value,)))
    return [item for item in items if isinstance(item, Node)]


def nodes(node: Node) -> Iterator[Node]:
    """The node and all the nodes below it."""
    yield node
    for child in children(node):
        yield from nodes(child)


def names_in(pattern: Node) -> list[str]:
    named = (node for node in nodes(pattern) if isinstance(node, Word | Region))
    return list(dict.fromkeys(name for node in named for name in node.names))


def with_name(pattern: Pattern, name: str) -> Pattern:
    """The name of a group or a repetition is for its last word or span."""
    match pattern:
        case Word() | Region():
            return replace(pattern, names=(name, *pattern.names))
        case RegionEdge(region):
            return replace(pattern, region=replace(region, names=(name, *region.names)))
        case Chain(parts):  # A later name overrules, and the last part may be an optional one.
            return Chain(tuple(with_name(part, name) for part in parts))
        case Either(options):
            return Either(tuple(with_name(option, name) for option in options))
        case Repeat() | Filter():
            return replace(pattern, pattern=with_name(pattern.pattern, name))


def regions_taken(pattern: Node | Query) -> list[Region]:
    """The whole spans that a hit takes in, as opposed to those that it is only tested against."""
    match pattern:
        case Region():
            return [pattern]
        case Filter() | Query():
            return regions_taken(pattern.pattern)
        case Chain() | Either() | Repeat():
            return [region for child in children(pattern) for region in regions_taken(child)]
    return []


def is_elastic(pattern: Node) -> bool:
    """Whether a repetition outside any whole span lets a match be longer or shorter."""
    match pattern:
        case Repeat() if pattern.least < pattern.most:
            return True
        case Filter():
            return is_elastic(pattern.pattern)
        case Chain() | Either() | Repeat():
            return any(map(is_elastic, children(pattern)))
    return False
