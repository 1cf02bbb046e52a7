"""Choosing a language: for a new project, or to add or remove its model."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QListWidget, QListWidgetItem, QWidget

from workbench.features.languages.report import matching_languages
from workbench.languages import ENGLISH
from workbench.store.base_models import base_model
from workbench.ui.shell.language_pane import LanguagePane
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import GAP, boxed, column, field, fitted, row
from workbench.ui.widgets.dialog import Dialog

_CODE, _NAME = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def ask_language(parent: QWidget) -> str:
    """A BCP 47 code; empty if the user cancels."""
    dialog = LanguageDialog(parent)
    return dialog.chosen_code if dialog.exec() else ""


class LanguageDialog(Dialog):
    def __init__(self, parent: QWidget, managed: str = "") -> None:
        """It asks for a new project's language, or else opens on the language that is `managed`."""
        super().__init__(parent, "Languages" if managed else "New project")
        self.heading.setText("Languages" if managed else "Which language is the text in?")
        self.chosen_code = ""  # It outlasts the list.
        self._managed = managed
        self.search = field("A name or a code, such as pt-BR", "magnify")
        self.languages, self.pane = QListWidget(), LanguagePane()
        self.languages.setAccessibleName("Languages")
        self.languages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._chooser = boxed(column(self.search, self.languages, grow=self.languages))
        self._chooser.setFixedWidth(round(270 * theme().zoom))
        body = row(self._chooser, self.pane, grow=self.pane, gap=2 * GAP)
        self.lay_out(body, "Close" if managed else "Continue")
        self.resize(fitted(QSize(940, 600), parent))
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self._list)
        self.languages.currentRowChanged.connect(self._describe)
        self.pane.changed.connect(self._follow_pane)
        if managed:
            self._list()
        else:
            self.languages.itemDoubleClicked.connect(self.proceed)
            self.search.setText(ENGLISH.name)
            self.search.selectAll()
        self.search.setFocus()

    @property
    def code(self) -> str:
        item = self.languages.currentItem()
        return str(item.data(_CODE)) if item else ""

    def apply(self) -> None:
        self.chosen_code = self.code

    def reject(self) -> None:
        """While a language is being learned, Cancel stops that, and the dialog stays."""
        if self.pane.worker.busy:
            self.pane.cancel()
        else:
            super().reject()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The arrows move in the list while the user types."""
        if isinstance(event, QKeyEvent) and event.key() in _LIST_KEYS:
            return QApplication.sendEvent(self.languages, event)
        return False

    def _list(self) -> None:
        self.languages.clear()
        for name, code in matching_languages(self.search.text(), self._managed):
            item = QListWidgetItem()
            item.setData(_CODE, code)
            item.setData(_NAME, code if name == code else f"{name}  ({code})")
            self.languages.addItem(item)
        self._mark_models()
        self.languages.setCurrentRow(0)
        self._describe()

    def _mark_models(self) -> None:
        for item in map(self.languages.item, range(self.languages.count())):
            has_model = base_model(item.data(_CODE)) is not None
            item.setText(item.data(_NAME) + ("  ·  has a model" if has_model else ""))

    def _describe(self) -> None:
        self.pane.show_language(self.code)
        self._offer_actions()

    def _follow_pane(self) -> None:
        self._mark_models()
        self._offer_actions()
        if not self.pane.worker.busy:  # The keys had nowhere to be while all was disabled.
            self.search.setFocus()

    def _offer_actions(self) -> None:
        is_busy = self.pane.worker.busy
        self._chooser.setEnabled(not is_busy)
        self.main_action.setEnabled(not is_busy and bool(self.code or self._managed))
        self.cancel_button.setVisible(is_busy or not self._managed)
        if not self._managed:
            is_bare = self.code and not base_model(self.code) and not is_busy
            self.main_button.setText("Continue without a model" if is_bare else "Continue")
