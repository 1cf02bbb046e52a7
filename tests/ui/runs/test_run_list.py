"""The shared queue and list, with a lab whose runs last until they are let go."""

import json
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Epoch
from workbench.grammar.rules import Rules
from workbench.reporting.figures import Column
from workbench.reporting.summary import summary_table
from workbench.services.runs.lab import Lab, RunOutcome
from workbench.store.project import Project
from workbench.store.runs import MODEL_FILE
from workbench.ui.runs.queue import RunQueue, RunState
from workbench.ui.runs.run_list import RunList
from workbench.ui.runs.views import CurvesPanel
from workbench.ui.session import Session
from workbench.ui.tasks.worker import BACKGROUND_TASKS, workers
from workbench.ui.theme import colour
from workbench.ui.widgets.controls import boxed, column


class GatedLab(Lab):
    name, listed = "gated", ("score",)

    def __init__(self):
        self.gate = threading.Event()

    def work(self, project, settings):
        if "cause" in settings:
            raise WorkbenchError(settings["cause"])
        number = 0
        while not number or not self.gate.wait(0.005):
            number += 1
            yield Epoch(number, 0.0, {"test score": 50.0, "train score": 60.0})
        return RunOutcome({"measures": {"score": 50.0}}, {MODEL_FILE: b"weights"})

    def repeat(self, project, run):
        return self.work(project, run.record["settings"])

    def columns(self, runs):
        return {"score": Column("Score", 1)}

    def test_of(self, settings):
        return settings.get("split")

    def describe(self, settings):
        return dict(settings)

    def colour(self, settings):
        return "lms"


@pytest.fixture
def runs(qtbot, tmp_path):
    with Project.create(tmp_path / "runs.hypertag") as project:
        session = Session(project)
        runs = RunList(RunQueue(session, GatedLab(), session))
        runs.curves = CurvesPanel(runs)
        qtbot.addWidget(shown := boxed(column(runs.curves, runs)))
        shown.resize(900, 700)
        with qtbot.waitActive(shown):
            shown.show()
            shown.activateWindow()
        runs.setFocus()
        yield runs
        shown.hide()
        workers().stop_all()


@pytest.fixture
def finished(runs, settle):
    runs.queue.lab.gate.set()
    entries = []
    for _ in range(2):
        entries.append(runs.queue.submit("<b>run</b>", {}))
        settle()
    return entries


def cells(runs, column):
    return [row[column] for row in runs.table.table.rows]


def click(qtbot, runs, command):
    [tool] = [tool for tool in runs.findChildren(QToolButton) if tool.defaultAction() is command]
    qtbot.mouseClick(tool, Qt.MouseButton.LeftButton)


def test_runs_wait_their_turn_draw_live_and_a_failure_disturbs_no_other(qtbot, runs, settle):
    failing = runs.queue.submit("bad", {"cause": "the file is gone"})
    entries = [runs.queue.submit("run", {}) for _ in range(BACKGROUND_TASKS + 1)]
    qtbot.waitUntil(lambda: len(runs.curves.plot.figure.series) == BACKGROUND_TASKS)
    assert [entry.state for entry in entries] == [RunState.RUNNING] * BACKGROUND_TASKS + [
        RunState.WAITING
    ]
    runs.queue.lab.gate.set()
    settle()
    assert cells(runs, 1) == ["Done"] * len(entries) + ["Failed: the file is gone"]
    assert len({run.name for run in runs.project.runs.all("gated")}) == len(entries)
    runs.select([failing])
    qtbot.waitUntil(lambda: runs.remark.text() == "bad failed: the file is gone")


def test_pause_and_stop_act_on_the_selection_or_else_on_every_run(qtbot, runs, press, settle):
    first, second = runs.queue.submit("first", {}), runs.queue.submit("second", {})
    qtbot.waitUntil(lambda: bool(first.epochs and second.epochs))
    runs.select([first])
    press("F7")
    going = len(second.epochs)  # The first may yet report the epoch that it had begun.
    qtbot.waitUntil(lambda: len(second.epochs) > going + 10)
    rested, going = len(first.epochs), len(second.epochs)
    qtbot.waitUntil(lambda: len(second.epochs) > going + 10)
    assert (first.state, len(first.epochs)) == (RunState.PAUSED, rested)
    press("F7")
    qtbot.waitUntil(lambda: len(first.epochs) > rested)
    press("Esc", "F8")
    settle()
    assert cells(runs, 1) == ["Stopped", "Stopped"]
    assert not runs.project.runs.all("gated")


