"""The Perceptron: a wrong string moves the weights by a share of its input."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import kernel
from workbench.models.paper.nets.learner import START_RANGE, Learner
from workbench.models.paper.tuples import Examples, Vectors, active, unit, unit_sums
from workbench.models.settings import Settings

_RATE = 0.1


class Perceptron(Learner):
    EPOCH_LIMIT = 60

    def __init__(self, settings: Settings, size: int) -> None:
        super().__init__(settings, size, others=1)
        self.others[0] = self._random.uniform(-START_RANGE, START_RANGE)  # the bias

    def gammas(self, vectors: Vectors) -> NDArray[np.float64]:
        return unit_sums(vectors, self.links.ravel()) + self.others[0]

    def parts(self, numbers: NDArray[np.uint32]) -> tuple[NDArray[np.float64], dict[str, float]]:
        return self.links[numbers, 0] * unit(len(numbers)), {"bias": float(self.others[0])}

    def epoch(self, examples: Examples) -> Iterator[None]:
        for order in self._shuffled(examples):
            _present(examples.vectors, examples.correct, order, self.links.ravel(), self.others)
            yield

    def _start(self, signs: NDArray[np.int8]) -> NDArray[np.float64]:
        return self._random.uniform(-START_RANGE, START_RANGE, (len(signs), 1))


@kernel
def _present(
    vectors: Vectors,
    correct: NDArray[np.bool_],
    order: NDArray[np.int64],
    weights: NDArray[np.float64],
    bias: NDArray[np.float64],
) -> None:
    for row in order:
        numbers, total = active(vectors, row), 0.0
        value = unit(len(numbers))
        for number in numbers:
            total += weights[number]
        if (total * value + bias[0] > 0) != correct[row]:
            step = _RATE if correct[row] else -_RATE
            bias[0] += step
            for number in numbers:
                weights[number] += step * value
