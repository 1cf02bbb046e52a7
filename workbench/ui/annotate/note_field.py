"""The note on a sentence, which is stored as it is typed."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from workbench.ui.session import Session
from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.controls import field

_PAUSE_MILLISECONDS = 400


class NoteField(QObject):
    def __init__(self, store: Callable[[str], None], session: Session, notice: Notice) -> None:
        super().__init__(notice)
        self._store, self._session, self._notice = store, session, notice
        self.edit = field("Note", "note-text-outline")
        self.edit.editingFinished.connect(self.keep)
        pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        pause.timeout.connect(self.keep)
        self.edit.textEdited.connect(lambda: pause.start())

    @property
    def unsaved(self) -> bool:
        return self.edit.isModified()

    def show(self, note: str) -> None:
        if not self.unsaved and self.edit.text().strip() != note:
            self.edit.setText(note)

    def keep(self) -> None:
        """A note that cannot be stored stays on screen, and is tried again."""
        if self.unsaved:
            with self._notice.catching():
                self._store(self.edit.text().strip())
                self.edit.setModified(False)
        (self._session.unsaved.add if self.unsaved else self._session.unsaved.discard)("the note")
