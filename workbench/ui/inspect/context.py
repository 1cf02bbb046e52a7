"""What the panels of Inspect share: the chosen model, and a quick way to train a Hodyne."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

from workbench.features.inspect.hodyne_runs import hodyne_runs, next_plan
from workbench.features.inspect.inspection import Inspection
from workbench.grammar.rule import Rule
from workbench.grammar.rules import Prohibition
from workbench.models.model import Weights
from workbench.models.settings import Stage
from workbench.services.in_use import ModelSource
from workbench.services.runs.parser_lab import ParserLab
from workbench.services.runs.plan import Plan
from workbench.store.changes import Change, Topic
from workbench.ui.model_choice import ModelChoice
from workbench.ui.panel import Panel
from workbench.ui.runs.queue import RunEntry, RunQueue
from workbench.ui.widgets.controls import action

CORPUS_TOPICS = frozenset({Topic.ANNOTATIONS, Topic.LEXICON, Topic.TAGSET})


class InspectContext(QObject):
    changed = Signal()  # which model is inspected
    tuple_wanted = Signal(str)

    def __init__(self, workspace: Panel) -> None:
        super().__init__(workspace)
        self.session, self._notice = workspace.session, workspace.notice
        self.inspection = self.session.shared(Inspection)
        self.choice = ModelChoice(self.session, "Model to inspect")
        self.train = action(workspace, "Train Hodyne", self.train_hodyne, "F5", "play")
        self.stop = action(workspace, "Stop training", self._stop, "F8", "stop")
        self._queue = RunQueue(self.session, ParserLab(), self)
        self._user_has_chosen = False
        self._released: list[Rule] = []  # since the last Hodyne that was trained here
        self._warning = ""
        self._planning, self._reading = workspace.worker(), workspace.worker()
        self._offer_commands()
        self.choice.select(self._default_source())
        self.choice.picked.connect(self._picked)
        self._planning.busy_changed.connect(self._offer_commands)
        self._queue.changed.connect(self._offer_commands)
        self._queue.ended.connect(self._finish_training)
        self.session.changed.connect(self._note)

    @property
    def source(self) -> ModelSource:
        source = self.choice.source
        return source if isinstance(source, int | Path) else None

    def name_of(self, source: ModelSource) -> str:
        run = self.session.project.runs.get(source) if isinstance(source, int) else None
        return run.name if run else self.choice.currentText()

    def inspect(self, source: ModelSource) -> None:
        self.choice.select(source)
        self._picked()

    def train_hodyne(self, released: Sequence[Rule] = ()) -> None:
        """Train one with the last one's settings, and then show the first `released` tuple."""
        self._released += released
        rules, project = tuple(self._released), self.session.project
        self._queue.stop(self._queue.entries)  # They train under rules that are now out of date.
        self._notice.say("training Hodyne under the present rules…")
        self._planning.run(lambda: next_plan(project, rules), lambda found: self._submit(*found))

    def _submit(self, plan: Plan, warning: str) -> None:
        self._warning = warning
        self._queue.submit("Hodyne", plan.to_dict())

    def _stop(self) -> None:
        self._released = []
        self._planning.stop()
        self._queue.stop(self._queue.entries)
        self._notice.clear()

    def _offer_commands(self) -> None:
        busy = self._planning.busy or any(entry.active for entry in self._queue.entries)
        self.train.setEnabled(not busy)
        self.stop.setEnabled(busy)

    def _finish_training(self, entry: RunEntry) -> None:
        if entry.error:
            self._released = []
            self._notice.fail(entry.error)
        elif entry.run and self.train.isEnabled():
            self._notice.clear()
            if self._warning:
                self._notice.say(self._warning, "warning")
            self.inspect(entry.run.id)
            self._show_released(entry.run.id)

    def _show_released(self, run: int) -> None:
        released, self._released = self._released, []
        tuples = [rule for rule in released if isinstance(rule, Prohibition) and rule.is_plain]
        if not tuples:
            return
        symbols = tuples[0].with_label("").symbols

        def show(weights: Weights) -> None:
            name = " ".join(symbols)
            if symbols in weights.tuples:
                self.tuple_wanted.emit(name)
            else:
                absent = (
                    f"Hodyne has no link for {name}, since no string that it trained on holds it: "
                    "another rule forbids it, or the words never give it"
                )
                self._notice.say(". ".join(filter(None, (absent, self._warning))), "warning")

        self._reading.run(lambda: self.inspection.weights(run, Stage.SUBJECT), show)

    def _picked(self) -> None:
        self._user_has_chosen = True
        self.inspection.forget_file()
        self.changed.emit()

    def _default_source(self) -> ModelSource:
        """The newest Hodyne, whose links are the easiest to read, or else the model in use."""
        project = self.session.project
        return next((run.id for run in hodyne_runs(project)), project.parsing_run)

    def _note(self, change: Change) -> None:
        """It follows the default until the user chooses a model to inspect."""
        if self._user_has_chosen or not change.topics & {Topic.PARSING_MODEL, Topic.RUNS}:
            return
        if (source := self._default_source()) != self.source:
            self.choice.select(source)
            self.changed.emit()


class InspectPanel(Panel):
    def __init__(self, context: InspectContext) -> None:
        super().__init__(context.session)
        self.context, self.inspection = context, context.inspection
        context.changed.connect(self.invalidate)

    def commands(self) -> Sequence[QAction]:
        return ()
