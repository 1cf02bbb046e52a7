import numpy as np
import pytest

from workbench.models.linear.layer import PRECISION, Layer
from workbench.models.linear.names import Basis, WeightOutput
from workbench.models.linear.templates import Attribute, MatrixTemplates, NameList, Outline

COLUMNS = {
    "token.word": Attribute("word", NameList.TERMS),
    "token.tag": Attribute("tag", NameList.TAGS),
    "token.phrases": Attribute("phrases", Outline(("nothing", "noun", "verb", "comma"))),
}
WORD, TAG, PHRASES = range(len(COLUMNS))
LISTS = {NameList.TERMS: ["(none)", "(rare)", "the", "pump"], NameList.TAGS: ["none", "DET", "N"]}


def blank(*templates, outputs=("yes",)):
    return Layer.blank(MatrixTemplates(templates, COLUMNS, reach=2), outputs)


def random_layer(seed=0):
    random = np.random.default_rng(seed)
    values, rows = random.integers(0, 9, (200, 3)).astype(np.uint16), np.arange(2, 198)
    layer = blank("token.word", "token-1.tag token.tag", outputs="ab").grown(values, rows, 1)
    layer.weights[1:] = random.normal(size=layer.weights[1:].shape)
    return layer.pruned(0.1), values, rows


def test_inputs_share_a_row_exactly_when_their_values_agree_and_rare_ones_have_none():
    values = np.random.default_rng(0).integers(0, 40, (3_000, 3)).astype(np.uint16) * 1_601
    rows = np.arange(2, len(values) - 2)
    layer = blank("token.word", "token-1.word token+2.tag", "token.phrases/1 token.tag")
    layer, numbers = layer.grown(values, rows, occurrences=3), {}
    for row, inputs in zip(rows, layer.inputs(values, rows).tolist(), strict=True):
        wanted = [
            (0, values[row, WORD]),
            (1, values[row - 1, WORD], values[row + 2, TAG]),
            (2, values[row, PHRASES] % 16, values[row, TAG]),
        ]
        for features, number in zip(wanted, inputs, strict=True):
            numbers.setdefault(features, []).append(number)
    frequent = [set(own) for own in numbers.values() if len(own) >= 3]
    assert sorted(frequent, key=min) == [{number} for number in range(1, len(layer.weights))]
    assert {number for own in numbers.values() if len(own) < 3 for number in own} == {0}


def test_growing_and_pruning_keep_each_weight_with_its_input():
    values, rows = np.zeros((9, 3), np.uint16), np.arange(2, 7)
    values[rows, WORD] = 9, 7, 5, 3, 1
    layer = blank("token.word").grown(values, rows[::2].copy(), 1)
    layer.weights[layer.inputs(values, rows)[::2, 0], 0] = 2, 0.01, -3
    layer = layer.grown(values, rows, 1).pruned(0.1)
    assert layer.scores(layer.inputs(values, rows)).ravel().tolist() == [2, 0, 0, 0, -3]
    assert len(layer.keys) == 2


@pytest.mark.parametrize(
    "template",
    [
        *("", "word", "token.colour", "head.word", "token+3.word", "token.word/5"),
        *("token-1.parent.word", "word(token,token)", "token.tag " * 5),
        "token.tag token.tag token.tag token.word",  # The last of four has too few bits for it.
    ],
)
def test_a_template_that_could_read_outside_the_matrix_or_overflow_its_key_is_refused(template):
    with pytest.raises(ValueError, match="feature"):
        blank(template)


def test_a_weights_name_gives_its_template_atoms_and_output():
    values = np.array([[2, 1, 0], [3, 2, 0x132], [1, 0, 0]], np.uint16)
    template, rows = "token-1.word token.phrases/2 token.tag", np.array([1])
    layer = blank(template, "token+1.word").grown(values, rows, 1)
    output = WeightOutput("role", "head", "as head")
    name, rare = names = layer.names(layer.inputs(values, rows)[0], [output] * 2, LISTS)
    assert names.as_text() == [str(name), str(rare)]
    assert (name.template, name.output, name.words) == (template, output, ["the"])
    assert [atom[:3] for atom in name.atoms] == [
        ((("token", -1),), "word", "the"),
        ((("token",),), "phrases", "(verb · comma · …)"),
        ((("token",),), "tag", "N"),
    ]
    assert [atom.basis for atom in name.atoms] == [Basis.WORDS, Basis.STRUCTURE, Basis.TAGS]
    assert str(name) == "as head: previous word “the”, phrases (verb · comma · …), tag N"
    assert (str(rare), rare.words) == ("as head: next word (rare)", [])


def test_each_successor_of_a_tag_starts_with_that_tags_weights():
    layer, values, rows = random_layer()
    renumbered = layer.renumbered({NameList.TAGS: {1: [2], 2: [1, 20]}})
    retagged = values.copy()
    retagged[:, TAG] = np.array([0, 2, 1, *range(3, 9)])[values[:, TAG]]
    retagged[::2, TAG] = np.where(retagged[::2, TAG] == 1, 20, retagged[::2, TAG])
    scores = renumbered.scores(renumbered.inputs(retagged, rows))
    assert np.array_equal(scores, layer.scores(layer.inputs(values, rows)))


@pytest.mark.parametrize("heaviest", [1.0, 5_000 + PRECISION])
def test_a_stored_layer_comes_back_exactly(heaviest):
    layer, _, _ = random_layer()
    layer.weights[1, 0], layer.squares[1] = heaviest, 32
    copy = blank(*layer.templates.texts, outputs="ab").loaded("x", layer.to_arrays("x"))
    for field in ("keys", "weights", "squares"):
        assert np.array_equal(getattr(copy, field), getattr(layer, field))


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("x_keys", np.negative),
        ("x_keys", lambda steps: steps * 2),
        ("x_keys", lambda steps: steps.astype(float)),
        ("x_weights", lambda weights: weights[:, 1:]),
        ("x_weights", lambda weights: weights + np.inf),
        ("x_squares", lambda squares: squares[1:]),
        ("x_squares", lambda squares: squares + 200),
    ],
)
def test_stored_arrays_that_do_not_fit_are_refused(name, spoil):
    layer, _, _ = random_layer()
    arrays = layer.to_arrays("x")
    with pytest.raises(ValueError, match=r"fit|whole numbers"):
        blank(*layer.templates.texts, outputs="ab").loaded(
            "x", arrays | {name: spoil(arrays[name])}
        )
