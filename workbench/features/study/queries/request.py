"""What a tree pattern is made of. `grew` builds these from text, and `tree_matcher` finds them."""

from dataclasses import dataclass
from typing import TypeAlias

from workbench.features.study.queries.query import Stretch, Test

LABEL = "label"
"""An arc's whole relation. Its features `1`, `2` and so on are the pieces between the colons."""
ANCHOR_FORM = "__0__"
"""Grew gives its anchor this form, and no other feature."""
MAY_COINCIDE = "$"
"""A name that ends so may be the same word as another name."""


@dataclass(frozen=True)
class Feature:
    """A feature of a word, or of the arc that leads to the word."""

    name: str
    of_arc: bool = False
    place: Stretch = (0, 0)


@dataclass(frozen=True)
class FeatureTest:
    """`Mood=Ind|Imp` or, negated, `Mood<>Ind|Imp`. Without values, `Mood` or `!Mood`."""

    feature: Feature
    values: tuple[Test, ...] = ()
    negated: bool = False


@dataclass(frozen=True)
class WordClause:
    """`X [tests]|[tests]`"""

    word: str
    options: tuple[tuple[FeatureTest, ...], ...]


@dataclass(frozen=True)
class Arc:
    """`X -[tests]-> Y`. An end that is written `*` is `None`."""

    governor: str | None
    dependant: str | None
    tests: tuple[FeatureTest, ...] = ()


@dataclass(frozen=True)
class Dominance:
    """`X ->> Y`"""

    upper: str
    lower: str


@dataclass(frozen=True)
class Distance:
    """`delta(X,Y) < 3` or, if it is not signed, `length(X,Y) < 3`. `X < Y` is a delta of 1."""

    first: str
    second: str
    comparison: str
    amount: int
    signed: bool = True

    @property
    def is_offset(self) -> bool:
        """Whether the place of either word gives that of the other."""
        return self.signed and self.comparison == "=" and self.first != self.second


@dataclass(frozen=True)
class Agreement:
    """`X.Number = Y.Number` or, negated, `X.Number <> Y.Number`. Both need both values."""

    first: str
    first_feature: Feature
    second: str
    second_feature: Feature
    negated: bool


@dataclass(frozen=True)
class Crossing:
    """`e >< f`, with each arc given by its two words."""

    first: tuple[str, str]
    second: tuple[str, str]


@dataclass(frozen=True)
class FieldClause:
    """`meta.genre = news`"""

    test: FeatureTest


Clause: TypeAlias = WordClause | Arc | Dominance | Distance | Agreement | Crossing | FieldClause


@dataclass(frozen=True)
class Block:
    """The clauses of all `pattern` blocks, or of one `with` or `without`."""

    clauses: tuple[Clause, ...]
    negated: bool = False

    @property
    def words(self) -> list[str]:
        """The names of its words, in the order in which they are first written."""
        return list(dict.fromkeys(word for clause in self.clauses for word in words_of(clause)))


@dataclass(frozen=True)
class Request:
    pattern: Block
    filters: tuple[Block, ...]
    arcs: dict[str, tuple[str, str]]  # the governor and dependant of each arc that `pattern` names

    @property
    def clauses(self) -> list[Clause]:
        return [clause for block in (self.pattern, *self.filters) for clause in block.clauses]


def words_of(clause: Clause) -> tuple[str, ...]:
    match clause:
        case WordClause(word):
            return (word,)
        case Arc(governor, dependant):
            return tuple(word for word in (governor, dependant) if word is not None)
        case Dominance(first, second) | Distance(first, second) | Agreement(first, _, second):
            return first, second
        case Crossing(one, other):
            return *one, *other
    return ()


def tests_of(clause: Clause) -> list[FeatureTest]:
    """The tests that a clause makes of words and arcs."""
    if isinstance(clause, WordClause):
        return [test for option in clause.options for test in option]
    return list(clause.tests) if isinstance(clause, Arc) else []
