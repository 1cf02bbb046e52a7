"""What every model of the next category offers, and how its outputs are scored."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Floats
from workbench.models.sequence.text import Integers, Stream

NO_GUESS = -1


class Predictor(ABC):
    @abstractmethod
    def outputs(self, inputs: Integers) -> Floats:
        """A row for each input, with a value from 0 to 1 for each category that may follow."""

    def hits(self, stream: Stream) -> NDArray[np.bool_]:
        hits: NDArray[np.bool_] = guesses(self.outputs(stream.inputs)) == stream.targets
        return hits

    def score(self, stream: Stream) -> float:
        """The percentage of the stream that is predicted."""
        return percent(self.hits(stream))


class Network(Predictor):
    hidden: int
    weights: Floats  # all of them, in one flat array

    @abstractmethod
    def states(self, inputs: Integers) -> Floats:
        """The hidden units' activations after each input."""


def guesses(outputs: Floats) -> Integers:
    """The likeliest category; of equals, the first. A row of zeros makes no guess."""
    return np.where(outputs.any(axis=1), outputs.argmax(axis=1), NO_GUESS)


def percent(hits: NDArray[np.bool_]) -> float:
    return 100 * float(hits.mean())


def distributions(outputs: Floats) -> Floats:
    """Each row scaled to sum to 1, as a net's outputs do only roughly."""
    sums = outputs.sum(axis=1, keepdims=True)
    return np.divide(outputs, sums, out=np.zeros_like(outputs), where=sums > 0)


def entropies(outputs: Floats) -> Floats:
    """The entropy of each row's distribution in bits, or NaN where there is no guess."""
    shares = distributions(outputs)
    bits = np.log2(1 / np.maximum(shares, np.finfo(float).tiny))
    return np.where(outputs.any(axis=1), (shares * bits).sum(axis=1), np.nan)


def rms(outputs: Floats, reference: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(outputs - reference))))
