"""How a measure changes over a number, such as age or year.

A mean follows a straight line. A rate follows one in its logarithm and a share in its log odds, so
that neither can run to an impossible value. The interval comes from resampling documents.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.steps import Progress, Steps
from workbench.features.study.statistics.observations import SIZE, TOTAL, Measure, Observations
from workbench.features.study.statistics.resampling import (
    IntervalEstimate,
    estimated,
    resampled_sums,
    sums_by_document,
)
from workbench.features.study.variables.bins import round_width
from workbench.services.fields import Coded

_POINTS = 41  # of the line
_MOST_ROUNDS, _SETTLED = 25, 1e-8


@dataclass(frozen=True, eq=False)
class Trend:
    step: float  # a round amount of the number
    change: IntervalEstimate  # over a step: added to a mean, or a factor of a rate or of odds
    documents: int
    x: Floats
    line: list[IntervalEstimate]  # scaled


def fit_trend(observations: Observations, documents: Coded) -> Steps[Trend | None]:
    """`None` if there is no line to fit, as when all the hits lie at one end."""
    measure = observations.measure
    if (field := observations.of_sentences) is not None:
        sums, x, codes = observations.sums(), field.numbers, documents.codes
        sizes, totals = sums[:, SIZE], sums[:, TOTAL]
    elif observations.of_hits is None or measure.is_rate:  # The hits' rate is a distribution.
        return None
    else:
        x, codes = observations.of_hits.numbers, documents.codes[observations.sentences]
        sizes, totals = observations.measured.astype(np.float64), observations.numbers
    known = (sizes > 0) & np.isfinite(x)
    x, sizes, totals, codes = x[known], sizes[known], totals[known], codes[known]
    if not len(x) or not np.ptp(x):
        return None
    centre, unit = x.mean(), x.std()
    terms = partial(_terms, measure, (x - centre) / unit, sizes, totals)
    if (fitted := (yield from _fitted(terms, _link(measure, totals.sum() / sizes.sum())))) is None:
        return None
    rows = sums_by_document(terms(fitted), codes, len(documents.values))[np.unique(codes)]
    draws = yield from resampled_sums([rows])
    step, grid = round_width(x), np.linspace(x.min(), x.max(), _POINTS)
    is_straight = not (measure.is_rate or measure.is_share)
    values = observations.numbers[observations.measured]

    # One step of Newton's method from the fit stands for a new fit to each draw.
    def change(sums: Floats) -> Floats:
        slope = (fitted + _newton_step(sums))[..., 1] * step / unit
        return slope if is_straight else np.exp(slope)

    def height(at: float, sums: Floats) -> Floats:
        mean, _ = _mean_and_slope(measure, (fitted + _newton_step(sums)) @ [1, at])
        return mean.clip(values.min(), values.max()) if is_straight else measure.scale * mean

    line = [estimated(partial(height, at), rows, draws, len(rows)) for at in (grid - centre) / unit]
    return Trend(step, estimated(change, rows, draws, len(rows)), len(rows), grid, line)


def _fitted(terms: Callable[[Floats], Floats], level: float) -> Steps[Floats | None]:
    """The intercept and the slope, by Newton's method from a flat line."""
    fitted = np.array([level, 0.0])
    for _ in range(_MOST_ROUNDS):
        yield Progress("Fitting the trend")
        with np.errstate(all="ignore"):
            step = _newton_step(terms(fitted).sum(axis=1))
        if not np.isfinite(step).all():
            break
        if (np.abs(step) <= _SETTLED * (1 + np.abs(fitted))).all():
            return fitted
        fitted = fitted + step
    return None


def _terms(measure: Measure, x: Floats, sizes: Floats, totals: Floats, fitted: Floats) -> Floats:
    """Each case's part in the two scores, and in the three distinct cells of the information."""
    mean, slope = _mean_and_slope(measure, fitted[0] + fitted[1] * x)
    residuals, weights = totals - sizes * mean, sizes * slope
    return np.array([residuals, residuals * x, weights, weights * x, weights * x**2])


def _newton_step(sums: Floats) -> Floats:
    score, x_score, weight, x_weight, xx_weight = np.moveaxis(sums, -1, 0)
    determinant = weight * xx_weight - x_weight**2
    # A draw in which the number takes one value has no slope.
    determinant = np.where(determinant > _SETTLED * weight * xx_weight, determinant, np.nan)
    steps = xx_weight * score - x_weight * x_score, weight * x_score - x_weight * score
    return np.stack(steps, axis=-1) / determinant[..., None]


def _link(measure: Measure, mean: np.float64) -> float:
    with np.errstate(all="ignore"):
        if measure.is_share:
            return float(np.log(mean / (1 - mean)))
        return float(np.log(mean) if measure.is_rate else mean)


def _mean_and_slope(measure: Measure, linear: Floats) -> tuple[Floats, Floats]:
    """The mean at a point of the line, and how fast it changes there."""
    if measure.is_share:
        share = 1 / (1 + np.exp(-linear))
        return share, share * (1 - share)
    return (np.exp(linear),) * 2 if measure.is_rate else (linear, np.ones_like(linear))
