from dataclasses import replace

import numpy as np
import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.weights.figures import comparison, heat_map, inputs_in, link_diagram
from workbench.features.inspect.weights.occurrences import Occurrences, search_for_input
from workbench.features.inspect.weights.table import NO_LINK, Links, WeightFilter, weight_table
from workbench.grammar.strings import string_of
from workbench.models.linear.names import WeightName
from workbench.models.model import Weights
from workbench.models.paper.training_set import TrainingSet
from workbench.models.settings import Stage
from workbench.store.model_file import shipped_model

NAMES = ["DET NOUN", "DET ]", "[ DET NOUN", "NOUN ]", "head: word “pump”"]
WEIGHTS = Weights.of(
    [
        [
            *(WeightName.of_tuple(name.split()) for name in NAMES[:4]),
            WeightName.of_term(NAMES[4]),
        ]
    ],
    np.array([1.0, -3.0, 2.0, 0.0, 0.5]),
    np.array([1.0, np.nan, 2.0, 0.25, 0.5]),
    np.array([0.0, 3.0, np.nan, 0.25, np.nan]),
    np.array([5, 0, 4, 3, 1]),
    np.array([2, 9, 0, 3, 0]),
)


def rows(listing):
    return [listing.row(place)[0] for place in range(len(listing.ids))]


def test_no_link_is_told_from_a_link_of_zero():
    table = weight_table(WEIGHTS, WeightFilter(size=2))
    assert table.rows[:2] == [
        ("DET ]", -3.0, NO_LINK, 3.0, 0, 9),
        ("DET NOUN", 1.0, 1.0, 0.0, 5, 2),
    ]


@pytest.mark.parametrize(
    ("wanted", "names"),
    [
        (WeightFilter(links=Links.NO_ONLY), ["DET ]"]),
        (WeightFilter(links=Links.YES_ONLY), ["[ DET NOUN", "head: word “pump”"]),
        (WeightFilter(links=Links.BOTH), ["DET NOUN", "NOUN ]"]),
        (WeightFilter(size=3), ["[ DET NOUN"]),
        (WeightFilter("PUMP", size=0), ["head: word “pump”"]),
        (WeightFilter("]", links=Links.BOTH), ["NOUN ]"]),
        (WeightFilter(" det  noun"), ["DET NOUN", "[ DET NOUN"]),
        (WeightFilter("nothing"), []),
    ],
)
def test_filters_work_on_links_and_on_counts(wanted, names):
    assert weight_table(WEIGHTS, wanted).keys == names
    assert weight_table(replace(WEIGHTS, yes=None, no=None), wanted).keys == names


def test_a_heat_map_holds_the_pairs_or_the_triples_round_a_symbol():
    pairs = heat_map(WEIGHTS).data()
    assert [column.title for column in pairs.columns[1:]] == ["NOUN", "]"]
    assert pairs.rows == [("DET", 1.0, -3.0), ("NOUN", None, 0.0)]
    assert heat_map(WEIGHTS, "DET").grid.keys == {(0, 0): "[ DET NOUN"}


def test_a_strings_links_add_up_to_its_gamma(hodyne):
    parse, weights = hodyne.parse([("The", "old", "pump", "runs", ".")])[0], hodyne.weights()
    figure = link_diagram(weights, inputs_in(weights, string_of(parse.tags, parse.subject, 3)))
    assert f"= {parse.gamma:.2f}." in figure.caption


def test_the_diagram_draws_no_line_for_no_link():
    to_yes, to_no = (
        series.keys for series in link_diagram(WEIGHTS, NAMES[:3]).series if series.keys
    )
    assert (to_yes, to_no) == (["DET NOUN", "[ DET NOUN"], ["DET NOUN", "DET ]"])
    with pytest.raises(WorkbenchError, match="only Hodyne"):
        link_diagram(replace(WEIGHTS, yes=None), NAMES)


def test_two_nets_are_compared_by_the_names_of_their_inputs():
    other = Weights.of(
        [list(map(WeightName.of_term, ["DET ]", "VERB ]", "DET NOUN"]))], np.array([-6.0, 9.0, 2.0])
    )
    figure = comparison(WEIGHTS, other, ("one", "two"))
    (pairs,) = figure.series
    assert sorted(zip(pairs.keys, pairs.x, pairs.y, strict=True)) == [
        ("DET NOUN", 1, 2),
        ("DET ]", -3, -6),
    ]
    assert "Correlation 1.00" in figure.caption


@pytest.fixture(scope="module")
def corpus_strings(small_corpus, hodyne):
    return CorpusStrings([s for s in small_corpus if len(s.words) <= 8][:40], hodyne.lexicon)


@pytest.mark.parametrize(
    ("stage", "name"),
    [
        (Stage.SUBJECT, "DET NOUN ]"),
        (Stage.SUBJECT, "< ["),
        (Stage.HEAD, "{ NOUN-SG"),
        (Stage.HEAD, "} ]"),
    ],
)
def test_sightings_are_the_sentences_whose_listed_strings_hold_the_tuple(
    stage, name, hodyne, corpus_strings
):
    lesson = TrainingSet.of_heads(corpus_strings.sentences, corpus_strings.lexicon)
    if stage is Stage.SUBJECT:
        lesson = TrainingSet.of_subjects(
            corpus_strings.sentences, corpus_strings.lexicon, hodyne.rules
        )
    strings, words = (
        lesson.lattice.sample(int(lesson.lattice.counts().max())),
        [s.words for s in lesson.sentences],
    )
    holding = [at for at in range(len(strings)) if f" {name} " in f" {' '.join(strings[at])} "]
    is_correct = lesson.is_correct(strings)
    listings = Occurrences(hodyne, stage, corpus_strings).of_tuple(tuple(name.split()))
    assert listings[0].ids
    for listing, truth in zip(listings, (True, False), strict=True):
        expected = {
            (words[strings.sentences[at]], strings[at]) for at in holding if is_correct[at] == truth
        }
        assert {example.words for example in rows(listing)} == {each for each, _ in expected}
        assert all((e.words, e.string) in expected and e.lit for e in rows(listing))


def test_the_structured_nets_tuples_are_counted_and_its_word_inputs_found(corpus_strings):
    model = shipped_model()
    occurrences = Occurrences(model, Stage.SUBJECT, corpus_strings)
    counted = occurrences.counted(
        replace(WEIGHTS, yes=None, no=None, in_correct=None, in_wrong=None)
    )
    table = weight_table(counted, WeightFilter())
    counts = {row[0]: row[-2:] for row in table.rows}
    assert counts["DET NOUN"][0] == sum("DET NOUN" in " ".join(g.tags) for g in corpus_strings.gold)
    assert counts["head: word “pump”"] == (None, None)
    parse = model.parse([corpus_strings.sentences[0].words])[0]
    name = next(p.weight for p in model.parts(parse) if parse.words[0].lower() in p.weight.words)
    correct, _ = finish(search_for_input(model, corpus_strings.sentences[:6], name))
    assert correct.title == "In correct strings"
    assert any(example.words == parse.words and 0 in example.lit for example in rows(correct))
