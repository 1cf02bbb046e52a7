"""The numbers to which a model is fitted: its outcome, its design matrix and its groups."""

import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.errors import WorkbenchError
from workbench.core.wording import counted, some_of
from workbench.features.study.regression.formula import (
    MOST_COEFFICIENTS,
    Factor,
    Formula,
    Term,
    Transform,
)
from workbench.features.study.variables.variable import Values
from workbench.languages.alphabet import alphabetical

INTERCEPT = "(Intercept)"
FEWEST_CASES = 5

Columns = Mapping[str, Values]
"""Each variable's values by its name. Those with `amounts` are numbers."""


@dataclass(frozen=True)
class Part:
    """A number or, with a `level`, whether a category has that value."""

    factor: Factor
    level: str | None = None


@dataclass(frozen=True)
class Coefficient:
    """The product of its parts is its column. The intercept has none."""

    parts: tuple[Part, ...] = ()

    @property
    def term(self) -> Term:
        return tuple(part.factor for part in self.parts)

    @property
    def name(self) -> str:
        """As R names it."""
        return ":".join(p.factor.title + (p.level or "") for p in self.parts) or INTERCEPT

    @property
    def title(self) -> str:
        titles = (
            part.factor.title if part.level is None else f"{part.factor.name}: {part.level}"
            for part in self.parts
        )
        return " × ".join(titles) or "Intercept"


@dataclass(frozen=True, eq=False)
class Design:
    """Its arrays have a row for each case that lacks no value."""

    formula: Formula
    outcome: Floats
    modelled: str | None  # the outcome's value that counts as 1; a linear model has none
    others: Sequence[str]  # the values that count as 0
    predictors: Mapping[Factor, Values]  # A category's first value is its reference level.
    coefficients: Sequence[Coefficient]
    groups: Mapping[str, Ints]
    complete: Mask  # which of the given rows are cases
    missing: Mapping[str, int]  # how many of the given rows lack each variable

    @property
    def is_logistic(self) -> bool:
        return self.modelled is not None

    @property
    def cases(self) -> int:
        return len(self.outcome)

    @property
    def dropped(self) -> int:
        return len(self.complete) - self.cases

    @property
    def references(self) -> dict[Factor, str]:
        return {f: own.values[0] for f, own in self.predictors.items() if own.amounts is None}

    @functools.cached_property
    def matrix(self) -> Floats:
        matrix = np.ones((self.cases, len(self.coefficients)))
        for place, coefficient in enumerate(self.coefficients):
            for part in coefficient.parts:
                own = self.predictors[part.factor]
                matrix[:, place] *= own.numbers if part.level is None else own.having(part.level)
        return matrix

    @functools.cached_property
    def norms(self) -> Floats:
        """The root mean square of each column."""
        return np.sqrt(np.mean(self.matrix**2, axis=0))

    def size_of(self, grouping: str) -> int:
        return int(self.groups[grouping].max()) + 1


def make_design(formula: Formula, columns: Columns) -> Design:
    """Rows that lack a value of any variable of the formula are dropped."""
    if formula.outcome.name in Formula(Factor(""), formula.terms, formula.groupings).names:
        raise WorkbenchError(f"“{formula.outcome.name}” is the outcome, so it cannot explain it")
    lacking = {name: columns[name].missing for name in formula.names}
    missing = {name: int(rows.sum()) for name, rows in lacking.items() if rows.any()}
    complete = ~np.any(list(lacking.values()), axis=0)
    if (count := int(complete.sum())) < FEWEST_CASES:
        names = some_of(sorted(missing, key=lambda name: -missing[name]))
        why = f", since {len(complete) - count:,} more lack a value of {names}" if missing else ""
        raise WorkbenchError(f"too few cases: the model has {count or 'none'}{why}")
    cases = {name: columns[name][complete] for name in formula.names}
    outcome = _outcome(formula.outcome, cases[formula.outcome.name])
    predictors = {factor: _predictor(factor, cases[factor.name]) for factor in formula.predictors}
    groups = {
        ":".join(grouping): combinations([cases[name] for name in grouping])
        for grouping in formula.groupings
    }
    coefficients = _coefficients(formula.terms, predictors)
    return Design(formula, *outcome, predictors, coefficients, groups, complete, missing)


def levels_of(values: Values) -> list[str]:
    """The values that occur, in their own order if they have one, or else alphabetically."""
    present = [values.values[code] for code in np.unique(values.codes[~values.missing])]
    return present if values.is_ordered else sorted(present, key=alphabetical("en"))


def alike_but_for_case(levels: Sequence[str]) -> list[str]:
    """The first few that differ only in letter case, if any do."""
    spellings = defaultdict[str, list[str]](list)
    for level in levels:
        spellings[level.casefold()].append(level)
    return next((each for each in spellings.values() if len(each) > 1), [])


