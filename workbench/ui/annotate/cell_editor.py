"""A text field that opens on the sentence, over the part of a word that it edits."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from workbench.features.annotate.typed_cells import completion
from workbench.ui.widgets.controls import qt_position
from workbench.ui.widgets.sentence_view import SentenceView

_FEWEST_LETTERS = 18
_PASSING = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)


class CellEditor(QLineEdit):
    """Enter gives the text. Esc, or a click elsewhere, closes it and changes nothing."""

    entered = Signal(str)
    closed = Signal()

    def __init__(self, sentence: SentenceView) -> None:
        super().__init__(sentence.canvas)
        self._sentence = sentence
        self._names: Sequence[str] = ()
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.hide()

    def open(self, name: str, text: str, over: QRectF, names: Sequence[str] = ()) -> None:
        """What is typed is completed to the first of the `names` that begins so."""
        self._names, room = names, self._sentence.canvas.rect()
        self.setAccessibleName(name)
        self.setPlaceholderText(name)
        self.setText(text)
        self.selectAll()
        width = self.fontMetrics().horizontalAdvance(f"{text}0000".ljust(_FEWEST_LETTERS, "0"))
        self.resize(min(width, room.width()), self.sizeHint().height())
        left = round(over.center().x() - self.width() / 2)
        top = round(over.bottom() - self.height())
        self.move(min(max(left, 0), room.width() - self.width()), max(top, 0))
        self.show()
        self._sentence.ensureWidgetVisible(self, 0, 4)
        self.setFocus()

    def finish(self) -> None:
        if not self.isHidden():
            if self.hasFocus():
                self._sentence.setFocus()
            self.hide()
            self.closed.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:  # No key works on the sentence meanwhile.
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit(self.text())
        elif event.key() == Qt.Key.Key_Escape:
            self.finish()
        else:
            super().keyPressEvent(event)
            if event.text().strip() and event.text().isprintable():
                self._complete()
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in _PASSING:
            self.finish()

    def _complete(self) -> None:
        """The rest of the name is selected, so typing on replaces it and Del removes it."""
        typed = self.text()
        end = qt_position(typed, len(typed))
        if self.cursorPosition() == end and (rest := completion(typed, self._names)):
            self.insert(rest)
            self.setSelection(end, qt_position(rest, len(rest)))
