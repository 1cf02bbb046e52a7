"""The menu of a study's variables, in which they are added, renamed and removed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from workbench.core.wording import shortened
from workbench.features.study.hits import Hits
from workbench.features.study.renaming import Renaming
from workbench.features.study.variables.defining import Definitions, defined
from workbench.features.study.variables.definition import Definition
from workbench.features.study.variables.offers import OF_THE_STUDY, offers
from workbench.ui.study.variable_choice import VariableChoice, add_offers
from workbench.ui.study.variable_dialog import VariableDialog
from workbench.ui.theme import icon
from workbench.ui.widgets.controls import action, choose, chosen, literal, tooltip

_ABOUT = "Each variable is saved with the study, and is a column of the tidy table"
_LETTERS = 48


class StudyVariables(QPushButton):
    changed = Signal()
    renamed = Signal(object)  # a `Renaming`, before `changed`

    def __init__(self, owner: QWidget, hits: Callable[[], Hits | None]) -> None:
        """The `hits` must have `definitions` as their variables, from each `changed` on."""
        super().__init__(icon("variable"), "Variables")
        self._hits = hits
        self._definitions: Definitions = ()
        self.new_action = action(owner, "New &variable…", self.ask, "Ctrl+Shift+N", "variable")
        self.new_action.enabledChanged.connect(self.setEnabled)
        self.setToolTip(tooltip(_ABOUT))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMenu(QMenu(self))
        self.menu().aboutToShow.connect(self._list)

    @property
    def definitions(self) -> Definitions:
        return self._definitions

    @definitions.setter
    def definitions(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self.setText(f"Variables ({len(definitions)})" if definitions else "Variables")

    def ask(self, chooser: VariableChoice | None = None, start: Definition | None = None) -> None:
        """Open the dialog. The variable that is made there is then chosen in `chooser`."""
        if (hits := self._hits()) is not None:
            dialog = VariableDialog(self, hits, start)
            if chooser is not None:  # Whoever is counting by age most likely wants its bins.
                choose(dialog.number, chosen(chooser))
            dialog.done_with.connect(partial(self._take, chooser, start))
            dialog.open()

    def add(self, expression: str) -> None:
        if (hits := self._hits()) is not None:
            self._take(None, None, defined(hits, expression), "")

    def _take(
        self, chooser: VariableChoice | None, old: Definition | None, new: Definitions, name: str
    ) -> None:
        self.definitions = new
        if old and name:
            self.renamed.emit(Renaming(old.name, name))
        self.changed.emit()
        if chooser is not None and (hits := self._hits()) is not None:
            chooser.offer_variables(hits)
            choose(chooser, name)

    def _list(self) -> None:
        menu, hits = self.menu(), self._hits()
        for branch in menu.findChildren(QMenu):
            branch.deleteLater()
        menu.clear()
        for each in self.definitions:
            text = f"{each.name}…\t{shortened(' '.join(each.expression.split()), _LETTERS)}"
            menu.addAction(literal(text), partial(self.ask, None, each))
        present = {each.expression for each in self.definitions}
        further = [
            offer
            for offer in (offers(hits) if hits is not None else [])
            if offer.group != OF_THE_STUDY and offer.name not in present
        ]
        add_offers(menu, further, self.add)
        menu.addSeparator()
        menu.addAction(self.new_action)
