"""How each layer learns, from nothing or going on from a model, and its weights as they do."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.models.pipeline.subject.choices import AdaGrad
from workbench.models.pipeline.subject.net import StructuredNet


class Schedule(NamedTuple):
    epochs: int
    rate: float
    occurrences: int  # in a large corpus, a rarer input gets no links
    least: float  # a lighter one is dropped in the end
    caution: float = 1.0  # what every weight's sum of squared errors starts at
    memory: float = 1.0  # how much the errors of earlier training count in that sum

    def starting(self, squares: NDArray[np.float32]) -> NDArray[np.float32]:
        """AdaGrad's first sums. A weight that met many errors before is settled, and moves less."""
        return (self.caution + self.memory * (squares - 1)).astype(np.float32)


FROM_NOTHING = {
    "tag": Schedule(3, 0.15, 5, 0.12),
    "role": Schedule(6, 0.1, 6, 0.05),
    "span": Schedule(3, 0.03, 3, 0.01),
    "inversion": Schedule(4, 0.15, 2, 0.02),
}
_GOING_ON = {
    "tag": Schedule(3, 0.15, 2, 0.01, 2),
    "role": Schedule(5, 0.1, 2, 0.01, 2),
    "span": Schedule(3, 0.05, 2, 0.005, 1),
    "inversion": Schedule(2, 0.15, 2, 0.02, 16),
}
_EVEN = 70  # sentences, at which the earlier errors count in full
_LEAST_MEMORY, _MOST_MEMORY = 0.02, 8.0


def going_on(sentences: int) -> dict[str, Schedule]:
    """The more sentences there are, the further they may move the settled weights."""
    memory = min(max((_EVEN / sentences) ** 3, _LEAST_MEMORY), _MOST_MEMORY)
    return {name: schedule._replace(memory=memory) for name, schedule in _GOING_ON.items()}


def learner(
    weights: NDArray[np.float32],
    squares: NDArray[np.float32],
    schedule: Schedule,
    fixed: slice | tuple[int, slice] = slice(0, 1),
) -> AdaGrad:
    """A copy of the weights to train. Those at `fixed`, by default the unknown input's, stay."""
    squares = np.broadcast_to(schedule.starting(squares), weights.shape).copy()
    squares[fixed] = np.inf
    return AdaGrad(weights.copy(), squares, schedule.rate)


def errors_met(
    learner: AdaGrad, squares: NDArray[np.float32], schedule: Schedule, axis: int
) -> NDArray[np.float32]:
    """The `squares` that it started from, with the errors that it has met since."""
    added = learner.squares.max(axis=axis) - schedule.starting(squares)
    met: NDArray[np.float32] = squares + np.nan_to_num(added, posinf=0).clip(0)
    return met


class PathLearner:
    """One fold's weights as they learn, and their running mean, in which later ones count more."""

    def __init__(self, net: StructuredNet, schedule: Schedule, fixed_tuples: slice) -> None:
        start = net.path_weights
        tuples = learner(start.tuples[None], net.tuple_squares, schedule, (0, fixed_tuples))
        roles = learner(start.roles, net.layers["role"].squares[:, None], schedule)
        self.state = start._replace(tuples=tuples.weights[0], roles=roles.weights), (tuples, roles)
        self.mean = start._replace(tuples=start.tuples.copy(), roles=start.roles.copy())
        self._samples = 0

    def sample(self) -> None:
        self._samples += 1
        now = self.state[0]
        for mean, latest in ((self.mean.tuples, now.tuples), (self.mean.roles, now.roles)):
            mean += (latest - mean) * np.float32(2 / (self._samples + 1))
