"""Recurrent Cascade Correlation: a net that grows by one frozen, self-recurrent unit at a time.

The sources of a unit or an output are the inputs, the bias and all earlier units, in that order.
A unit's weights end with that of its self-loop.
"""

import math
from collections.abc import Iterator

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.compiled import kernel
from workbench.models.sequence.predictor import Network, guesses
from workbench.models.sequence.quickprop import descend
from workbench.models.sequence.text import Integers, Stream

POOL = 8
SLOPE_OFFSET = 0.1  # Added to the outputs' slope, so that a saturated output still learns.
_OUTPUT_RATE, _OUTPUT_DECAY, _OUTPUT_CHANGE = 1.0, 0.0001, 0.01
_CANDIDATE_RATE, _CANDIDATE_CHANGE = 100.0, 0.03


class RCC(Network):
    def __init__(self, size: int, hidden: int, weights: Floats) -> None:
        """`weights` holds each unit's in turn, then the outputs' with a row for each source."""
        self.size, self.hidden, self.weights = size, hidden, weights.astype(np.float64)
        *self._units, last = np.split(self.weights, np.cumsum(size + 2 + np.arange(hidden)))
        self._output_weights = last.reshape(size + 1 + hidden, size)

    def states(self, inputs: Integers) -> Floats:
        return self._sources(inputs)[self.size + 1 :].T

    def outputs(self, inputs: Integers) -> Floats:
        return _outputs(self._sources(inputs), self._output_weights)

    def _sources(self, inputs: Integers) -> Floats:
        sources = _bare_sources(inputs, self.size, self.hidden)
        for row, unit in enumerate(self._units, self.size + 1):
            sources[row] = activations(sources[:row], unit[:, None])[:, 0]
        return sources


def grow(stream: Stream, most: int, seed: int) -> Iterator[RCC | None]:
    """Yields the net at each size from no hidden unit on, and `None` after each epoch between.

    It ends at `most` units, or once the whole stream is predicted.
    """
    random, size, count = np.random.default_rng(seed), stream.size, len(stream)
    room, wanted = _bare_sources(stream.inputs, size, most), np.eye(size)[stream.targets]
    links, units = random.uniform(-1, 1, (size + 1, size)), list[Floats]()
    while True:
        sources = room[: len(links)]
        yield from _train_outputs(sources, links, wanted)
        yield RCC(size, len(units), np.concatenate([*units, links.ravel()]))
        outputs = _outputs(sources, links)
        if len(units) == most or (guesses(outputs) == stream.targets).all():
            return
        errors = (outputs - wanted) * (outputs * (1 - outputs) + SLOPE_OFFSET)
        residuals = (errors - errors.mean(axis=0)) / np.square(errors).sum()
        pool = random.uniform(-1, 1, (len(sources) + 1, POOL))
        yield from _train_pool(sources, pool, residuals, _CANDIDATE_RATE / (count * len(pool)))
        values = activations(sources, pool)
        covariances = values.T @ residuals
        best = np.abs(covariances).sum(axis=1).argmax()
        units.append(pool[:, best])
        room[len(links)] = values[:, best]
        # The new links start out against the error that the unit has learned to follow.
        links = np.vstack([links, -covariances[best]])


def _bare_sources(inputs: Integers, size: int, hidden: int) -> Floats:
    """A row for each source and a column for each step. The units' rows are yet to be filled."""
    sources = np.zeros((size + 1 + hidden, len(inputs)))
    sources[inputs, np.arange(len(inputs))] = sources[size] = 1
    return sources


def _train_outputs(sources: Floats, links: Floats, wanted: Floats) -> Iterator[None]:
    def objective(weights: Floats) -> tuple[float, Floats]:
        return output_error(sources, weights, wanted, SLOPE_OFFSET)

    return descend(links, objective, _OUTPUT_RATE / len(wanted), _OUTPUT_DECAY, _OUTPUT_CHANGE)


def _train_pool(sources: Floats, pool: Floats, residuals: Floats, rate: float) -> Iterator[None]:
    def objective(weights: Floats) -> tuple[float, Floats]:
        scores, slopes = correlations(sources, weights, residuals)
        return -scores.max(), -slopes

    return descend(pool, objective, rate, 0.0, _CANDIDATE_CHANGE)


def _outputs(sources: Floats, links: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * (sources.T @ links))  # the sigmoid, free of overflow


def output_error(
    sources: Floats, links: Floats, wanted: Floats, offset: float
) -> tuple[float, Floats]:
    """Half the squared error and, but for the `offset`, its slope for each link."""
    outputs = _outputs(sources, links)
    errors = outputs - wanted
    slopes = sources @ (errors * (outputs * (1 - outputs) + offset))
    return 0.5 * float(np.square(errors).sum()), slopes


def activations(sources: Floats, pool: Floats) -> Floats:
    """A row for each step, and a column for each unit of the pool, as its weights have."""
    values = sources.T @ pool[:-1]
    _loop_forward(values, pool[-1].copy())
    return values


def correlations(sources: Floats, pool: Floats, residuals: Floats) -> tuple[Floats, Floats]:
    """Each candidate's covariance with the centred `residuals`, in size and summed over the
    outputs, and the exact slope of that score for each of its weights."""
    values = activations(sources, pool)
    covariances = residuals.T @ values
    blame = residuals @ np.sign(covariances)
    _loop_backward(blame, values, pool[-1])
    slopes = np.vstack([sources @ blame, np.einsum("sc,sc->c", blame[1:], values[:-1])])
    return np.abs(covariances).sum(axis=0), slopes


@kernel
def _loop_forward(values: Floats, loops: Floats) -> None:
    """Turn the sums from the sources into activations."""
    for step in range(len(values)):
        for unit in range(len(loops)):
            memory = loops[unit] * values[step - 1, unit] if step else 0.0
            values[step, unit] = 1 / (1 + math.exp(-values[step, unit] - memory)) - 0.5


@kernel
def _loop_backward(blame: Floats, values: Floats, loops: Floats) -> None:
    """Turn the score's slopes for the activations into those for the sums, through all time."""
    last = len(values) - 1
    for step in range(last, -1, -1):
        for unit in range(len(loops)):
            later = loops[unit] * blame[step + 1, unit] if step < last else 0.0
            blame[step, unit] = (blame[step, unit] + later) * (0.25 - values[step, unit] ** 2)
