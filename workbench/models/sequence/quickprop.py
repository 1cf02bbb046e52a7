"""Fahlman's Quickprop: each weight jumps to the foot of a parabola through its last two slopes."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.compiled import kernel

MU = 2.0  # A step is at most so many times the last.
MAX_EPOCHS, PATIENCE = 200, 12


def descend(
    weights: Floats,
    objective: Callable[[Floats], tuple[float, Floats]],
    rate: float,
    decay: float,
    least_change: float,
) -> Iterator[None]:
    """Lower `objective`, which gives a value and its slopes, by changing `weights` in place.

    It yields once an epoch, and ends when the value has long moved by under `least_change` of
    itself.
    """
    steps, last_slopes = np.zeros_like(weights), np.zeros_like(weights)
    reference, deadline = math.inf, PATIENCE
    for epoch in range(MAX_EPOCHS):
        value, slopes = objective(weights)
        if abs(value - reference) > least_change * abs(value):
            reference, deadline = value, epoch + PATIENCE
        elif epoch >= deadline:
            return
        _step(weights, slopes, last_slopes, steps, rate, decay)
        yield


@kernel
def _step(
    weights: Floats, slopes: Floats, last_slopes: Floats, steps: Floats, rate: float, decay: float
) -> None:
    for link in np.ndindex(weights.shape):
        slope, last, step = slopes[link] + decay * weights[link], last_slopes[link], steps[link]
        onward = -np.sign(step)  # the sign of a slope that asks for more of the same
        change = -rate * slope if onward * slope > 0 or step == 0 else 0.0
        if onward * slope > MU / (1 + MU) * onward * last:
            change += MU * step
        elif step != 0 and last != slope:
            change += step * slope / (last - slope)
        weights[link] += change
        steps[link], last_slopes[link] = change, slope