def test_stop_spares_the_others_while_a_finished_run_is_selected(runs, finished, press):
    runs.queue.lab.gate.clear()
    running = runs.queue.submit("running", {})
    runs.select(finished[:1])
    press("F7", "F8")
    assert running.state is RunState.RUNNING and not runs.stop.isEnabled()


def test_scores_tell_apart_runs_under_different_rules(runs, finished, settle):
    runs.project.set_rules(Rules())
    runs.queue.submit("later", {})
    settle()
    table = summary_table(list(runs.queue.results().values()), {}, "score")
    assert [column.title for column in table.columns] == ["Run", "Sentences", "Rules version"]
    assert [row[2] for row in table.rows] == ["1", "1", "2"]


def test_curves_of_another_test_are_drawn_only_when_asked_for(runs, finished, settle):
    other = runs.queue.submit("other", {"split": "folds"})
    settle()
    assert cells(runs, 2) == ["B", "A", "A"]
    assert [series.name for series in runs.curves.plot.figure.series] == ["other"]
    assert "Only the runs of test B" in runs.curves.plot.figure.caption
    assert runs.curves.plot.figure.series[0].colour == "lms"
    dot = runs.table.grid.model().index(0, 0).data(Qt.ItemDataRole.DecorationRole)
    assert dot.pixmap(14).toImage().pixelColor(7, 7) == colour("lms")
    runs.select([finished[0], other])
    settle()
    names = [series.name for series in runs.curves.plot.figure.series]
    assert names == ["<b>run</b> (test A)", "other (test B)"]


def test_a_paused_run_leaves_its_place_to_the_next(runs, qtbot):
    first, *_, last = (runs.queue.submit("run", {}) for _ in range(BACKGROUND_TASKS + 1))
    assert (first.state, last.state) == (RunState.RUNNING, RunState.WAITING)
    runs.queue.pause([first])
    qtbot.waitUntil(lambda: last.state is RunState.RUNNING)


def test_leaving_starts_no_waiting_run(runs):
    entries = [runs.queue.submit("run", {}) for _ in range(BACKGROUND_TASKS + 2)]
    workers().stop_all()
    assert {entry.state for entry in entries} == {RunState.STOPPED}


def test_runs_are_renamed_and_deleted_with_undo(runs, finished, press, answer_dialog, settle):
    runs.select(finished[:1])
    settle()
    answer_dialog("Baseline")
    press("F2")
    settle()
    runs.setFocus()
    press("Del")
    settle()
    assert cells(runs, 0) == ["<b>run</b> (2)"]
    runs.project.history.undo()
    settle()
    assert cells(runs, 0) == ["<b>run</b> (2)", "Baseline"]


def test_a_run_is_repeated_exported_and_found_again(qtbot, runs, finished, settle, pick_files):
    click(qtbot, runs, runs.repeat)
    settle()
    assert cells(runs, 0)[0] == "<b>run</b> (3)"
    model, record = (runs.project.path.with_suffix(suffix) for suffix in (".npz", ".json"))
    for path in model, record:
        pick_files(path)
        click(qtbot, runs, runs.export)
    assert model.read_bytes() == b"weights"
    assert json.loads(record.read_text())["epochs"][0]["measures"]["test score"] == 50
    reopened = RunQueue(runs.session, GatedLab(), runs)
    assert reopened.with_curves(reopened.entries)[0].epochs == tuple(finished[0].epochs)


def test_a_run_says_what_has_changed_since(runs, finished, settle):
    runs.project.set_rules(Rules())
    settle()
    assert all(state == "Rules changed" for state in cells(runs, 1))
    runs.project.history.undo()
    settle()
    assert cells(runs, 1) == ["Done", "Done"]
