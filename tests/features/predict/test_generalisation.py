from collections import Counter

import numpy as np
import pytest

from workbench.features.predict.generalisation import artificial, noisy, shuffled
from workbench.models.sequence.text import Stream

SENTENCES = [[0, 1, 3], [0, 1, 2, 3], [2, 3], [1, 1, 0, 3], [0, 1, 3]]
STREAM = Stream.of([category for sentence in SENTENCES * 300 for category in sentence], 4)


def ngrams(stream, order):
    return Counter(zip(*(stream.targets[n:].tolist() for n in range(order)), strict=False))


@pytest.mark.parametrize("order", [1, 2, 3, 5])
def test_an_artificial_stream_has_the_same_ngrams_in_the_same_shares(order):
    drawn = artificial(STREAM, order, np.random.default_rng(0))
    found, expected = ngrams(drawn, order), ngrams(STREAM, order)
    assert found.keys() == expected.keys()
    assert all(abs(found[key] - expected[key]) < 0.02 * len(STREAM) for key in expected)
    assert ngrams(drawn, order + 6).keys() - ngrams(STREAM, order + 6).keys()


def test_an_artificial_stream_can_be_drawn_from_less_than_one_context():
    assert artificial(Stream.of([0, 3], 4), 5, np.random.default_rng(0)).targets.tolist() == [0, 3]


def test_noise_changes_exactly_its_share_of_the_targets_and_no_input():
    changed = noisy(STREAM, 0.25, np.random.default_rng(0))
    assert (changed.targets != STREAM.targets).mean() == 0.25
    assert np.array_equal(changed.inputs, STREAM.inputs) and changed.targets.max() == 3


def test_shuffling_keeps_each_sentence_whole():
    def sentences(stream):
        return "".join(map(str, stream.targets)).split("3")

    mixed = sentences(shuffled(STREAM, np.random.default_rng(0)))
    assert mixed != sentences(STREAM) and sorted(mixed) == sorted(sentences(STREAM))
