"""Fitting a design with mixedlm, by the methods that are lme4's defaults."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.features.study.regression import checks
from workbench.features.study.regression.design import Design
from workbench.features.study.regression.deviance import SteadyDeviance
from workbench.features.study.regression.maximum import SEPARATED, maximum_likelihood

_NEARLY_SEPARATED = 3  # a standard deviation, in log odds, that leaves many groups certain
_SINGULAR = 1e-3  # the share of the residual standard deviation below which groups do not differ
_EXACT = 1e-4  # the share of the outcome's standard deviation that is left as error
# `checks.py` has made these checks, and says what it finds in a linguist's words.
_QUIET: dict[str, Any] = {
    "check_conv": False,
    "check_singular": False,
    "check_nlev_gtreq_5": "ignore",
    "check_scaleX": "ignore",
}


@dataclass(frozen=True, eq=False)
class Fit:
    """The arrays have an item for each of the design's coefficients."""

    design: Design
    estimates: Floats
    errors: Floats  # standard errors
    freedom: Floats  # degrees of freedom, which are infinite in a logistic model
    deviations: Mapping[str, float]  # the standard deviation of each random intercept
    residual: float | None = None  # that of a linear model's errors

    @property
    def intervals(self) -> Floats:
        """A row with the ends of each 95% interval."""
        from scipy.special import stdtrit

        reach = stdtrit(self.freedom, 0.975) * self.errors
        return np.column_stack([self.estimates - reach, self.estimates + reach])

    @property
    def p_values(self) -> Floats:
        from scipy.special import stdtr

        return 2 * stdtr(self.freedom, -np.abs(self.estimates / self.errors))

    @property
    def cautions(self) -> list[str]:
        singular = [
            f"Singular fit: the values of “{name}” differ no more than chance would make them, so "
            "its variation cannot be estimated. The effects are those of the model without it."
            for name, deviation in self.deviations.items()
            if not deviation
        ]
        return [*singular, *checks.cautions(self.design)]


def fit(design: Design) -> Steps[Fit]:
    """A model whose numbers would mean nothing is refused, with the cause."""
    yield Progress("Checking the model")
    checks.refuse_unsound(design)
    yield Progress("Fitting the model")
    try:
        return (yield from _logistic(design)) if design.is_logistic else _linear(design)
    except np.linalg.LinAlgError as error:
        raise _no_convergence() from error


def library() -> ModuleType:
    try:
        import mixedlm
    except ModuleNotFoundError as error:
        cause = "regression needs the library mixedlm, which Windows on Arm lacks"
        raise WorkbenchError(cause) from error
    return mixedlm


def _linear(design: Design) -> Fit:
    mixedlm = library()
    centre, unit = design.outcome.mean(), design.outcome.std()
    formula, frame = _problem(
        design, design.matrix / design.norms, (design.outcome - centre) / unit
    )
    result = mixedlm.lmer(formula, frame, control=mixedlm.LmerControl(**_QUIET))
    if result.sigma < _EXACT and design.groups:
        raise WorkbenchError(
            f"the predictors and the groups give “{design.formula.outcome.name}” exactly, so "
            "there is no error to estimate; leave out the one that restates it"
        )
    if not result.converged:
        raise _no_convergence()
    estimates = result.beta * unit / design.norms
    estimates[0] += centre
    errors = np.sqrt(result.vcov().diagonal()) * unit / design.norms
    residual, relative = float(result.sigma * unit), np.abs(result.theta)
    deviations = residual * np.where(relative < _SINGULAR, 0, relative)
    freedom = mixedlm.satterthwaite_df(result).df
    return Fit(design, estimates, errors, freedom, _by_group(design, deviations), residual)


def _logistic(design: Design) -> Steps[Fit]:
    mixedlm = library()
    # With orthogonal columns of one size, a predictor's unit cannot hinder the optimiser.
    basis, triangle = np.linalg.qr(design.matrix / design.norms)
    size = np.sqrt(design.cases)
    back = size * np.linalg.inv(triangle) / design.norms[:, None]
    formula, frame = _problem(design, size * basis, design.outcome)
    control = mixedlm.GlmerControl(**_QUIET)
    # This quick approximation is exact without random intercepts, and else only a start.
    start = mixedlm.glmer(formula, frame, control=control, nAGQ=0)
    deviations, weights, covariance = np.abs(start.theta), start.beta, start.vcov()
    if design.groups:
        compiled = mixedlm.mkGlmerDevfun(mixedlm.glFormula(formula, frame), control=control)
        deviance = SteadyDeviance(compiled, size * basis, design.outcome, design.groups.values())
        deviations, weights, found = yield from maximum_likelihood(deviance, deviations, weights)
        limit = _NEARLY_SEPARATED if found is None else SEPARATED
        _refuse_certain_groups(design, deviations, limit)
        covariance = found
    if covariance is None or not (design.groups or start.converged):
        raise _no_convergence()
    errors = np.sqrt((back @ covariance @ back.T).diagonal())
    freedom = np.full(len(errors), np.inf)
    return Fit(design, back @ weights, errors, freedom, _by_group(design, deviations))


def _problem(design: Design, matrix: Floats, outcome: Floats) -> tuple[str, Any]:
    """A formula and a data frame for the library, which so sees no name or value of the user's."""
    import pandas as pd

    fixed = {f"x{place}": column for place, column in enumerate(matrix.T)}
    groups = {f"g{place}": codes for place, codes in enumerate(design.groups.values())}
    formula = " + ".join(["y ~ 0", *fixed, *(f"(1|{name})" for name in groups)])
    return formula, pd.DataFrame({"y": outcome, **fixed, **groups})


def _by_group(design: Design, deviations: Floats) -> dict[str, float]:
    return dict(zip(design.groups, deviations.tolist(), strict=True))


def _refuse_certain_groups(design: Design, deviations: Floats, limit: float) -> None:
    name, deviation = max(_by_group(design, deviations).items(), key=lambda pair: pair[1])
    if deviation > limit:
        shares = np.bincount(design.groups[name], design.outcome) / np.bincount(design.groups[name])
        raise WorkbenchError(
            f"no convergence, through separation: {np.isin(shares, (0, 1)).sum():,} of the "
            f"{len(shares):,} values of “{name}” have only one outcome, so the estimates grow "
            "without limit; keep to those that allow both, or leave out that random intercept"
        )


def _no_convergence() -> WorkbenchError:
    return WorkbenchError(
        "no convergence: no one set of estimates was found to fit best; "
        "try fewer interactions or random intercepts"
    )
