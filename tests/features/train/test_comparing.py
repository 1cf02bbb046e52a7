import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.evaluation.intervals import sign_test, wilson_interval
from workbench.evaluation.paired import PairedComparison
from workbench.evaluation.scores import Answer
from workbench.features.train import breakdowns
from workbench.features.train.confusions import Confusions
from workbench.features.train.differences import RunComparison
from workbench.reporting.run_result import RunResult


def answer(name, right, subject=(0, 1), tags="NNNNNNNN", found=None, **fields):
    gold, guess = (Annotation(Kind.DECLARATIVE, tuple(t), subject) for t in (tags, found or tags))
    sentence = Sentence((str(name),) * len(tags), gold, metadata=fields)
    return Answer(sentence, guess, {"correct_a": right})


def paired(first, second):
    return PairedComparison.between(first, second, "correct_a")


def compared(baseline=None, **answers):
    runs = {RunResult(n, n, {}, (), {"correct_a": 0}): a for n, a in answers.items()}
    return RunComparison.of(runs, baseline=baseline)


@given(st.integers(0, 400), st.integers(1, 400))
def test_the_interval_and_the_test_agree_with_scipy(right, wrong):
    oracle = binomtest(right, right + wrong)
    interval = wilson_interval(100 * right / (right + wrong), right + wrong)
    assert interval == pytest.approx(
        100 * np.array(oracle.proportion_ci(method="wilson")), abs=1e-9
    )
    assert sign_test(right, wrong) == pytest.approx(oracle.pvalue)


def test_a_pairing_counts_only_shared_sentences_and_speaks_plainly():
    first = [answer(n, n < 12) for n in range(21)]
    second = [answer(n, n in (0, 1, 12)) for n in reversed(range(20))]
    found = paired(first, second)
    assert (found.shared, len(found.wins), len(found.losses)) == (20, 10, 1)
    assert found.p == pytest.approx(2 * 12 / 2**11)
    verdict, reasons = compared("Bob", Ann=first, Bob=second).headline()
    assert (verdict, reasons) == compared("Ann", Ann=first, Bob=second).headline()
    assert verdict == "“Ann” is reliably better than “Bob”."
    assert reasons.startswith("+45.0 (+") and "“Ann” alone gets 10" in reasons
    assert "too few" in compared(Ann=first[:4], Bob=second).headline()[0]
    many, fewer = ([answer(n, n > wrong) for n in range(40)] for wrong in (0, 2))
    assert "could be chance" in compared(Ann=many, Bob=fewer).headline()[0]
    assert compared(Ann=many, Bob=many).headline()[0] == "“Ann” and “Bob” are level."


@pytest.mark.parametrize(
    ("size", "only_first", "only_second"), [(30, 0.1, 0.02), (200, 0.04, 0.06)]
)
def test_the_interval_of_a_difference_covers_the_truth(size, only_first, only_second):
    shares = [only_first, only_second, 1 - only_first - only_second]
    covered = []
    for wins, losses, _ in np.random.default_rng(0).multinomial(size, shares, 2_000):
        tally = [None] * wins, [None] * losses, 100 * (wins - losses) / size
        low, high = PairedComparison(size, *tally).interval
        covered.append(low <= 100 * (only_first - only_second) <= high)
    assert 0.94 <= np.mean(covered) <= 0.99


def test_more_seeds_do_not_make_a_difference_look_surer():
    first, second = [answer(n, True) for n in range(3)], [answer(n, False) for n in range(3)]
    assert paired(first * 10, second * 10).p == paired(first, second).p == 0.25
    [(own, other)] = paired(first[:1] + second[:1], second).wins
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


def test_accuracy_is_banded_by_length_and_a_bar_opens_the_nets_side_by_side():
    ours = [answer(1, True, (0, 4)), answer(2, False, (0, 5)), answer(3, True, (2, 3))]
    theirs = [answer(1, True, (0, 4)), answer(2, True, (0, 5)), answer(3, True, (2, 3))]
    comparison = compared(ours=ours, theirs=theirs)
    figure, table = breakdowns.by_length(comparison, "subject")
    assert [column.title for column in table.columns] == ["Run", "1 (1)", "4–5 (2)"]
    assert table.rows == [["theirs", 100, 100], ["ours", 100, 50]]
    cases = figure.series[1].keys[1]
    assert cases is table.keys[1][2] and cases.names == ("ours", "theirs")
    assert [(a.sentence, a.rival) for a in cases.find()] == [
        (ours[n].sentence, theirs[n]) for n in (1, 0)
    ]
    assert breakdowns.by_length(comparison, "pre-subject")[1].rows[1] == ["ours", 50, 100]


@pytest.mark.parametrize(
    ("gold", "found", "head", "kind"),
    [
        ((2, 5), (2, 5), 3, None),
        ((2, 5), (2, 5), None, None),
        (None, None, None, None),
        ((2, 5), (2, 5), 4, "wrong head"),
        ((2, 5), None, None, "missed"),
        (None, (2, 5), 3, "invented"),
        ((2, 5), (3, 5), 3, "too short"),
        ((2, 5), (2, 6), 3, "too long"),
        ((2, 5), (3, 6), 3, "shifted"),
        ((2, 5), (5, 6), 5, "wrong clause"),
        ((2, 5), (0, 2), 1, "wrong clause"),
    ],
)
def test_each_error_has_one_kind(gold, found, head, kind):
    def marked(span, head):
        return Annotation(Kind.DECLARATIVE if span else Kind.NO_SUBJECT, ("N",) * 8, span, head)

    sentence = Sentence(("w",) * 8, marked(gold, gold and 3))
    assert breakdowns.error_kind(Answer(sentence, marked(found, head), {"head": head == 3})) == kind


def test_groups_come_from_metadata_and_the_rare_ones_are_pooled():
    answers = [answer(n, n % 8 == 0, genre=f"g{n % 8}", id=str(n), all="x") for n in range(17)]
    assert breakdowns.group_fields(answers) == ["genre"]
    _, table = breakdowns.by_group(compared(run=answers), "genre")
    assert [column.title for column in table.columns][1::5] == ["g0 (3)", "(others) (6)"]
    assert table.rows == [["run", 100, 0, 0, 0, 0, 0]]


def test_runs_are_compared_only_on_the_sentences_that_all_share():
    wide, narrow = [answer(n, n > 3) for n in range(20)], [answer(n, n > 1) for n in range(6)]
    comparison = compared(wide=wide, narrow=narrow)
    assert (comparison.count, comparison.baseline.name) == (6, "narrow")
    assert [series.x for series in comparison.figure().series] == [[0], [pytest.approx(-100 / 3)]]
    assert compared("wide", wide=wide, narrow=narrow).table().rows[0][2] == pytest.approx(100 / 3)
    with pytest.raises(WorkbenchError, match="share no test sentence"):
        compared(one=wide[6:], other=narrow)


def test_a_lone_run_is_set_against_the_shipped_model_and_several_against_their_best():
    good, fair, poor = ([answer(n, n >= wrong) for n in range(40)] for wrong in (0, 10, 20))
    alone = compared(run=fair, shipped=good)
    assert alone.headline()[0] == "“shipped” is reliably better than “run”."
    several = compared(poor=poor, fair=fair, shipped=good)
    assert several.headline()[0] == "“fair” is reliably better than “poor”."
