"""Asking for a new project's language."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QListWidget, QListWidgetItem, QWidget

from workbench.languages import ENGLISH, get_language
from workbench.languages.codes import search
from workbench.ui.widgets.controls import column, field, label
from workbench.ui.widgets.dialog import Dialog

_CODE = Qt.ItemDataRole.UserRole
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def ask_language(parent: QWidget) -> str:
    """A BCP 47 code; empty if the user cancels."""
    dialog = LanguageDialog(parent)
    return dialog.chosen_code if dialog.exec() else ""


class LanguageDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "New project")
        self.heading.setText("Which language is the text in?")
        self.chosen_code = ""  # It outlasts the list.
        self.search = field("A name or a code, such as Turkish or pt-BR", "magnify")
        self.languages = QListWidget()
        self.languages.setAccessibleName("Languages")
        self.start = label(role="muted", wrap=True)
        self.start.setMinimumHeight(2 * self.start.fontMetrics().lineSpacing())
        self.lay_out(
            column(self.search, self.languages, self.start, grow=self.languages), "Continue"
        )
        self.resize(460, 400)
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self._list)
        self.languages.currentRowChanged.connect(self._describe)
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

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The arrows move in the list while the user types."""
        if isinstance(event, QKeyEvent) and event.key() in _LIST_KEYS:
            return QApplication.sendEvent(self.languages, event)
        return False

    def _list(self) -> None:
        self.languages.clear()
        for name, code in search(self.search.text()):
            item = QListWidgetItem(code if name == code else f"{name}  ({code})")
            item.setData(_CODE, code)
            self.languages.addItem(item)
        self.languages.setCurrentRow(0)
        self._describe()

    def _describe(self) -> None:
        self.main_action.setEnabled(bool(self.code))
        if not self.code:
            text = "Type a name in English, or a code. For a language that has none, type qaa."
        elif get_language(self.code).is_english:
            text = "It starts with the English tags, lexicon, rules and model."
        else:
            text = "It starts with the universal tags, and learns the rest from what you mark."
        self.start.setText(text)
