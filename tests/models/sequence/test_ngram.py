from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.models.sequence.ngram import NGram
from workbench.models.sequence.predictor import entropies
from workbench.models.sequence.text import Stream

SIZE = 4
streams = st.lists(st.integers(0, SIZE - 1), min_size=1, max_size=40).map(
    lambda targets: Stream.of(targets, SIZE)
)


def followers(stream, context):
    inputs, length = stream.inputs.tolist(), len(context)
    return Counter(
        target
        for step, target in enumerate(stream.targets.tolist())
        if step + 1 >= length and inputs[step + 1 - length : step + 1] == context
    )


def plain(stream, context):
    counts = followers(stream, context)
    return np.array([counts[category] / max(counts.total(), 1) for category in range(SIZE)])


def witten_bell(stream, context):
    shorter = witten_bell(stream, context[1:]) if context else np.full(SIZE, 1 / SIZE)
    counts = followers(stream, context)
    trust = counts.total() / (counts.total() + len(counts)) if counts else 0
    return trust * plain(stream, context) + (1 - trust) * shorter


@given(streams, streams, st.integers(1, 5), st.booleans())
def test_probabilities_are_those_of_counting_by_hand(train, test, order, smoothed):
    inputs, oracle = test.inputs.tolist(), witten_bell if smoothed else plain
    contexts = [inputs[max(step + 2 - order, 0) : step + 1] for step in range(len(test))]
    expected = [oracle(train, context) for context in contexts]
    np.testing.assert_allclose(NGram(train, order, smoothed).outputs(test.inputs), expected)


def test_an_unseen_context_is_a_miss_unless_the_model_backs_off():
    train, test = Stream.of([0, 0, 0, 3], SIZE), Stream.of([1, 0], SIZE)
    assert not NGram(train, 2).hits(test)[1]
    assert NGram(train, 2, smoothed=True).hits(test)[1]


def test_entropy_is_in_bits_of_outputs_scaled_to_one():
    outputs = np.array([[0.1, 0.1, 0.1, 0.1], [0, 0.9, 0, 0], [0, 0, 0, 0]])
    assert entropies(outputs) == pytest.approx([2, 0, np.nan], nan_ok=True)
