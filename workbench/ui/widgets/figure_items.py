"""The parts of a plot that pyqtgraph does not draw as we need them.

Marks are painted in pixels. pyqtgraph's own keep their size by cosmetic pens, which neither grow
with an enlarged image nor are understood by every reader of SVG.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QTransform
from PySide6.QtWidgets import QWidget


class RoomyAxis(pg.AxisItem):
    """With grid lines, pyqtgraph's own drops any tick label that overhangs an end."""

    def boundingRect(self) -> QRectF:
        across, up = (0, 10) if self.orientation == "left" else (25, 0)
        return QRectF(super().boundingRect()).adjusted(-across, -up, across, up)


class Curve(pg.PlotCurveItem):
    def __init__(self, x: ArrayLike, y: ArrayLike, pen: QPen, connect: str = "finite") -> None:
        # pyqtgraph would take the width of `pen` for a length in the plot's units.
        super().__init__(x, y, pen=pg.mkPen(width=pen.widthF()), connect=connect)
        self._pen = pen

    def paint(self, painter: QPainter, _: object, screen: QWidget | None = None) -> None:
        to_pixels, pen = _begin(self, painter), QPen(self._pen)
        pen.setCosmetic(screen is not None and pen.widthF() <= 1)  # far quicker on a fine screen
        painter.strokePath(to_pixels.map(self.getPath()), pen)


class Dots(Curve):
    """Each is as wide as the pen. Of those that fall on one pixel, only one is painted."""

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels = _begin(self, painter)
        x = self.xData * to_pixels.m11() + to_pixels.dx()
        y = self.yData * to_pixels.m22() + to_pixels.dy()
        points = (x + 1j * y)[np.isfinite(x + y)]
        points = points[np.unique(points.round(), return_index=True)[1]]
        pen = QPen(self._pen)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(pen)
        painter.drawPoints(pg.functions.arrayToQPolygonF(points.real, points.imag))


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
