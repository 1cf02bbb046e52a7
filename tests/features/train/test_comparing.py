import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from workbench.corpus.sentence import Annotation, Kind, Sentence
from workbench.features.train.cases import Answer
from workbench.features.train.mistakes import Confusions, accuracy_by_length
from workbench.features.train.significance import PairedComparison, sign_test, wilson_interval
from workbench.reporting.run_result import RunResult


def answer(name, right, subject=(0, 1), tags="NNNNNNNN", found=None):
    gold, guess = (Annotation(Kind.DECLARATIVE, tuple(t), subject) for t in (tags, found or tags))
    return Answer(Sentence((str(name),) * len(tags), gold), guess, {"correct_a": right})


def duel(first, second):
    return PairedComparison.between(("Ann", "Bob"), first, second, "correct_a")


@given(st.integers(0, 400), st.integers(1, 400))
def test_the_interval_and_the_test_agree_with_scipy(right, wrong):
    oracle = binomtest(right, right + wrong)
    interval = wilson_interval(100 * right / (right + wrong), right + wrong)
    assert interval == pytest.approx(
        100 * np.array(oracle.proportion_ci(method="wilson")), abs=1e-9
    )
    assert sign_test(right, wrong) == pytest.approx(oracle.pvalue)


def test_a_duel_counts_only_shared_sentences_and_speaks_plainly():
    first = [answer(n, n < 12) for n in range(21)]
    second = [answer(n, n in (0, 1, 12)) for n in reversed(range(20))]
    found = duel(first, second)
    assert (found.shared, len(found.wins), len(found.losses)) == (20, 10, 1)
    assert duel(second, first).verdict == "Bob is reliably better than Ann."
    assert found.verdict == "Ann is reliably better than Bob."
    assert "1.2% of tests" in found.reasons  # 2 × 12 / 2¹¹
    assert "chance" in duel(first[:4], second).verdict
    assert "chance" in duel(first, first).verdict
    assert "same split" in duel(first[20:], second).reasons


def test_more_seeds_do_not_make_a_difference_look_surer():
    first, second = [answer(n, True) for n in range(3)], [answer(n, False) for n in range(3)]
    assert duel(first * 10, second * 10).p == duel(first, second).p == 0.25
    [(own, other)] = duel(first[:1] + second[:1], second).wins
    assert (own.verdict, other.verdict) == ({"correct_a": True}, {"correct_a": False})


def test_confusions_count_words_up_to_three_past_the_subject():
    twice = answer(1, True, tags="NNVDNN", found="VVVDVV")
    answers = [twice, answer(2, True, tags="NV", found="NN"), answer(3, True, tags=(None, "V"))]
    confusions = Confusions.of("run", answers)
    assert confusions.table().rows == [("N", "V", 2), ("V", "N", 1)]
    figure = confusions.figure()
    np.testing.assert_array_equal(figure.grid.values, [[np.nan, 2], [1, np.nan]])
    assert "4 of 7 words" in figure.caption
    assert figure.grid.keys[0, 1].find() == [twice]


def test_accuracy_is_banded_by_length_and_each_cell_has_its_sentences():
    wrong = answer(2, False, (0, 5))
    answers = [answer(1, True, (0, 4)), wrong, answer(3, True, (2, 3))]
    runs = {RunResult("run", "lms", {}): answers}
    figure, table = accuracy_by_length(runs, "subject")
    assert [row for row in table.rows if row[1] is not None] == [["1", 100], ["4–5", 50]]
    assert table.keys[3][1].find() == figure.series[0].keys[1].find() == [wrong, answers[0]]
    _, table = accuracy_by_length(runs, "pre-subject")
    assert [row for row in table.rows if row[1] is not None] == [["0", 50], ["2–3", 100]]
