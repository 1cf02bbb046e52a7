"""Undo and Redo, for whatever was last done to the project in any workspace."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from workbench.store.changes import Change
from workbench.ui.session import Session
from workbench.ui.tasks.worker import Worker
from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.controls import action, literal


class UndoCommands(QObject):
    def __init__(self, window: QWidget, notice: Notice) -> None:
        super().__init__(window)
        self._notice = notice
        self._worker = Worker(self)
        self._worker.failed.connect(notice.fail)
        self.undo = action(window, "&Undo", self._undo, QKeySequence.StandardKey.Undo, "undo")
        self.redo = action(window, "&Redo", self._redo, "Ctrl+Shift+Z; Ctrl+Y", "redo")
        for command in self.undo, self.redo:  # The sheet of keys does not name the latest edit.
            command.setIconText(command.iconText())

    def follow(self, session: Session) -> None:
        self._session, self._history = session, session.project.history
        session.changed.connect(self._describe)
        session.editing_changed.connect(self._describe)
        self._describe()

    def _undo(self) -> None:
        self._revert(self._history.to_undo, self._history.undo, "Undo")

    def _redo(self) -> None:
        self._revert(self._history.to_redo, self._history.redo, "Redo")

    def _revert(self, change: Change | None, revert: Callable[[], object], verb: str) -> None:
        if change is None:
            return

        def done(_: object) -> None:
            self._session.say(f"{verb}ne: {change.label}")
            if change.sentence is not None:
                self._session.reverted.emit(change.sentence)

        if change.bulky:
            self._worker.label = f"{verb}ing “{change.label}”"
            self._session.edit(self._worker, revert, done)
        else:
            with self._notice.catching():
                done(revert())

    def _describe(self) -> None:
        changes = (self._history.to_undo, self._history.to_redo)
        for command, verb, change in zip(
            (self.undo, self.redo), ("&Undo", "&Redo"), changes, strict=True
        ):
            what = change.label[:1].lower() + change.label[1:] if change else ""
            command.setText(f"{verb} {literal(what)}".strip())
            command.setEnabled(change is not None and not self._session.editing)
