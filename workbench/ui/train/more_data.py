"""Whether annotating more would pay: the shown runs, retrained on parts of today's corpus."""

from workbench.core.steps import Steps
from workbench.core.wording import counted
from workbench.features.train.learning_curve import (
    RunCurve,
    learning_curves,
    learning_figure,
    learning_table,
)
from workbench.services.runs.parser_lab import data_for
from workbench.services.runs.plan import Plan
from workbench.ui.runs.run_list import RunList
from workbench.ui.runs.views import RunsPanel
from workbench.ui.train.answers import CaseOpener
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import action, boxed, button, column, icon_button, row, split
from workbench.ui.widgets.meter import Meter
from workbench.ui.widgets.plot_view import PlotView
from workbench.ui.widgets.table_view import TableView


class MoreDataPanel(RunsPanel):
    def __init__(self, runs: RunList) -> None:
        super().__init__(runs)
        self.measure = action(
            self, "Measure accuracy against data", self._measure, "", "chart-line"
        )
        self._measuring = self.worker("Measuring accuracy against data")
        self.plot, self.table = PlotView(), TableView("The outlook of each run", wide_column=-1)
        self._opener = CaseOpener(self, self.plot, self.table)
        again = button(self.measure, "Measure again")
        tools = row(again, icon_button(self.table.export_action), grow=again)
        side = boxed(column(tools, self.table, grow=self.table))
        content = split("train more data", {self.plot: 50, side: 50})
        self._body = OrEmpty(content, "chart-line", self.measure)
        body = column(Meter(self._measuring), self._body, grow=self._body)
        self.setLayout(column(self.notice, Card("", body)))

    def refresh(self) -> None:
        if self._body.empty:
            count = len(self.results())
            hint = (
                f"this retrains the {counted(count, 'finished run')} shown below on the "
                "corpus as it is now, and on a half, a quarter and less of it"
            )
            first = "train a net first, and it can be retrained here on parts of the corpus"
            self._body.say("Would more annotation help?", hint if count else first, bool(count))

    def _measure(self) -> None:
        self.reveal()
        self.notice.clear()
        finished = [entry for entry in self.runs.shown if entry.run]
        plans = {entry.name: Plan.from_dict(entry.settings) for entry in finished}

        def work() -> Steps[list[RunCurve]]:
            return learning_curves(plans, lambda plan: data_for(self.project, plan))

        if plans:
            self._measuring.run(work, self._show)

    def _show(self, curves: list[RunCurve]) -> None:
        self.plot.show_figure(learning_figure(curves))
        self.table.show_table(learning_table(curves))
        self._body.fill()
