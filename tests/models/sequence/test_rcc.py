import numpy as np
import pytest

from workbench.models.sequence import rcc
from workbench.models.sequence.quickprop import MAX_EPOCHS, descend


@pytest.fixture
def random():
    return np.random.default_rng(1)


def test_the_outputs_slopes_are_the_numerical_gradient(random, numeric_slopes):
    sources, links = random.normal(size=(5, 30)), random.normal(size=(5, 3))
    wanted = np.eye(3)[random.integers(0, 3, 30)]
    expected = numeric_slopes(lambda at: rcc.output_error(sources, at, wanted, 0)[0], links)
    np.testing.assert_allclose(rcc.output_error(sources, links, wanted, 0)[1], expected, atol=1e-7)


def test_the_candidates_slopes_are_exact_through_the_self_loop(random, numeric_slopes):
    sources, pool = random.normal(size=(5, 30)), random.normal(size=(6, 4))
    pool[-1] *= 3
    errors = random.normal(size=(30, 3))
    residuals = errors - errors.mean(axis=0)

    def score(weights):
        total = 0
        for unit in weights.T:
            values = [0]
            for step in sources.T:
                values.append(1 / (1 + np.exp(-step @ unit[:-1] - unit[-1] * values[-1])) - 0.5)
            total += np.abs(np.cov(values[1:], errors.T)[0, 1:]).sum() * 29
        return total

    scores, slopes = rcc.correlations(sources, pool, residuals)
    assert scores.sum() == pytest.approx(score(pool))
    np.testing.assert_allclose(slopes, numeric_slopes(score, pool), atol=1e-6)


def test_quickprop_leaps_down_a_parabola_that_plain_descent_would_crawl():
    weights, foot = np.zeros((1, 2)), np.array([[3.0, -40.0]])

    def parabola(at):
        return 1 + np.square(at - foot).sum(), 2 * (at - foot)

    epochs = len(list(descend(weights, parabola, 0.001, 0.0, 1e-6)))
    assert weights == pytest.approx(foot, abs=1e-3)
    assert epochs < MAX_EPOCHS / 4


def test_units_stay_frozen_and_each_is_fed_by_all_before_it(random_stream):
    stream = random_stream(80)
    nets = [net for net in rcc.grow(stream, 4, seed=0) if net]
    assert [net.hidden for net in nets] == [0, 1, 2, 3, 4]
    for net in nets:
        frozen = nets[-1].states(stream.inputs)[:, : net.hidden]
        assert np.array_equal(net.states(stream.inputs), frozen)
    fan_ins = [stream.size + 1 + earlier + 1 for earlier in range(4)]
    assert len(nets[-1].weights) == sum(fan_ins) + (stream.size + 1 + 4) * stream.size


def test_growth_stops_once_the_stream_is_predicted(random_stream):
    stream = random_stream(60)
    *earlier, last = (net for net in rcc.grow(stream, 45, seed=0) if net)
    assert last.score(stream) == 100 > max(net.score(stream) for net in earlier)
