import itertools

import numpy as np
import pytest

from workbench.models.linear import word_table
from workbench.models.linear.templates import COUNT_NAMES, Attribute, Outline
from workbench.models.linear.word_table import (
    NOWHERE,
    PairMeasure,
    Pointer,
    Questions,
    TableSchema,
    TableTemplates,
    WordTable,
)

TAGS = ("none", "noun", "verb", "open", "close")
SCHEMA = TableSchema(
    {"tag": Attribute("tag", TAGS), "parent": Pointer("governor"), **word_table.EDGES},
    {
        **word_table.POSITIONS,
        "verbs": word_table.counter("verbs", "tag", 2),
        "tags": PairMeasure(Attribute("tags", Outline(TAGS)), word_table.OUTLINE, "tag", 0b110),
        "depth": PairMeasure(Attribute("depth", COUNT_NAMES), word_table.BALANCE, "tag", 3, 4),
    },
    {"label": Attribute("label", ("a", "b"))},
)
SLOTS = ("one", "other", "label")


def test_features_agree_with_a_plain_reading_of_each_sentence():
    random, table = np.random.default_rng(0), WordTable(SCHEMA.columns, [1, 9, 14])
    tags, parents, pairs = table["tag"], table["parent"], []
    for first, end in zip(table.firsts.tolist(), table.ends.tolist(), strict=True):
        tags[first:end] = random.integers(1, len(TAGS), end - first)
        parents[first:end] = random.integers(first, end, end - first)
        pairs += [(*pair, end) for pair in itertools.product(range(first, end), repeat=2)]
    features = "one-2.tag", "one.parent+1.tag", "other.stop-1.tag", "label", "side(one,other)"
    features += "verbs(one,other)", "tags(one,other)/2", "depth(one,other)"
    slots = np.array([(one, other, one % 2) for one, other, _ in pairs], np.int32).T.copy()
    values = TableTemplates(features, SCHEMA, SLOTS).read(table, Questions(slots, None, None))
    for (one, other, end), own in zip(pairs, values.tolist(), strict=True):
        step = 1 if other > one else -1
        between = [tags[row] for row in range(one + step, other, step)]
        outline = [tag for tag, _ in itertools.groupby(t for t in between if t in (1, 2))][:2]
        assert own == [
            *(tags[one - 2], tags[parents[one] + 1], tags[end - 1], one % 2),
            *(2 + np.sign(other - one), min(between.count(2), 3)),
            sum(tag << 4 * place for place, tag in enumerate(outline)),
            [0, 1, 2][np.sign(between.count(3) - between.count(4))],
        ]


def test_no_word_has_the_value_none():
    table, slots = WordTable(SCHEMA.columns, [3]), np.array([[NOWHERE], [7], [0]], np.int32)
    table["tag"][table.rows] = 1
    templates = TableTemplates(["one+2.tag one.parent.tag distance(one+1,other)"], SCHEMA, SLOTS)
    assert templates.read(table, Questions(slots, None, None)).tolist() == [[0, 0, 0]]


def test_a_features_label_follows_its_route():
    templates = TableTemplates(["one.parent-1.tag verbs(other,other.stop)"], SCHEMA, SLOTS)
    assert [attribute.label for attribute in templates.attributes.values()] == [
        "one’s governor’s previous word’s tag",
        "verbs from other to sentence end",
    ]


@pytest.mark.parametrize(
    "feature",
    [
        *("tag", "third.tag", "label.tag", "label+1.tag", "one.parent", "one.tag.tag"),
        *("one+3.tag", "one+2+2.tag", "side(one,label)", "side(one)", "one.side(one,other)"),
    ],
)
def test_a_feature_that_could_read_outside_the_table_is_refused(feature):
    with pytest.raises(ValueError, match="feature"):
        TableTemplates([feature], SCHEMA, SLOTS)
