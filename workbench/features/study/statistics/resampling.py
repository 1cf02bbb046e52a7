"""Intervals from resampling whole documents, whose sentences are not independent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.steps import Progress, Steps

CONFIDENCE = 0.95
FEWEST_DOCUMENTS = 5
"""A group with fewer documents gets no interval."""
_DRAWS, _FEWEST_DRAWS = 2_000, 400
_PICKS = 10_000_000  # of a document, in all the draws of one stratum, where `_FEWEST_DRAWS` allows
_PICKS_AT_ONCE = 500_000

Statistic = Callable[[Floats], Floats]
"""Computes a statistic from the sums along the last axis, for any number of draws."""
Interval = tuple[float, float]


@dataclass(frozen=True)
class IntervalEstimate:
    value: float
    interval: Interval | None = None


def sums_by_document(columns: Floats, documents: Ints, count: int) -> Floats:
    """A row for each of `count` documents. `documents` gives that of each item in the columns."""
    sums = [np.bincount(documents, column, count) for column in columns]
    return np.column_stack(sums).astype(np.float64)


def resampled_sums(strata: Sequence[Floats], seed: int = 0) -> Steps[Floats]:
    """A row for each draw: the sums of rows drawn with replacement, as many from each stratum."""
    random = np.random.default_rng(seed)
    draws = int(np.clip(_PICKS // max(map(len, strata)), _FEWEST_DRAWS, _DRAWS))
    sums = np.zeros((draws, strata[0].shape[1]))
    for rows in filter(len, strata):
        step = max(_PICKS_AT_ONCE // len(rows), 1)
        for first in range(0, draws, step):
            yield Progress("Resampling documents", first, draws)
            picks = random.integers(len(rows), size=(min(step, draws - first), len(rows)))
            sums[first : first + step] += np.array([c[picks].sum(axis=1) for c in rows.T]).T
    return sums


def estimated(
    statistic: Statistic, rows: Floats, draws: Floats, documents: int
) -> IntervalEstimate:
    """The statistic of all the rows, with its interval from the sums of the draws."""
    with np.errstate(all="ignore"):
        value = float(statistic(rows.sum(axis=0)))
    return IntervalEstimate(value, interval(statistic, draws, documents))


def interval(statistic: Statistic, sums: Floats, documents: int) -> Interval | None:
    """Hesterberg's expanded percentiles: plain ones are too narrow for few documents."""
    from scipy import special

    with np.errstate(all="ignore"):
        values = statistic(sums)
    if documents < FEWEST_DOCUMENTS or not len(values := values[~np.isnan(values)]):
        return None
    reach = np.sqrt(documents / (documents - 1)) * t_quantile(documents - 1)
    low, high = np.quantile(values, special.ndtr([-reach, reach]), method="nearest").tolist()
    # Draws that all agree, as when there is no hit, show nothing of how far they might not.
    return (low, high) if np.isfinite([low, high]).all() and low < high else None


def t_quantile(degrees: int) -> float:
    from scipy import special

    return float(special.stdtrit(degrees, (1 + CONFIDENCE) / 2))
