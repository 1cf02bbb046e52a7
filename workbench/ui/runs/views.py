"""Panels that follow the runs that a `RunList` shows."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox

from workbench.reporting.curves import curves_figure, recorded
from workbench.reporting.run_result import RunResult
from workbench.reporting.summary import summary_table
from workbench.ui.panel import Panel
from workbench.ui.runs.run_list import RunList
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import (
    button,
    choice,
    chosen,
    column,
    icon_button,
    offer,
)
from workbench.ui.widgets.plot_view import PlotView
from workbench.ui.widgets.table_view import TableView


class RunsPanel(Panel):
    """It is refreshed when other runs are shown, or when one of them ends."""

    def __init__(self, runs: RunList) -> None:
        super().__init__(runs.session)
        self.runs, self.queue = runs, runs.queue
        runs.shown_changed.connect(self.invalidate)

    def results(self, finished: bool = True) -> list[RunResult]:
        return [self.queue.result(entry) for entry in self.runs.shown if entry.run or not finished]


class CurvesPanel(RunsPanel):
    """Live train and test curves. `remedies` are offered while there are none."""

    def __init__(self, runs: RunList, *remedies: QAction, log_x: bool = False) -> None:
        super().__init__(runs)
        self.measure = choice("Measure", {})
        self.measure.setSizeAdjustPolicy(self.measure.SizeAdjustPolicy.AdjustToContents)
        self.training = QCheckBox("Training")
        self.training.setChecked(True)
        self.training.setToolTip("Also show the scores on the training data, as dashed lines")
        self.log_x = QCheckBox("Log")
        self.log_x.setChecked(log_x)
        self.log_x.setToolTip("Put the epochs on a log axis")
        self._drawn: dict[object, int] = {}  # the epochs of each run
        self.plot = PlotView(self.training, self.log_x, self.measure)
        self._body = OrEmpty(self.plot, "chart-bell-curve-cumulative", *remedies)
        self.setLayout(column(self.notice, Card("", self._body)))
        self.queue.progressed.connect(self._note_progress)
        self.measure.currentIndexChanged.connect(self.invalidate)
        self.training.toggled.connect(self.invalidate)
        self.log_x.toggled.connect(self.invalidate)

    def refresh(self) -> None:
        results = self.results(finished=False)
        self._drawn = {result.key: len(result.epochs) for result in results}
        options = {self._title(*curve): curve for curve in self._ordered(recorded(results))}
        if list(options) != [self.measure.itemText(i) for i in range(self.measure.count())]:
            offer(self.measure, options)
        if options:
            stage, measure = chosen(self.measure)
            label, log_x = self.measure.currentText(), self.log_x.isChecked()
            training = self.training.isChecked()
            self.plot.show_figure(curves_figure(results, measure, label, stage, log_x, training))
            self._body.fill()
        elif any(entry.active for entry in self.runs.shown):
            self._body.say("Getting ready", "the curves begin with the first epoch", False)
        else:
            self._body.say("No curves to show", "train a net, and watch it learn here")

    def _note_progress(self) -> None:
        """Drawing takes time from the runs, and many epochs add no point to this curve."""
        measure = chosen(self.measure)[1] if self.measure.count() else ""
        for entry in self.runs.shown:
            fresh = entry.epochs[self._drawn.get(entry, 0) :]
            if any(name.endswith(measure) for epoch in fresh for name in epoch.measures):
                self.invalidate()

    def _ordered(self, curves: list[tuple[str, str]]) -> list[tuple[str, str]]:
        known = list(self.queue.lab.columns)
        return sorted(curves, key=lambda c: known.index(c[1]) if c[1] in known else len(known))

    def _title(self, stage: str, measure: str) -> str:
        known = self.queue.lab.columns.get(measure)
        return (known.title if known else measure) + (f" ({stage} stage)" if stage else "")


class SummaryPanel(RunsPanel):
    """The finished runs' measures, with the settings that differ."""

    opened = Signal(object, str)  # a cell's `Entry` and measure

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
        self.table.show_table(summary_table(results, self.queue.lab.columns))
        if results:
            self._body.fill()
        else:
            self._body.say("Nothing to compare", "runs appear here as they finish")

    def _open(self, row: int, column: int) -> None:
        table, known = self.table.table, self.queue.lab.columns
        measure = next((m for m in known if known[m] == table.columns[column]), next(iter(known)))
        self.opened.emit(table.keys[row], measure)
