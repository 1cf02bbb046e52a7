import numpy as np
import pytest

from workbench.models.paper.tuples import Examples, Vectors


@pytest.fixture(scope="session")
def examples_of():
    """Makes examples from pairs of a string's tuple numbers and whether it is correct."""

    def make(*strings):
        numbers = np.array([number for held, _ in strings for number in held], np.uint32)
        offsets = np.cumsum([0, *(len(held) for held, _ in strings)])
        return Examples(Vectors(numbers, offsets), np.array([right for _, right in strings]))

    return make


@pytest.fixture
def noise(examples_of):
    """Strings of 6 tuples that no single layer separates."""
    random = np.random.default_rng(0)
    return examples_of(
        *(
            (random.choice(6, random.integers(1, 5), False), random.random() < 0.4)
            for _ in range(40)
        )
    )
