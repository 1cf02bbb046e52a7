"""What the panels of Inspect share: the chosen model, and a quick way to train a Hodyne."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

from workbench.analysis.experiments.plan import Plan
from workbench.project.changes import Change, Topic
from workbench.project.inspection import Inspection, Source, hodyne_runs
from workbench.project.parser_lab import ParserLab
from workbench.ui.model_choice import ModelChoice
from workbench.ui.panel import Panel
from workbench.ui.runs.queue import Entry, RunQueue
from workbench.ui.widgets.controls import action

CORPUS_TOPICS = frozenset({Topic.ANNOTATIONS, Topic.LEXICON, Topic.TAGSET})


class Bench(QObject):
    changed = Signal()  # which model is inspected
    tuple_wanted = Signal(str)

    def __init__(self, workspace: Panel) -> None:
        super().__init__(workspace)
        self.session, self._notice = workspace.session, workspace.notice
        self.inspection = Inspection(workspace.project)
        self.choice = ModelChoice(self.session, "Model to inspect")
        self.choice.setMinimumContentsLength(22)
        self.train = action(workspace, "Train Hodyne", self.train_hodyne, "F5", "play")
        self._queue = RunQueue(self.session, ParserLab(), self)
        self._user_has_chosen = False
        self._released = ""
        self._follow_newest()
        self.choice.picked.connect(self._picked)
        self._queue.ended.connect(self._finish_training)
        self.session.changed.connect(self._note)

    @property
    def source(self) -> Source:
        source = self.choice.source
        return source if isinstance(source, int | Path) else None

    def name_of(self, source: Source) -> str:
        run = self.session.project.runs.get(source) if isinstance(source, int) else None
        return run.name if run else self.choice.currentText()

    def inspect(self, source: Source) -> None:
        self.choice.select(source)
        self._picked()

    def train_hodyne(self, released: str = "") -> None:
        """With the settings of the last one. Afterwards, the `released` tuple is shown."""
        earlier = hodyne_runs(self.session.project)
        settings = earlier[0].record["settings"] if earlier else Plan().to_dict()
        self._released = released
        self.train.setEnabled(False)
        self._notice.say("training Hodyne under the present rules…")
        self._queue.submit("Hodyne", settings)

    def _finish_training(self, entry: Entry) -> None:
        self.train.setEnabled(not any(each.active for each in self._queue.entries))
        self._notice.clear()
        if entry.error:
            self._notice.fail(entry.error)
        elif entry.run:
            self._user_has_chosen = False
            self._follow_newest()
            if self._released:
                self.tuple_wanted.emit(self._released)

    def _picked(self) -> None:
        self._user_has_chosen = True
        self.inspection.forget_file()
        self.changed.emit()

    def _note(self, change: Change) -> None:
        if Topic.RUNS in change.topics and not self._user_has_chosen:
            self._follow_newest()

    def _follow_newest(self) -> None:
        project = self.session.project
        newest = next((run.id for run in hodyne_runs(project)), project.parsing_run)
        if newest != self.choice.source:
            self.choice.select(newest)
            self.changed.emit()


class InspectPanel(Panel):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench.session)
        self.bench, self.inspection = bench, bench.inspection
        bench.changed.connect(self.invalidate)

    def commands(self) -> Sequence[QAction]:
        return ()
