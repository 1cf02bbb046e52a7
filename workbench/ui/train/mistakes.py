"""Where runs go wrong, as a figure with its table beside it."""

from workbench.features.train.mistakes import SHORTEST, Confusions, accuracy_by_length
from workbench.reporting.figures import Figure, Table
from workbench.ui.runs.run_list import RunList
from workbench.ui.runs.views import RunsPanel
from workbench.ui.train.answers import Answers, CaseOpener
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import boxed, choice, chosen, column, icon_button, row, split
from workbench.ui.widgets.plot_view import PlotView
from workbench.ui.widgets.table_view import TableView


class MistakesPanel(RunsPanel):
    def __init__(self, runs: RunList, answers: Answers) -> None:
        super().__init__(runs)
        self._answers, self._counting = answers, self.worker()
        views = {f"By {part} length": part for part in SHORTEST}
        self.view = choice("View", {"Tag confusions": None, **views})
        self.plot, self.table = PlotView(), TableView("The figure's numbers")
        self._opener = CaseOpener(self, self.plot, self.table)
        tools = row(self.view, icon_button(self.table.export_action), grow=self.view)
        side = boxed(column(tools, self.table, grow=self.table))
        self._body = OrEmpty(split("train errors", {side: 27, self.plot: 73}), "table-search")
        self.setLayout(column(self.notice, Card("", self._body)))
        self.view.currentIndexChanged.connect(self.invalidate)

    def refresh(self) -> None:
        results, part = self.results(), chosen(self.view)
        if not results:
            self._counting.stop()
            self._body.say("No errors to show", "they appear here once a run has finished")
            return

        def work() -> tuple[Figure, Table]:
            if part is not None:
                return accuracy_by_length(self._answers.of_each(results), part)
            confusions = Confusions.of(results[-1].name, self._answers.of(results[-1].key))
            return confusions.figure(), confusions.table()

        self._counting.run(work, lambda found: self._show(*found))

    def _show(self, figure: Figure, table: Table) -> None:
        self.plot.show_figure(figure)
        self.table.show_table(table)
        self._body.fill()
