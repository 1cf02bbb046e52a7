"""From features of a parse to the probability that it is right, by logistic regression."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

_RIDGE = 1.0  # so that a few sentences give probabilities near one half
_NEWTON_STEPS = 25
_BINS = 10
_SENTENCES_FOR_HALF = 10  # `benchmarks/annotator_confidence.py` measures how well this fits.


@dataclass(frozen=True, eq=False)
class Calibration:
    weights: NDArray[np.float64]  # one for each feature, then the bias

    @classmethod
    def fit(cls, features: NDArray[np.float64], right: ArrayLike) -> "Calibration":
        """`features` has a row for each parse of a sentence that the model was not trained on."""
        count = max(len(features), 1)
        mean = features.sum(axis=0) / count
        spread = np.sqrt(((features - mean) ** 2).sum(axis=0) / count)
        spread[spread < 1e-9] = 1.0
        inputs = np.column_stack([(features - mean) / spread, np.ones(len(features))])
        weights, ridge = np.zeros(inputs.shape[1]), _RIDGE * np.eye(inputs.shape[1])
        for _ in range(_NEWTON_STEPS):
            probabilities = _logistic(inputs @ weights)
            slope = inputs.T @ (np.asarray(right, float) - probabilities) - ridge @ weights
            curvature = (inputs.T * probabilities * (1 - probabilities)) @ inputs + ridge
            weights += np.linalg.solve(curvature, slope)
        scaled = weights[:-1] / spread
        return cls(np.append(scaled, weights[-1] - scaled @ mean))

    def probabilities(self, features: NDArray[np.float64]) -> NDArray[np.float64]:
        return _logistic((features * self.weights[:-1]).sum(axis=1) + self.weights[-1])


def reliability_after(sentences: int) -> float:
    """What a net's own probabilities are multiplied by, when it has learned from so many.

    A few sentences cannot show how often they mislead, so no fit to them could replace this.
    """
    return sentences / (sentences + _SENTENCES_FOR_HALF)


def as_probabilities(first: float, rivals: ArrayLike) -> list[float]:
    """The winner's probability, and then its rivals', which share the rest in these proportions.

    None is above the one before it. What that leaves over belongs to the answers not listed.
    """
    shares = np.asarray(rivals, float)
    rest = (1 - first) * shares / max(shares.sum(), np.finfo(float).tiny)
    probabilities: list[float] = np.minimum.accumulate(np.append(first, rest)).tolist()
    return probabilities


def expected_error(confidences: ArrayLike, right: ArrayLike) -> float:
    """The mean gap between confidence and accuracy over ten even bins, in points."""
    probabilities = np.asarray(confidences, float)
    bins = np.minimum((probabilities * _BINS).astype(int), _BINS - 1)
    gaps = np.bincount(bins, probabilities - np.asarray(right, float))
    return float(100 * np.abs(gaps).sum() / len(probabilities))


def _logistic(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return (1 + np.tanh(values / 2)) / 2
