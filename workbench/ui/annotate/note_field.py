"""The note on a sentence, which is stored as it is typed."""

from PySide6.QtCore import QObject, QTimer

from workbench.core.errors import WorkbenchError
from workbench.ui.annotate.draft_keeper import DraftKeeper
from workbench.ui.panel import Panel
from workbench.ui.widgets.controls import action, field

_PAUSE_MILLISECONDS = 400


class NoteField(QObject):
    def __init__(self, panel: Panel, keeper: DraftKeeper) -> None:
        super().__init__(panel)
        self._keeper, self._session, self._notice = keeper, panel.session, panel.notice
        self.edit = field("Note", "note-text-outline")
        self.edit.editingFinished.connect(self.keep)
        self.edit.returnPressed.connect(panel.setFocus)
        action(self.edit, "Leave the note", panel.setFocus, "Esc", local=True)
        self._session.saving.connect(self.keep)
        pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        pause.timeout.connect(self.keep)
        self.edit.textEdited.connect(lambda: pause.start())

    @property
    def unsaved(self) -> bool:
        return self.edit.isModified()

    def show(self, note: str) -> None:
        if not self.unsaved and self.edit.text().strip() != note:
            self.edit.setText(note)

    def leave(self) -> None:
        """Before another sentence is shown. Raises if that would lose the note."""
        self.keep()
        if self.unsaved and (self._keeper.number or 0) in self._session.project.sentences:
            raise WorkbenchError("the note is not stored yet; press Enter in it, or delete it")
        self.edit.setModified(False)

    def keep(self) -> None:
        """A note that cannot be stored stays on screen, and is tried again."""
        if self.unsaved:
            with self._notice.catching():
                self._keeper.change_notes("Write note", note=self.edit.text().strip())
                self.edit.setModified(False)
        (self._session.unsaved.add if self.unsaved else self._session.unsaved.discard)("the note")
