"""A fitted model as tables, a forest plot, text and a record."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.features.study.regression import wording
from workbench.features.study.regression.fitting import Fit
from workbench.reporting.figures import Axis, Cell, Column, Figure, Note, Series, Table
from workbench.reporting.table_files import to_text

_WIDEST = 14  # log odds. Beyond a ratio of a million, an axis of ratios cannot be read.
_SMALLEST_P = 0.001


def coefficient_table(fit: Fit, keys: Sequence[object] = ()) -> Table:
    """`keys` has the key of each coefficient's row."""
    design, intervals, p_values = fit.design, fit.intervals, fit.p_values
    # The smallest standard error keeps two significant digits.
    digits = min(max(1 - math.floor(math.log10(fit.errors.min())), 3), 12)
    unit = "In log odds" if design.is_logistic else f"In units of {design.formula.outcome.title}"
    columns = [
        Column("Term"),
        Column("Estimate", digits, unit, strong=True),
        Column("SE", digits, "The estimate's standard error"),
        Column("Low", digits, "The lower end of the 95% interval"),
        Column("High", digits, "The upper end of the 95% interval"),
        Column("z" if design.is_logistic else "t", 2, "The estimate over its standard error"),
        Column("p", 3, "How often chance alone would give an estimate so far from 0"),
    ]
    rows: list[list[Cell]] = [
        [each.title, estimate, error, *interval, estimate / error, _PValue(p)]
        for each, estimate, error, interval, p in zip(
            design.coefficients,
            *(own.tolist() for own in (fit.estimates, fit.errors, intervals, p_values)),
            strict=True,
        )
    ]
    if design.is_logistic and np.abs(fit.estimates[1:]).max(initial=0) < _WIDEST:
        columns.append(Column("Odds ratio", digits, "What the odds are multiplied by"))
        for place, row in enumerate(rows):
            row.append(math.exp(fit.estimates[place]) if place else None)
    return Table("Fixed effects", columns, rows, f"{unit}, with 95% intervals.", keys)


def random_tables(fit: Fit) -> list[Table]:
    """One table, or none for a logistic model without random intercepts."""
    rows: list[tuple[Cell, ...]] = [
        (name, fit.design.size_of(name), deviation or "singular")
        for name, deviation in fit.deviations.items()
    ]
    if fit.residual is not None:
        rows.append(("Residual", None, fit.residual))
    smallest = min(filter(None, [*fit.deviations.values(), fit.residual]), default=1)
    digits = min(max(1 - math.floor(math.log10(smallest)), 3), 12)
    columns = Column("Source"), Column("Groups", 0), Column("Standard deviation", digits)
    return [Table("Random variation", columns, rows)] if rows else []


def forest_plot(fit: Fit, keys: Sequence[object] = ()) -> Figure:
    """Each effect with its interval. The intercept is drawn only where there is nothing else."""
    design = fit.design
    shown = list(range(1, len(design.coefficients))) or [0]
    numbers = np.column_stack([fit.estimates, fit.intervals])
    as_ratios = design.is_logistic and np.abs(numbers[shown]).max() < _WIDEST
    write = wording.ratio if as_ratios else wording.figure
    series = []
    for is_clear in True, False:
        own = [place for place in shown if wording.is_clear(fit, place) == is_clear]
        value, low, high = (np.exp(numbers[own]) if as_ratios else numbers[own]).T
        labels = ["{} to {}".format(*map(write, numbers[place, 1:])) for place in own]
        rows, colour = [shown.index(place) for place in own], "accent" if is_clear else "muted"
        own_keys = [keys[place] for place in own] if keys else []
        series.append(Series("", value, rows, "intervals", colour, (low, high), labels, own_keys))
    if design.is_logistic:
        measure = ("Odds ratio" if shown[0] else "Odds") if as_ratios else "Log odds"
        label = f"{measure} of {wording.modelled(design)}"
    else:
        label = f"{'Change in' if shown[0] else 'Mean of'} {design.formula.outcome.title}"
    names = Axis(names=[design.coefficients[place].title for place in shown])
    caption = "Each line is a 95% interval. If it crosses the dotted line, the effect is not clear."
    no_effect = [Note("", 1 if as_ratios else 0)]
    return Figure("Forest plot", Axis(label, as_ratios), names, series, None, no_effect, caption)


def as_text(fit: Fit) -> str:
    tables = [coefficient_table(fit), *random_tables(fit)]
    parts = [
        f"{wording.summary(fit.design)}\n{wording.method(fit.design)}\n",
        *map(to_text, tables),
    ]
    return "\n".join([*parts, *wording.effects(fit), ""])


def as_record(fit: Fit, notes: Sequence[str] = ()) -> dict[str, Any]:
    """`notes` are further warnings, such as those about the file."""
    design = fit.design
    columns = (own.tolist() for own in (fit.estimates, fit.errors, fit.intervals, fit.p_values))
    fixed = [
        {"term": each.name, "estimate": estimate, "se": error, "low": low, "high": high, "p": p}
        for each, estimate, error, (low, high), p in zip(design.coefficients, *columns, strict=True)
    ]
    return {
        "fixed": fixed,
        "random": dict(fit.deviations),
        "residual": fit.residual,
        "family": "logistic" if design.is_logistic else "linear",
        "modelled": design.modelled,
        "references": {factor.name: level for factor, level in design.references.items()},
        "cases": design.cases,
        "dropped": design.dropped,
        "missing": dict(design.missing),
        "warnings": [*notes, *fit.cautions],
    }


class _PValue(float):
    """A cell that is never shown as 0."""

    def __format__(self, spec: str) -> str:
        return f"< {_SMALLEST_P}" if spec and self < _SMALLEST_P else super().__format__(spec)
