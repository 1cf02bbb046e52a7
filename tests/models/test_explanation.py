from pytest import approx, raises

from workbench.core.errors import WorkbenchError
from workbench.corpus.marks import Marks
from workbench.corpus.spans import main_subject
from workbench.features.parse.alternatives import explain
from workbench.grammar.rules import Limits, Rules
from workbench.models.explanation import contest, ranked_parses

WORDS = ("The", "pump", "leaks", ".")
TAGS = {0: "DET", 1: "NOUN", 2: "VERB", 3: "STOP"}


def test_a_contest_lists_the_tuples_that_only_one_string_has_the_weightiest_first(hodyne):
    (winner,) = ranked_parses(hodyne, WORDS, Marks(0, 2, tags=TAGS))
    (rival,) = ranked_parses(hodyne, WORDS, Marks(1, 2, tags=TAGS))
    result = contest(hodyne, winner, rival)
    weights = hodyne.weights()
    weight = dict(zip(weights.names, weights.values, strict=True))
    # < [ DET NOUN ] VERB STOP against < DET [ NOUN ] VERB STOP
    ours = ["< [", "[ DET", "DET NOUN", "< [ DET", "[ DET NOUN", "DET NOUN ]"]
    theirs = ["< DET", "DET [", "[ NOUN", "< DET [", "DET [ NOUN", "[ NOUN ]"]
    expected = {name: weight[name] for name in ours} | {name: -weight[name] for name in theirs}
    assert dict(result.differences) == approx({name: v for name, v in expected.items() if v})
    sizes = [abs(value) for _, value in result.differences]
    assert sizes == sorted(sizes, reverse=True)
    assert winner.gamma - rival.gamma == approx(sum(expected.values())) and not result.violations


def test_a_parse_does_not_differ_from_itself(hodyne):
    (winner,) = hodyne.parse([WORDS])
    assert contest(hodyne, winner, winner).differences == []


def test_a_span_past_a_limit_is_told_so(hodyne):
    model = hodyne.using(Rules(limits=Limits(subject=2)))
    rival = explain(model, WORDS).asking(main_subject((0, 3))[0]).chosen.parse
    assert [found.message for found in model.violations(rival)] == [
        "the subject has 3 words, and the limit is 2"
    ]


def test_marks_that_no_parse_fits_make_no_contest(hodyne):
    with raises(WorkbenchError, match="no string with that placement"):
        explain(hodyne, WORDS).asking(main_subject((9, 10))[0])
