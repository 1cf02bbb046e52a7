"""N-grams: plain, or backing off to shorter contexts by Witten and Bell's method."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.models.sequence.predictor import Predictor, distributions
from workbench.models.sequence.text import Integers, Stream


class NGram(Predictor):
    def __init__(self, stream: Stream, order: int, smoothed: bool = False) -> None:
        self._size, self._order, self._smoothed = stream.size, order, smoothed
        self._tables = [self._count(stream, length) for length in range(order)]

    def outputs(self, inputs: Integers) -> Floats:
        """Where the stream is still shorter than a context, all that it has is the context."""
        probabilities = np.full((len(inputs), self._size), 1 / self._size)
        for length in range(self._order):
            counts = self._followers(inputs, length)
            reach = probabilities[max(length - 1, 0) :]
            if self._smoothed:
                kinds = np.maximum(np.count_nonzero(counts, axis=1, keepdims=True), 1)
                counts = counts + kinds * reach
            reach[:] = distributions(counts)
        return probabilities

    def _contexts(self, inputs: Integers, length: int) -> Integers:
        """One number for the last `length` inputs, at each step that has so many."""
        steps = max(len(inputs) - max(length - 1, 0), 0)
        codes = np.zeros(steps, np.int64)
        for place in range(length):
            codes = codes * self._size + inputs[place : place + steps]
        return codes

    def _count(self, stream: Stream, length: int) -> tuple[Integers, Floats]:
        codes = self._contexts(stream.inputs, length)
        seen, rows = np.unique(codes, return_inverse=True)
        counts = np.zeros((len(seen) + 1, self._size))  # The last row is for unseen contexts.
        np.add.at(counts, (rows, stream.targets[len(stream) - len(codes) :]), 1)
        return seen, counts

    def _followers(self, inputs: Integers, length: int) -> Floats:
        (seen, counts), codes = self._tables[length], self._contexts(inputs, length)
        return counts[np.where(np.isin(codes, seen), np.searchsorted(seen, codes), -1)]
