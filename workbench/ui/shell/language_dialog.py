"""Asking for a new project's language."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QListWidget, QListWidgetItem, QWidget

from workbench.languages import ENGLISH, get_language
from workbench.languages.codes import search
from workbench.ui.widgets.controls import GAP, STRETCH, action, button, column, field, label, row

_CODE = Qt.ItemDataRole.UserRole
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def ask_language(parent: QWidget) -> str:
    """A BCP 47 code; empty if the user cancels."""
    dialog = LanguageDialog(parent)
    code = dialog.code if dialog.exec() else ""
    dialog.deleteLater()
    return code


class LanguageDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("New project")
        self.search = field("A name or a code, such as Turkish or pt-BR", "magnify")
        self.found = QListWidget()
        self.found.setAccessibleName("Languages")
        self.start = label(role="muted")
        self.start.setWordWrap(True)
        self.start.setMinimumHeight(2 * self.start.fontMetrics().lineSpacing())
        self._go_on = action(self, "Continue", self.accept)
        go_on = button(self._go_on, primary=True)
        go_on.setDefault(True)
        footer = row(STRETCH, button(action(self, "Cancel", self.reject)), go_on)
        heading = label("Which language is the text in?", "heading")
        parts = heading, self.search, self.found, self.start, footer
        self.setLayout(column(*parts, grow=self.found, margin=2 * GAP))
        self.resize(460, 400)
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self._list)
        self.found.currentRowChanged.connect(self._describe)
        self.found.itemDoubleClicked.connect(self.accept)
        self.search.setText(ENGLISH.name)
        self.search.selectAll()
        self.search.setFocus()

    @property
    def code(self) -> str:
        item = self.found.currentItem()
        return str(item.data(_CODE)) if item else ""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The arrows move in the list while the user types."""
        if isinstance(event, QKeyEvent) and event.key() in _LIST_KEYS:
            return QApplication.sendEvent(self.found, event)
        return False

    def _list(self) -> None:
        self.found.clear()
        for name, code in search(self.search.text()):
            item = QListWidgetItem(code if name == code else f"{name}  ({code})")
            item.setData(_CODE, code)
            self.found.addItem(item)
        self.found.setCurrentRow(0)
        self._describe()

    def _describe(self) -> None:
        self._go_on.setEnabled(bool(self.code))
        if not self.code:
            text = "Type a name in English, or a code. For a language that has none, type qaa."
        elif get_language(self.code).is_english:
            text = "It starts with the English tags, lexicon, rules and model."
        else:
            text = "It starts with the universal tags, and learns the rest from what you mark."
        self.start.setText(text)
