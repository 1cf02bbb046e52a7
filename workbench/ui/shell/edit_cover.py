"""What stands in for the workspaces while a long edit runs."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from workbench.ui.theme import colour
from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.controls import STRETCH, column, row

_EXPLAIN_MILLISECONDS = 300  # A shorter edit passes unnoticed.
_INPUT = {QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress}


class EditCover(QWidget):
    """A picture of a widget that is hidden meanwhile, and so reads nothing from the project.

    It takes every key and click, and answers them with the reason.
    """

    def __init__(self) -> None:
        super().__init__()
        self.notice = Notice()
        self.notice.setMinimumWidth(420)
        self.setLayout(column(STRETCH, row(STRETCH, self.notice, STRETCH), STRETCH))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._picture, self._reason = QPixmap(), ""
        self._explain_soon = QTimer(self, singleShot=True, interval=_EXPLAIN_MILLISECONDS)
        self._explain_soon.timeout.connect(self._explain)
        self.hide()

    def cover(self, widget: QWidget, reason: str) -> None:
        self._picture, self._reason = widget.grab(), reason
        self.show()
        self.setFocus()
        widget.hide()
        self._explain_soon.start()

    def uncover(self, widget: QWidget) -> None:
        self._explain_soon.stop()
        self.notice.clear()
        self._picture = QPixmap()
        self.hide()
        widget.show()

    def event(self, event: QEvent) -> bool:
        if event.type() in _INPUT:
            self._explain()
            event.accept()
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("surface"))
            painter.setOpacity(0.3 if self.notice.text else 1)
            painter.drawPixmap(0, 0, self._picture)

    def _explain(self) -> None:
        self.notice.say(self._reason)
        self.update()
