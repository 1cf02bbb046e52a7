"""A step of the tour. A workspace that has one defines it in its own `tour_step.py`."""

from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from workbench.services.changed_parse import ChangedParse
from workbench.store.runs import Run
from workbench.ui.panel import Workspace

Place = TypeVar("Place", bound=Workspace)


@dataclass
class TourNotes:
    """What one step leaves for a later one."""

    changed_subject: tuple[Run, ChangedParse] | None = None  # by the user's prohibition


class TourStep(QObject, Generic[Place]):
    """It sets its workspace up, says what to do there, and watches what the user does."""

    title: ClassVar[str]
    changed = Signal()

    def __init__(self, workspace: Place, notes: TourNotes) -> None:
        super().__init__(workspace)
        self.workspace, self.notes = workspace, notes
        self.session, self.project = workspace.session, workspace.project
        self.text, self.done = "", False

    def begin(self) -> None:
        """Called once, when the workspace is in front."""
        raise NotImplementedError

    def say(self, text: str, done: bool = False) -> None:
        self.text, self.done = text, done
        self.changed.emit()
