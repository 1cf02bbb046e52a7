"""The items of a plot that pyqtgraph does not draw as we need them."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter, QTransform
from PySide6.QtWidgets import QWidget

from workbench.ui.widgets.figure_marks import Mark


class RoomyAxis(pg.AxisItem):
    """With grid lines, pyqtgraph's own drops any tick label that overhangs an end."""

    def boundingRect(self) -> QRectF:
        across, up = (0, 10) if self.orientation == "left" else (25, 0)
        return QRectF(super().boundingRect()).adjusted(-across, -up, across, up)


class MarksItem(pg.GraphicsObject):
    """All the marks of a plot. With an item for each, redrawing live curves stalls the window."""

    def __init__(self) -> None:
        super().__init__()
        self.marks: list[Mark] = []

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def paint(self, painter: QPainter, _: object, screen: QWidget | None = None) -> None:
        to_pixels = _begin(self, painter)
        across, left, up, top = to_pixels.m11(), to_pixels.dx(), to_pixels.m22(), to_pixels.dy()
        for mark in self.marks:
            mark.paint(painter, mark.x * across + left, mark.y * up + top, screen is not None)


class Upright(pg.InfiniteLine):
    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels, extent = _begin(self, painter), self.viewRect()
        painter.setPen(self.pen)
        painter.drawLine(to_pixels.map(QLineF(extent.left(), 0, extent.right(), 0)))


class CellTexts(pg.GraphicsObject):
    """The numbers of a heat map. An item for each would take too long to make."""

    def __init__(self, cells: Sequence[tuple[QPointF, str, QColor]], font: QFont) -> None:
        super().__init__()
        self._cells, self._font = cells, font

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels = _begin(self, painter)
        painter.setFont(self._font)
        metrics = painter.fontMetrics()
        for centre, text, colour in self._cells:
            offset = QPointF(-metrics.horizontalAdvance(text), metrics.capHeight()) / 2
            painter.setPen(colour)
            painter.drawText(to_pixels.map(centre) + offset, text)


def _begin(item: Any, painter: QPainter) -> QTransform:
    """Make `painter` count in pixels, and return the way there from the item's units."""
    to_pixels: QTransform = item.sceneTransform()
    painter.setTransform(to_pixels.inverted()[0], combine=True)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return to_pixels
