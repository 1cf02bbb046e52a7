"""Panels that follow the runs that a `RunList` shows."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.evaluation.word_scores import LAS
from workbench.reporting.curves import curves_figure, recorded
from workbench.reporting.run_result import RunResult, shortened
from workbench.reporting.summary import summary_table
from workbench.ui.panel import Panel
from workbench.ui.runs.run_list import RunList
from workbench.ui.theme import theme
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import (
    button,
    choice,
    choose,
    chosen,
    column,
    icon_button,
    offer,
)
from workbench.ui.widgets.plot_view import PlotView
from workbench.ui.widgets.table_view import TableView

_ROOM_FOR_FORM, _ROOM_FOR_RUNS = 960, 480  # pixels of width and of height, at normal text size


def room_beside_results(workspace: QWidget, are_dense: bool) -> tuple[bool, bool]:
    """Whether there is room for the form, and for the list of runs.

    With large text, results that are dense take the room of both. An open drawer takes the list's.
    """
    zoom = theme().zoom if are_dense else 0
    form_fits = workspace.width() >= _ROOM_FOR_FORM * zoom
    return form_fits, workspace.height() >= _ROOM_FOR_RUNS * max(zoom, 1)


class RunsPanel(Panel):
    """It is refreshed when other runs are shown, or when one of them ends."""

    def __init__(self, runs: RunList) -> None:
        super().__init__(runs.session)
        self.runs, self.queue = runs, runs.queue
        runs.shown_changed.connect(self.invalidate)

    def results(self, finished: bool = True) -> list[RunResult]:
        return self.runs.results([e for e in self.runs.shown if e.run or not finished])

    def comparable(self, finished: bool = True) -> list[RunResult]:
        """The selected runs or, with no selection, those that have the newest one's test."""
        results = self.results(finished)
        return [run for run in results if self.runs.selected or run.test == results[-1].test]

    def left_out(self, finished: bool = True) -> str:
        """A note on the runs that are shown in the list, but were tested on other sentences."""
        results = self.results(finished)
        if len({run.test for run in results}) < 2:
            return ""
        if self.runs.selected:
            return "These runs have different tests."
        return f"Only the runs of test {results[-1].test} are shown; select others to see them."


class CurvesPanel(RunsPanel):
    """Live curves of one measure. `remedies` are offered while there are none."""

    def __init__(self, runs: RunList, *remedies: QAction) -> None:
        super().__init__(runs)
        self.measure = choice("Measure", {})
        self.training = QCheckBox("Training scores too")
        self.training.setToolTip("Also show the scores on the training data, as dashed lines")
        self._drawn: dict[object, int] = {}  # the epochs of each run
        self.plot = PlotView(self.training, self.measure)
        self._body = OrEmpty(self.plot, "chart-bell-curve-cumulative", *remedies)
        self.setLayout(column(self.notice, Card("", self._body)))
        self.queue.progressed.connect(self._note_progress)
        self.measure.currentIndexChanged.connect(self.invalidate)
        self.training.toggled.connect(self.invalidate)

    def refresh(self) -> None:
        results = shortened(self.comparable(finished=False))
        self._columns = self.queue.lab.columns(results)
        self._drawn = {result.key: len(result.epochs) for result in results}
        options = {self._title(*curve): curve for curve in self._ordered(recorded(results))}
        offered = [self.measure.itemText(i) for i in range(self.measure.count())]
        if list(options) != offered:
            offer(self.measure, options)
            for title, curve in options.items():
                if curve[1] == LAS and title not in offered:  # Trees are trained for their arcs.
                    choose(self.measure, curve)
        if options:
            stage, measure = chosen(self.measure)
            label, training = self.measure.currentText(), self.training.isChecked()
            if len({run.test for run in results}) > 1:
                results = [replace(run, name=f"{run.name} (test {run.test})") for run in results]
            figure = curves_figure(results, measure, label, stage, training)
            caption = f"{figure.caption} {self.left_out(finished=False)}".strip()
            self.plot.show_figure(replace(figure, caption=caption))
            self._body.fill()
        elif any(entry.active for entry in self.runs.shown):
            self._body.say("Getting ready", "the curves begin with the first epoch", False)
        else:
            self._body.say("No curves to show", "train a net, and watch it learn here")

    def _note_progress(self) -> None:
        """Redraw only if an epoch has added a point, since drawing takes time from the runs."""
        measure = chosen(self.measure)[1] if self.measure.count() else ""
        for entry in self.runs.shown:
            fresh = entry.epochs[self._drawn.get(entry, 0) :]
            if any(name.endswith(measure) for epoch in fresh for name in epoch.measures):
                self.invalidate()

    def _ordered(self, curves: list[tuple[str, str]]) -> list[tuple[str, str]]:
        known = list(self._columns)
        return sorted(curves, key=lambda c: known.index(c[1]) if c[1] in known else len(known))

    def _title(self, stage: str, measure: str) -> str:
        known = self._columns.get(measure)
        return (known.title if known else measure) + (f" ({stage} stage)" if stage else "")


class SummaryPanel(RunsPanel):
    """The finished runs' measures, with the settings that differ."""

    # A cell's `RunEntry`, its measure, and whether the cell is a baseline's.
    opened = Signal(object, str, bool)

    def __init__(self, runs: RunList, *tools: QAction) -> None:
        super().__init__(runs)
        self.table = TableView("Comparison of runs", wide_column=-1)
        self._body = OrEmpty(self.table, "scale-balance")
        card = Card(
            "Scores", self._body, *map(button, tools), icon_button(self.table.export_action)
        )
        self.setLayout(column(self.notice, card))
        self.table.cell_opened.connect(self._open)

    def refresh(self) -> None:
        results = self.results()
        self._columns = self.queue.lab.columns(results)
        self.table.show_table(summary_table(results, self._columns, self.queue.lab.listed[0]))
        if results:
            self._body.fill()
        else:
            self._body.say("Nothing to compare", "runs appear here as they finish")

    def _open(self, row: int, column: int) -> None:
        table, known = self.table.table, self._columns
        measure = next((m for m in known if known[m] == table.columns[column]), next(iter(known)))
        # A baseline has no entry of its own, and stands below the runs of its test.
        above = (key for key in table.keys[row::-1] if key is not None)
        self.opened.emit(next(above), measure, table.keys[row] is None)
