"""What the paper's nets have in common."""

import pkgutil
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Epoch, Progress, Steps
from workbench.models.paper.tuples import Examples, Vectors, first_occurrences
from workbench.models.settings import Settings

START_RANGE = 0.3
_WORK_BETWEEN_PAUSES = 20_000_000  # links visited


class Learner(ABC):
    """A net over `size` tuples. A tuple that it has not seen has no link, and weighs 0."""

    EPOCH_LIMIT: ClassVar[int]
    NORMALISES: ClassVar[bool] = True  # it scales each input vector to unit length

    def __init__(self, settings: Settings, size: int, outputs: int = 1, others: int = 0) -> None:
        self.settings = settings
        self.links = np.zeros((size, outputs))
        self.others = np.zeros(others)  # the weights that belong to no tuple
        self.linked = np.zeros(size, np.bool_)
        self._random = np.random.default_rng(settings.seed)

    @property
    def epoch_limit(self) -> int:
        return self.settings.epochs or self.EPOCH_LIMIT

    @abstractmethod
    def gammas(self, vectors: Vectors) -> NDArray[np.float64]:
        """Each string's Γ. Above 0 is the class "correct"."""

    @abstractmethod
    def _start(self, signs: NDArray[np.int8]) -> NDArray[np.float64]:
        """The first weights of new tuples. A sign is +1 if the first string was correct."""

    @abstractmethod
    def epoch(self, examples: Examples) -> Iterator[None]:
        """Present each string once, pausing now and then. Call `add_links` first."""

    def tuple_weights(self) -> NDArray[np.float64]:
        """One weight for each tuple. Their sum over a string guides the lattice's search."""
        return self.links[:, 0]

    def parts(self, numbers: NDArray[np.uint32]) -> tuple[NDArray[np.float64], dict[str, float]]:
        """One string's Γ, split among its tuples and whatever else adds to it."""
        return self.tuple_weights()[numbers], {}

    def add_links(self, examples: Examples) -> None:
        """Link the tuples that are new to the net."""
        signs = first_occurrences(examples.vectors, examples.correct, self.linked)
        new = np.flatnonzero(signs)
        self.links[new] = self._start(signs[new])

    def right_signs(self, examples: Examples) -> int:
        return int(np.count_nonzero((self.gammas(examples.vectors) > 0) == examples.correct))

    def correct_d(self, examples: Examples) -> float:
        """The percentage of strings that are in the right class."""
        return 100 * self.right_signs(examples) / len(examples)

    def measure(self, examples: Examples, pause: Progress) -> Steps[float]:
        """`correct_d`, computed in batches with a pause after each."""
        right = 0
        for batch in self._batches(examples):
            right += self.right_signs(batch)
            yield pause
        return 100 * right / len(examples)

    def train_epoch(self, examples: Examples, pause: Progress) -> Steps[float]:
        """Train for one epoch, and return the correct-d after it."""
        for _ in self.epoch(examples):
            yield pause
        return (yield from self.measure(examples, pause))

    def fit(self, examples: Examples) -> Steps[Self]:
        """Train on fixed strings, until the threshold or the epoch limit."""
        began = time.perf_counter()
        self.add_links(examples)
        for number in range(1, self.epoch_limit + 1):
            pause = Progress("Training", number - 1, self.epoch_limit)
            learned = yield from self.train_epoch(examples, pause)
            seconds = time.perf_counter() - began
            yield Epoch(number, seconds, {"train correct_d": learned}, self.epoch_limit)
            if learned >= self.settings.threshold:
                break
        return self

    def _batches(self, examples: Examples) -> list[Examples]:
        size = 1 + len(examples) // self._batch_count(examples)
        return [examples.batch(first, size) for first in range(0, len(examples), size)]

    def _shuffled(self, examples: Examples) -> list[NDArray[np.int64]]:
        """The strings in a new order, in batches between which training can pause."""
        return np.array_split(self._random.permutation(len(examples)), self._batch_count(examples))

    def _batch_count(self, examples: Examples) -> int:
        return 1 + len(examples.vectors.numbers) * self.links.shape[1] // _WORK_BETWEEN_PAUSES


def new_learner(settings: Settings, size: int) -> Learner:
    """An untrained net of the paper's, over `size` tuples."""
    learner: Learner = pkgutil.resolve_name(settings.net.traits.learner)(settings, size)
    return learner
