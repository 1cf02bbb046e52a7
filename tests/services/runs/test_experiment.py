import itertools
import json
from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish, recording
from workbench.corpus.splits import Method, Split
from workbench.corpus.tagset import default_tagset
from workbench.features.train.learning_curve import learning_curves, learning_figure
from workbench.grammar.rule_file import default_rules
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.settings import Settings, Stage, Tuples
from workbench.services.runs.experiment import RunData, run_plan
from workbench.services.runs.plan import VARIANTS, Plan

QUICK = Settings(epochs=2, stage=Stage.SUBJECT)


@pytest.fixture(scope="module")
def data(small_corpus):
    return RunData(small_corpus[:90], Lexicon(default_tagset()), default_rules())


def test_a_plan_survives_json_and_is_named_for_what_is_unusual():
    plan = Plan(Settings(tuples=Tuples.PAIRS, given_tags=True), Split(Method.FOLDS), 3)
    assert Plan.from_dict(json.loads(json.dumps(plan.to_dict()))) == plan
    assert plan.name == "Hodyne, tags given, pairs, 5 folds"
    assert [each.name for each in Plan().for_every_net()] == list(VARIANTS)


def test_every_fold_and_seed_is_trained_but_a_sentence_is_one_observation(data):
    plan, epochs = Plan(QUICK, Split(Method.FOLDS, folds=3), seeds=2), []
    result = finish(recording(run_plan(plan, data), epochs)).scores
    once = finish(run_plan(replace(plan, seeds=1), data)).scores
    assert {epoch.repeat for epoch in epochs} == set(range(6))
    assert len(result.answers) == 2 * len(once.answers) == 2 * 90
    right = [a.analysis.subject == a.gold.subject for a in result.answers if a.gold.subject]
    assert result.measures["correct_a"] == pytest.approx(100 * sum(right) / len(right))
    (low, high), (once_low, once_high) = (r.interval("correct_a") for r in (result, once))
    assert low < result.measures["correct_a"] < high
    assert high - low == pytest.approx(once_high - once_low, rel=0.15)


def test_test_sentences_reach_neither_lexicon_nor_net(data):
    """The model is the same as if the lexicon and the corpus had never held them."""
    [fold] = data.folds(Plan())
    tainted = replace(data, lexicon=data.lexicon.including(fold.test))
    apart = replace(data, corpus=fold.train, test_file=fold.test[:1])
    model = finish(run_plan(Plan(QUICK), tainted)).model
    clean = finish(run_plan(Plan(QUICK, Split(Method.FILE, file="other")), apart)).model
    assert model.lexicon.counts == clean.lexicon.counts
    assert model.weights().values.tolist() == clean.weights().values.tolist()
    assert "learned from 100% of the test sentences" in tainted.warnings(fold.test)[0]
    assert data.warnings(fold.test) == []


def test_a_learning_curve_doubles_its_data_up_to_the_whole_run(data):
    plan, [fold] = Plan(QUICK), data.folds(Plan())
    [curve] = finish(learning_curves({"run": plan}, lambda plan: data))
    [series] = learning_figure([curve]).series
    assert series.x[-3:] == [len(fold.train) // 4, len(fold.train) // 2, len(fold.train)]
    assert series.y[-1] == finish(run_plan(plan, data)).scores.measures["correct_a"]
    assert all(point.sentences == fold.test for point in curve.points.values())
    assert curve.advice("correct_a").startswith(("Unclear", "Still rising"))


def test_a_tiny_corpus_has_no_learning_curve(data):
    tiny = replace(data, corpus=data.corpus[:10])
    with pytest.raises(WorkbenchError, match="needs some 16 training sentences"):
        finish(learning_curves({"run": Plan(QUICK)}, lambda plan: tiny))


def test_runs_that_share_a_lexicon_score_as_if_each_had_its_own(data):
    [fold] = data.folds(Plan())
    shared = data.for_fold(fold).lexicon
    for settings, rules in itertools.product(
        (QUICK, replace(QUICK, given_tags=True)), (data.rules, Rules())
    ):
        together, alone = (
            finish(run_plan(Plan(settings), RunData(data.corpus, lexicon, rules)))
            for lexicon in (shared, replace(shared))
        )
        assert together.scores.answers == alone.scores.answers


def test_a_part_of_the_corpus_does_not_know_the_words_of_the_rest(data):
    plan, tainted = Plan(QUICK), replace(data, lexicon=data.lexicon.including(data.corpus))
    clean, counted = (
        finish(learning_curves({"run": plan}, lambda _, own=own: own))[0] for own in (data, tainted)
    )
    found = [
        [[a.analysis for a in p.answers] for p in curve.points.values()]
        for curve in (clean, counted)
    ]
    assert found[0] == found[1]
