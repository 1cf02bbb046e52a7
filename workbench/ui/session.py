"""One open project, and the requests that its workspaces make of each other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.grammar.rules import Limits, Prohibition, SemiLocalRule
from workbench.store.project import Project
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.sentence_drawing import MarkedSentence


@dataclass(frozen=True)
class Evidence:
    """The sentences behind a number, point, cell or tuple."""

    title: str
    ids: Sequence[int | None]  # `None` for a sentence that is not in the project
    row: Callable[[int], Row]  # by place in `ids`; called only for the rows in sight


class Session(QObject):
    changed = Signal(object)  # a `Change`, always on the GUI thread
    workspace_wanted = Signal(str)
    evidence_wanted = Signal(object)
    sentence_wanted = Signal(int)
    reverted = Signal(int)  # an edit of this sentence was undone or redone
    run_wanted = Signal(int)
    rule_wanted = Signal(object)
    import_wanted = Signal()
    said = Signal(str)
    closing = Signal()  # the last moment at which the project can be edited
    _announced = Signal(object)

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project
        self._announced.connect(self._relay)
        project.history.listeners.append(self._announced.emit)

    def say(self, message: str) -> None:
        """A passing word in the status bar."""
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

    def inspect_run(self, number: int) -> None:
        self.workspace_wanted.emit("Inspect")
        self.run_wanted.emit(number)

    def open_rule(self, rule: Prohibition | SemiLocalRule | Limits) -> None:
        self.workspace_wanted.emit("Inspect")
        self.rule_wanted.emit(rule)

    def _relay(self, change: object) -> None:
        self.changed.emit(change)
