"""Hodyne: outputs for yes and no, and updates that depend on the weights themselves."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import kernel
from workbench.models.paper.nets.learner import Learner
from workbench.models.paper.tuples import Examples, Vectors, active
from workbench.models.settings import Settings

YES, NO = 0, 1


class Hodyne(Learner):
    """A link of 0 is no link: an update never reaches 0, and never leaves it."""

    EPOCH_LIMIT = 60
    NORMALISES = False

    def __init__(self, settings: Settings, size: int) -> None:
        super().__init__(settings, size, outputs=2)

    def gammas(self, vectors: Vectors) -> NDArray[np.float64]:
        return _sums(vectors, self.tuple_weights())

    def tuple_weights(self) -> NDArray[np.float64]:
        return self.links[:, YES] - self.links[:, NO]

    def epoch(self, examples: Examples) -> Iterator[None]:
        for order in self._shuffled(examples):
            _present(examples.vectors, examples.correct, order, self.links)
            yield

    def _start(self, signs: NDArray[np.int8]) -> NDArray[np.float64]:
        # Each link waits until a string of its own class is presented.
        return np.zeros((len(signs), 2))


@kernel
def updated(weight: float, delta: float) -> float:
    """The weight after one update, up for a `delta` of +1 and down for -1."""
    square = weight * weight
    return weight + delta * square / (1 + square * square)


@kernel
def _present(
    vectors: Vectors,
    correct: NDArray[np.bool_],
    order: NDArray[np.int64],
    links: NDArray[np.float64],
) -> None:
    for row in order:
        numbers, lead = active(vectors, row), 0.0
        desired, other = (YES, NO) if correct[row] else (NO, YES)
        for number in numbers:
            if links[number, desired] == 0:
                links[number, desired] = 1.0
            lead += links[number, desired] - links[number, other]
        if lead <= 0:
            for number in numbers:
                links[number, desired] = updated(links[number, desired], 1.0)
                links[number, other] = updated(links[number, other], -1.0)


@kernel
def _sums(vectors: Vectors, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    sums = np.empty(len(vectors.offsets) - 1)
    for row in range(len(sums)):
        total = 0.0
        for number in active(vectors, row):
            total += weights[number]
        sums[row] = total
    return sums
