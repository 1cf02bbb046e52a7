"""A label and a drop-down that give way where room is short, and end their text with “…”."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QLabel, QStyle, QStyleOptionComboBox, QStylePainter

_LEAST_CHARACTERS, _MOST_CHARACTERS = 13, 32  # of a drop-down, with its arrow
_RIGHT = Qt.TextElideMode.ElideRight


class ElidingLabel(QLabel):
    def minimumSizeHint(self) -> QSize:
        return QSize(1, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        room, metrics = self.contentsRect(), self.fontMetrics()
        if self.sizeHint().width() <= self.width():
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            text = metrics.elidedText(self.text(), _RIGHT, room.width())
            painter.drawText(room, self.alignment(), text)


class DropDown(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keys where they were.
        self.setMaxVisibleItems(20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)

    def sizeHint(self) -> QSize:
        return self._at_most(_MOST_CHARACTERS)

    def minimumSizeHint(self) -> QSize:
        return self._at_most(_LEAST_CHARACTERS)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(super().sizeHint().width(), self.window().width()))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        option, whole = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        field = QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(whole, option, field, self).width()
        option.currentText = self.fontMetrics().elidedText(self.currentText(), _RIGHT, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(whole, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def _at_most(self, characters: int) -> QSize:
        size = super().sizeHint()
        size.setWidth(min(size.width(), characters * self.fontMetrics().averageCharWidth()))
        return size
