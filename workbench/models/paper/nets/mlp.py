"""A multi-layer Perceptron: one hidden layer of bipolar sigmoids, and back-propagation."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import kernel
from workbench.core.errors import WorkbenchError
from workbench.models.paper.nets.learner import START_RANGE, Learner
from workbench.models.paper.tuples import Examples, Vectors, active, unit
from workbench.models.settings import Settings

_RATE = 0.2
_MOST_LINKS = 32_000_000


class Mlp(Learner):
    """`others` holds the hidden units' biases, their weights to the output, and its bias."""

    EPOCH_LIMIT = 40

    def __init__(self, settings: Settings, size: int) -> None:
        hidden = settings.hidden
        if size * hidden > _MOST_LINKS:
            most = _MOST_LINKS // size
            raise WorkbenchError(f"with this tagset, an MLP has at most {most} hidden units")
        super().__init__(settings, size, outputs=hidden, others=2 * hidden + 1)
        self.others[:] = self._random.uniform(-START_RANGE, START_RANGE, len(self.others))
        if settings.guided_start:  # Every hidden unit starts as a voice for "correct".
            self.others[hidden:-1] = np.abs(self.others[hidden:-1])

    def gammas(self, vectors: Vectors) -> NDArray[np.float64]:
        return _outputs(vectors, self.links, self.others)

    def tuple_weights(self) -> NDArray[np.float64]:
        """Each tuple's effect on Γ where every unit is at its steepest."""
        return np.einsum("th,h->t", self.links, self.others[self.settings.hidden : -1] / 4)

    def parts(self, numbers: NDArray[np.uint32]) -> tuple[NDArray[np.float64], dict[str, float]]:
        inputs = self.tuple_weights()[numbers] * unit(len(numbers))
        gamma = self.gammas(Vectors(numbers, np.array([0, len(numbers)])))[0]
        return inputs, {"hidden layer": float(gamma - inputs.sum())}

    def epoch(self, examples: Examples) -> Iterator[None]:
        for order in self._shuffled(examples):
            _present(examples.vectors, examples.correct, order, self.links, self.others)
            yield

    def _start(self, signs: NDArray[np.int8]) -> NDArray[np.float64]:
        links = self._random.uniform(-START_RANGE, START_RANGE, (len(signs), self.settings.hidden))
        return np.abs(links) * signs[:, None] if self.settings.guided_start else links


@kernel
def _forward(
    numbers: NDArray[np.uint32],
    links: NDArray[np.float64],
    others: NDArray[np.float64],
    hidden: NDArray[np.float64],
) -> float:
    """The output. It leaves the hidden units' values in `hidden`."""
    units, value, total = len(hidden), unit(len(numbers)), others[-1]
    hidden[:] = 0.0
    for number in numbers:
        for index in range(units):
            hidden[index] += links[number, index]
    for index in range(units):
        hidden[index] = 2 / (1 + np.exp(-hidden[index] * value - others[index])) - 1
        total += hidden[index] * others[units + index]
    return 2 / (1 + np.exp(-total)) - 1


@kernel
def _outputs(
    vectors: Vectors, links: NDArray[np.float64], others: NDArray[np.float64]
) -> NDArray[np.float64]:
    outputs, hidden = np.empty(len(vectors.offsets) - 1), np.empty(links.shape[1])
    for row in range(len(outputs)):
        outputs[row] = _forward(active(vectors, row), links, others, hidden)
    return outputs


@kernel
def _present(
    vectors: Vectors,
    correct: NDArray[np.bool_],
    order: NDArray[np.int64],
    links: NDArray[np.float64],
    others: NDArray[np.float64],
) -> None:
    units = links.shape[1]
    hidden, steps = np.empty(units), np.empty(units)
    for row in order:
        numbers = active(vectors, row)
        output, value = _forward(numbers, links, others, hidden), unit(len(numbers))
        step = _RATE * ((1.0 if correct[row] else -1.0) - output) * (1 - output**2) / 2
        for index in range(units):
            steps[index] = step * others[units + index] * (1 - hidden[index] ** 2) / 2
            others[units + index] += step * hidden[index]
            others[index] += steps[index]
        others[-1] += step
        for number in numbers:
            for index in range(units):
                links[number, index] += steps[index] * value
