"""The parts of a plot that pyqtgraph does not draw as we need them.

Marks are painted in pixels. pyqtgraph's own keep their size by cosmetic pens, which neither grow
with an enlarged image nor are understood by every reader of SVG.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QTransform
from PySide6.QtWidgets import QWidget

Values = NDArray[np.float64]


class RoomyAxis(pg.AxisItem):
    """With grid lines, pyqtgraph's own drops any tick label that overhangs an end."""

    def boundingRect(self) -> QRectF:
        across, up = (0, 10) if self.orientation == "left" else (25, 0)
        return QRectF(super().boundingRect()).adjusted(-across, -up, across, up)


@dataclass(frozen=True, eq=False)
class Marker(ABC):
    x: Values
    y: Values

    @abstractmethod
    def paint(self, painter: QPainter, x: Values, y: Values, on_screen: bool) -> None:
        """`x` and `y` are its points in pixels."""


@dataclass(frozen=True, eq=False)
class Curve(Marker):
    pen: QPen
    connect: str = "finite"

    def paint(self, painter: QPainter, x: Values, y: Values, on_screen: bool) -> None:
        pen = QPen(self.pen)
        pen.setCosmetic(on_screen and pen.widthF() <= 1)  # far quicker on a fine screen
        painter.strokePath(pg.arrayToQPath(x, y, self.connect), pen)


@dataclass(frozen=True, eq=False)
class Dots(Marker):
    """Each is as wide as the pen. Of those that fall on one pixel, only one is painted."""

    pen: QPen

    def paint(self, painter: QPainter, x: Values, y: Values, on_screen: bool) -> None:
        points = (x + 1j * y)[np.isfinite(x + y)]
        points = points[np.unique(points.round(), return_index=True)[1]]
        pen = QPen(self.pen)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(pen)
        painter.drawPoints(pg.functions.arrayToQPolygonF(points.real, points.imag))


@dataclass(frozen=True, eq=False)
class Band(Marker):
    """Its points are its outline."""

    tint: QColor

    def paint(self, painter: QPainter, x: Values, y: Values, on_screen: bool) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillPath(pg.arrayToQPath(x, y), self.tint)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


class Markers(pg.GraphicsObject):
    """All the marks of a plot. With an item for each, redrawing live curves stalls the window."""

    def __init__(self) -> None:
        super().__init__()
        self.marks: list[Marker] = []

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
