"""Train nets, watch them learn, and compare them."""

from functools import partial

from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QTabWidget

from workbench.features.train.report import run_sections
from workbench.features.train.use import warning_before_use
from workbench.services.in_use import use_model
from workbench.services.runs.parser_lab import ParserLab
from workbench.services.runs.plan import Plan
from workbench.store.runs import Run
from workbench.ui.panel import Workspace
from workbench.ui.runs.queue import RunQueue
from workbench.ui.runs.report_writer import ReportWriter
from workbench.ui.runs.run_list import RunList
from workbench.ui.runs.views import CurvesPanel, SummaryPanel, room_beside_results
from workbench.ui.session import Session
from workbench.ui.theme import theme
from workbench.ui.train.answers import StoredAnswers
from workbench.ui.train.comparison import ComparisonPanel
from workbench.ui.train.more_data import MoreDataPanel
from workbench.ui.train.paper import PaperPanel
from workbench.ui.train.plan_form import PlanForm
from workbench.ui.widgets.controls import action, column, confirmed, split


class TrainWorkspace(Workspace):
    name = "Train"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._declare_commands()
        self.queue = RunQueue(session, ParserLab(), self)
        self.form = PlanForm(session, self.train, self.train_all)
        self.runs = RunList(self.queue, [self.inspect, self.adopt])
        self.runs.add_commands(self.reuse)
        self.answers = StoredAnswers(self.runs)
        self.curves = CurvesPanel(self.runs, self.train, self.train_all)
        self.summary = SummaryPanel(self.runs, self.report)
        self.comparison = ComparisonPanel(self.runs, self.answers)
        self.more_data = MoreDataPanel(self.runs)
        self.paper = PaperPanel(session)
        self._lay_out()
        self.focus_target = self.form.net
        self._writer = ReportWriter(self)
        self._judging = self.worker("Comparing with the model in use")
        self.runs.opened.connect(self.inspect.trigger)
        self.curves.plot.opened.connect(self.answers.open)
        self.summary.opened.connect(self.answers.open)

    def commands(self) -> list[QAction | None]:
        further = self.more_data.measure, self.paper.train, self.report
        return [self.train, self.train_all, *self.runs.commands(), None, *further]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _declare_commands(self) -> None:
        self.train = action(self, "Train", lambda: self._submit(False), "F5", "play")
        self.train_all = action(
            self, "Compare all nets", lambda: self._submit(True), "Shift+F5", "scale-balance"
        )
        self.inspect = action(self, "Inspect", self._inspect, "F6", "magnify")
        self.adopt = action(self, "Use for parsing", self._adopt, "Shift+F6", "check")
        self.reuse = action(self, "Use its settings", self._reuse, "", "tune")
        self.report = action(self, "Export report…", self._report, "", "file-chart-outline")

    def _lay_out(self) -> None:
        self.tabs, self._side = QTabWidget(), QStackedWidget()
        pages = {
            "Curves": self.curves,
            "Which is better?": self.comparison,
            "Scores": self.summary,
            "More data?": self.more_data,
            "The paper": self.paper,
        }
        for title, page in pages.items():
            self.tabs.addTab(page, title)
        self._side.addWidget(self.form)
        self._side.addWidget(self.paper.contents_card)
        self.tabs.currentChanged.connect(self._arrange)
        theme().changed.connect(self._arrange)
        results = self.runs.below(self.tabs, "train results")
        panes = split("train", {self._side: 23, results: 77})
        self.setLayout(column(self.notice, panes, grow=panes))

    def _arrange(self) -> None:
        """The paper's analyses have their own settings and runs."""
        page = self.tabs.currentWidget()
        form_fits, runs_fit = room_beside_results(self, page in (self.comparison, self.summary))
        self._side.setCurrentIndex(page is self.paper)
        self._side.setVisible(form_fits)
        self.runs.setVisible(runs_fit and page is not self.paper)

    def _submit(self, every_net: bool) -> None:
        with self.form.notice.catching():
            chosen = self.form.plan(from_nothing=every_net)
            for plan in chosen.for_every_net() if every_net else [chosen]:
                self.queue.submit(plan.name, plan.to_dict())
            self.tabs.setCurrentWidget(self.curves)

    def _inspect(self) -> None:
        if (entry := self.runs.current) and entry.run:
            self.session.inspect_run(entry.run.id)

    def _adopt(self) -> None:
        if (entry := self.runs.current) and (run := entry.run):
            self._judging.run(
                lambda: warning_before_use(self.project, run), partial(self._use, run)
            )

    def _use(self, run: Run, warning: str) -> None:
        if not warning or confirmed(self, "Use for parsing", f"{warning}\n\nUse it all the same?"):
            with self.notice.catching():
                use_model(self.project, run.id)
                self.session.say(f"{run.name} is now the model in use")

    def _reuse(self) -> None:
        if entry := self.runs.current:
            self.form.show_plan(Plan.from_dict(entry.settings))

    def _report(self) -> None:
        if not (results := self.summary.comparable()):
            self.notice.say("there is no finished run to report on; train a net first")
            return
        title = self.project.path.stem
        self._writer.prepare(title, lambda: run_sections(self.answers.of_each(results)))
