"""What every panel and workspace is: a view that catches up with the project when it is seen."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QFocusEvent, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.store.changes import Change, Topic
from workbench.ui.session import Session
from workbench.ui.tasks.worker import Worker
from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.showing import reporting_faults


class Panel(QWidget):
    """Put `notice` into the layout, and draw the project in `refresh`."""

    watches: ClassVar[frozenset[Topic]] = frozenset()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.project = session, session.project
        self.notice = Notice()
        # Not a focus proxy, which would make Tab jump to it from inside the panel.
        self.focus_target: QWidget | None = None
        self._stale = True
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._catch_up)
        session.changed.connect(self._note)

    def refresh(self) -> None:
        """Called when first shown, and when shown after a change that it `watches`."""

    def invalidate(self) -> None:
        self._stale = True
        self._soon.start()

    def worker(
        self,
        label: str = "",
        background: bool = False,
        failed: Callable[[str], object] | None = None,
    ) -> Worker:
        """A new worker. Its failures go to `failed`, or else appear in `notice`."""
        worker = Worker(self, label, background)
        worker.failed.connect(failed or self.notice.fail)
        return worker

    def reveal(self) -> None:
        """Bring this panel's workspace and tab to the front."""
        widget: QWidget = self
        while (parent := widget.parentWidget()) is not None:
            if isinstance(tabs := parent.parentWidget(), QTabWidget):
                tabs.setCurrentWidget(widget)
            if isinstance(widget, Workspace):
                self.session.workspace_wanted.emit(widget.name)
            widget = parent

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.focus_target is not None:
            self.focus_target.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        with reporting_faults():
            self._catch_up()

    def _note(self, change: Change) -> None:
        if change.topics & self.watches:
            self.invalidate()

    def _catch_up(self) -> None:
        if self._stale and self.isVisible():
            self._stale = False
            with self.notice.catching():
                self.refresh()


class Workspace(Panel):
    name: ClassVar[str]

    def commands(self) -> Sequence[QAction | None]:
        """Its menu, which the sheet of shortcuts lists too. `None` is a separator."""
        return ()

    def other_keys(self) -> dict[str, str]:
        """For the sheet of shortcuts: keys and gestures that no menu entry stands for."""
        return {}
