"""The difference estimator: the parser's count, plus its mean error in a checked random sample."""

import math
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Mask
from workbench.features.study.statistics.groups import SIZE, TOTAL
from workbench.features.study.statistics.resampling import Interval, t_quantile

FEWEST_CHECKED = 20
"""With a smaller sample there is no estimate."""


@dataclass(frozen=True)
class Corrected:
    """A mean: the sum of `TOTAL` over the sum of `SIZE`."""

    mean: float
    interval: Interval
    checked: int
    to_halve: int  # the further sentences to check for an interval half as wide


def corrected_mean(
    read: Floats, parsed: Floats, frame: Mask, sample: Mask, of_hits: bool = False
) -> Corrected | None:
    """Both arrays have a row of sums for each sentence: as it reads now, and as it was parsed.

    `sample` is a checked random sample of the sentences of `frame`. Those outside the frame count
    as they read. A mean `of_hits` has an uncertain size too; a rate's size is in words.
    """
    size, count = int(frame.sum()), int(sample.sum())
    if count < min(FEWEST_CHECKED, size):
        return None
    errors = read[sample] - parsed[sample]
    bias = errors.sum(axis=0) * (size / max(count, 1))
    sums = read[~frame].sum(axis=0) + parsed[frame].sum(axis=0) + bias
    if sums[SIZE] <= 0:
        return None
    mean = sums[TOTAL] / sums[SIZE]
    if count == size:
        return Corrected(mean, (mean, mean), count, 0)
    residuals = errors[:, TOTAL] - mean * errors[:, SIZE]
    # Half an error is added to those seen, or a sample that met none would claim certainty.
    unseen = _heavy_error(read[:, TOTAL] - mean * read[:, SIZE]) if of_hits else 1.0
    variance = (count * residuals.var() + unseen / 2) / (count - 1)
    error = size * math.sqrt(variance * (1 / count - 1 / size)) / sums[SIZE]
    reach = t_quantile(count - 1) * error
    wanted = math.ceil(1 / ((1 / count - 1 / size) / 4 + 1 / size))
    low, high = max(mean - reach, 0), max(mean + reach, 0)
    return Corrected(max(mean, 0), (low, high), count, min(wanted, size) - count)


def sample_mean(read: Floats, frame: Mask, sample: Mask, of_hits: bool = False) -> Corrected | None:
    """The estimate from the checked sentences alone, as if there were no parser."""
    return corrected_mean(read, np.zeros_like(read), frame, sample, of_hits)


def _heavy_error(pulls: Floats) -> float:
    """The square of how far a heavy sentence pulls a mean, as it does when its hits are missed.

    Such errors are rare, but they make most of the variance. So each square is weighted by itself.
    """
    squares = pulls**2
    return float(squares @ squares / squares.sum()) if squares.any() else 0.0
