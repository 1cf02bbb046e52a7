"""The Compare tab: groups or a trend, as the corpus reads and corrected for the parser's errors."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QStackedWidget

from workbench.core.steps import Steps
from workbench.features.study.hits import Hits
from workbench.features.study.statistics import group_views as views
from workbench.features.study.statistics.checks import Checks
from workbench.features.study.statistics.correction import (
    Correction,
    CorrectionState,
    begin_checking,
    correct,
    extend_sample,
)
from workbench.features.study.statistics.counts import RATE, RATE_TITLE
from workbench.features.study.statistics.group_figures import group_figure
from workbench.features.study.statistics.groups import (
    NO_GROUPS,
    OTHERS,
    CompareSettings,
    Comparison,
    View,
    compare,
)
from workbench.features.study.statistics.observations import commonest
from workbench.features.study.variables.finding import if_found
from workbench.languages.alphabet import alphabetical
from workbench.reporting.figures import Figure, Table
from workbench.store.changes import Topic
from workbench.store.project import Project
from workbench.ui.session import Session
from workbench.ui.study.check_page import CheckPage
from workbench.ui.study.result_panel import ResultPanel, word
from workbench.ui.study.variable_choice import VariableChoice
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    boxed,
    button,
    choice,
    column,
    icon_button,
    label,
    offer,
    restyle,
    row,
    scrolled,
    split,
)
from workbench.ui.widgets.plot_view import PlotView

_MOST_VALUES = 500
_FRAME, _NAME = 7, 0.75  # the lines that the plot needs, and each group in it; beyond, it scrolls
_TABLE_LINES = 7  # that the table keeps, however long the words above it are
_VIEWS = {"Estimates": View.GROUPS, "Distribution": View.DISTRIBUTION}


@dataclass(frozen=True)
class _Result:
    comparison: Comparison
    correction: Correction
    outcomes: list[str]  # the categories whose share can be measured
    table: Table
    figure: Figure


class ComparePanel(ResultPanel):
    watches = frozenset({Topic.STUDIES})

    def __init__(self, session: Session) -> None:
        super().__init__(session, CompareSettings())
        self._result: _Result | None = None
        self._drawing = self.worker("Drawing a sample")
        self.measure = self.bind("measure", VariableChoice("Measure", first={RATE_TITLE: RATE}))
        self.outcome = self.bind("outcome", choice("Value whose share is measured", {}))
        self.by = self.bind("field", VariableChoice("Groups", first={"nothing": NO_GROUPS}))
        self.first = self.bind("first", choice("First group", {}))
        self.second = self.bind("second", choice("Second group", {}))
        self.shown = self.bind("view", choice("What the plot shows", _VIEWS))
        self.finding, self.corrected = (
            label(role="title", wrap=True),
            label(role="title", wrap=True),
        )
        self.caution, self.progress = (
            label(role="warning", wrap=True),
            label("", "muted", wrap=True),
        )
        self.count = label(wrap=True)
        self.check = button(action(self, "Check a sample", self._check))
        self.extend = button(action(self, "Take them in", self._extend))
        self.view, self.plot = self.table_view("Groups"), PlotView(self.shown)
        self.page = CheckPage(session)
        self._lay_out()
        self.plot.opened.connect(self.opened)
        theme().changed.connect(self._keep_legible)
        self.page.finished.connect(self._stop_checking)
        self.focus_target = self.measure

    def change(self, **settings: object) -> None:
        """The groups and the outcome that were chosen belong to the variables that they were of."""
        if "field" in settings:
            settings = {"first": None, "second": None} | settings
        if "measure" in settings:
            settings = {"outcome": None} | settings
        super().change(**settings)

    def show_hits(self, hits: Hits | None) -> None:
        """An answer changes only the codes, and then the checking goes on."""
        if hits is None or self.hits is None or _search_of(hits) != _search_of(self.hits):
            self._drawing.stop()
            self._stop_checking()
        super().show_hits(hits)

    def refresh(self) -> None:
        if self._pages.currentWidget() is not self.page:
            super().refresh()

    def offer_options(self, hits: Hits) -> None:
        """A variable that these hits lack, as one of an earlier query, gives way to the default."""
        if self.settings.field and not if_found(hits, self.settings.field):
            self.settings = replace(self.settings, field=None, first=None, second=None)
        if self.settings.measure != RATE and not if_found(hits, self.settings.measure):
            self.settings = replace(self.settings, measure=RATE, outcome=None)

    def work(self, hits: Hits, settings: CompareSettings) -> Steps[_Result]:
        comparison = yield from compare(hits, settings)
        correction = yield from correct(self.project, comparison)
        measure = comparison.measure
        outcomes = []
        if measure.variable is not None and measure.outcome is not None:
            outcomes = [measure.outcome, *commonest(measure.variable.of(hits))[:_MOST_VALUES]]
        table = views.group_table(comparison, correction)
        return _Result(
            comparison, correction, outcomes, table, group_figure(comparison, correction)
        )

    def show_result(self, result: _Result) -> None:
        self._result, comparison, correction = result, result.comparison, result.correction
        self.settings, in_order = comparison.settings, alphabetical(self.project.language)
        levels = sorted(comparison.levels[:_MOST_VALUES], key=lambda level: in_order(level.name))
        offer(self.first, {level.name: level.value for level in levels})
        offer(self.second, {OTHERS: None} | {level.name: level.value for level in levels})
        offer(self.outcome, {value: value for value in sorted(result.outcomes, key=in_order)})
        self.show_settings()
        self._pair.setVisible(comparison.contrast is not None)
        self._share.setVisible(bool(result.outcomes))
        texts = {
            self.finding: views.finding(comparison),
            self.caution: views.caution(comparison),
            self.corrected: views.corrected_finding(comparison, correction),
            self.count: views.corrected_count(comparison, correction),
            self.progress: views.progress(correction),
        }
        for line, text in texts.items():
            line.setText(text)
            line.setVisible(bool(text))
        # As in the table and the plot, only the best estimate stands out.
        restyle(self.finding, "role", "" if texts[self.corrected] else "title")
        is_new = correction.state is CorrectionState.NO_SAMPLE
        self.check.setText("Check a sample" if is_new else "Go on checking")
        self.check.setVisible(is_new or correction.standing.question is not None)
        self.extend.setVisible(correction.left_out > 0)
        self.view.show_table(replace(result.table, caption=""))  # The plot has the same one.
        self.plot.show_figure(result.figure)
        self._keep_legible()

    def _keep_legible(self) -> None:
        axis = self._result and self._result.figure.y
        names, line_height = len(axis.names) if axis else 0, QFontMetrics(theme().font()).height()
        self.plot.setMinimumHeight(round((_FRAME + _NAME * names) * line_height))
        self.view.setMinimumHeight(_TABLE_LINES * line_height)

    def _lay_out(self) -> None:
        for line in self.finding, self.corrected, self.count:
            line.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._share = boxed(row(word("is"), self.outcome))
        self._pair = boxed(row(word("between"), self.first, word("and"), self.second))
        for part in self._share, self.check, self.extend:
            part.hide()
        # The words stand beside the plot, so that they take none of its height.
        lines = self.finding, self.caution, self.corrected, self.count
        figures = boxed(column(*lines, self.view, grow=self.view, gap=6))
        panes = split("study comparison", {scrolled(figures): 3, scrolled(self.plot): 2})
        sample = row(self.progress, self.extend, self.check, grow=self.progress)
        self._pages = QStackedWidget()
        self._pages.addWidget(boxed(column(panes, sample, grow=panes, gap=6)))
        self._pages.addWidget(self.page)
        asked = word("Compare"), self.measure, self._share, word("by"), self.by, self._pair
        self._asked = boxed(row(*asked, STRETCH, icon_button(self.view.export_action)))
        self.lay_out([self._asked], self._pages, "scale-balance")

    def _check(self) -> None:
        if self.hits is not None:
            self._drawing.run(partial(_checks, self.project, self.hits, self.settings), self._begin)

    def _extend(self) -> None:
        if self._result is not None:
            self._drawing.run(partial(extend_sample, self.project, self._result.comparison))

    def _begin(self, checks: Checks | None) -> None:
        if checks is not None:
            self._pages.setCurrentWidget(self.page)
            self._asked.setEnabled(False)
            self.focus_target = self.page
            self.page.begin(checks)

    def _stop_checking(self) -> None:
        if self._pages.currentWidget() is self.page:
            had_focus = self.page.isAncestorOf(self.window().focusWidget() or self)
            self._pages.setCurrentIndex(0)
            self._asked.setEnabled(True)
            self.focus_target = self.measure
            self.page.end()
            if had_focus:
                self.check.setFocus()
            self.invalidate()


def _search_of(hits: Hits) -> tuple[object, ...]:
    lists = hits.coding and hits.coding.settings.discards
    return hits.index, hits.query, hits.subcorpus, hits.variables, lists


def _checks(project: Project, hits: Hits, settings: CompareSettings) -> Steps[Checks | None]:
    return (yield from begin_checking(project, (yield from compare(hits, settings))))
