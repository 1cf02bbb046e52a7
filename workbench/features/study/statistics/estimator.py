"""The difference estimator: the parser's count, plus its errors in a checked random sample.

Each error is weighted by the inverse of its sentence's inclusion probability (Horvitz–Thompson).
"""

import functools
import math
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask
from workbench.features.study.statistics.observations import SIZE, TOTAL
from workbench.features.study.statistics.resampling import Interval, t_quantile

FEWEST_CHECKED = 20
"""With a smaller sample there is no estimate."""
FEWEST_IN_A_GROUP = 8
# A sample that meets no error must not claim certainty, so parts of an error are added to those
# that it has met. All these numbers were chosen by simulation (`benchmarks/study_correction.py`).
_UNSEEN_MISS, _UNSEEN_FALSE_HIT = 0.5, 0.2  # The sample leans to hits, so it meets the false ones.
_MORE_IF_NONE_SEEN = 0.7  # of a false hit. It fades as errors are seen.
_MORE_IF_MOST_SEEN = 3.0  # of a miss. Once the likely sentences are checked, a surprise decides.
_BEYOND_THE_KNOWN = 1.5  # times a squared distance from the mean: an error may exceed the hits'.
_SKEW, _FOR_EACH_SURPLUS = 0.25, 0.15  # See `_reach`.


@dataclass(frozen=True, eq=False)
class Draw:
    frame: Mask  # the sentences that could have been drawn
    checked: Ints  # the places of those that were drawn, and have been checked
    probabilities: Floats  # of each sentence in the frame, to be among those


@dataclass(frozen=True, eq=False)
class Tally:
    """What the parser and the checks say of one group. Arrays have a row for each sentence."""

    parsed: Floats  # `SIZE` and `TOTAL`. Outside the frame, they are those of checked sentences.
    tokens: Ints  # among which a hit of the group could stand
    values: Floats | None = None  # those that a hit is known to take; a rate has none
    is_share: bool = False

    @functools.cached_property
    def distinct(self) -> tuple[Floats, Ints]:
        """The values, and how often each is taken."""
        values = np.array([0.0, 1.0]) if self.is_share or self.values is None else self.values
        return np.unique(values, return_counts=True)


@dataclass(frozen=True, eq=False)
class Corrected:
    value: float
    interval: Interval
    pulls: Floats  # for each checked sentence, a term whose squares sum to the variance

    @property
    def reach(self) -> tuple[float, float]:
        """How far the interval goes down, and up."""
        return self.value - self.interval[0], self.interval[1] - self.value


def priority_draw(frame: Mask, weights: Floats, lots: Floats, order: Ints, count: int) -> Draw:
    """The first `count` sentences of `order`, which is by each one's lot over its weight.

    This is priority sampling (Duffield, Lund and Thorup). Whatever the others' lots are, a
    sentence is among the first if its own ratio is below that of the first one left out. That
    gives its probability for any `count`, so the checking may stop anywhere.
    """
    if count == len(order):
        return Draw(frame, order, np.ones(len(frame)))
    threshold = lots[order[count]] / weights[order[count]]
    return Draw(frame, order[:count], np.minimum(weights * threshold, 1))


def corrected_mean(tally: Tally, draw: Draw, found: Floats) -> Corrected | None:
    """`found` has the true sums of each checked sentence. `None` if too few have been checked."""
    own = draw.frame & (tally.tokens > 0)
    size, count = int(own.sum()), int(own[draw.checked].sum())
    is_whole = count == size
    if not is_whole and (count < FEWEST_IN_A_GROUP or len(draw.checked) < FEWEST_CHECKED):
        return None
    chances = np.ones(len(found)) if is_whole else draw.probabilities[draw.checked]
    chances = np.where(own[draw.checked], chances, 1)
    errors = (found - tally.parsed[draw.checked]) / chances[:, None]
    sums = tally.parsed.sum(axis=0) + errors.sum(axis=0)
    if sums[SIZE] <= 0:
        return None
    mean = float(sums[TOTAL] / sums[SIZE])
    pulls = (errors[:, TOTAL] - mean * errors[:, SIZE]) * np.sqrt(1 - chances) / sums[SIZE]
    if is_whole:
        return Corrected(mean, (mean, mean), pulls)
    if tally.values is None:
        least = (tally.parsed[~draw.frame, TOTAL].sum() + found[:, TOTAL].sum()) / sums[SIZE]
    else:
        least = tally.distinct[0].min(initial=np.inf)
    most = 1.0 if tally.is_share else math.inf
    mean = float(min(max(mean, least), most))
    seen = _effective_count(pulls[pulls > 0]) + _effective_count(pulls[pulls < 0])
    misses = _UNSEEN_MISS + _MORE_IF_MOST_SEEN * (count / size) ** 2
    false_hits = _UNSEEN_FALSE_HIT + _MORE_IF_NONE_SEEN * math.exp(-seen / 2)
    unseen = _unseen_variances(tally, draw, own, mean, misses, false_hits)
    below, above = np.divide(unseen, sums[SIZE] ** 2)
    quantile = t_quantile(count - 1)
    down, up = _reach(-pulls, below, quantile), _reach(pulls, above, quantile)
    return Corrected(mean, (float(max(mean - down, least)), min(mean + up, most)), pulls)


