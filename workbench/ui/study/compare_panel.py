"""The Compare tab: two groups, their distributions, and the size of their difference."""

from dataclasses import replace

from PySide6.QtCore import Qt

from workbench.core.steps import Steps
from workbench.features.study.hits import Hits
from workbench.features.study.statistics.counts import RATE, RATE_TITLE
from workbench.features.study.statistics.group_views import (
    caution,
    finding,
    group_figure,
    group_table,
)
from workbench.features.study.statistics.groups import OTHERS, CompareSettings, Comparison, compare
from workbench.features.study.variables.variable import Kind
from workbench.languages.alphabet import alphabetical
from workbench.reporting.figures import Figure, Table
from workbench.services.fields import shown_value
from workbench.ui.session import Session
from workbench.ui.study.result_panel import ResultPanel, word
from workbench.ui.study.variable_choice import VariableChoice
from workbench.ui.widgets.controls import STRETCH, choice, column, icon_button, label, offer, split
from workbench.ui.widgets.plot_view import PlotView

_MOST_VALUES = 500


class ComparePanel(ResultPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, CompareSettings())
        self.measure = self.bind("measure", measure_choice())
        self.by = self.bind("field", choice("Field", {}))
        self.first = self.bind("first", choice("First group", {}))
        self.second = self.bind("second", choice("Second group", {}))
        self.finding = label(role="title", wrap=True)
        self.caution = label(role="warning", wrap=True)
        self.finding.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.view, self.plot = self.table_view("Groups"), PlotView()
        self.plot.opened.connect(self.opened)
        panes = split("study comparison", {self.view: 4, self.plot: 5})
        controls = [word("Compare"), self.measure, word("by"), self.by, word("between"), self.first]
        controls += [word("and"), self.second]
        body = column(self.finding, self.caution, panes, grow=panes)
        self.lay_out(
            [*controls, STRETCH, icon_button(self.view.export_action)], body, "scale-balance"
        )
        self.focus_target = self.measure

    def offer_options(self, hits: Hits) -> None:
        names = hits.index.fields.names
        offer(self.by, {name: name for name in names})
        if self.settings.field not in names:
            self.settings = replace(self.settings, field=None)

    def work(
        self, hits: Hits, settings: CompareSettings
    ) -> Steps[tuple[Comparison, Table, Figure]]:
        comparison = yield from compare(hits, settings)
        return comparison, group_table(comparison), group_figure(comparison)

    def show_result(self, result: tuple[Comparison, Table, Figure]) -> None:
        comparison, table, figure = result
        self.settings = comparison.settings
        listed = sorted(comparison.values[:_MOST_VALUES], key=alphabetical(self.project.language))
        values = {shown_value(value): value for value in listed}
        offer(self.first, values)
        offer(self.second, {OTHERS: None} | values)
        self.show_settings()
        self.finding.setText(finding(comparison))
        self.caution.setText(caution(comparison))
        self.caution.setVisible(bool(self.caution.text()))
        self.view.show_table(table)
        self.plot.show_figure(figure)


def measure_choice() -> VariableChoice:
    return VariableChoice("Measure", (Kind.NUMBER, Kind.YES_OR_NO), {RATE_TITLE: RATE})
