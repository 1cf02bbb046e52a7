import csv

from workbench.core.steps import Epoch
from workbench.reporting.curves import curves_figure, recorded
from workbench.reporting.figures import Column, Difference, Table
from workbench.reporting.run_result import RunResult, shades, short_names
from workbench.reporting.summary import summary_table
from workbench.reporting.table_files import to_csv


def epochs(repeat, *scores):
    return [
        Epoch(n, 0, {"test a": s, "train a": 99}, repeat=repeat) for n, s in enumerate(scores, 1)
    ]


def test_repeats_give_a_mean_and_a_band_and_one_that_ended_keeps_its_score():
    run = RunResult("run", "lms", {}, epochs(0, 10, 20, 60) + epochs(1, 30, 40), {"a": 50})
    test, train = curves_figure([run], "a", "A", training=True).series
    assert (test.name, test.style, train.name, train.style) == ("run", "line", "", "dashed")
    assert list(test.y) == [20, 30, 50]
    assert [list(edge) for edge in test.band] == [[10, 20, 40], [30, 40, 60]]


def test_a_repeat_that_is_under_way_counts_only_as_far_as_it_has_come():
    run = RunResult("run", "lms", {}, epochs(0, 10, 20, 60) + epochs(1, 30))
    [test] = curves_figure([run], "a", "A").series
    assert list(test.y) == [20, 20, 60]


def test_a_measure_is_told_apart_by_stage_only_where_one_run_has_it_twice():
    staged = [Epoch(1, 0, {"test d": 1}, stage="subject")]
    staged += [Epoch(1, 0, {"test d": 2, "test head": 3}, stage="head")]
    joint = [Epoch(1, 0, {"test head": 4}, stage="subject")]
    runs = [RunResult("staged", "lms", {}, staged), RunResult("joint", "structured", {}, joint)]
    assert recorded(runs) == [("subject", "d"), ("head", "d"), ("", "head")]
    assert [list(s.y) for s in curves_figure(runs, "head", "").series] == [[3], [4]]
    assert [list(s.y) for s in curves_figure(runs, "d", "", "head").series] == [[2]]


def test_a_net_keeps_its_colour_and_its_other_runs_are_shades_of_it():
    assert list(shades(["lms", "mlp", "lms"])) == ["lms", "mlp", "lms/1"]


def test_names_lose_only_the_settings_that_all_share():
    def short(*names):
        return short_names(names)

    assert short("MLP, guided, pairs, 5 folds", "LMS, pairs, 5 folds") == ["MLP, guided", "LMS"]
    assert short("LMS, 5 folds", "LMS") == ["LMS, 5 folds", "LMS"]
    assert short("LMS, 5 folds") == ["LMS, 5 folds"]


def test_the_summary_has_intervals_and_only_the_settings_that_differ():
    first = RunResult("LMS", "lms", {"Net": "LMS", "Seed": "0", "Stage": "head"}, (), {"a": None})
    settings = {"Net": "MLP", "Seed": "1", "Stage": "head", "Hidden": "8"}
    second = RunResult("MLP (2)", "mlp", settings, (), {"a": 91.25}, {"a": (88.1, 93.7)})
    table = summary_table([first, second], {"a": Column("A", 1)}, "a")
    assert [column.title for column in table.columns] == ["Run", "Sentences", "A", "Seed"]
    assert [table.text(row, 2) for row in (0, 1)] == ["–", "91.2 (88–94)"]
    written = list(csv.DictReader(to_csv(table).splitlines()))[1]
    assert [written[name] for name in ("A", "A low", "A high")] == ["91.25", "88.1", "93.7"]


def test_runs_stand_with_their_own_test_and_each_score_has_its_count():
    def run(name, test, count, **more):
        scores, counts = {"a": 80.0, "b": 50.0}, {"a": count, "b": 4}
        return RunResult(name, "lms", {}, (), scores, counts=counts, test=test, **more)

    last = run("three", "A", 231, notes={"b": "cannot"}, baseline=run("base", "A", 231))
    columns = {"a": Column("A", 1), "b": Column("B", 1)}
    table = summary_table([run("one", "A", 231), run("two", "B", 6), last], columns, "a")
    assert [[table.text(row, column) for column in range(5)] for row in range(4)] == [
        ["one", "A", "231", "80.0", "50.0, n = 4"],
        ["three", "A", "231", "80.0", "cannot"],
        ["base", "A", "231", "80.0", "50.0, n = 4"],
        ["two", "B", "6", "80.0", "50.0, n = 4"],
    ]
    assert "do not compare" in table.caption
    assert next(csv.DictReader(to_csv(table).splitlines()))["B count"] == "4"


def test_a_table_shows_a_difference_with_its_signs():
    table = Table("Gain", [Column("Gain", 1)], [[Difference(-0.01, (-2.0, 1.5))]])
    assert table.text(0, 0) == "+0.0 (−2.0 to +1.5)"
