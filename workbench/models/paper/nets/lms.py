"""The LMS net: once an epoch, the weights move against the errors of all strings."""

import weakref
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import kernel
from workbench.core.steps import Progress, Steps
from workbench.models.paper.nets.learner import START_RANGE, Learner
from workbench.models.paper.tuples import Examples, Vectors, active, unit, unit_sums
from workbench.models.settings import Settings

_RATE, _MOMENTUM = 0.6, 0.4
_MOST_HALVINGS = 20


def sigmoid(sums: NDArray[np.float64]) -> NDArray[np.float64]:
    """2 / (1 + e⁻ˣ) - 1, in a form that cannot overflow."""
    return np.tanh(sums / 2)


class Lms(Learner):
    EPOCH_LIMIT = 200

    def __init__(self, settings: Settings, size: int) -> None:
        super().__init__(settings, size)
        self._last_update = np.zeros(size)
        self._measured: tuple[weakref.ref[Examples], NDArray[np.float64]] | None = None

    def gammas(self, vectors: Vectors) -> NDArray[np.float64]:
        return sigmoid(unit_sums(vectors, self.links.ravel()))

    def parts(self, numbers: NDArray[np.uint32]) -> tuple[NDArray[np.float64], dict[str, float]]:
        inputs = self.links[numbers, 0] * unit(len(numbers))
        total = inputs.sum()
        return inputs * (sigmoid(total) / total if total else 0.5), {}

    def add_links(self, examples: Examples) -> None:
        super().add_links(examples)
        self._measured = None

    def measure(self, examples: Examples, pause: Progress) -> Steps[float]:
        parts = []
        for batch in self._batches(examples):
            parts.append(unit_sums(batch.vectors, self.links.ravel()))
            yield pause
        sums = np.concatenate(parts)
        self._measured = weakref.ref(examples), sums
        return 100 * int(np.count_nonzero((sums > 0) == examples.correct)) / len(examples)

    def epoch(self, examples: Examples) -> Iterator[None]:
        sums = self._starting_sums(examples)
        # The tolerance is 1, so it forgives every string that is on the right side of 0.
        wrong = np.flatnonzero(((sums > 0) != examples.correct) | (sums == 0))
        errors = _targets(examples.correct[wrong]) - sigmoid(sums[wrong])
        update = _gather(examples.vectors, wrong, _RATE * errors, len(self.links))
        update /= np.sqrt(_dot(update, update)) or 1.0
        self.links[:, 0] += update + _MOMENTUM * self._last_update
        self._last_update = update
        yield

    def _starting_sums(self, examples: Examples) -> NDArray[np.float64]:
        """Each string's sum. Reusing those that `measure` has just made halves an epoch's work."""
        measured, self._measured = self._measured, None
        if measured and measured[0]() is examples:
            return measured[1]
        return unit_sums(examples.vectors, self.links.ravel())

    def _start(self, signs: NDArray[np.int8]) -> NDArray[np.float64]:
        return (signs * self._random.uniform(0, START_RANGE, len(signs)))[:, None]


class ConjugateLms(Lms):
    """Each epoch is one Polak-Ribière step down the summed squared error.

    A line search needs an error without jumps, so this one has no tolerance.
    """

    EPOCH_LIMIT = 100

    def add_links(self, examples: Examples) -> None:
        super().add_links(examples)
        # Other strings make another error surface, where the old direction means nothing.
        self._descent = self._direction = np.zeros(len(self.links))

    def epoch(self, examples: Examples) -> Iterator[None]:
        sums, targets = self._starting_sums(examples), _targets(examples.correct)
        outputs = sigmoid(sums)
        errors, slopes = targets - outputs, (1 - outputs**2) / 2
        descent = _gather(examples.vectors, np.arange(len(sums)), errors * slopes, len(self.links))
        kept = _dot(descent, descent - self._descent) / (
            _dot(self._descent, self._descent) or np.inf
        )
        self._descent, self._direction = descent, descent + max(kept, 0.0) * self._direction
        yield
        change = unit_sums(examples.vectors, self._direction)
        effect = slopes * change
        step = _dot(errors, effect) / (_dot(effect, effect) or np.inf)  # Gauss-Newton
        for _ in range(_MOST_HALVINGS):
            left = targets - sigmoid(sums + step * change)
            if _dot(left, left) <= _dot(errors, errors):
                self.links[:, 0] += step * self._direction
                return
            step /= 2


def _targets(correct: NDArray[np.bool_]) -> NDArray[np.float64]:
    return np.where(correct, 1.0, -1.0)


def _dot(left: NDArray[np.float64], right: NDArray[np.float64]) -> float:
    # Not BLAS, whose threads would take the other runs' cores and vary the order of the sum.
    return float((left * right).sum())


@kernel
def _gather(
    vectors: Vectors, rows: NDArray[np.int64], factors: NDArray[np.float64], size: int
) -> NDArray[np.float64]:
    """The sum of these rows' unit-length vectors, each times its factor."""
    total = np.zeros(size)
    for place in range(len(rows)):
        numbers = active(vectors, rows[place])
        amount = factors[place] * unit(len(numbers))
        for number in numbers:
            total[number] += amount
    return total


def new_lms(settings: Settings, size: int) -> Lms:
    return (ConjugateLms if settings.conjugate_gradients else Lms)(settings, size)
