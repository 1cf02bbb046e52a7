"""Elman's simple recurrent net, trained online by back-propagation without unrolling."""

import math
from collections.abc import Iterator

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.compiled import inner, kernel
from workbench.core.errors import WorkbenchError
from workbench.models.sequence.predictor import Network
from workbench.models.sequence.settings import Phase, PredictionSettings
from workbench.models.sequence.text import Integers, Stream

_INITIAL_RANGE = 0.3
_WORK_BETWEEN_YIELDS = 50_000_000  # weight updates: under a tenth of a second
_POINTS_IN_A_DECADE = 30
_SILENT = 1e-3  # An output this low has almost no slope left to learn by.


class Elman(Network):
    def __init__(self, size: int, hidden: int, reset: bool, weights: Floats) -> None:
        if weights.shape != (weight_count(size, hidden),):
            raise ValueError("the weights do not fit the net")
        self.size, self.hidden, self.weights = size, hidden, weights.astype(np.float64)
        self._reset_on = size - 1 if reset else -1
        self._velocity = np.zeros_like(self.weights)

    @classmethod
    def untrained(cls, size: int, settings: PredictionSettings) -> "Elman":
        random, count = np.random.default_rng(settings.seed), weight_count(size, settings.units)
        weights = random.uniform(-_INITIAL_RANGE, _INITIAL_RANGE, count)
        return cls(size, settings.units, settings.reset, weights)

    def layers(self, flat: Floats) -> tuple[Floats, Floats]:
        """Views of the links into the hidden units and into the outputs, a row for each source.

        The rows are the hidden units, then the bias and, in the first, then the inputs.
        """
        lower, upper = np.split(flat, [(self.hidden + 1 + self.size) * self.hidden])
        return lower.reshape(-1, self.hidden), upper.reshape(-1, self.size)

    def states(self, inputs: Integers) -> Floats:
        return _read(*self.layers(self.weights), inputs, self._reset_on)[0]

    def outputs(self, inputs: Integers) -> Floats:
        return _read(*self.layers(self.weights), inputs, self._reset_on)[1]

    def learn(self, stream: Stream, leg: Phase, momentum: float) -> None:
        """Each epoch starts with an empty context."""
        flat = self.weights, self._velocity
        layers = *self.layers(self.weights), *self.layers(self._velocity)
        data = stream.inputs, stream.targets, self._reset_on
        _learn(flat, layers, *data, leg.epochs, float(leg.rate), float(momentum))


def weight_count(size: int, hidden: int) -> int:
    return (hidden + 1 + size) * hidden + (hidden + 1) * size


def checkpoints(epochs: int) -> set[int]:
    """Epochs that lie evenly along a log axis, and the last."""
    count = math.ceil(_POINTS_IN_A_DECADE * math.log10(epochs))
    return {round(10 ** (place / _POINTS_IN_A_DECADE)) for place in range(count)} | {epochs}


def train(
    net: Elman, stream: Stream, settings: PredictionSettings, stops: set[int]
) -> Iterator[int]:
    """Train in place. Yields the epochs done: often, and always at `stops`."""
    stride = max(_WORK_BETWEEN_YIELDS // (len(stream) * len(net.weights)), 1)
    done = 0
    for epochs, rate in settings.schedule:
        end = done + epochs
        while done < end:
            reached = min(end, done + stride, *(stop for stop in stops if stop > done))
            net.learn(stream, Phase(reached - done, rate), settings.momentum)
            done = reached
            if _diverged(net, stream):
                raise WorkbenchError(
                    f"the net diverged by epoch {done:,}: a learning rate of {rate:g} with "
                    f"momentum {settings.momentum:g} saturates its outputs; lower either"
                )
            yield done


def _diverged(net: Elman, stream: Stream) -> bool:
    """Whether, for half of the stream, the right output is stuck at 0 or is no number."""
    right = net.outputs(stream.inputs)[np.arange(len(stream)), stream.targets]
    return not np.median(right) > _SILENT


@inner
def _add_row(target: Floats, row: int, source: Floats, source_row: int, factor: float) -> None:
    # Whole matrices are passed, since making a view of a row costs more than this short loop.
    for column in range(target.shape[1]):
        target[row, column] += factor * source[source_row, column]


@inner
def _forward(
    lower: Floats, upper: Floats, symbol: int, context: Floats, hidden: Floats, output: Floats
) -> None:
    """`hidden` and `output` are matrices of one row. `context` ends with the bias's 1."""
    units = hidden.shape[1]
    for unit in range(units):
        hidden[0, unit] = lower[units + 1 + symbol, unit]
    for source in range(units + 1):
        _add_row(hidden, 0, lower, source, context[source])
    for unit in range(units):
        hidden[0, unit] = 1 / (1 + math.exp(-hidden[0, unit]))
    for category in range(output.shape[1]):
        output[0, category] = upper[units, category]
    for unit in range(units):
        _add_row(output, 0, upper, unit, hidden[0, unit])
    for category in range(output.shape[1]):
        output[0, category] = 1 / (1 + math.exp(-output[0, category]))


@kernel
def _read(lower: Floats, upper: Floats, inputs: Integers, reset_on: int) -> tuple[Floats, Floats]:
    units, size = lower.shape[1], upper.shape[1]
    states, outputs = np.zeros((len(inputs), units)), np.zeros((len(inputs), size))
    context = np.ones(units + 1)
    for step, symbol in enumerate(inputs):
        for unit in range(units):
            context[unit] = 0 if step == 0 or symbol == reset_on else states[step - 1, unit]
        _forward(lower, upper, symbol, context, states[step : step + 1], outputs[step : step + 1])
    return states, outputs


@kernel
def _learn(
    flat: tuple[Floats, Floats],
    layers: tuple[Floats, Floats, Floats, Floats],
    inputs: Integers,
    targets: Integers,
    reset_on: int,
    epochs: int,
    rate: float,
    momentum: float,
) -> None:
    (weights, velocity), (lower, upper, lower_velocity, upper_velocity) = flat, layers
    units, size = lower.shape[1], upper.shape[1]
    context, hidden, blame = np.ones(units + 1), np.zeros((1, units)), np.zeros((1, units))
    output = np.zeros((1, size))
    for _ in range(epochs):
        for step, symbol in enumerate(inputs):
            for unit in range(units):
                context[unit] = 0 if step == 0 or symbol == reset_on else hidden[0, unit]
            _forward(lower, upper, symbol, context, hidden, output)
            for category in range(size):
                value = output[0, category]
                error = (category == targets[step]) - value
                output[0, category] = rate * error * value * (1 - value)
            for unit in range(units):
                total = 0.0
                for category in range(size):
                    total += upper[unit, category] * output[0, category]
                blame[0, unit] = total * hidden[0, unit] * (1 - hidden[0, unit])
                _add_row(upper_velocity, unit, output, 0, hidden[0, unit])
            _add_row(upper_velocity, units, output, 0, 1.0)
            for source in range(units + 1):
                _add_row(lower_velocity, source, blame, 0, context[source])
            _add_row(lower_velocity, units + 1 + symbol, blame, 0, 1.0)
            for link in range(len(weights)):
                weights[link] += velocity[link]
                velocity[link] *= momentum
