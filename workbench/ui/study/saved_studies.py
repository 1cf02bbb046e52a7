"""The menu of saved studies."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from workbench.core.errors import WorkbenchError
from workbench.features.study.studies import Study, delete_study, save_study, studies
from workbench.ui.session import Session
from workbench.ui.theme import icon
from workbench.ui.widgets.controls import action, column, field, label, literal
from workbench.ui.widgets.dialog import Dialog


class SavedStudies(QPushButton):
    study_chosen = Signal(object)
    saved = Signal(str)  # the name

    def __init__(self, session: Session, owner: QWidget, current: Callable[[], Study]) -> None:
        super().__init__(icon("book-open-outline"), "Studies")
        self._session, self._current = session, current
        self.name = ""  # of the study that is open
        self._last = "", ""  # the name and the query of the one that was last opened or saved
        self.save_action = action(
            owner, "&Save study…", self._ask_name, "Ctrl+S", "content-save-outline"
        )
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMenu(QMenu(self))
        self.menu().aboutToShow.connect(self._list)
        self.further_actions: list[QAction] = []

    def follow(self, query: str) -> None:
        """Another query is another study, which replaces the last only if it is given its name."""
        name, saved_query = self._last
        self.name = name if query.strip() == saved_query.strip() else ""

    def forget(self) -> None:
        self.name, self._last = "", ("", "")

    def save(self, name: str) -> None:
        if name != self._last[0] and name in studies(self._session.project):
            raise WorkbenchError(f"there is a study “{name}” already; open it to change it")
        save_study(self._session.project, name, study := self._current())
        self.name, self._last = name, (name, study.query)
        self.saved.emit(name)
        self._session.say(f"Saved the study “{name}”")

    def _list(self) -> None:
        menu, saved = self.menu(), studies(self._session.project)
        menu.clear()
        for name, study in saved.items():
            entry = menu.addAction(literal(name), partial(self._open, name, study))
            entry.setCheckable(True)
            entry.setChecked(name == self.name)
        menu.addSeparator()
        menu.addActions([self.save_action, *self.further_actions])
        if self.name in saved:
            delete = partial(delete_study, self._session.project, self.name)
            menu.addAction(literal(f"Delete “{self.name}”"), delete)

    def _open(self, name: str, study: Study) -> None:
        self.name, self._last = name, (name, study.query)
        self.study_chosen.emit(study)

    def _ask_name(self) -> None:
        _NameDialog(self).open()


class _NameDialog(Dialog):
    def __init__(self, owner: SavedStudies) -> None:
        super().__init__(owner, "Save study")
        self._owner, self.name = owner, field("Name")
        self.name.setText(owner.name)
        self.name.selectAll()
        hint = label("It keeps the query, the subcorpus, the variables and the model.", "muted")
        self.lay_out(column(hint, self.name), "Save")

    def apply(self) -> None:
        self._owner.save(" ".join(self.name.text().split()))
