"""The ways in which a form can offer each variable of a model."""

from dataclasses import replace

import numpy as np

from workbench.features.study.hits import Hits
from workbench.features.study.regression.design import levels_of
from workbench.features.study.regression.formula import MOST_COEFFICIENTS, Factor, Transform
from workbench.features.study.regression.of_hits import RegressionSettings, column_of
from workbench.features.study.variables.finding import if_found
from workbench.features.study.variables.variable import Values


def readings(hits: Hits, settings: RegressionSettings) -> dict[str, dict[str, Factor]]:
    """For each variable its readings by their titles, of which the first is the default."""
    names = settings.formula.names if settings.outcome else [p.name for p in settings.predictors]
    columns = {name: column_of(hits, name) for name in names if if_found(hits, name)}
    complete = ~np.any([np.zeros(len(hits)), *(own.missing for own in columns.values())], axis=0)
    offered = {}
    for factor in filter(None, (settings.outcome, *settings.predictors)):
        if factor.name in columns:
            read = _of_outcome if factor is settings.outcome else _of_predictor
            offered[factor.name] = read(Factor(factor.name), columns[factor.name][complete])
    return offered


def with_default_outcome(hits: Hits, settings: RegressionSettings) -> RegressionSettings:
    """An outcome of several categories is at first its commonest one against the rest."""
    if (outcome := settings.outcome) is None or outcome.level or not if_found(hits, outcome.name):
        return settings
    values = column_of(hits, outcome.name)
    if values.amounts is not None or len(levels_of(values)) <= 2:
        return settings
    return replace(settings, outcome=replace(outcome, level=_commonest(values)[0]))


def _of_outcome(plain: Factor, values: Values) -> dict[str, Factor]:
    levels = levels_of(values)
    if values.amounts is not None and len(levels) != 2:
        return {"as a number": plain} | _logarithm(plain, values)
    if len(levels) == 2:
        return {f"is “{level}”": replace(plain, level=level) for level in reversed(levels)}
    return {f"is “{own}”, or another": replace(plain, level=own) for own in _commonest(values)}


def _of_predictor(plain: Factor, values: Values) -> dict[str, Factor]:
    if values.amounts is None:
        levels = levels_of(values)[:MOST_COEFFICIENTS]
        return {f"against “{level}”": replace(plain, level=level) for level in levels}
    return {
        "as a number": plain,
        **_logarithm(plain, values),
        "standardised": replace(plain, transform=Transform.SCALE),
        "as categories": replace(plain, transform=Transform.FACTOR),
    }


def _logarithm(plain: Factor, values: Values) -> dict[str, Factor]:
    is_positive = (values.numbers > 0).all()
    return {"its logarithm": replace(plain, transform=Transform.LOG)} if is_positive else {}


def _commonest(values: Values) -> list[str]:
    counts = dict(zip(values.values, values.counts(), strict=True))
    return sorted(levels_of(values), key=lambda level: -counts[level])[:MOST_COEFFICIENTS]
