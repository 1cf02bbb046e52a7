"""What keeps a model from being fitted, and what should be known before it is believed."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.errors import WorkbenchError
from workbench.core.wording import counted, some_of
from workbench.features.study.regression.design import (
    FEWEST_CASES,
    Design,
    alike_but_for_case,
    combinations,
)
from workbench.features.study.regression.formula import Term
from workbench.services.numbers import written

_FEWEST_EACH, _ADVISED_EACH = 2, 10  # cases for each coefficient
_ADVISED_GROUPS = 5
_MOST_INFLATION = 10
_MOST_STRAYS = 0.05  # the share of an outcome's values, beside its two commonest, that may be slips
_EXACT = 1e-7  # the share of a column that other columns leave unexplained, as in R's `qr`


def refuse_unsound(design: Design) -> None:
    """Raise an error that names the cause, if the estimates would mean nothing."""
    _refuse_too_few(design)
    _refuse_collinear(design)
    _refuse_groups(design)
    if design.is_logistic:
        _refuse_separation(design)
    elif _is_spanned(design.outcome - design.outcome.mean(), design.matrix / design.norms):
        raise WorkbenchError(
            f"the predictors give “{design.formula.outcome.name}” exactly, so there is no error "
            "to estimate; leave out the one that restates it"
        )


def cautions(design: Design) -> Iterator[str]:
    count, text = _information(design)
    if count < _ADVISED_EACH * (slopes := len(design.coefficients) - 1):
        yield (
            f"Few cases: {text}, for {counted(slopes, 'coefficient')} besides the intercept. With "
            f"fewer than {_ADVISED_EACH} for each, the estimates and their intervals are rough."
        )
    for name in design.groups:
        if (size := design.size_of(name)) < _ADVISED_GROUPS:
            yield (
                f"Few groups: “{name}” has only {size} values, so the variation between them is "
                "poorly known. It may be better made a predictor."
            )
    if inflated := _inflated(design):
        yield (
            f"Near collinearity: {some_of(inflated, 5)} can almost be told from the other "
            f"predictors (variance inflation above {_MOST_INFLATION}), so it is uncertain which "
            "has the effect."
        )
    for factor in design.references:
        own = design.predictors[factor]
        if rare := [v for v, n in zip(own.values, own.counts(), strict=True) if n < FEWEST_CASES]:
            yield (
                f"Rare values: “{factor.name}” is {some_of(rare)} in fewer than {FEWEST_CASES} "
                "cases, which say little. A value may be mistyped, or better merged with another."
            )
    levels = {factor.name: design.predictors[factor].values for factor in design.references}
    levels[design.formula.outcome.name] = [design.modelled or "", *design.others]
    for name, spellings in levels.items():
        if alike := alike_but_for_case(spellings):
            yield f"The values {some_of(alike)} of “{name}” are taken to be different."
    if not (design.is_logistic or design.formula.outcome.transform):
        yield from _nearly_two_values(design)


def _nearly_two_values(design: Design) -> Iterator[str]:
    """One slip of the hand, or a code for “missing”, makes an outcome of 0 and 1 a number."""
    values, counts = np.unique(design.outcome, return_counts=True)
    strays = np.argsort(-counts, kind="stable")[2:]
    if 0 < (count := int(counts[strays].sum())) <= _MOST_STRAYS * design.cases:
        yield (
            f"Nearly two values: the model is linear only because {design.formula.outcome.title} "
            f"is {some_of([written(value) for value in values[strays].tolist()])} in "
            f"{counted(count, 'case')}. If that is a slip, correct it, and the model is logistic."
        )


def _information(design: Design) -> tuple[int, str]:
    """The cases that count, which in a logistic model are those of the rarer outcome."""
    text = f"there {'is' if design.cases == 1 else 'are'} {counted(design.cases, 'case')}"
    if not design.is_logistic:
        return design.cases, text
    ones = int(design.outcome.sum())
    rarer = min(ones, design.cases - ones)
    value = _outcome_is(design, rarer == ones)
    return rarer, f"{value} in {rarer:,} of {counted(design.cases, 'case')}"


def _refuse_too_few(design: Design) -> None:
    (count, text), size = _information(design), len(design.coefficients)
    if count < (needed := max(FEWEST_CASES, _FEWEST_EACH * size)):
        dropped = f" ({design.dropped:,} more lack a value)" if design.dropped else ""
        raise WorkbenchError(
            f"too few cases: {text}{dropped}, and a model with {counted(size, 'coefficient')} "
            f"needs at least {needed}; find more cases, or use fewer predictors"
        )


def _refuse_collinear(design: Design) -> None:
    titles = [each.title for each in design.coefficients]
    if empty := [titles[place] for place in np.flatnonzero(design.norms == 0)]:
        raise WorkbenchError(
            f"too few cases: none has {some_of(empty)}, so that interaction cannot be estimated; "
            "leave it out, or merge values"
        )
    matrix = design.matrix / design.norms
    unexplained = np.abs(np.diagonal(np.linalg.qr(matrix, mode="r"))) / np.sqrt(design.cases)
    for place in np.flatnonzero(unexplained < _EXACT)[:1]:
        weights = np.linalg.lstsq(matrix[:, :place], matrix[:, place])[0]
        others = [titles[n] for n in np.flatnonzero(np.abs(weights) > 1e-6) if n] or ["Intercept"]
        advice = "leave out one of the predictors"
        if len(design.coefficients[place].parts) > 1:
            advice = "an interaction needs its predictors alone too, and cases of each combination"
        raise WorkbenchError(
            f"collinearity: “{titles[place]}” follows exactly from {some_of(others, 5)}, so their "
            f"effects cannot be told apart; {advice}"
        )


def _refuse_groups(design: Design) -> None:
    for name, groups in design.groups.items():
        if (size := design.size_of(name)) == 1:
            raise WorkbenchError(
                f"too few groups: “{name}” has one value only; leave out its random intercept"
            )
        if size == design.cases:
            raise WorkbenchError(
                f"too few cases: each value of “{name}” has only one, so it makes no groups; "
                "leave out its random intercept"
            )
        if size <= len(design.coefficients) and _is_spanned(
            np.eye(size)[groups], design.matrix / design.norms
        ):
            raise WorkbenchError(
                f"collinearity: the predictors already tell all values of “{name}” apart; "
                "leave out either those predictors or its random intercept"
            )
        if _is_constant_within(groups, design.outcome):
            raise WorkbenchError(
                f"separation: the outcome never varies within a value of “{name}”, so the "
                "predictors have nothing left to explain; leave out its random intercept"
            )
    for (one, first), (other, second) in itertools.combinations(design.groups.items(), 2):
        if _is_constant_within(first, second) and _is_constant_within(second, first):
            raise WorkbenchError(
                f"collinearity: “{one}” and “{other}” make the same groups; "
                "keep the random intercept of one of them"
            )


def _refuse_separation(design: Design) -> None:
    """If predictors give the outcome of some cases for certain, an estimate is infinite."""
    terms = list(design.formula.terms)
    if not _separates(design, terms):
        return
    for term in sorted(terms, key=len):
        if cause := _plain_separation(design, term):
            raise WorkbenchError(f"separation: {cause}")
    for term in sorted(terms, key=len, reverse=True):
        if _separates(design, fewer := [other for other in terms if other != term]):
            terms = fewer
    names = [":".join(factor.title for factor in term) for term in terms]
    raise WorkbenchError(
        f"separation: {some_of(names, 6)} can give the outcome of some cases for certain, so the "
        "effects are infinite; leave out one of these terms, or find more cases"
    )


def _separates(design: Design, terms: Sequence[Term]) -> bool:
    """Whether some weights put no case on the wrong side of 0, and some on the right side."""
    from scipy.optimize import linprog

    kept = [not each.parts or each.term in terms for each in design.coefficients]
    signed = design.matrix[:, kept] * (2 * design.outcome - 1)[:, None]
    rows = np.linalg.qr(np.unique(signed, axis=0))[0]
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    best = linprog(-rows.sum(axis=0), -rows, np.zeros(len(rows)), bounds=(-1, 1))
    return bool(best.success and -best.fun > 1e-4)


def _plain_separation(design: Design, term: Term) -> str:
    """A value, or a combination of values, that has one outcome; or a number that divides them."""
    columns, outcome = [design.predictors[factor] for factor in term], design.outcome
    if all(column.amounts is None or len(column.values) == 2 for column in columns):
        cells = combinations(columns)
        sizes, ones = np.bincount(cells), np.bincount(cells, outcome)
        for cell in np.flatnonzero((ones == 0) | (ones == sizes))[:1]:
            row = int(np.argmax(cells == cell))
            where = " and ".join(
                f"{factor.title} is “{column.values[column.codes[row]]}”"
                for factor, column in zip(term, columns, strict=True)
            )
            return (
                f"{_outcome_is(design, bool(ones[cell]))} wherever {where} "
                f"({counted(sizes[cell], 'case')}), so that effect is infinite; leave out the term "
                "or those cases, merge values, or make the variable a random intercept"
            )
    elif len(term) == 1:
        numbers = columns[0].numbers
        for is_one in True, False:
            if (limit := numbers[outcome != is_one].max()) <= numbers[outcome == is_one].min():
                return (
                    f"{_outcome_is(design, is_one)} wherever {term[0].title} is above "
                    f"{written(round(limit, 6))}, and nowhere below, so its effect is infinite; "
                    "leave it out"
                )
    return ""


def _outcome_is(design: Design, modelled: bool) -> str:
    name = design.formula.outcome.name
    if not modelled and len(design.others) > 1:
        return f"“{name}” is not “{design.modelled}”"
    return f"“{name}” is “{design.modelled if modelled else design.others[0]}”"


def _inflated(design: Design) -> list[str]:
    """An interaction always resembles its parts, so only predictors alone are compared."""
    simple = [(n, each) for n, each in enumerate(design.coefficients) if len(each.parts) == 1]
    if len(simple) < 2:
        return []
    correlations = np.asarray(np.corrcoef(design.matrix[:, [place for place, _ in simple]].T))
    names = []
    for row, (_, coefficient) in enumerate(simple):
        others = [n for n, (_, each) in enumerate(simple) if each.term != coefficient.term]
        own = correlations[row, others]
        explained = own @ np.linalg.lstsq(correlations[np.ix_(others, others)], own)[0]
        if explained > 1 - 1 / _MOST_INFLATION:
            names.append(coefficient.title)
    return names


def _is_spanned(columns: Floats, matrix: Floats) -> bool:
    rest = columns - matrix @ np.linalg.lstsq(matrix, columns)[0]
    return bool(np.linalg.norm(rest) < _EXACT * np.linalg.norm(columns))


def _is_constant_within(groups: Ints, values: Floats | Ints) -> bool:
    one_of_each = np.empty(groups.max() + 1, values.dtype)
    one_of_each[groups] = values
    return bool((one_of_each[groups] == values).all())
