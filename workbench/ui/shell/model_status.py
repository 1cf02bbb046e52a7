"""The model in use, always in view in the status bar."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.services import in_use
from workbench.services.accuracy import declined_note
from workbench.store.changes import Change, Topic
from workbench.ui.session import Session
from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.controls import action, icon_button, literal, row, tooltip


class ModelStatus(QWidget):
    def __init__(self, notice: Notice) -> None:
        super().__init__()
        self._notice = notice
        self.details = action(
            self, "Model in use", lambda: self._session.show_model(), "", "cog-outline"
        )
        self.go_back = action(self, "Go back to the last model", self._go_back, "", "history")
        self.summary, self.back_button = icon_button(self.details), icon_button(self.go_back)
        self.summary.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.summary.setMinimumWidth(120)
        self.setLayout(row(self.summary, self.back_button, gap=0))

    def follow(self, session: Session) -> None:
        self._session = session
        session.in_use.summarised.connect(self._show)
        session.changed.connect(self._note)
        self._show()

    def _note(self, change: Change) -> None:
        if change.topics & {Topic.PARSING_MODEL, Topic.RUNS}:
            self._show()

    def _show(self) -> None:
        project, summary = self._session.project, self._session.in_use.summary
        name, previous = in_use.name_in_use(project), in_use.previous_name(project)
        text = str(summary) if summary and summary.name == name else name
        declined = declined_note(project)
        self.details.setText(literal(f"{text}  ·  a newer one is on offer" if declined else text))
        self.details.setToolTip(tooltip(declined or "The model in use. Click to see more"))
        self.go_back.setToolTip(tooltip(f"Go back to {previous}"))
        self.back_button.setVisible(bool(previous))

    def _go_back(self) -> None:
        with self._notice.catching():
            in_use.go_back(self._session.project)
            self._session.say(f"{in_use.name_in_use(self._session.project)} is in use again")
