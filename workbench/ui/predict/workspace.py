"""The Predict workspace: the forms at the left, the views and the runs at the right."""

from collections.abc import Sequence

from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QTabWidget

from workbench.features.predict.experiment import split as split_text
from workbench.features.predict.lab import PredictionLab, run_settings
from workbench.features.predict.views.report import TITLE, report_sections
from workbench.models.sequence.curves import EPOCHS, UNITS
from workbench.models.sequence.settings import PAPER_SET, Holdout, PredictionSettings, PredictorKind
from workbench.ui.panel import Workspace
from workbench.ui.predict.data_form import DataForm
from workbench.ui.predict.data_view import DataView
from workbench.ui.predict.experiment_form import ExperimentForm
from workbench.ui.predict.learning_view import LearningView
from workbench.ui.predict.model_views import EntropyView, KnowledgeView, ScoresView
from workbench.ui.predict.probe_view import ProbeView
from workbench.ui.predict.views import ShownRuns, View
from workbench.ui.runs.queue import RunEntry, RunQueue
from workbench.ui.runs.report_writer import ReportWriter
from workbench.ui.runs.run_list import RunList
from workbench.ui.runs.views import room_beside_results
from workbench.ui.session import Session
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import (
    action,
    boxed,
    button,
    column,
    row,
    scrolled,
    split,
    tooltip,
)

_FORM_PADDING, _FORM_TEXT = 115, 195  # pixels of width, at normal text size


class PredictWorkspace(Workspace):
    name = "Predict"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._declare_commands()
        self.queue = RunQueue(session, PredictionLab(), self)
        self.runs = RunList(self.queue)
        self.runs_shown = ShownRuns(self.runs, self.run_all)
        self.data, self.form = DataForm(session), ExperimentForm()
        self._writer = ReportWriter(self)
        self.tabs = QTabWidget()
        self._add_views()
        self._forms = forms = scrolled(boxed(column(self.data, self.form, grow=self.form)))
        results = self.runs.below(self.tabs, "predict results")
        buttons = row(button(self.run, primary=True), button(self.run_all))
        self._side = boxed(column(forms, self.form.notice, buttons, grow=forms))
        panes = split("predict", {self._side: 24, results: 76})
        self.setLayout(column(self.notice, panes, grow=panes))
        self.focus_target = self.form.learner
        self.queue.ended.connect(self._note_end)
        self.tabs.currentChanged.connect(self._focus_probe)
        self.tabs.currentChanged.connect(self._arrange)
        theme().changed.connect(self._arrange)
        self.runs.opened.connect(self.text.open)

    def commands(self) -> Sequence[QAction | None]:
        running = self.run, self.run_all, self.probe
        data = self.data.open_file, self.data.correct
        return [*running, None, *data, None, *self.runs.commands(), self.report]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        view = self.tabs.currentWidget()
        form_fits, runs_fit = room_beside_results(self, isinstance(view, View) and view.is_dense)
        self._side.setVisible(form_fits)
        self._forms.setMinimumWidth(round(_FORM_PADDING + _FORM_TEXT * theme().zoom))
        self.runs.setVisible(runs_fit)

    def _declare_commands(self) -> None:
        self.run = action(self, "Run", lambda: self._submit(None), "F5", "play")
        self.run_all = action(
            self, "Run the paper's set", lambda: self._submit(PAPER_SET), "Shift+F5"
        )
        about = ", ".join(settings.label for settings in PAPER_SET)
        self.run_all.setToolTip(tooltip(f"Run the paper's experiments on this text: {about}."))
        self.probe = action(self, "Try a sentence", self._probe, "Ctrl+T")
        self.report = action(self, "Export report…", self._report, "", "file-chart-outline")

    def _add_views(self) -> None:
        runs_shown = self.runs_shown
        self.text, self.learning = DataView(runs_shown, self.data), LearningView(runs_shown)
        self.scores, self.trial = (
            ScoresView(runs_shown, self.report),
            ProbeView(runs_shown, self.data),
        )
        examining = KnowledgeView(runs_shown), EntropyView(runs_shown)
        for view in self.text, self.learning, self.scores, *examining, self.trial:
            self.tabs.addTab(view, view.title)

    def _submit(self, experiments: Sequence[PredictionSettings] | None) -> None:
        """Queue these experiments or, for `None`, the one that the form describes."""
        self.form.notice.clear()
        with self.form.notice.catching():
            source, experiments = self.data.source, experiments or [self.form.settings]
            for settings in experiments:
                if self.data.text is not None:
                    split_text(len(self.data.text.lines), settings.holdout)
            for settings in experiments:
                self.queue.submit(settings.title, run_settings(source, settings))
            self._follow(experiments[-1])

    def _follow(self, settings: PredictionSettings) -> None:
        by_size = settings.learner is PredictorKind.RCC or settings.holdout is Holdout.SWEEP
        has_curves = settings.learner is not PredictorKind.NGRAM
        if has_curves:
            self.learning.follow(UNITS if by_size else EPOCHS)
        if self.tabs.currentWidget() is self.text:
            (self.learning if has_curves else self.scores).reveal()

    def _note_end(self, entry: RunEntry) -> None:
        if entry.error:
            self.form.notice.fail(f"{entry.name}: {entry.error}")

    def _probe(self) -> None:
        self.trial.reveal()
        self.trial.setFocus()

    def _focus_probe(self) -> None:
        """That tab is for typing, so it takes the keys, even on coming back to the workspace."""
        probe = self.trial
        self.focus_target = probe if self.tabs.currentWidget() is probe else self.form.learner
        # Unless the arrow keys are going through the tabs.
        if self.focus_target is probe and not self.tabs.tabBar().hasFocus():
            probe.setFocus()

    def _report(self) -> None:
        if self.runs.current is None:
            self.notice.say("there is no finished run to report on; run a model first")
            return
        load = self.runs_shown.loader(self.runs.shown)
        self._writer.prepare(TITLE, lambda: report_sections(load()))
