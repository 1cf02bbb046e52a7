"""The maximum of a mixed logistic model's likelihood, and the standard errors there.

mixedlm gives the deviance. Its own standard errors take the random intercepts' deviations as known,
and so are too small, by up to 8% on the treebanks. These come, as lme4's do, from the curvature in
all the parameters. The same curvature serves for Newton's method, which can be stopped at any step
and shows when it is done.
"""

import itertools
from collections.abc import Callable

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.steps import Progress, Steps

SEPARATED = 10
"""A standard deviation, in log odds, that leaves nearly every group certain of its outcome."""

_NO_GAIN = 1e-4  # in deviance. A random intercept that gains less is singular.
_STEP = 2e-3  # of a finite difference
_NEAR = 5e-3  # standard errors, within which the maximum has been reached
_ROUNDS, _STEPS_A_ROUND = 10, 5  # The curvature is dear, so it is worked out once a round.
_FLATTEST, _LONGEST_STEP = 1e-3, 2

Deviance = Callable[[Floats], float]


def maximum_likelihood(
    deviance: Deviance, deviations: Floats, weights: Floats
) -> Steps[tuple[Floats, Floats, Floats | None]]:
    """The deviations, the weights, and the weights' covariance unless there is no convergence.

    `deviance` takes the deviations followed by the weights, which should be of the order of 1.
    """
    point, count = np.concatenate([deviations, weights]), len(deviations)

    def at(parameters: Floats) -> float:
        # A deviation may take either sign, so that 0 is no edge.
        return deviance(np.concatenate([np.abs(parameters[:count]), parameters[count:]]))

    for _ in range(_ROUNDS):
        slopes, bends = yield from _along_each(at, point)
        if not np.isfinite(curvature := (yield from _curvature(at, point, bends))).all():
            break
        sizes, axes = np.linalg.eigh(curvature)
        inverse = axes / np.abs(sizes).clip(_FLATTEST) @ axes.T
        if sizes[0] > 0 and _is_near(slopes, inverse):
            return _estimates(at, point - inverse @ slopes, curvature, count)
        earlier = point
        if sizes[0] <= 0:  # At a deviation of 0 there is no slope, even where the way leads down.
            point = _downhill(at, point, axes[:, 0] * (-1 if axes[:, 0] @ slopes > 0 else 1) / 2)
            slopes = (yield from _along_each(at, point))[0]
        point = yield from _descended(at, point, slopes, inverse)
        if point is earlier or np.abs(point[:count]).max() > SEPARATED:
            break
    return np.abs(point[:count]), point[count:], None


def _estimates(
    at: Deviance, point: Floats, curvature: Floats, count: int
) -> tuple[Floats, Floats, Floats]:
    """A singular deviation becomes 0, and so has no part in the covariance."""
    free, size = np.ones(len(point), np.bool_), len(point) - count
    for place in range(count):
        free[place] = at(point * (np.arange(len(point)) != place)) > at(point) + _NO_GAIN
    covariance = 2 * np.linalg.inv(curvature[np.ix_(free, free)])
    return np.abs(point * free)[:count], point[count:], covariance[-size:, -size:]


def _descended(at: Deviance, point: Floats, slopes: Floats, inverse: Floats) -> Steps[Floats]:
    for _ in range(_STEPS_A_ROUND):
        if not np.isfinite(slopes).all() or _is_near(5 * slopes, inverse):
            break
        point = _downhill(at, point, -inverse @ slopes)
        slopes = (yield from _along_each(at, point))[0]
    return point


def _is_near(slopes: Floats, inverse: Floats) -> bool:
    return bool(slopes @ inverse @ slopes / 2 < _NEAR**2)


def _downhill(at: Deviance, point: Floats, step: Floats) -> Floats:
    """The step is halved until it leads down. If it never does, this is the same point."""
    step, here = step / max(np.abs(step).max() / _LONGEST_STEP, 1), at(point)
    ends = (point + step / 2**halvings for halvings in range(12))
    return next((end for end in ends if at(end) < here), point)


def _along_each(at: Deviance, point: Floats) -> Steps[tuple[Floats, Floats]]:
    """The first and second derivative in each parameter, by central differences."""
    middle, slopes, bends = at(point), [], []
    for step in _STEP * np.eye(len(point)):
        yield Progress("Fitting the model")
        above, below = at(point + step), at(point - step)
        slopes.append((above - below) / (2 * _STEP))
        bends.append((above + below - 2 * middle) / _STEP**2)
    return np.array(slopes), np.array(bends)


def _curvature(at: Deviance, point: Floats, bends: Floats) -> Steps[Floats]:
    """The Hessian, whose diagonal is given. The deviance is infinite where it cannot be had."""
    steps, middle, hessian = _STEP * np.eye(len(point)), at(point), np.diag(bends)
    pairs = list(itertools.combinations(range(len(point)), 2)) if np.isfinite(bends).all() else []
    for done, (i, j) in enumerate(pairs):
        yield Progress("Fitting the model", done, len(pairs))
        both = steps[i] + steps[j]
        bend = (at(point + both) + at(point - both) - 2 * middle) / _STEP**2
        hessian[i, j] = hessian[j, i] = (bend - bends[i] - bends[j]) / 2
    return hessian
