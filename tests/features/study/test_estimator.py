import numpy as np
import pytest

from workbench.features.study.statistics.estimator import (
    Tally,
    corrected_difference,
    corrected_mean,
    more_to_halve,
    priority_draw,
)
from workbench.features.study.statistics.leaning import NO_GROUP, spread

SIZE = 600
FRAME, TOKENS = np.ones(SIZE, bool), np.full(SIZE, 10)


def draws(weights, count, times, seed=1):
    for lots in np.random.default_rng(seed).random((times, SIZE)):
        yield priority_draw(FRAME, weights, lots, np.argsort(lots / weights), count)


def rate(counts):
    return np.column_stack([TOKENS, counts]).astype(float)


@pytest.fixture
def population():
    """True and parsed counts, and weights. The parser misses most where the weight is great."""
    random = np.random.default_rng(0)
    weights = random.choice([0.5, 1, 4], SIZE)
    true = random.poisson(1.5, SIZE)
    return rate(true), rate(random.binomial(true, 1 - weights / 10)), weights


@pytest.mark.parametrize("count", [20, 60, 200])
def test_the_estimate_is_unbiased_and_covered_wherever_the_checking_stops(population, count):
    true, parsed, weights = population
    truth, tally = true[:, 1].mean() / 10, Tally(parsed, TOKENS)
    found = [corrected_mean(tally, d, true[d.checked]) for d in draws(weights, count, 800)]
    values, (low, high) = [f.value for f in found], np.array([f.interval for f in found]).T
    assert abs(np.mean(values) - truth) < 3 * np.std(values) / np.sqrt(800) < 0.015 * truth
    assert 0.93 <= np.mean((low <= truth) & (truth <= high)) < 0.995
    assert parsed[:, 1].mean() / 10 < 0.85 * truth


def test_the_probabilities_are_those_with_which_sentences_are_drawn(population):
    weights, drawn, foreseen = population[2], np.zeros(SIZE), np.zeros(SIZE)
    for draw in draws(weights, 100, 300):
        drawn[draw.checked] += 1
        foreseen += draw.probabilities
    for weight in 0.5, 1, 4:
        own = weights == weight
        assert drawn[own].mean() == pytest.approx(foreseen[own].mean(), rel=0.04)


def test_checking_as_many_more_as_it_says_about_halves_the_interval(population):
    true, parsed, weights = population

    def width(count):
        found = (
            corrected_mean(Tally(parsed, TOKENS), d, true[d.checked])
            for d in draws(weights, count, 50)
        )
        return np.mean([np.ptp(each.interval) for each in found])

    assert width(60 + more_to_halve(60, SIZE)) == pytest.approx(width(60) / 2, rel=0.2)
    assert width(SIZE) == 0


def test_no_interval_holds_an_impossible_value():
    random = np.random.default_rng(2)
    weights, has_hit = random.choice([0.3, 3], SIZE), random.random(SIZE) < 0.1
    lengths, is_true = np.where(random.random(SIZE) < 0.03, 30.0, 1.0), random.random(SIZE) < 0.4
    for draw in draws(weights, 25, 200):
        true = rate(has_hit & is_true)[draw.checked]
        count = corrected_mean(Tally(rate(has_hit), TOKENS), draw, true)
        assert true[:, 1].sum() / 6000 <= count.interval[0] <= count.value < count.interval[1]
        parsed = np.column_stack([np.ones(SIZE), lengths])
        mean = corrected_mean(Tally(parsed, TOKENS, lengths), draw, np.ones((25, 2)))
        assert 1 <= mean.interval[0] <= mean.value < mean.interval[1]
        for flags in has_hit, ~has_hit:
            parsed = np.column_stack([np.ones(SIZE), flags])
            true = np.column_stack([np.ones(25), np.full(25, flags.mean().round())])
            share = corrected_mean(Tally(parsed, TOKENS, flags * 1.0, True), draw, true)
            assert 0 <= share.interval[0] <= share.value <= share.interval[1] <= 1
            assert share.interval[0] < share.interval[1]


def test_a_difference_is_covered_when_the_parser_takes_one_group_for_the_other():
    random = np.random.default_rng(3)
    true = random.random(SIZE) < 0.5
    parsed, covered = true ^ (random.random(SIZE) < 0.25), 0
    for draw in draws(np.ones(SIZE), 100, 500):
        both = (
            corrected_mean(Tally(rate(guess), TOKENS), draw, rate(right)[draw.checked])
            for right, guess in ((true, parsed), (~true, ~parsed))
        )
        low, high = corrected_difference(*both).interval
        covered += low <= (2 * true.mean() - 1) / 10 <= high
    assert 0.93 <= covered / 500 < 0.99


def test_hits_that_come_in_bunches_leave_more_room_for_missed_ones():
    def reach(counts):
        [draw] = draws(np.ones(SIZE), 100, 1)
        return corrected_mean(Tally(rate(counts), TOKENS), draw, rate(counts)[draw.checked]).reach

    places = np.arange(SIZE)
    assert reach(5 * (places % 50 == 0))[1] > 2 * reach(places % 10 == 0)[1]


def test_spreading_gives_each_group_its_share_and_leaves_the_rest_alone():
    groups = np.array([0] * 500 + [1] * 50 + [NO_GROUP] * 50)
    weights = spread(np.ones(SIZE), FRAME, groups, np.ones(2))
    assert [weights[groups == g].sum() for g in (0, 1, NO_GROUP)] == pytest.approx([275, 275, 50])
