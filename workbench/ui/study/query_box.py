"""The box for a query. It grows while a long pattern is edited, and completes what is typed."""

from functools import partial
from typing import cast

from PySide6.QtCore import QEvent, QMimeData, QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QAbstractItemView, QCompleter, QListView, QPlainTextEdit

from workbench.features.study.index import Index
from workbench.features.study.queries.completion import MOST, Completer, Completion
from workbench.features.study.queries.grew_text import is_tree_pattern
from workbench.features.study.queries.query import Stretch
from workbench.ui.panel import Panel
from workbench.ui.widgets.controls import action, icon_button, qt_position

_PROMPT = "A word, a phrase, CQL or a tree pattern; then Enter"
_MOST_LINES, _FOLDED_LINES = 5, 2  # while it is being edited, and while the results need the room
# The box keeps its height if the focus is only lent, or if the results would move under a click.
_STAYS_OPEN = (
    Qt.FocusReason.ActiveWindowFocusReason,
    Qt.FocusReason.PopupFocusReason,
    Qt.FocusReason.MenuBarFocusReason,
    Qt.FocusReason.MouseFocusReason,
)
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
QUERY_KEYS = {
    "Down, in the query": "Go to the results",
    "Shift+Enter, in the query": "Begin a new line",
    "Tab, in the query": "Take the completion that is offered",
}


class QueryBox(QPlainTextEdit):
    entered = Signal()
    emptied = Signal()
    results_wanted = Signal()

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self.setPlaceholderText(_PROMPT)
        self.setAccessibleName(_PROMPT)
        self.setTabChangesFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(2)
        self._source: Completer | None = None
        self._most_lines = _FOLDED_LINES
        self._completing, self._start, self._was_empty = panel.worker(), 0, True
        self._options = QStringListModel(self)
        self._completer = QCompleter(self._options, self)
        self._completer.setWidget(self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setMaxVisibleItems(MOST)
        self.popup: QAbstractItemView = QListView()
        self.popup.setAccessibleName("Completions")
        self.popup.setProperty("role", "completions")
        self.popup.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.popup.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._completer.setPopup(self.popup)
        self._completer.activated.connect(self._take)
        self._clear = icon_button(action(self, "Clear the query", self._empty, "", "close-circle"))
        self._clear.setParent(self)
        self._clear.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._clear.hide()
        self.textChanged.connect(self._follow_text)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def text(self) -> str:
        """With spaces as they were typed, since a value may have one that does not break."""
        return self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")

    def setText(self, text: str) -> None:
        """Undo brings back the text before it."""
        if text != self.text():
            self._stop_completing()
            self.selectAll()
            self.insertPlainText(text)
            self.verticalScrollBar().setValue(0)
            if not self.hasFocus():
                self._fold()

    def select(self, place: Stretch) -> None:
        cursor, text = self.textCursor(), self.text()
        cursor.setPosition(qt_position(text, place[0]))
        cursor.setPosition(qt_position(text, place[1]), QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)

    def show_index(self, index: Index) -> None:
        self._source = Completer(index)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys, typing = QKeySequence.StandardKey, self.document()
            undoing = event.matches(keys.Undo) and not typing.isUndoAvailable()
            if undoing or (event.matches(keys.Redo) and not typing.isRedoAvailable()):
                return False  # They are the project's, when there is no typing to undo.
        is_key = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if is_key and cast(QKeyEvent, event).key() == Qt.Key.Key_Tab and self.popup.isVisible():
            self._take(self._options.stringList()[max(self.popup.currentIndex().row(), 0)])
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_offering, key = self.popup.isVisible(), event.key()
        if is_offering and key in _ENTER and self.popup.currentIndex().isValid():
            self._take(self.popup.currentIndex().data())
        elif is_offering and key == Qt.Key.Key_Escape:
            self._stop_completing()
        elif key in _ENTER:
            self._stop_completing()
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier or self._is_in_open_block:
                self.insertPlainText("\n")
            else:
                self.entered.emit()
        elif key == Qt.Key.Key_Down and self._leaves_by(event):
            self._stop_completing()
            self.results_wanted.emit()
        else:
            before = self.text()
            super().keyPressEvent(event)
            if self.text() != before and self._source is not None:
                self._completing.run(partial(self._source.complete, self._before), self._offer)
            elif event.key() != Qt.Key.Key_Shift:
                self._stop_completing()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._most_lines = _MOST_LINES
        self._fit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in _STAYS_OPEN:
            self._fold()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(source.text().replace("\r\n", "\n").strip("\n"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._clear.move(self.viewport().geometry().right() + 2, 1)

    @property
    def _before(self) -> str:
        units = self.text().encode("utf-16-le", "surrogatepass")
        return units[: 2 * self.textCursor().position()].decode("utf-16-le", "surrogatepass")

    @property
    def _is_in_open_block(self) -> bool:
        """Whether a block has just been opened, or a statement ended, and more is to come."""
        text, before = self.text(), self._before
        is_closed = "}" in text[len(before) :]
        return is_tree_pattern(text) and before.endswith(("{", ";")) and not is_closed

    def _leaves_by(self, event: QKeyEvent) -> bool:
        is_selecting = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        cursor = self.textCursor()
        cursor.clearSelection()
        return not is_selecting and not cursor.movePosition(QTextCursor.MoveOperation.Down)

    def _offer(self, completion: Completion) -> None:
        if not completion.options or not self.hasFocus():
            self.popup.hide()
            return
        self._start = completion.start
        self._options.setStringList(completion.options)
        place = self.cursorRect().translated(self.viewport().pos())
        place.setWidth(max(self.popup.sizeHintForColumn(0) + 24, 140))
        self._completer.complete(place)
        self.popup.setCurrentIndex(QModelIndex())  # Enter still searches, until one is chosen.

    def _take(self, option: str) -> None:
        self._stop_completing()
        end = len(self._before)
        closes_twice = option.endswith('"') and self.text()[end:].startswith('"')
        self.select((min(self._start, end), end + closes_twice))
        self.insertPlainText(option)

    def _stop_completing(self) -> None:
        self._completing.stop()
        self.popup.hide()

    def _empty(self) -> None:
        self.setText("")
        self.setFocus()

    def _follow_text(self) -> None:
        was_empty, self._was_empty = self._was_empty, self.document().isEmpty()
        self._clear.setVisible(not self._was_empty)
        if self._was_empty and not was_empty:
            self.emptied.emit()

    def _fold(self) -> None:
        self._most_lines = _FOLDED_LINES
        self.moveCursor(QTextCursor.MoveOperation.End)  # This also ends any selection.
        self._fit()
        self.verticalScrollBar().setValue(0)

    def _fit(self) -> None:
        lines = max(int(self.document().size().height()), 1)  # A plain text's height is in lines.
        policies = Qt.ScrollBarPolicy
        scrolls = lines > self._most_lines
        self.setVerticalScrollBarPolicy(
            policies.ScrollBarAlwaysOn if scrolls else policies.ScrollBarAlwaysOff
        )
        self.ensurePolished()
        margins, line = self.contentsMargins(), self.fontMetrics().lineSpacing() + 1
        frame = margins.top() + margins.bottom() + 4
        self.setFixedHeight(min(lines, self._most_lines) * line + frame)
        self._clear.setFixedSize(line + frame - 2, line + frame - 2)
        self.setViewportMargins(0, 0, self._clear.width() - 4, 0)
