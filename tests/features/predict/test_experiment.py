from dataclasses import replace

import numpy as np
import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Epoch, finish
from workbench.features.predict.experiment import MAX_FOLDS, Experiment, run_experiment, split
from workbench.models.sequence.categories import Scheme
from workbench.models.sequence.curves import TEST, TRAIN, UNITS
from workbench.models.sequence.settings import (
    Holdout,
    Phase,
    PredictionSettings,
    PredictorKind,
    read_schedule,
)
from workbench.models.sequence.text import CategorisedSentence, Text

LETTERS = Scheme("letters", dict.fromkeys("abxyz", ""))
QUICK = PredictionSettings(hidden=3, schedule=(Phase(30, 0.1),))
every_learner = pytest.mark.parametrize("learner", PredictorKind)


def text_of(sentences):
    lines = (
        CategorisedSentence(tuple(letters), tuple(map(LETTERS.number, letters)))
        for letters in sentences
    )
    return Text("letters", LETTERS, tuple(lines))


def agreeing(count, gap=1):
    """The first letter settles the last, across `gap` letters that say nothing."""
    kinds = [f"a{'x' * gap}y", f"b{'x' * gap}z"]
    return text_of(np.random.default_rng(0).choice(kinds, count).tolist())


def run(text, settings):
    records = []
    experiment = finish(run_experiment(text, settings), records.append)
    return experiment, [record for record in records if isinstance(record, Epoch)]


def share_of_last_letters(settings, gap):
    experiment, _ = run(agreeing(200, gap), settings)
    return experiment.test_hits.reshape(50, -1)[:, gap + 1].mean()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("reset", [False, True])
def test_an_elman_net_carries_a_distant_dependency_that_a_bigram_cannot(seed, reset):
    assert share_of_last_letters(PredictionSettings(PredictorKind.NGRAM, order=2), gap=1) < 0.7
    net = PredictionSettings(schedule=(Phase(300, 0.05),), reset=reset, seed=seed)
    assert share_of_last_letters(net, gap=1) > 0.95


@pytest.mark.parametrize("seed", range(3))
def test_rcc_carries_one_beyond_the_trigram_and_does_so_in_its_hidden_units(seed):
    for forgetful in (
        PredictionSettings(PredictorKind.NGRAM, order=3),
        PredictionSettings(PredictorKind.RCC, hidden=0),
    ):
        assert share_of_last_letters(forgetful, gap=2) < 0.7
    assert (
        share_of_last_letters(PredictionSettings(PredictorKind.RCC, hidden=4, seed=seed), gap=2)
        > 0.95
    )


def test_every_fourth_sentence_gives_the_papers_80_and_26():
    train, test = split(106, Holdout.FOURTH)
    assert (len(train), len(test), test[0]) == (80, 26, 3)
    assert sorted([*train, *test]) == list(range(106))


@every_learner
def test_the_test_sentences_have_no_part_in_training(learner):
    one, other = (text_of(["ax", "by", "az", last] * 3) for last in ("ax", "zzb"))
    models = [run(text, replace(QUICK, learner=learner))[0].model for text in (one, other)]
    assert np.array_equal(*(model.outputs(other.stream().inputs) for model in models))


def test_leaving_one_out_never_sees_the_sentence_that_it_scores():
    settings = PredictionSettings(PredictorKind.NGRAM, Holdout.LEAVE_ONE_OUT, order=2)
    experiment, _ = run(text_of(["ax", "ax", "by", "ax"]), settings)
    assert experiment.test_hits.tolist() == [True] * 6 + [False] * 3 + [True] * 3
    assert experiment.measures[TRAIN] == pytest.approx(100 * 11 / 12)


@every_learner
@pytest.mark.parametrize("holdout", [Holdout.FOURTH, Holdout.LEAVE_ONE_OUT, Holdout.NONE])
def test_an_experiment_repeats_exactly_and_survives_storage(learner, holdout):
    text, settings = agreeing(8), replace(QUICK, learner=learner, holdout=holdout)
    first, again = run(text, settings)[0], run(text, settings)[0]
    restored, inputs = Experiment.from_arrays(first.to_arrays()), text.stream().inputs
    for other in again, restored:
        assert (other.settings, other.measures) == (settings, first.measures)
        assert np.array_equal(other.model.outputs(inputs), first.model.outputs(inputs))
    assert (TEST in first.measures) == (holdout is not Holdout.NONE)


@pytest.mark.parametrize("learner", [PredictorKind.ELMAN, PredictorKind.RCC])
def test_stored_arrays_that_do_not_fit_are_refused(learner):
    arrays = run(agreeing(8), replace(QUICK, learner=learner))[0].to_arrays()
    with pytest.raises(ValueError):
        Experiment.from_arrays(arrays | {"weights": arrays["weights"][:-1]})


@pytest.mark.parametrize("learner", [PredictorKind.ELMAN, PredictorKind.RCC])
def test_the_curves_end_at_the_scores_of_the_run(learner):
    experiment, epochs = run(agreeing(40), replace(QUICK, learner=learner))
    assert all(epochs[-1].measures[name] == experiment.measures[name] for name in (TRAIN, TEST))


def test_a_sweep_trains_each_size_for_each_seed_and_keeps_the_first_seeds_largest():
    text = agreeing(20)
    experiment, epochs = run(text, replace(QUICK, holdout=Holdout.SWEEP, seeds=2))
    assert [(e.stage, e.repeat, e.number) for e in epochs] == [
        (UNITS, seed, size) for seed in (0, 1) for size in (1, 2, 3)
    ]
    assert np.array_equal(experiment.model.weights, run(text, QUICK)[0].model.weights)
    alone = run(text, replace(QUICK, hidden=2, seed=1))[1][-1]
    assert epochs[4].measures == alone.measures != epochs[1].measures


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: split(3, Holdout.FOURTH), "too small to split.*needs 4.*has 3"),
        (lambda: split(1, Holdout.LEAVE_ONE_OUT), "too small to split.*needs 2"),
        (lambda: split(MAX_FOLDS + 1, Holdout.LEAVE_ONE_OUT), "at most 2,000"),
        (lambda: PredictionSettings(order=6), "order runs from 1 to 5"),
        (lambda: PredictionSettings(hidden=0), "hidden units runs from 1"),
        (lambda: PredictionSettings(momentum=1), "diverges.*momentum"),
        (lambda: PredictionSettings(schedule=read_schedule("5@nan")), "learning rate above 0"),
        (lambda: PredictionSettings(PredictorKind.NGRAM, Holdout.SWEEP), "no hidden units"),
        (lambda: read_schedule("quick"), "no regime"),
    ],
)
def test_a_mistake_is_named(attempt, cause):
    with pytest.raises(WorkbenchError, match=cause):
        attempt()
