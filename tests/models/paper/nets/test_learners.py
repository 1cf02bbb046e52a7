"""What every learner promises."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Epoch, Progress, finish
from workbench.models.paper.nets import learner
from workbench.models.paper.nets.learner import new_learner
from workbench.models.settings import Net, Settings, Stage, Tuples

LEARNERS = {net.value: Settings(net) for net in Net if net is not Net.STRUCTURED} | {
    "conjugate gradients": Settings(Net.LMS, conjugate_gradients=True),
    "random mlp": Settings(Net.MLP, guided_start=False),
}
MET, SIZE = 30, 32


@pytest.fixture(params=LEARNERS.values(), ids=list(LEARNERS))
def settings(request):
    return request.param


@pytest.fixture(scope="module")
def separable(examples_of):
    """Strings to learn and new ones. Tuples 0 to 4 mark the correct, and 5 to 9 the wrong."""
    random = np.random.default_rng(0)

    def string():
        mark = random.integers(10)
        return [mark, *random.choice(range(10, MET), random.integers(1, 6), False)], mark < 5

    return [examples_of(*(string() for _ in range(count))) for count in (400, 200)]


def fitted(settings, examples, watch=None):
    return finish(new_learner(settings, SIZE).fit(examples), watch)


def epochs_of(settings, examples):
    records = []
    net = fitted(settings, examples, records.append)
    return net, [record for record in records if isinstance(record, Epoch)]


def test_it_learns_separable_strings_and_generalises(settings, separable):
    net = fitted(settings, separable[0])
    assert net.correct_d(separable[0]) >= 99
    assert net.correct_d(separable[1]) >= 95
    assert net.tuple_weights()[:5].min() > net.tuple_weights()[5:10].max()


def test_it_stops_at_the_first_epoch_that_reaches_the_threshold(settings, separable):
    net, epochs = epochs_of(replace(settings, threshold=97), separable[0])
    *earlier, last = (epoch.measures["train correct_d"] for epoch in epochs)
    assert max(earlier, default=0) < 97 <= last == net.correct_d(separable[0])


def test_it_stops_at_the_limit_when_strings_contradict_each_other(settings, examples_of):
    net, epochs = epochs_of(replace(settings, epochs=7), examples_of(([0], True), ([0], False)))
    assert [(epoch.number, epoch.limit) for epoch in epochs] == [(n, 7) for n in range(1, 8)]
    assert np.isfinite(net.links).all()


def test_the_seed_decides_the_weights(settings, noise):
    first, again, other = (fitted(replace(settings, seed=s), noise) for s in (1, 1, 2))
    assert np.array_equal(first.links, again.links) and np.array_equal(first.others, again.others)
    assert not np.array_equal(first.links, other.links)


def test_a_tuple_weighs_nothing_until_it_is_met(settings, separable, examples_of):
    net = fitted(settings, separable[0])
    assert net.linked.tolist() == [True] * MET + [False] * (SIZE - MET)
    assert not net.links[MET:].any()
    learned = net.links[:MET].copy()
    net.add_links(examples_of(([0, MET], True)))
    assert net.linked[MET] and np.array_equal(net.links[:MET], learned)


def test_the_parts_add_up_to_gamma(settings, separable, examples_of):
    net = fitted(settings, separable[0])
    for held in ([0, 12, 20], [7], [3, 8, MET], [MET], []):
        vectors = examples_of((held, True)).vectors
        of_tuples, others = net.parts(vectors.numbers)
        assert len(of_tuples) == len(held)
        assert of_tuples.sum() + sum(others.values()) == approx(net.gammas(vectors)[0])


def test_pausing_more_often_changes_nothing(settings, noise, monkeypatch):
    seldom, often = [], []
    whole = fitted(settings, noise, seldom.append)
    monkeypatch.setattr(learner, "_WORK_BETWEEN_PAUSES", 30)
    assert np.array_equal(fitted(settings, noise, often.append).links, whole.links)
    assert sum(isinstance(record, Progress) for record in often) > len(seldom)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"threshold": 0}, "threshold"),
        ({"threshold": 100.5}, "threshold"),
        ({"threshold": float("nan")}, "threshold"),
        ({"seed": -1}, "seed"),
        ({"epochs": 0}, "epoch"),
        ({"hidden": 0}, "hidden"),
    ],
)
def test_senseless_settings_are_refused(wrong, cause):
    with pytest.raises(WorkbenchError, match=cause):
        Settings(**wrong)


def test_settings_come_back_from_plain_values():
    found = Settings.from_dict({"net": "mlp", "tuples": "pairs", "stage": "subject", "seed": 4})
    assert found.net is Net.MLP and found.tuples is Tuples.PAIRS and found.stage is Stage.SUBJECT
    assert Settings.from_dict(found.to_dict()) == found


def test_measuring_between_epochs_changes_no_weight(settings, separable):
    training, other = separable
    plain, measured = new_learner(settings, SIZE), new_learner(settings, SIZE)
    for net in plain, measured:
        net.add_links(training)
    for examples in training, other, training, training:
        assert finish(measured.measure(examples, Progress(""))) == plain.correct_d(examples)
        for net in plain, measured:
            list(net.epoch(training))
    assert np.array_equal(plain.links, measured.links)
