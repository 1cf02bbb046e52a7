"""Under the lines: the values of the column that is being coded, each with its key."""

import html

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.features.study.coding.columns import CodedColumn
from workbench.ui.theme import colour
from workbench.ui.widgets.controls import label, row

_DISCARD = "Delete"


class KeyBar(QWidget):
    """It wraps, however many values there are. A click on a value does what its key does."""

    key_clicked = Signal(str)
    discard_clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.keys, self.progress = label(wrap=True), label(role="muted")
        self.keys.setTextFormat(Qt.TextFormat.RichText)
        self.keys.setTextInteractionFlags(Qt.TextInteractionFlag.LinksAccessibleByMouse)
        self.keys.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.keys.linkActivated.connect(self._click)
        self.setLayout(row(self.keys, self.progress, grow=self.keys))
        self.hide()

    def show_column(self, column: CodedColumn | None) -> None:
        self.setVisible(column is not None)
        if column is not None:
            title = column.name + (f" of {column.about}" if column.about else "")
            keys = [
                *(_key(key, value) for value, key in column.keys.items()),
                _key(_DISCARD, "discard"),
            ]
            self.keys.setText(" &nbsp; ".join([f"<b>{html.escape(title)}</b>", *keys]))

    def _click(self, key: str) -> None:
        if key == _DISCARD:
            self.discard_clicked.emit()
        else:
            self.key_clicked.emit(key)


def _key(key: str, value: str) -> str:
    cap = f"background: {colour('selection').name()}; color: {colour('accent').name()}"
    text = html.escape(value).replace(" ", "&nbsp;")
    return (
        f'<a href="{key}" style="text-decoration: none; color: {colour("text").name()}">'
        f'<b style="{cap}">&nbsp;{key.capitalize()}&nbsp;</b>&nbsp;{text}</a>'
    )
