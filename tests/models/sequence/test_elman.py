import numpy as np
import pytest

from tests import elman_in_numpy
from workbench.core.errors import WorkbenchError
from workbench.models.sequence.elman import Elman, checkpoints, train
from workbench.models.sequence.settings import Phase, PredictionSettings
from workbench.models.sequence.text import Stream


def sigmoid(value):
    return 1 / (1 + np.exp(-value))


def test_an_update_follows_the_numerical_gradient_with_the_context_held(numeric_slopes):
    net, rate = Elman.untrained(4, PredictionSettings(hidden=3)), 1e-7
    net.weights *= 5
    start, stream = net.weights.copy(), Stream.of([0, 2, 1, 1, 3, 2], 4)
    contexts = np.vstack([np.zeros(3), net.states(stream.inputs)[:-1]])

    def error(weights):
        lower, upper = net.layers(weights)
        bias, one_hot = np.ones((len(stream), 1)), np.eye(4)
        hidden = sigmoid(np.hstack([contexts, bias, one_hot[stream.inputs]]) @ lower)
        outputs = sigmoid(np.hstack([hidden, bias]) @ upper)
        return 0.5 * np.square(outputs - one_hot[stream.targets]).sum()

    net.learn(stream, Phase(1, rate), momentum=0)
    expected = numeric_slopes(error, start)
    assert np.abs(expected).min() > 1e-5  # so that every weight is put to the test
    np.testing.assert_allclose((start - net.weights) / rate, expected, atol=1e-6)


@pytest.mark.parametrize("reset", [False, True])
def test_weights_are_those_of_the_same_update_in_numpy(random_stream, reset):
    stream, settings = (
        random_stream(),
        PredictionSettings(hidden=5, reset=reset, schedule=(Phase(12, 0.1),)),
    )
    net = Elman.untrained(stream.size, settings)
    expected = net.weights.copy()
    elman_in_numpy.learn(*net.layers(expected), stream, Phase(12, 0.1), 0.9, reset)
    assert list(train(net, stream, settings, {1, 5})) == [1, 5, 12]
    np.testing.assert_allclose(net.weights, expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("reset", [False, True])
def test_only_a_reset_makes_a_sentence_independent_of_the_last(reset):
    net = Elman.untrained(4, PredictionSettings(reset=reset))
    one, other = (net.outputs(np.array([3, first, 3, 2]))[2:] for first in (0, 1))
    assert np.array_equal(one, other) == reset


def test_each_part_of_a_regime_has_its_own_rate(random_stream):
    stream, settings = random_stream(), PredictionSettings(schedule=(Phase(3, 0.1), Phase(2, 0.01)))
    net, expected = (Elman.untrained(stream.size, settings) for _ in range(2))
    list(train(net, stream, settings, set()))
    for leg in settings.schedule:
        expected.learn(stream, leg, 0.9)
    assert np.array_equal(net.weights, expected.weights)


@pytest.mark.parametrize("rate", [50, 1e308])
def test_a_diverging_net_names_its_learning_rate(random_stream, rate):
    stream, settings = random_stream(200, 10), PredictionSettings(schedule=(Phase(20, rate),))
    with pytest.raises(WorkbenchError, match=r"diverged.*learning rate"):
        list(train(Elman.untrained(stream.size, settings), stream, settings, set()))


def test_checkpoints_cover_every_decade_and_end_at_the_last_epoch():
    stops = checkpoints(100_000)
    assert {1, 10, 1_000, 100_000} <= stops and max(stops) == 100_000 and len(stops) < 160
    assert checkpoints(1) == {1}
