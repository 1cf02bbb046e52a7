"""One open project: its long edits, and the requests that its workspaces make of each other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar, cast

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal

from workbench.core.errors import WorkbenchError
from workbench.core.tasks import Work
from workbench.corpus.sentence import Sentence
from workbench.grammar.rule import Rule
from workbench.grammar.rules import Limits
from workbench.services.mistake import Mistake
from workbench.store.changes import Change, Topic
from workbench.store.project import Project
from workbench.ui.model_in_use import ModelInUse
from workbench.ui.tasks.worker import Done, Worker, workers
from workbench.ui.theme import theme
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.row_drawing import Row

T = TypeVar("T")


@dataclass(frozen=True)
class Evidence:
    """The sentences behind a number, point, cell or tuple."""

    title: str
    ids: Sequence[int | None]  # `None` for a sentence that is not in the project
    row: Callable[[int], Row]  # by place in `ids`; called only for the rows in sight
    mistake: Callable[[int], Mistake | None] | None = None  # if the row is a wrong parse


@dataclass(frozen=True, eq=False)
class Checklist:
    """Sentences that another workspace hands to the annotator, to be checked in this order."""

    title: str
    ids: Sequence[int]
    record: str  # what their annotations keep as their queue
    origin: str  # the workspace to go back to
    words: Callable[[int], Sequence[int]] | None = None  # that a sentence is listed for, by its id


class Session(QObject):
    changed = Signal(object)  # a `Change`, always on the GUI thread
    workspace_wanted = Signal(str)
    evidence_wanted = Signal(object)
    sentence_wanted = Signal(int)
    checklist_wanted = Signal(object)
    imported = Signal(int)  # the first new sentence
    reverted = Signal(int)  # an edit of this sentence was undone or redone
    run_wanted = Signal(int)
    rule_wanted = Signal(object)
    rule_offers_wanted = Signal(object)  # for this `Mistake`
    import_wanted = Signal()
    model_wanted = Signal()
    said = Signal(str)
    saving = Signal()  # Store what is pending: a long edit begins, or the project closes.
    editing_changed = Signal()
    closing = Signal()
    _announced = Signal(object)

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project
        self.editing = ""  # while a long edit runs, why nothing else can be done
        self.unsaved: set[str] = set()  # what is on screen but could not be stored: “the note”
        self._held: list[Change] = []
        self._shared: dict[object, object] = {}
        self.in_use = ModelInUse(self, project)
        self.changed.connect(self.in_use.follow)
        self.closing.connect(self.in_use.stop)
        self._announced.connect(self._relay)
        project.history.listeners.append(self._announced.emit)
        self.changed.connect(self._show_labels)
        self._show_labels()

    def shared(self, make: Callable[[Project], T]) -> T:
        """The one object that `make` makes of this project, for panels that share its caches."""
        if make not in self._shared:
            self._shared[make] = make(self.project)
        return cast(T, self._shared[make])

    def edit(self, worker: Worker, work: Work, done: Done = id) -> None:
        """Run a long edit, undo or redo. Until it ends, the window neither reads nor edits."""
        if self.editing or worker.busy:
            worker.failed.emit(self.editing or "earlier work is still ending; try again")
            return
        self.saving.emit()
        self.editing = f"{worker.label}… Nothing else can be done until that has ended."
        self.editing_changed.emit()
        workers().reserve(worker)
        worker.ended.connect(self._end_edit, Qt.ConnectionType.SingleShotConnection)
        worker.run(work, done)

    def say(self, message: str) -> None:
        """Show a brief message in the status bar."""
        self.said.emit(message)

    def show_evidence(self, evidence: Evidence) -> None:
        self.evidence_wanted.emit(evidence)

    def show_sentences(self, title: str, ids: Sequence[int], lit: Sequence[str] = ()) -> None:
        """The project's sentences as they are annotated, with the tuple `lit` highlighted."""

        def row(place: int) -> Row:
            shown = MarkedSentence.of(self.sentence(ids[place]))
            return Row((shown.lighting(lit) if lit else shown,))

        self.show_evidence(Evidence(title, ids, row))

    def sentence(self, number: int) -> Sentence:
        """For drawing: a sentence that has been deleted reads as such."""
        try:
            return self.project.sentences[number]
        except WorkbenchError:
            return Sentence(("(deleted)",))

    def open_sentence(self, number: int) -> None:
        self.workspace_wanted.emit("Annotate")
        self.sentence_wanted.emit(int(number))

    def check_sentences(
        self,
        title: str,
        ids: Sequence[int],
        queue: str,
        origin: str,
        labels: Sequence[str] = (),
        words: Callable[[int], Sequence[int]] | None = None,
    ) -> None:
        """List just these in Annotate, where accepting one checks at least `labels`."""
        if not set(labels) <= set(shown := self.project.labels.shown):
            self.project.labels.show({*shown, *labels})
        self.workspace_wanted.emit("Annotate")
        self.checklist_wanted.emit(Checklist(title, list(map(int, ids)), queue, origin, words))

    def inspect_run(self, number: int) -> None:
        self.workspace_wanted.emit("Inspect")
        self.run_wanted.emit(number)

    def show_model(self) -> None:
        self.workspace_wanted.emit("Parse")
        self.model_wanted.emit()

    def open_rule(self, rule: Rule | Limits) -> None:
        self.workspace_wanted.emit("Inspect")
        self.rule_wanted.emit(rule)

    def _show_labels(self, change: Change | None = None) -> None:
        if change is None or Topic.LABELS in change.topics:
            theme().show_labels(self.project.labels.all, self.project.labels.shown)

    def _relay(self, change: Change) -> None:
        if self.editing:
            self._held.append(change)
        else:
            self.changed.emit(change)

    def _end_edit(self) -> None:
        QCoreApplication.sendPostedEvents(self)  # The edit's own announcement may be on its way.
        held, self._held, self.editing = self._held, [], ""
        for change in held:
            self.changed.emit(change)
        self.editing_changed.emit()
        workers().reserve(None)
