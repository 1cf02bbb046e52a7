import numpy as np
import pytest
from pytest import approx

from workbench.models.pipeline.subject import feature_matrix
from workbench.models.pipeline.subject.choices import AdaGrad, Choices, learn_choices, score_options
from workbench.models.pipeline.subject.layers import Layer
from workbench.models.pipeline.subject.links import locate

TEMPLATES = ("word", "word-1 guess+2", "phrases_ahead/1 shape")


def facts_of(rows, row):
    at = list(feature_matrix.COLUMNS).index
    return [
        (0, rows[row, at("word")]),
        (1, rows[row - 1, at("word")], rows[row + 2, at("guess")]),
        (2, rows[row, at("phrases_ahead")] % 16, rows[row, at("shape")]),
    ]


def test_inputs_share_a_row_exactly_when_their_facts_agree_and_rare_ones_have_none():
    rows = (
        np.random.default_rng(0).integers(0, 40, (3_000, feature_matrix.WIDTH)).astype(np.uint16)
        * 1_601
    )
    places = np.arange(2, len(rows) - 2)
    layer = Layer.blank(TEMPLATES, 2).grown(rows, places, least=3)
    numbers = {}
    for place, inputs in zip(places, locate(layer.index, rows, places).tolist(), strict=True):
        for features, number in zip(facts_of(rows, place), inputs, strict=True):
            numbers.setdefault(features, []).append(number)
    frequent = [set(own) for own in numbers.values() if len(own) >= 3]
    assert sorted(frequent, key=min) == [{number} for number in range(1, len(layer.weights))]
    assert {number for own in numbers.values() if len(own) < 3 for number in own} == {0}


def test_growing_and_pruning_keep_each_weight_with_its_input():
    rows, places = np.zeros((9, feature_matrix.WIDTH), np.uint16), np.arange(2, 7)
    rows[places, feature_matrix.WORD] = 9, 7, 5, 3, 1
    layer = Layer.blank(["word"], 1).grown(rows, places[::2], 1)
    layer.weights[locate(layer.index, rows, places[::2])[:, 0], 0] = 2, 0.01, -3
    layer = layer.grown(rows, places, 1).pruned(0.1)
    assert layer.weights[locate(layer.index, rows, places)].ravel().tolist() == [2, 0, 0, 0, -3]
    assert len(layer.keys) == 2


@pytest.mark.parametrize("template", ["colour", "word+3", "word/5", "", "word " * 5])
def test_a_template_that_could_read_outside_the_sheet_is_refused(template):
    with pytest.raises(ValueError, match="feature"):
        _ = Layer.blank([template], 1).index


def test_learning_brings_the_chances_to_the_shares_in_the_data():
    options = np.arange(8)
    inputs, bounds = np.ones((4, 1), np.int32), 2 * np.arange(5)
    choices = Choices(inputs, bounds, options // 2, options % 2, np.zeros(8))
    learner = AdaGrad(np.zeros((2, 2), np.float32), np.ones((2, 2), np.float32), 0.3)
    learn_choices(
        learner, choices, np.array([1, 0, 1, 0, 1, 0, 0, 1], bool), np.tile(options[:4], 900)
    )
    first, second = score_options(learner.weights, choices)[:2]
    assert np.exp(first - second) == approx(3, rel=0.05)
