"""A model's formula, in the notation of R's lme4. It is parsed, and never run as code."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from workbench.core.errors import WorkbenchError
from workbench.core.wording import shortened
from workbench.formats.fields import as_stored

MOST_COEFFICIENTS = 100
_LONGEST, _MOST_SIGNS = 10_000, 200
# A vowel sign, as in Devanagari, is no letter to a regular expression, so a name is whatever
# holds no operator.
_NAME = r"""[^\s~+\-*:\/^()|,=`"'“”<>!&%$;\[\]{}]+"""
_GRAMMAR = rf"""
start: outcome "~" sum
?outcome: factor | factor "==" (NAME | QUOTED) -> test | "(" outcome ")"
?sum: product | sum "+" product -> plus | sum "-" product -> minus | "-" product -> negated
?product: joint | product "*" joint -> cross | product "/" joint -> nest
?joint: power | joint ":" power -> join
?power: atom | atom "^" NAME -> power
?atom: factor | "(" sum ")" | "(" sum ("|" | "||") sum ")" -> random
factor: NAME | TICKED | NAME "(" factor ["," ("ref" "=")? (NAME | QUOTED)] ")" -> call
NAME: /{_NAME}/
TICKED: /`(\\.|[^`\\])+`/
QUOTED: /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|“[^”]*”/
%ignore /\s+/
"""
_EXAMPLE = "outcome ~ length + pronoun + (1|verb)"


class Transform(StrEnum):
    """Each value is the name of R's function."""

    NONE = ""
    LOG = "log"
    SCALE = "scale"
    FACTOR = "factor"


@dataclass(frozen=True)
class Factor:
    """A variable as the model takes it."""

    name: str
    transform: str = Transform.NONE
    level: str | None = None  # a predictor's reference level, or the outcome's modelled value

    @property
    def title(self) -> str:
        return f"{self.transform}({self.name})" if self.transform else self.name

    def __str__(self) -> str:
        text = f"{self.transform}({_written(self.name)})" if self.transform else _written(self.name)
        return text if self.level is None else f"relevel({text}, {_quoted(self.level)})"


Term = tuple[Factor, ...]
"""A predictor alone, or those of an interaction."""

Grouping = tuple[str, ...]
"""The variables whose values together make the groups of a random intercept."""


@dataclass(frozen=True)
class Formula:
    outcome: Factor
    terms: tuple[Term, ...] = ()
    groupings: tuple[Grouping, ...] = ()

    @property
    def predictors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for term in self.terms for factor in term))

    @property
    def names(self) -> list[str]:
        """Those of all its variables."""
        fixed = (factor.name for factor in (self.outcome, *self.predictors))
        return list(dict.fromkeys([*fixed, *(name for own in self.groupings for name in own)]))

    def __str__(self) -> str:
        outcome = str(replace(self.outcome, level=None))
        if self.outcome.level is not None:
            outcome += f" == {_quoted(self.outcome.level)}"
        parts = [":".join(map(str, term)) for term in self.terms] or ["1"]
        parts += [f"(1|{':'.join(map(_written, own))})" for own in self.groupings]
        return f"{outcome} ~ {' + '.join(parts)}"


def parse_formula(text: str) -> Formula:
    if len(text) > _LONGEST or len(re.findall(r"[-+*:/^(]", text)) > _MOST_SIGNS:
        raise WorkbenchError(
            f"a formula has at most {_LONGEST:,} characters and {_MOST_SIGNS} operators"
        )
    try:
        left, right = _branches(_parser().parse(text))
    except UnexpectedInput as error:
        raise _mistake(text, error) from error
    reader = _Reader()
    if left.data == "test":
        outcome = replace(_factor(left.children[0]), level=_unquoted(left.children[1]))
    elif (outcome := _factor(left)).level is not None:
        raise WorkbenchError(f'name the value that is modelled, as in {outcome.name} == "yes" ~ …')
    terms = reader.terms(right, top=True)
    # As in R, the parts of an interaction stand in the order in which the formula first has them.
    in_order = (tuple(sorted(term, key=reader.factors.index)) for term in terms if term)
    return Formula(outcome, tuple(in_order), tuple(dict.fromkeys(reader.groupings)))


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def _branches(node: Tree) -> list[Any]:
    """The grammar says which of them are trees, and which tokens."""
    return node.children


_Terms = list[frozenset[Factor]]


class _Reader:
    """Multiplies out the right side. The intercept is the term with no factor."""

    def __init__(self) -> None:
        self.factors: list[Factor] = []
        self.groupings: list[Grouping] = []

    def terms(self, node: Tree, top: bool = False) -> _Terms:
        """`top` says that the node is only added to the rest, as a random intercept must be."""
        first, last = _branches(node)[0], _branches(node)[-1]
        match node.data:
            case "factor" | "call":
                return self._single(node)
            case "random":
                self._add_groupings(node, top)
                return []
            case "negated":
                return _without([], self.terms(first))
            case "power":
                return _power(self.terms(first), last)
        one = self.terms(first, top and node.data in ("plus", "minus"))
        other = self.terms(last, top and node.data == "plus")
        match node.data:
            case "plus":
                return _distinct([*one, *other])
            case "minus":
                return _without(one, other)
            case "cross":
                return _distinct([*one, *other, *_joined(one, other)])
            case "nest":
                return _distinct([*one, *_joined([frozenset().union(*one)], other)])
        return _joined(one, other)

    def _single(self, node: Tree) -> _Terms:
        if node.children == ["1"]:
            return [frozenset()]
        if node.children == ["0"]:
            return _without([], [frozenset()])
        if node.children == ["."]:
            raise WorkbenchError("name each predictor; “.” for all other columns is not supported")
        self.factors.append(factor := _factor(node))
        return [frozenset([factor])]

    def _add_groupings(self, node: Tree, top: bool) -> None:
        if not top:
            raise WorkbenchError(f"a random intercept is added with +, as in {_EXAMPLE}")
        if _Reader().terms(node.children[0]) != [frozenset()]:
            raise WorkbenchError(
                "random slopes are not supported; write a random intercept, as in (1|speaker)"
            )
        inner = _Reader()
        for term in inner.terms(node.children[1]):
            if not term:
                raise WorkbenchError("a random intercept needs a variable, as in (1|speaker)")
            self.groupings.append(tuple(f.name for f in sorted(term, key=inner.factors.index)))


def _distinct(terms: Iterable[frozenset[Factor]]) -> _Terms:
    if len(distinct := list(dict.fromkeys(terms))) > MOST_COEFFICIENTS:
        raise WorkbenchError(f"a formula has at most {MOST_COEFFICIENTS} terms")
    return distinct


def _joined(one: _Terms, other: _Terms) -> _Terms:
    return _distinct(first | second for first in one for second in other)


def _without(terms: _Terms, dropped: _Terms) -> _Terms:
    if frozenset() in dropped:
        raise WorkbenchError("a model here always has an intercept; leave out “0” and “- 1”")
    return [term for term in terms if term not in dropped]


def _power(terms: _Terms, exponent: str) -> _Terms:
    if len(terms) < 2 or not re.fullmatch("[1-9]", exponent):
        raise WorkbenchError(
            "^ makes interactions, as in (a + b + c)^2; for a square, add a column to the table"
        )
    crossed = terms
    for _ in range(int(exponent) - 1):
        crossed = _distinct([*crossed, *_joined(crossed, terms)])
    return crossed


def _factor(node: Tree) -> Factor:
    if node.data == "factor":
        return Factor(_unquoted(_branches(node)[0]))
    function, argument, level = _branches(node)
    inner, function = _factor(argument), function.removeprefix("as.")
    if function == "relevel" and level is not None and inner.transform in ("", Transform.FACTOR):
        return replace(inner, level=_unquoted(level))
    if function in list(Transform) and level is None and inner == Factor(inner.name):
        return Factor(inner.name, Transform(function))
    raise WorkbenchError(
        f"{shortened(function, 30)}(…) is not supported here; a formula may have log(x), scale(x), "
        'factor(x) and relevel(x, "value"). For anything else, add a column to the table'
    )


def _unquoted(token: Token) -> str:
    return as_stored(token if token.type == "NAME" else re.sub(r"\\(.)", r"\1", token[1:-1]))


def _quoted(text: str, mark: str = '"') -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, f"\\{mark}") + mark


def _written(name: str) -> str:
    is_plain = re.fullmatch(_NAME, name) and name not in ("0", "1", ".")
    return name if is_plain else _quoted(name, "`")


def _mistake(text: str, error: UnexpectedInput) -> WorkbenchError:
    if "~" not in text:
        return WorkbenchError(f"a formula has ~ after the outcome, as in {_EXAMPLE}")
    if getattr(getattr(error, "token", None), "type", "") == "$END":
        return WorkbenchError(f"the formula ends too soon; write it as in {_EXAMPLE}")
    rest = shortened(" ".join(text[error.pos_in_stream :].split()), 30)
    return WorkbenchError(
        f"the formula is not understood from “{rest}” on; write it as in {_EXAMPLE}, "
        "with a name that holds spaces or signs between backticks (`)"
    )
