"""Softmax regression over sparse inputs, and the AdaGrad step that trains every weight.

A question offers some options, and each option has its own inputs and some answers. An answer's
score is its prior plus the weights that join those inputs to the answer's output. A prior of minus
infinity withholds the answer.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel

ByAnswer: TypeAlias = NDArray[np.float32]
"""Priors, scores or probabilities, by option and answer."""
Outputs: TypeAlias = NDArray[np.uint16]
"""By option and answer: the output that the answer stands for, such as a word's candidate tag."""
EVERY_OUTPUT: Outputs = np.empty((0, 0), np.uint16)
"""In place of `Outputs`, where each option has all the layer's outputs as its answers."""

_NEGLIGIBLE_ERROR = 0.01
_LEAST_LOG_ODDS = -40  # so that no answer on offer gets a probability of exactly 0
_LONG_ROW = 12  # answers
_at = np.uint32  # An unsigned index spares the test for counting from the end.


class AdaGrad(NamedTuple):
    """Weights, and the sum of each one's squared errors. An infinite sum freezes its weight."""

    weights: NDArray[np.float32]
    squares: NDArray[np.float32]
    rate: float


@inner
def adagrad_step(optimiser: AdaGrad, row: int, output: int, error: float) -> None:
    """Update one weight, by less the more error it has already met."""
    cell, gradient = (np.uint64(row), np.uint64(output)), np.float32(error)
    optimiser.squares[cell] += gradient * gradient
    step = np.float32(optimiser.rate) * gradient / np.sqrt(optimiser.squares[cell])
    optimiser.weights[cell] += step


@kernel
def add_weights(
    weights: NDArray[np.float32], inputs: NDArray[np.int32], priors: ByAnswer, outputs: Outputs
) -> ByAnswer:
    """The scores. `inputs` has a row of weights for each template and option."""
    scores, by_option, is_single = np.zeros_like(priors), inputs.T, weights.shape[1] == 1
    # With one output, it pays to keep a template's weights in the cache for all the options.
    for template in range(len(inputs) if is_single else 0):
        for option in range(len(scores)):
            scores[option, 0] += weights[_at(inputs[template, option]), 0]
    for option in range(len(scores)):
        if is_single:
            scores[option, 0] += priors[option, 0]
        else:
            _score(weights, by_option, priors, outputs, scores, option)
    return scores


@kernel
def softmax(scores: ByAnswer, bounds: NDArray[np.int64]) -> ByAnswer:
    """The probabilities, which add up to 1 over each question's options and answers.

    `bounds` has each question's first option, and then the end.
    """
    probabilities = np.empty_like(scores)
    for question in range(len(bounds) - 1):
        _softmax(scores, probabilities, bounds[question], bounds[question + 1])
    return probabilities


@kernel
def learn(
    optimiser: AdaGrad,
    inputs: NDArray[np.int32],
    bounds: NDArray[np.int64],
    priors: ByAnswer,
    outputs: Outputs,
    right: NDArray[np.bool_],
    questions: NDArray[np.int64],
) -> None:
    """One pass over these questions, which makes their `right` answers likelier.

    A question may have several right answers. One that has none is passed over.
    """
    probabilities = np.empty_like(priors)
    for question in questions:
        first, end = bounds[question], bounds[question + 1]
        for option in range(first, end):
            _score(optimiser.weights, inputs, priors, outputs, probabilities, option)
        _softmax(probabilities, probabilities, first, end)
        of_right = 0.0
        for option in range(first, end):
            for answer in range(right.shape[1]):
                of_right += probabilities[option, answer] * right[option, answer]
        for option in range(first, end if of_right else first):
            for answer in range(right.shape[1]):
                error = probabilities[option, answer] * (right[option, answer] / of_right - 1)
                if abs(error) > _NEGLIGIBLE_ERROR:
                    output = outputs[option, answer] if len(outputs) else answer
                    for template in range(inputs.shape[1]):
                        adagrad_step(optimiser, inputs[option, template], output, error)


@inner
def _score(
    weights: NDArray[np.float32],
    inputs: NDArray[np.int32],
    priors: ByAnswer,
    outputs: Outputs,
    scores: ByAnswer,
    option: int,
) -> None:
    """Three answers share each pass over the inputs, since their sums need not wait in turn."""
    last = priors.shape[1] - 1
    if last >= _LONG_ROW and not len(outputs):  # Whole rows of weights are added at once.
        for answer in range(last + 1):
            scores[option, answer] = 0
        for template in range(inputs.shape[1]):
            row = _at(inputs[option, template])
            for answer in range(last + 1):
                scores[option, answer] += weights[row, answer]
        for answer in range(last + 1):
            scores[option, answer] += priors[option, answer]
        return
    for first in range(0, last + 1, 3):
        answers = one, two, three = _at(first), _at(min(first + 1, last)), _at(min(first + 2, last))
        if len(outputs):
            one, two = _at(outputs[option, one]), _at(outputs[option, two])
            three = _at(outputs[option, three])
        own = priors[option, answers[0]], priors[option, answers[1]], priors[option, answers[2]]
        of_one = of_two = of_three = np.float32(0)
        for template in range(inputs.shape[1] if max(own) > -np.inf else 0):
            row = _at(inputs[option, template])
            of_one += weights[row, one]
            of_two += weights[row, two]
            of_three += weights[row, three]
        scores[option, answers[0]] = own[0] + of_one
        scores[option, answers[1]] = own[1] + of_two
        scores[option, answers[2]] = own[2] + of_three


@inner
def _softmax(scores: ByAnswer, probabilities: ByAnswer, first: int, end: int) -> None:
    best, total = np.float32(-np.inf), np.float32(0)
    cells = range(first * scores.shape[1], end * scores.shape[1])
    for cell in cells:
        best = max(best, scores.flat[cell])
    for cell in cells:
        behind = scores.flat[cell] - best
        odds = np.exp(max(behind, np.float32(_LEAST_LOG_ODDS))) if behind > -np.inf else 0
        probabilities.flat[cell] = odds
        total += probabilities.flat[cell]
    for cell in cells:
        probabilities.flat[cell] /= total
