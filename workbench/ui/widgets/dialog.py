"""The frame of every dialog: a heading, a body, a notice, and buttons to go ahead or cancel."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QDialog, QLayout, QWidget

from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.controls import GAP, STRETCH, action, button, column, label, row


class Dialog(QDialog):
    """It is deleted once it has closed."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.heading, self.notice = label(title, "heading", elide=True), Notice()
        self.finished.connect(self.deleteLater)

    def apply(self) -> None:
        """Do what the user has chosen, or raise a `WorkbenchError`, which keeps the dialog open."""

    def proceed(self) -> None:
        """What the main button does. A dialog with work on a worker closes when that ends."""
        with self.notice.catching():
            self.apply()
            self.accept()

    def event(self, event: QEvent) -> bool:
        """It grows to hold a notice of several lines, for which Qt would squeeze the fields."""
        if event.type() == QEvent.Type.LayoutRequest and (layout := self.layout()):
            needed = layout.totalMinimumHeightForWidth(self.width())
            if self.isVisible() and needed > self.height():
                self.resize(self.width(), needed)
        return super().event(event)

    def lay_out(self, body: QLayout, verb: str, *extras: QWidget, cancel: str = "Cancel") -> None:
        """`verb` names the main button. The notice goes under the body, unless the body has it."""
        self.main_action = action(self, verb, self.proceed, "Ctrl+Return")
        self.main_button = button(self.main_action, primary=True)
        self.main_button.setDefault(True)
        self.cancel_button = button(action(self, cancel, self.reject))
        footer = row(*extras, STRETCH, self.cancel_button, self.main_button)
        notice = [self.notice] if body.indexOf(self.notice) < 0 else []
        self.setLayout(column(self.heading, body, *notice, footer, grow=body, margin=2 * GAP))
