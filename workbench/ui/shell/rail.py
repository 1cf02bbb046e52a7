"""The strip at the window's left that switches workspaces."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton

from workbench.ui.theme import icon
from workbench.ui.widgets.controls import STRETCH, column


class Rail(QFrame):
    def __init__(self, places: Sequence[QAction], extras: Sequence[QAction]) -> None:
        super().__init__()
        self.setObjectName("rail")
        self.buttons = {place.iconText(): _button(place) for place in places}
        parts = (*self.buttons.values(), STRETCH, *map(_button, extras))
        self.setLayout(column(*parts, gap=4, margin=6))


def _button(action: QAction) -> QToolButton:
    button = QToolButton()
    button.setText(action.iconText())
    button.setToolTip(action.toolTip())
    button.setIcon(icon(action.property("icon_name"), "rail-text"))
    button.setIconSize(QSize(22, 22))
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    button.setCheckable(action.isCheckable())
    button.setAutoExclusive(action.isCheckable())
    action.toggled.connect(button.setChecked)
    button.clicked.connect(action.trigger)
    return button