def combinations(columns: Sequence[Values]) -> Ints:
    """A number for each case, from 0, which is the same where all its values are."""
    codes = np.column_stack([column.codes for column in columns])
    return np.unique(codes, axis=0, return_inverse=True)[1].ravel()


def _outcome(factor: Factor, values: Values) -> tuple[Floats, str | None, list[str]]:
    levels = _varying(factor, values, "an outcome needs cases of another value too")
    is_number = values.amounts is not None and factor.transform != Transform.FACTOR
    is_plain = factor.transform == Transform.NONE
    if is_number and factor.level is None and not (is_plain and len(levels) == 2):
        return _numbers(factor, values), None, []
    if factor.transform in (Transform.LOG, Transform.SCALE):
        raise _needs_numbers(factor, levels)
    if factor.level is None and len(levels) > 2:
        if len({level.casefold() for level in levels}) == 2:
            raise WorkbenchError(
                f"the outcome “{factor.name}” has the values {some_of(alike_but_for_case(levels))}"
                ", which differ only in case; spell them alike"
            )
        raise WorkbenchError(
            f"the outcome “{factor.name}” has {len(levels):,} values ({some_of(levels, 5)}), but "
            f"needs two, or numbers; to model one against the rest, begin the formula with "
            f"{str(Formula(Factor(factor.name, level=levels[0]))).removesuffix(' 1')}"
        )
    modelled = _level(factor, levels) or levels[1]
    others = [level for level in levels if level != modelled]
    return values.having(modelled).astype(np.float64), modelled, others


def _predictor(factor: Factor, values: Values) -> Values:
    levels = _varying(factor, values, "leave it out")
    is_number = values.amounts is not None and factor.transform != Transform.FACTOR
    if is_number and factor.level is None:
        return Values.of_numbers(_numbers(factor, values))
    if factor.transform in (Transform.LOG, Transform.SCALE):
        raise _needs_numbers(factor, levels)
    reference = _level(factor, levels) or levels[0]
    levels = [reference, *(level for level in levels if level != reference)]
    places = {level: place for place, level in enumerate(levels)}
    return Values(levels, np.array([places.get(own, -1) for own in values.values])[values.codes])


def _varying(factor: Factor, values: Values, advice: str) -> list[str]:
    if len(levels := levels_of(values)) < 2:
        raise WorkbenchError(
            f"“{factor.name}” does not vary: it is “{levels[0]}” in all "
            f"{len(values.codes):,} cases; {advice}"
        )
    return levels


def _level(factor: Factor, levels: list[str]) -> str | None:
    if factor.level is not None and factor.level not in levels:
        raise WorkbenchError(
            f"“{factor.name}” is never “{factor.level}”; it is {some_of(levels, 8)}"
        )
    return factor.level


def _needs_numbers(factor: Factor, levels: list[str]) -> WorkbenchError:
    return WorkbenchError(f"{factor.title} needs numbers, and not the values {some_of(levels)}")


def _numbers(factor: Factor, values: Values) -> Floats:
    numbers = values.numbers
    if factor.transform == Transform.LOG:
        if count := int((numbers <= 0).sum()):
            raise WorkbenchError(
                f"“{factor.name}” has no logarithm, as it is 0 or less in {counted(count, 'case')}"
            )
        return np.log(numbers)
    if factor.transform == Transform.SCALE:
        return (numbers - numbers.mean()) / numbers.std(ddof=1)
    return numbers


def _coefficients(terms: Sequence[Term], predictors: Mapping[Factor, Values]) -> list[Coefficient]:
    """R's treatment contrasts.

    A category's reference level has no column in a term whose other parts are in the model already.
    """
    coefficients, by_size = [Coefficient()], sorted(terms, key=len)
    for term in terms:
        earlier = [set(), *map(set, by_size[: by_size.index(term)])]
        choices = []
        for factor in term:
            own, has_margin = predictors[factor], any(set(term) - {factor} <= e for e in earlier)
            levels = own.values[1:] if has_margin else own.values
            is_number = own.amounts is not None
            choices.append([Part(factor)] if is_number else [Part(factor, v) for v in levels])
        if len(coefficients) + (count := math.prod(map(len, choices))) > MOST_COEFFICIENTS:
            raise WorkbenchError(
                f"a model has at most {MOST_COEFFICIENTS} coefficients, and "
                f"“{':'.join(factor.name for factor in term)}” adds {count:,}; "
                "a variable with many values is better made a random intercept"
            )
        # The first part's levels change fastest, as in R.
        coefficients += (Coefficient(own[::-1]) for own in itertools.product(*choices[::-1]))
    return coefficients
