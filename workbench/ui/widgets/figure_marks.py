"""The lines, dots and bars of a plot.

They are painted in pixels. pyqtgraph's own keep their size by cosmetic pens, which neither grow
with an enlarged image nor are understood by every reader of SVG.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

Coordinates = NDArray[np.float64]

_SHAPES = ((12, 0), (4, 45), (3, 270), (4, 0), (3, 90))  # corners, and the first one's angle
_HATCHES = ((), (), (45,), (0,), (135,), (45, 135), (90,), (0, 90), (20,))  # in degrees
_HATCH_GAP = 3.0


@dataclass(frozen=True, eq=False)
class Mark(ABC):
    x: Coordinates
    y: Coordinates

    @abstractmethod
    def paint(self, painter: QPainter, x: Coordinates, y: Coordinates, on_screen: bool) -> None:
        """`x` and `y` are its points in pixels."""


@dataclass(frozen=True, eq=False)
class Curve(Mark):
    pen: QPen
    connect: str = "finite"

    def paint(self, painter: QPainter, x: Coordinates, y: Coordinates, on_screen: bool) -> None:
        pen = QPen(self.pen)
        pen.setCosmetic(on_screen and pen.widthF() <= 1)  # far quicker on a fine screen
        painter.strokePath(pg.arrayToQPath(x, y, self.connect), pen)


@dataclass(frozen=True, eq=False)
class Dots(Mark):
    """Of those that fall on one pixel, only one is painted."""

    colour: QColor
    size: float
    pattern: int = 0  # 0 is a disc; the others are polygons, hollow and filled in turn

    def paint(self, painter: QPainter, x: Coordinates, y: Coordinates, on_screen: bool) -> None:
        points = (x + 1j * y)[np.isfinite(x + y)]
        points = points[np.unique(points.round(), return_index=True)[1]]
        if not self.pattern:
            painter.setPen(QPen(self.colour, self.size, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints(pg.functions.arrayToQPolygonF(points.real, points.imag))
            return
        corners, first = _SHAPES[self.pattern % len(_SHAPES)]
        angles = np.radians(first + np.arange(corners) * 360 / corners)
        outline = self.size * (0.38 + 0.7 / corners) * np.exp(1j * angles)
        shape = QPolygonF([QPointF(corner.real, corner.imag) for corner in outline])
        painter.setPen(QPen(self.colour, 0.9))
        painter.setBrush(QColor("white") if self.pattern % 2 else self.colour)
        for point in points:
            painter.drawPolygon(shape.translated(point.real, point.imag))


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """Its points are its outline."""

    tint: QColor

    def paint(self, painter: QPainter, x: Coordinates, y: Coordinates, on_screen: bool) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not on_screen)
        painter.fillPath(pg.arrayToQPath(x, y), self.tint)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Each pair of its points is two opposite corners of a bar."""

    colour: QColor
    pattern: int = 0  # 0 is filled and 1 hollow; the others are hatched

    def paint(self, painter: QPainter, x: Coordinates, y: Coordinates, on_screen: bool) -> None:
        corners = list(map(QPointF, x.tolist(), y.tolist()))
        for first, second in zip(corners[::2], corners[1::2], strict=True):
            bar = QRectF(first, second).normalized()
            painter.setPen(QPen(self.colour, 0.6))
            painter.setBrush(QColor("white") if self.pattern else self.colour)
            painter.drawRect(bar)
            for angle in _HATCHES[self.pattern % len(_HATCHES)]:
                _hatch(painter, bar, angle)


def _hatch(painter: QPainter, bar: QRectF, angle: float) -> None:
    """Qt's own patterns are bitmaps, which blur in a drawing and vanish at 300 dpi."""
    reach = (bar.width() + bar.height()) / 2
    painter.save()
    painter.setClipRect(bar, Qt.ClipOperation.IntersectClip)
    painter.translate(bar.center())
    painter.rotate(-angle)
    painter.drawLines(
        [QLineF(-reach, at, reach, at) for at in np.arange(-reach, reach, _HATCH_GAP)]
    )
    painter.restore()
