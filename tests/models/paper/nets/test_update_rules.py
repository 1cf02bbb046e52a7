"""Each rule against an example that is worked out in the comments, or against calculus."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import approx_fprime

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.models.paper.nets.hodyne import updated
from workbench.models.paper.nets.learner import new_learner
from workbench.models.settings import Net, Settings

LN_3 = math.log(3)  # the bipolar sigmoid of this is 2 / (1 + 1/3) - 1 = 0.5


def net_of(net, examples, size, weights=None, **settings):
    learner = new_learner(Settings(net, **settings), size)
    learner.add_links(examples)
    if weights is not None:
        learner.links[:, 0] = weights
    return learner


def one_epoch(learner, examples):
    learner.add_links(examples)
    list(learner.epoch(examples))
    return learner.links[:, 0].tolist()


def unit_rows(examples, size):
    rows = np.zeros((len(examples), size))
    for row, held in zip(
        rows, np.split(examples.vectors.numbers, examples.vectors.offsets[1:-1]), strict=True
    ):
        row[held] = 1 / math.sqrt(len(held))
    return rows


def test_the_perceptron_moves_by_a_tenth_of_the_unit_input(examples_of):
    yes, no = examples_of(([0, 1, 2, 3], True)), examples_of(([4], False))
    net = net_of(Net.PERCEPTRON, examples_of(([0, 1, 2, 3, 4], True)), 5, [0.1, -0.2, 0, -0.3, 0.2])
    net.others[0] = 0.05
    # Four inputs are 0.5 each: Γ = 0.5 × -0.4 + 0.05.
    assert net.gammas(yes.vectors) == approx([-0.15])
    assert one_epoch(net, yes) == approx([0.15, -0.15, 0.05, -0.25, 0.2])
    assert net.others == approx([0.15])
    # Now Γ = 0.5 × -0.2 + 0.15 > 0, so nothing moves.
    assert one_epoch(net, yes) == approx([0.15, -0.15, 0.05, -0.25, 0.2])
    # One input is 1: Γ = 0.2 + 0.15, but the string is wrong.
    assert one_epoch(net, no) == approx([0.15, -0.15, 0.05, -0.25, 0.1])
    assert net.others == approx([0.05])


def test_hodyne_links_at_one_and_updates_on_a_tie_or_a_mistake(examples_of):
    net = new_learner(Settings(Net.HODYNE), 4)

    def present(held, correct):
        one_epoch(net, examples_of((held, correct)))
        return net.links.T.tolist()

    # yes = 2 and no = 0, which is right.
    assert present([0, 1], True) == [[1, 1, 0, 0], [0, 0, 0, 0]]
    # yes = 1 and no = 2, which is right too.
    assert present([1, 2], False) == [[1, 1, 0, 0], [0, 1, 1, 0]]
    # A tie at 1. The step at 1 is 1 / 2.
    assert present([1], True) == [[1, 1.5, 0, 0], [0, 0.5, 1, 0]]
    # yes = 2.5 beats no = 1.5. The step at 1.5 is 2.25 / 6.0625, and at 0.5 it is 0.25 / 1.0625.
    yes, no = present([0, 1], False)
    assert yes == approx([0.5, 1.128866, 0, 0])
    assert no == approx([1.5, 0.735294, 1, 0])
    # Γ = yes - no, with no scaling, and the unseen tuple adds nothing.
    assert net.gammas(examples_of(([0, 2, 3], True)).vectors) == approx([-2])


def test_a_hodyne_update_makes_no_link_and_breaks_none(examples_of):
    net = new_learner(Settings(Net.HODYNE), 2)
    net.links[0], net.linked[0] = (3, 1), True
    one_epoch(net, examples_of(([0, 1], False)))
    assert net.links[1].tolist() == [0, 1.5]
    weight = 1.0
    for _ in range(10_000):
        weight = updated(weight, -1.0)
    assert 0 < weight < 0.001


def test_lms_gathers_large_errors_and_applies_them_with_momentum(examples_of):
    examples = examples_of(([0], True), ([1, 2, 3, 4], False), ([5], True))
    net = net_of(Net.LMS, examples, 6, [-LN_3, LN_3, LN_3, 0, 0, LN_3])
    assert net.gammas(examples.vectors) == approx([-0.5, 0.5, 0.5])
    # The errors are 1.5, -1.5 and 0.5, which is within the tolerance. The sums are 0.9, and
    # -0.45 four times; their length is 0.9 × √2.
    first = np.array([0.707107, -0.353553, -0.353553, -0.353553, -0.353553, 0])
    start = net.links[:, 0].copy()
    assert one_epoch(net, examples) == approx(start + first, abs=1e-6)
    # Only the first string again. It is still wrong, so its link alone makes the unit update.
    second = np.array([1, 0, 0, 0, 0, 0])
    alone = examples_of(([0], True))
    assert one_epoch(net, alone) == approx(start + first + second + 0.4 * first, abs=1e-5)
    # Now it is right, and only the momentum is left.
    assert one_epoch(net, alone) == approx(start + 1.4 * first + 1.4 * second, abs=1e-5)


@pytest.mark.parametrize(
    ("settings", "guided"),
    [
        (Settings(Net.PERCEPTRON), False),
        (Settings(Net.LMS), True),
        (Settings(Net.MLP), True),
        (Settings(Net.MLP, guided_start=False), False),
    ],
)
def test_a_guided_start_follows_the_class_of_a_tuples_first_string(examples_of, settings, guided):
    net = new_learner(settings, 400)
    net.add_links(examples_of((range(200), True), (range(100, 400), False)))
    for links, (low, high) in ((net.links[:200], (0, 0.3)), (net.links[200:], (-0.3, 0))):
        low, high = (low, high) if guided else (-0.3, 0.3)
        assert low <= links.min() < low + 0.03 and high - 0.03 < links.max() <= high
    agrees = np.array_equal(net.tuple_weights() > 0, np.arange(400) < 200)
    assert agrees == guided


def test_conjugate_gradients_follow_polak_ribiere_and_never_raise_the_error(noise):
    rows, targets = unit_rows(noise, 6), np.where(noise.correct, 1, -1)

    def error(weights):
        return ((targets - (2 / (1 + np.exp(-rows @ weights)) - 1)) ** 2).sum()

    net = net_of(Net.LMS, noise, 6, [3, -3, 2, 1, -2, 0], conjugate_gradients=True)
    path = [net.links[:, 0].copy()]
    for _ in range(40):
        list(net.epoch(noise))
        path.append(net.links[:, 0].copy())
    descents = [-approx_fprime(weights, error) for weights in path]
    direction, shares = descents[0], []
    for step in range(4):
        moved = path[step + 1] - path[step]
        assert moved / np.linalg.norm(moved) == approx(
            direction / np.linalg.norm(direction), abs=1e-4
        )
        old, new = descents[step : step + 2]
        shares.append(max(new @ (new - old) / (old @ old), 0))
        direction = new + shares[-1] * direction
    assert max(shares) > 0.1
    assert (np.diff([error(weights) for weights in path]) <= 1e-12).all()
    assert descents[-1] == approx(np.zeros(6), abs=1e-3)


def test_the_mlp_works_one_example_out(examples_of):
    examples = examples_of(([0], True))
    net = net_of(Net.MLP, examples, 1, [LN_3], hidden=1)
    net.others[:] = 0, 2, -1  # So the hidden unit is 0.5, and the output f(2 × 0.5 - 1) = 0.
    assert net.gammas(examples.vectors) == approx([0])
    # The slopes are (1 - z²) / 2. Output: 0.2 × 1 × 0.5 = 0.1. Hidden: 0.1 × 2 × 0.375 = 0.075.
    assert one_epoch(net, examples) == approx([LN_3 + 0.075])
    assert net.others == approx([0.075, 2.05, -0.9])


@pytest.mark.parametrize("correct", [True, False])
def test_back_propagation_steps_down_the_gradient(examples_of, correct):
    examples = examples_of(([0, 2, 3], correct))
    net = net_of(Net.MLP, examples, 4, hidden=3, guided_start=False)

    def error(weights):
        links, biases, outputs, bias = np.split(weights, [12, 15, 18])
        hidden = np.tanh((unit_rows(examples, 4)[0] @ links.reshape(4, 3) + biases) / 2)
        return ((1 if correct else -1) - np.tanh((hidden @ outputs + bias[0]) / 2)) ** 2 / 2

    before = np.append(net.links, net.others)
    one_epoch(net, examples)
    expected = before - 0.2 * approx_fprime(before, error)
    assert np.append(net.links, net.others) == approx(expected, abs=1e-6)


def test_only_the_mlp_learns_what_no_line_separates(examples_of):
    odd_ones = examples_of(
        *[([0, 2], True), ([1, 3], True), ([0, 3], False), ([1, 2], False)] * 200
    )
    for net in (Net.PERCEPTRON, Net.HODYNE, Net.LMS, Net.MLP):
        learner = net_of(net, odd_ones, 4, guided_start=False)
        learner.links *= 10  # Near 0 a sigmoid is a line, and this problem has no slope there.
        finish(learner.fit(odd_ones))
        assert (learner.correct_d(odd_ones) == 100) == (net is Net.MLP)


def test_an_mlp_too_large_for_memory_is_refused():
    with pytest.raises(WorkbenchError, match="at most 32 hidden units"):
        new_learner(Settings(Net.MLP, hidden=33), 1_000_000)
