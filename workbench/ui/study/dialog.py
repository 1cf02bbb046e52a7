"""The frame of the Study workspace's dialogs."""

from PySide6.QtWidgets import QDialog, QLayout, QWidget

from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.controls import GAP, STRETCH, action, button, column, label, row


class Dialog(QDialog):
    """Its main button calls `apply`. It closes then, unless that raises a `WorkbenchError`."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.notice = Notice()
        self.finished.connect(self.deleteLater)

    def apply(self) -> None:
        raise NotImplementedError

    def lay_out(self, body: QLayout, verb: str, *extras: QWidget) -> None:
        self.confirm = button(action(self, verb, self._confirm), primary=True)
        self.confirm.setDefault(True)
        footer = row(*extras, STRETCH, button(action(self, "Cancel", self.reject)), self.confirm)
        heading = label(self.windowTitle(), "heading")
        self.setLayout(column(heading, body, self.notice, footer, grow=body, margin=2 * GAP))

    def _confirm(self) -> None:
        with self.notice.catching():
            self.apply()
            self.accept()
