"""Which net is better, by how much, and where."""

from dataclasses import dataclass

from PySide6.QtWidgets import QScrollArea, QStackedWidget

from workbench.evaluation.scorer import LEAD
from workbench.features.train import breakdowns
from workbench.features.train.breakdowns import Breakdown
from workbench.features.train.confusions import Confusions
from workbench.features.train.differences import RunComparison, sentence_columns
from workbench.features.train.other_parsers import with_other_parsers
from workbench.reporting.figures import Figure, Table
from workbench.reporting.run_result import shortened
from workbench.store.changes import Topic
from workbench.ui.runs.run_list import RunList
from workbench.ui.runs.views import RunsPanel
from workbench.ui.theme import theme
from workbench.ui.train.answers import CaseOpener, StoredAnswers
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import (
    STRETCH,
    boxed,
    choice,
    choose,
    chosen,
    column,
    icon_button,
    label,
    offer,
    row,
    split,
)
from workbench.ui.widgets.plot_view import PlotView
from workbench.ui.widgets.table_view import TableView

_LEAST_LINES = 12  # of text: the height below which the figures scroll, and shrink no further


@dataclass(frozen=True)
class _Findings:
    comparison: RunComparison
    headline: tuple[str, str]
    breakdowns: dict[str, Breakdown]
    differences: tuple[Figure, Table]
    errors: tuple[Figure, Table]


class ComparisonPanel(RunsPanel):
    watches = frozenset({Topic.METADATA, Topic.PARSES})

    def __init__(self, runs: RunList, answers: StoredAnswers) -> None:
        super().__init__(runs)
        self._answers, self._comparing = answers, self.worker(failed=self._explain_failure)
        self._baseline: str | None = None  # as the user chose it
        self.verdict, self.reasons = label(role="heading", wrap=True), label("", "muted", True)
        self.baseline, self.measure = choice("The run to compare with", {}), choice("Measure", {})
        self.where = choice("Where the errors are", {})
        views = {"Figures": 0, "Table of differences": 1, "Table of errors": 2}
        self.view = choice("Figures or tables", views)
        self.differences, self.errors = PlotView(), PlotView()
        self.table = TableView("The comparison's numbers")
        self._opener = CaseOpener(self, self.differences, self.errors, self.table)
        self._lay_out()
        theme().changed.connect(self.invalidate)
        self.baseline.activated.connect(self._choose_baseline)
        for box in self.measure, self.where, self.view:
            box.activated.connect(self.invalidate)

    def refresh(self) -> None:
        results = shortened(self.comparable())
        if not results:
            self._comparing.stop()
            self._body.say("Nothing to compare yet", "“Compare all nets” trains one of each")
            return
        offer(self.measure, {own.title: name for name, own in sentence_columns(results).items()})
        measure, where = chosen(self.measure) or LEAD, self.where.currentText()
        baseline = self._baseline

        def work() -> _Findings:
            answers, remark = with_other_parsers(self.project, self._answers.of_each(results))
            return _findings(RunComparison.of(answers, measure, baseline), where, remark)

        self._comparing.run(work, self._show)

    def _lay_out(self) -> None:
        self._export = icon_button(self.table.export_action)
        pickers = label("Against", "muted"), self.baseline, label("by", "muted"), self.measure
        controls = row(*pickers, STRETCH, self.where, self.view, self._export, gap=6)
        self._pages = QStackedWidget()
        self._pages.addWidget(split("train comparison", {self.differences: 42, self.errors: 58}))
        self._pages.addWidget(self.table)
        parts, scroller = (self.verdict, self.reasons, controls, self._pages), QScrollArea()
        scroller.setWidgetResizable(True)
        scroller.setWidget(boxed(column(*parts, grow=self._pages, gap=4)))
        self._body = OrEmpty(scroller, "scale-balance")
        self.setLayout(column(self.notice, Card("", self._body)))

    def _show(self, findings: _Findings) -> None:
        verdict, reasons = findings.headline
        self.verdict.setText(verdict)
        self.reasons.setText(f"{reasons} {self.left_out()}".strip())
        offer(self.baseline, {run.name: run.name for run in findings.comparison.answers})
        choose(self.baseline, findings.comparison.baseline.name)
        offer(self.where, findings.breakdowns)
        self.differences.show_figure(findings.differences[0])
        self.errors.show_figure(findings.errors[0])
        self.differences.setVisible(findings.errors[0].grid is None)  # A matrix needs the width.
        view = chosen(self.view)
        self.table.show_table((findings.differences if view == 1 else findings.errors)[1])
        self._pages.setCurrentIndex(bool(view))
        for line in self.verdict, self.reasons:  # A table needs their room, for a row to each run.
            line.setVisible(not view)
        self._pages.setMinimumHeight(_LEAST_LINES * self.fontMetrics().height())
        self._export.setVisible(bool(view))
        self._body.fill()

    def _choose_baseline(self) -> None:
        self._baseline = chosen(self.baseline)
        self.invalidate()

    def _explain_failure(self, cause: str) -> None:
        self._body.say("These runs cannot be compared", cause)
        self.measure.setCurrentIndex(0)


def _findings(comparison: RunComparison, where: str, remark: str) -> _Findings:
    options = breakdowns.offered(comparison) | {"Tags confused": _confusions}
    errors = options.get(where, next(iter(options.values())))(comparison)
    differences = comparison.figure(), comparison.table()
    verdict, reasons = comparison.headline()
    return _Findings(
        comparison, (verdict, f"{reasons} {remark}".strip()), options, differences, errors
    )


def _confusions(comparison: RunComparison) -> tuple[Figure, Table]:
    """The baseline's confusions or, if that is the base model, the best run's."""
    runs = [run for run in (comparison.baseline, *comparison.answers) if not run.is_baseline]
    confusions = Confusions.of(runs[0].name, comparison.answers[runs[0]])
    return confusions.figure(), confusions.table()
