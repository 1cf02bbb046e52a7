import numpy as np
import pytest

from workbench.models.sequence.text import Stream


@pytest.fixture
def random_stream():
    def make(length=40, size=4, seed=0):
        return Stream.of(np.random.default_rng(seed).integers(0, size, length), size)

    return make


@pytest.fixture
def numeric_slopes():
    """Central differences of a function of an array, for each element."""

    def slopes(function, at, step=1e-6):
        found = np.zeros_like(at)
        for place in np.ndindex(at.shape):
            nudge = np.zeros_like(at)
            nudge[place] = step
            found[place] = (function(at + nudge) - function(at - nudge)) / (2 * step)
        return found

    return slopes
