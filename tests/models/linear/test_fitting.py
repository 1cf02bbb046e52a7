import numpy as np
import pytest
from pytest import approx

from workbench.core.steps import finish
from workbench.models.linear.fitting import CrossFitter, Instances, Schedule, fold_numbers, in_folds
from workbench.models.linear.layer import Layer
from workbench.models.linear.softmax import softmax
from workbench.models.linear.templates import Attribute, MatrixTemplates, NameList

TEMPLATES = MatrixTemplates(["word"], {"word": Attribute("word", NameList.TERMS)}, reach=0)
SCHEDULE = Schedule("Learning", epochs=8, rate=0.3, occurrences=1, threshold=0.01)


def fitted(layer, words, answers, offered=None):
    """The layer and its held-out scores, after a question of one option about each word."""
    count, values = len(words), np.array(words, np.uint16)[:, None]
    choices = np.array([offered or range(len(layer.outputs))] * count, np.uint16)
    priors, right = np.zeros(choices.shape, np.float32), choices == np.array(answers)[:, None]
    bounds = np.arange(count + 1)
    instances = Instances(values, bounds[:-1], bounds, fold_numbers(count), priors, right)
    fitter = CrossFitter(count, np.random.default_rng(0), sentences_per_occurrence=1)
    return finish(
        fitter.fit(layer, SCHEDULE, instances._replace(outputs=choices) if offered else instances)
    )


def probabilities(layer, word):
    scores = layer.scores(layer.inputs(np.array([[word]], np.uint16)))
    return softmax(scores, np.arange(2))[0].tolist()


def test_folds_are_even_runs_that_hold_every_sentence_once():
    assert in_folds("abcdefghij") == [list("abc"), list("de"), list("fgh"), list("ij")]
    assert fold_numbers(10).tolist() == [0, 0, 0, 1, 1, 2, 2, 2, 3, 3]
    assert in_folds("a") == [["a"], [], [], []]


@pytest.mark.parametrize("outputs", [("a", "b"), ("none", "b")])
def test_learning_brings_the_probabilities_to_the_shares_in_the_data(outputs):
    layer, _ = fitted(Layer.blank(TEMPLATES, outputs), [5] * 400, [0, 0, 0, 1] * 100)
    assert probabilities(layer, 5) == approx([0.75, 0.25], abs=0.02)
    assert probabilities(layer, 6) == [0.5, 0.5]
    assert layer.weights[:, 0].any() == (outputs[0] != "none")


def test_an_output_that_is_never_offered_learns_nothing():
    layer, _ = fitted(Layer.blank(TEMPLATES, "abc"), [5] * 40, [2] * 40, offered=[2, 0])
    assert np.sign(layer.weights[1]).tolist() == [-1, 0, 1]


def test_held_out_scores_know_only_what_the_other_folds_teach():
    words = [9, 1, 9, 2, 9, 3, 9, 4]  # Each fold has the common word, and one of its own.
    layer, held_out = fitted(Layer.blank(TEMPLATES, "ab"), words, [1] * 8)
    assert (held_out[::2, 1] > held_out[::2, 0]).all() and not held_out[1::2].any()
    assert all(probabilities(layer, word)[1] > 0.6 for word in words)


@pytest.mark.parametrize("keeps_squares", [True, False])
def test_fine_tuning_moves_a_settled_weight_less_than_a_new_one(keeps_squares):
    start = Layer.blank(TEMPLATES, "ab", keeps_squares)
    trained, _ = fitted(start, [5] * 3_000, [0, 0, 1] * 1_000)
    tuned, _ = fitted(trained, [5, 6] * 4, [1] * 8)
    settled, new = (probabilities(tuned, w)[1] - probabilities(trained, w)[1] for w in (5, 6))
    assert 0 < settled < 0.8 * new
    assert (trained.sentences, tuned.sentences) == (3_000, 3_008)
