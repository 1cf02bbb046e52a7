"""Choosing among options by their summed weights: a word's tags, or a verb's place."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel

_NEGLIGIBLE_ERROR = 0.01


class Choices(NamedTuple):
    """Classification questions, with the options of all of them in flat arrays."""

    inputs: NDArray[np.int32]
    bounds: NDArray[np.int64]  # each question's first option, and then the end
    places: NDArray[np.int64]  # each option's row of `inputs`
    labels: NDArray[np.int64]  # the column of weights that it reads
    priors: NDArray[np.float64]

    def among(self, options: NDArray[np.bool_]) -> "Choices":
        """The choices cut down to these options. They can be scored, but not trained on."""
        places, labels, priors = self.places[options], self.labels[options], self.priors[options]
        return Choices(self.inputs, self.bounds, places, labels, priors)


class AdaGrad(NamedTuple):
    """Weights, and the sum of each one's squared errors. An infinite sum freezes its weight."""

    weights: NDArray[np.float32]
    squares: NDArray[np.float32]
    rate: float


@inner
def adagrad_step(learner: AdaGrad, row: int, column: int, error: float) -> None:
    """Update one weight, by less the more it has already moved."""
    cell = np.uint64(row), np.uint64(column)
    learner.squares[cell] += error * error
    learner.weights[cell] += learner.rate * error / np.sqrt(learner.squares[cell])


@inner
def _score(weights: NDArray[np.float32], choices: Choices, option: int) -> float:
    inputs, label = choices.inputs[choices.places[option]], np.uint64(choices.labels[option])
    total = np.float32(0)
    for template in range(len(inputs)):
        total += weights[np.uint64(inputs[template]), label]
    return float(choices.priors[option] + total)


@kernel
def score_options(weights: NDArray[np.float32], choices: Choices) -> NDArray[np.float64]:
    scores = np.empty(len(choices.places))
    for option in range(len(scores)):
        scores[option] = _score(weights, choices, option)
    return scores


@kernel
def learn_choices(
    learner: AdaGrad, choices: Choices, right: NDArray[np.bool_], questions: NDArray[np.int64]
) -> None:
    """One pass of softmax regression, which makes each question's `right` options likelier."""
    odds = np.empty(len(right))
    for question in questions:
        first, end = choices.bounds[question], choices.bounds[question + 1]
        best, total, wanted = -np.inf, 0.0, 0.0
        for option in range(first, end):
            odds[option] = _score(learner.weights, choices, option)
            best = max(best, odds[option])
        for option in range(first, end):
            odds[option] = np.exp(max(odds[option] - best, -50.0))
            total += odds[option]
            wanted += odds[option] * right[option]
        for option in range(first, end if wanted else first):
            error = odds[option] * (right[option] / wanted - 1 / total)
            if abs(error) > _NEGLIGIBLE_ERROR:
                for row in choices.inputs[choices.places[option]]:
                    adagrad_step(learner, row, choices.labels[option], error)
