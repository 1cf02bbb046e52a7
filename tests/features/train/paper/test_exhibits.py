"""The paper's tables and figures, against plain counting over the same strings."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.tagset import default_tagset
from workbench.features.train.cases import Cases
from workbench.features.train.paper.claims import verdict
from workbench.features.train.paper.corpus_statistics import corpus_table, tag_entropy
from workbench.features.train.paper.exhibits import describe_corpus, train_nets
from workbench.features.train.paper.replication import prepare_replication
from workbench.grammar.rule_file import default_rules
from workbench.grammar.strings import PAD
from workbench.lexicon.lexicon import Lexicon
from workbench.models.settings import Settings
from workbench.reporting.figures import Figure
from workbench.services.runs.experiment import RunData

SENTENCES = 40


@pytest.fixture(scope="module")
def data(small_corpus):
    return RunData(small_corpus, Lexicon(default_tagset()), default_rules())


@pytest.fixture(scope="module")
def replication(data):
    return finish(prepare_replication(data, Settings(epochs=2), SENTENCES))


@pytest.fixture(scope="module")
def exhibits(replication):
    """By number, such as `Table 3`, or else by title."""
    found = describe_corpus(replication) + finish(train_nets(replication))
    return {exhibit.title.split(".")[0]: exhibit for exhibit in found}


def tuples_in(part, order, correct):
    """For each string of that class, its tuples with their repetitions."""
    strings = part.strings
    for row in strings.rows[part.examples.correct == correct]:
        symbols = [strings.symbols[symbol] for symbol in row if symbol != PAD]
        yield [" ".join(symbols[i : i + order]) for i in range(len(symbols) - order + 1)]


def frequencies(part, order, correct):
    return Counter(name for found in tuples_in(part, order, correct) for name in set(found))


def test_every_table_and_figure_is_there(exhibits):
    tables = {f"Table {number}" for number in range(1, 11)}
    figures = {f"Figure {number}" for number in (2, 3, 4, 6, 8, 9, 10)}
    assert tables | figures | {"Entropy of tag n-grams"} <= set(exhibits)


def test_the_four_splits_keep_test_sentences_from_net_and_lexicon(replication, exhibits):
    for division, row in zip(replication.divisions, exhibits["Table 2"].rows[1:], strict=True):
        train, test = (part.training_set.sentences for part in (division.train, division.test))
        assert (row[1], row[4]) == (len(train), SENTENCES - len(train))
        assert not {s.words for s in train} & {s.words for s in test}
        assert not any(map(division.data.lexicon.has_seen, test))
    ratios = [row[0] for row in exhibits["Table 9"].rows]
    assert ratios == pytest.approx([0.10, 0.20, 0.23, 0.26], abs=0.05)


@pytest.mark.parametrize(("order", "table", "figure"), [(2, "3", "3"), (3, "4", "4")])
def test_tuples_are_counted_and_ranked(replication, exhibits, order, table, figure):
    for side, correct in enumerate((True, False)):
        for division, row in zip(
            replication.divisions, exhibits[f"Table {table}"].rows[1:], strict=True
        ):
            old, tested = (
                set(frequencies(p, order, correct)) for p in (division.train, division.test)
            )
            new = len(tested - old)
            assert row[1 + side] == len(old)
            assert row[4 + 2 * side : 6 + 2 * side] == [new, pytest.approx(100 * new / len(old))]
        repeated = sum(map(len, tuples_in(replication.whole, order, correct)))
        assert exhibits["Table 5"].rows[order - 2][1 + side] == repeated
        series = exhibits[f"Figure {figure}"].series[side]
        assert dict(zip(series.labels, series.y, strict=True)) == frequencies(
            replication.whole, order, correct
        )
        assert list(series.y) == sorted(series.y, reverse=True)


def test_a_ranked_tuple_opens_the_sentences_that_hold_it(exhibits):
    correct, wrong = exhibits["Figure 4"].series
    assert len(correct.keys[0].find()) == correct.y[0]
    assert " ".join(correct.keys[0].lit) == correct.labels[0]
    assert all(answer.analysis not in (None, answer.gold) for answer in wrong.keys[0].find())


def test_lengths_and_weights_add_up(replication, exhibits):
    spans = [sentence.annotation.subject for sentence in replication.whole.training_set.sentences]
    before, inside = (dict(zip(s.x, s.y, strict=True)) for s in exhibits["Figure 2"].series)
    assert before == Counter(first for first, _ in spans)
    assert inside == Counter(end - first for first, end in spans)
    growth = {series.name: series for series in exhibits["Figure 6"].series}
    pairs = frequencies(replication.whole, 2, True) + frequencies(replication.whole, 2, False)
    assert (growth["pairs"].x[-1], growth["pairs"].y[-1]) == (
        len(replication.whole.strings),
        len(pairs),
    )
    assert list(growth["both"].y) == list(growth["pairs"].y + growth["triples"].y)


def test_each_score_is_that_of_the_sentences_that_it_opens(exhibits):
    for name in "Table 6", "Table 7", "Table 8":
        table = exhibits[name]
        assert len({(row[0], row[2]) for row in table.rows}) == 4 * 3
        for row, keys in zip(table.rows, table.keys, strict=True):
            placed = [a.analysis.subject == a.gold.subject for a in keys[3].find()]
            assert row[3] == pytest.approx(100 * sum(placed) / len(placed))
            assert row[3] >= row[4] >= row[5]
    hodyne = [row[6] for row in exhibits["Table 7"].rows if row[2] == "both"]
    assert [row[2] for row in exhibits["Table 9"].rows] == hodyne


def test_every_point_and_row_leads_to_sentences(exhibits):
    for name in set(exhibits) - {"Figure 10", "The paper's claims"}:
        exhibit = exhibits[name]
        key = (exhibit.series[0] if isinstance(exhibit, Figure) else exhibit).keys[-1]
        assert (key if isinstance(key, Cases) else key[0]).find(), name


def test_a_net_has_a_time_only_if_it_met_the_threshold(exhibits):
    rows = exhibits["Table 10"].rows
    assert len(rows) == 5 * 3
    for row in rows:
        assert [time is not None for time in row[2:5]] == [share >= 99 for share in row[5:]]


def test_hodyne_has_a_point_for_each_link(replication, exhibits):
    part, (yes, no, trend) = replication.divisions[0].train, exhibits["Figure 8"].series
    held = [frequencies(part, 2, side) + frequencies(part, 3, side) for side in (True, False)]
    assert [set(yes.labels), set(no.labels)] == list(map(set, held))
    assert dict(zip(no.labels, no.x, strict=True)).items() <= (held[0] + held[1]).items()
    single = np.concatenate([series.y[series.x == 1] for series in (yes, no)])
    assert (trend.x[0], trend.y[0]) == (1, pytest.approx(single.mean()))


def test_the_update_curve_is_the_papers_formula(exhibits):
    for series, delta in zip(exhibits["Figure 10"].series, (1, -1, 0), strict=True):
        old = series.x
        assert series.y == pytest.approx((1 + delta * old / (1 + (delta * old) ** 4)) * old)


def test_a_claim_holds_only_if_no_split_denies_it():
    assert verdict([2, 1, 3], [1, 1, 2]) == "Holds"
    assert verdict([1, 1], [1, 2]) == "Fails"
    assert verdict([2, 2, 1], [1, 1, 2]) == "Mixed: true on 2 of 3"
    assert verdict([1], [1]) == verdict([1, 1], [0.99, 1.04], 0.05) == "No difference"


def test_clauses_are_counted_where_they_open():
    tags = [
        "SUB",
        "PRON",
        "VERB",
        "COMMA",
        "NOUN",
        "REL",
        "VERB",
        "VERB",
        "CONJ",
        "PRON",
        "VERB",
        "SUB",
        "PRON",
        "VERB",
        "STOP",
    ]
    words = [
        "When",
        "it",
        "stops",
        ",",
        "oil",
        "that",
        "leaks",
        "drains",
        "and",
        "it",
        "cools",
        "if",
        "it",
        "can",
        ".",
    ]
    sentence = Sentence(tuple(words), Annotation(Kind.DECLARATIVE, tuple(tags), (4, 7)))
    plain = Sentence(
        ("Oil", "and", "gas", "leak"),
        Annotation(Kind.DECLARATIVE, ("NOUN", "CONJ", "NOUN", "VERB"), (0, 3)),
    )
    table = corpus_table([sentence, plain], Lexicon.from_word_list(default_tagset()))
    assert [value for _, value in table.rows] == [2, "9.50", 1, 1, 1, 1]


@given(st.lists(st.text("abc", min_size=1, max_size=8), min_size=1, max_size=6), st.integers(1, 3))
def test_entropy_follows_the_chain_rule(strings, order):
    grams = [("<<" + s)[i + 3 - order : i + 3] for s in strings for i in range(len(s))]
    whole, context = (
        entropy(list(Counter(parts).values())) for parts in (grams, [g[:-1] for g in grams])
    )
    expected = len(set(grams)), pytest.approx((whole - context) / math.log(2), abs=1e-9)
    assert tag_entropy(strings, order) == expected


def test_a_corpus_too_small_to_split_is_refused(data):
    one = [sentence for sentence in data.corpus if sentence.declarative][:1]
    with pytest.raises(WorkbenchError, match="annotate more"):
        finish(prepare_replication(replace(data, corpus=one), Settings()))
