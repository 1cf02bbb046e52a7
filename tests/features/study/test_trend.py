import numpy as np
import pytest
from scipy import optimize, special

from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.features.study.statistics.group_figures import group_figure
from workbench.features.study.statistics.group_views import caution, finding, group_table
from workbench.features.study.statistics.groups import CompareSettings, compare

AGES = np.arange(20, 80, 2)


@pytest.fixture
def runs():
    """For each speaker, four sentences: a run of “x” or “y”. Older ones say more, and more “x”."""
    random = np.random.default_rng(0)
    ages = AGES.repeat(4)
    return ages, 1 + random.poisson(ages / 20), random.random(len(ages)) < ages / 100


@pytest.fixture
def compared(make_corpus, runs):
    corpus = make_corpus(
        *(
            Sentence(("yx"[int(x)],) * n + (".",), document=f"d{age}", metadata={"age": str(age)})
            for age, n, x in zip(*runs, strict=True)
        )
    )
    return lambda query, **own: finish(compare(corpus.search(query), CompareSettings(**own)))


def best_slope(loss):
    return optimize.minimize(lambda b: loss(*b), [0, 0], method="Nelder-Mead", tol=1e-9).x[1]


def test_a_mean_follows_the_least_squares_line_and_each_bin_opens_its_lines(compared, runs):
    ages, lengths, _ = runs
    found = compared('(?longest) "x|y"+', field="age", measure="words")
    change = found.trend.change
    assert change.value == pytest.approx(10 * np.polyfit(ages, lengths, 1)[0])
    assert 0 < change.interval[0] < 0.5 < change.interval[1]
    assert "As age rises by 10, the mean changes by 0." in finding(found)
    assert [row[0] for row in group_table(found).rows[:2]] == ["20–29", "30–39"]
    points, line = group_figure(found).series
    assert (points.x[0], points.y[0]) == pytest.approx((24, lengths[:20].mean()), rel=0.01)
    assert len(points.keys[0].pick(found.hits)) == 20
    assert 1 <= min(line.band[0]) < min(line.band[1])


def test_a_share_and_a_rate_follow_the_likeliest_curve(compared, runs):
    ages, lengths, is_x = runs
    tens = (ages - 50) / 10
    share = compared('<s> "x|y"', field="age", measure="hit.word", outcome="x")
    signs = np.where(is_x, 1, -1)
    odds = best_slope(lambda a, b: -special.log_expit(signs * (a + b * tens)).sum())
    assert share.trend.change.value == pytest.approx(np.exp(odds), rel=1e-4)
    assert all(0 < each.interval[0] < each.interval[1] < 100 for each in share.trend.line)
    ratio = best_slope(
        lambda a, b: ((lengths + 1) * np.exp(a + b * tens) - lengths * is_x * (a + b * tens)).sum()
    )
    assert compared("x", field="age").trend.change.value == pytest.approx(np.exp(ratio), rel=1e-4)


def test_there_is_no_line_where_none_can_be_fitted(compared):
    assert compared("absent", field="age").trend is None
    separated = {"field": "hit.length", "measure": "cut(hit.length, 3)", "outcome": "under 3"}
    assert compared('(?longest) "x|y"+', **separated).trend is None


def test_numbers_can_be_cut_into_groups_or_named_as_one(compared):
    cut = compared("x", field="cut(age, 30, 40)")
    assert [group.name for group in cut.groups] == ["under 30", "30–39", "40 and over"]
    assert compared("x", field="age", first="28").contrast.first.name == "28"


def test_a_trend_says_what_it_leaves_out_for_lack_of_a_number(make_corpus, compared):
    assert "leaves out" not in caution(compared("x", field="age"))
    ages = [*map(str, AGES), "NA", "NA"]
    corpus = make_corpus(
        *(Sentence(("x", "y"), document=f"d{n}", metadata={"age": a}) for n, a in enumerate(ages))
    )
    found = finish(compare(corpus.search("x"), CompareSettings(field="age")))
    assert finding(found).startswith("Hits per million tokens: as age rises by 10")
    assert "no number for age (2 hits)" in caution(found)