def corrected_difference(one: Corrected, other: Corrected) -> Corrected:
    """The first less the second, with an interval recovered from their own (Zou and Donner).

    Groups of hits share sentences, where one's false hit is often the other's missed one.
    """
    scale = math.sqrt((one.pulls @ one.pulls) * (other.pulls @ other.pulls))
    # A correlation from few errors is unsure, so it may widen the interval but not narrow it.
    correlation = min(float(one.pulls @ other.pulls) / scale, 0.0) if scale else 0.0
    down, up = (
        math.sqrt(a**2 + b**2 - 2 * correlation * a * b)
        for a, b in zip(one.reach, other.reach[::-1], strict=True)
    )
    value = one.value - other.value
    return Corrected(value, (value - down, value + up), one.pulls - other.pulls)


def more_to_halve(count: int, size: int) -> int:
    """About how many sentences, beyond `count` of `size`, would make an interval half as wide."""
    return min(math.ceil(4 * count * size / (size + 3 * count)), size) - count if count else 0


def _reach(pulls: Floats, unseen: float, quantile: float) -> float:
    """How far above the estimate the truth may lie.

    A sum of rare errors is skewed, as a Poisson count is: it may be much greater than it seems,
    but not so much less. So the errors that have lowered the estimate count for a little less.
    And the more the errors seen run one way, the more of that kind are taken to be unseen.
    """
    raising, lowering = pulls[pulls > 0], -pulls[pulls < 0]
    raised, lowered = _effective_count(raising), _effective_count(lowering)
    undone = math.sqrt(lowering @ lowering) * (quantile - _SKEW / math.sqrt(lowered or 1))
    unseen *= 1 + _FOR_EACH_SURPLUS * max(raised - lowered, 0)
    return math.hypot(undone, quantile * math.sqrt(raising @ raising + unseen))


def _effective_count(sizes: Floats) -> float:
    """The number of equal errors whose sum would be as steady."""
    return float(sizes.sum() ** 2 / (sizes @ sizes)) if sizes @ sizes else 0.0


def _unseen_variances(
    tally: Tally, draw: Draw, own: Mask, mean: float, misses: float, false_hits: float
) -> tuple[float, float]:
    """What so many unseen errors would add to the variance, downwards and upwards."""
    chances = draw.probabilities[own]
    variances = (1 - chances) / chances**2
    # A hit may be missed at any token, but a false one stands where the parser has a hit.
    missed = misses * _average(variances, tally.tokens[own])
    sizes, totals = tally.parsed[own].T
    if tally.values is None:
        # Hits that come in bunches, as the members of a list do, are missed in bunches.
        dispersion = max(totals.var() / totals.mean(), 1) if totals.any() else 1
        return false_hits * _average(variances, totals), missed * dispersion
    values, counts = tally.distinct
    low, high = (_heavy(np.maximum(sign * (values - mean), 0), counts) for sign in (-1, 1))
    if not (low or high):  # No hit is known to differ from the others.
        return missed, missed
    if not tally.is_share:
        low, high = _BEYOND_THE_KNOWN * low, _BEYOND_THE_KNOWN * high
    # The mean is too high if a low hit is missed or a high one is false, and the other way round.
    false_low, false_high = (
        false_hits * _average(variances, np.maximum(sign * (totals - mean * sizes), 0))
        for sign in (-1, 1)
    )
    return max(missed * low, false_high * high), max(missed * high, false_low * low)


def _average(numbers: Floats, weights: Floats | Ints) -> float:
    return float(numbers @ weights / weights.sum()) if weights.any() else 0.0


def _heavy(distances: Floats, counts: Ints) -> float:
    """The mean square, weighted by distance, since a parser errs most on the farthest values."""
    return _average(distances**2, distances * counts)
