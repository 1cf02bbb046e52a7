"""How each layer learns, from nothing or going on from a model, and its weights as they do."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.models.structured.choices import AdaGrad
from workbench.models.structured.decoder import PathWeights


class Schedule(NamedTuple):
    epochs: int
    rate: float
    occurrences: int  # in a large corpus, a rarer input gets no links
    least: float  # a lighter one is dropped in the end
    stiffness: float = 1.0  # a weight that was learned before moves as if after so many errors


FROM_NOTHING = {
    "tag": Schedule(3, 0.15, 5, 0.12),
    "role": Schedule(6, 0.1, 6, 0.05),
    "span": Schedule(3, 0.03, 3, 0.01),
    "inversion": Schedule(4, 0.15, 2, 0.02),
}
GOING_ON = {
    "tag": Schedule(3, 0.15, 2, 0.01, 4),
    "role": Schedule(4, 0.1, 2, 0.01, 4),
    "span": Schedule(2, 0.03, 2, 0.005, 4),
    "inversion": Schedule(2, 0.15, 2, 0.02, 16),
}


def learner(
    start: NDArray[np.float32], schedule: Schedule, fixed: slice | tuple[int, slice] = slice(0, 1)
) -> AdaGrad:
    """A copy of the weights to train. Those at `fixed`, by default the unknown input's, stay."""
    squares = np.where(start, np.float32(schedule.stiffness), np.float32(1))
    squares[fixed] = np.inf
    return AdaGrad(start.copy(), squares, schedule.rate)


class PathLearner:
    """One fold's weights as they learn, and their running mean, in which later ones count more."""

    def __init__(self, start: PathWeights, schedule: Schedule, fixed_tuples: slice) -> None:
        tuples = learner(start.tuples[None], schedule, (0, fixed_tuples))
        roles = learner(start.roles, schedule)
        self.state = start._replace(tuples=tuples.weights[0], roles=roles.weights), (tuples, roles)
        self.mean = start._replace(tuples=start.tuples.copy(), roles=start.roles.copy())
        self._samples = 0

    def sample(self) -> None:
        self._samples += 1
        now = self.state[0]
        for mean, latest in ((self.mean.tuples, now.tuples), (self.mean.roles, now.roles)):
            mean += (latest - mean) * np.float32(2 / (self._samples + 1))
