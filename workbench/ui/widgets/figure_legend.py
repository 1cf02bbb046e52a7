"""What names a plot's series: a legend above it, or a label at the end of each line."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from workbench.ui.widgets.figure_marks import Coordinates, Mark

_SAMPLE, _GAP = 16, 4  # pixels


class Entry(NamedTuple):
    name: str
    ink: QColor
    sample: Sequence[Mark]  # in a square from 0 to 1
    y: float = 0.0  # where its line ends


class _Names(pg.GraphicsWidget):
    def __init__(self) -> None:
        super().__init__()
        self._entries: Sequence[Entry] = ()
        self._font = QFont()

    def _keep(self, entries: Sequence[Entry], font: QFont, widest: float) -> list[float]:
        """Returns the entries' widths, after shortening any name that is wider than `widest`."""
        metrics, middle = QFontMetricsF(font), Qt.TextElideMode.ElideMiddle
        self._entries = [
            e._replace(name=metrics.elidedText(e.name, middle, widest)) for e in entries
        ]
        self._font, self._line = font, metrics.height()
        self.update()
        return [_SAMPLE + _GAP + metrics.horizontalAdvance(e.name) for e in self._entries]

    def _paint_entry(self, painter: QPainter, entry: Entry, left: float, top: float) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for mark in entry.sample:
            mark.paint(painter, left + mark.x * _SAMPLE, top + mark.y * self._line, False)
        painter.setFont(self._font)
        painter.setPen(entry.ink)
        baseline = top + QFontMetricsF(self._font).ascent()
        painter.drawText(QPointF(left + _SAMPLE + _GAP, baseline), entry.name)


class Legend(_Names):
    def show_entries(self, entries: Sequence[Entry], font: QFont, width: float) -> None:
        """They flow over as many lines of this `width` as they need."""
        self._corners, left, top = [], 0.0, 0.0
        for needed in self._keep(entries, font, width - _SAMPLE - _GAP):
            if left and left + needed > width:
                left, top = 0.0, top + self._line
            self._corners.append((left, top))
            left += needed + 2 * _GAP
        self.setFixedHeight(top + self._line + _GAP if entries else 10)

    def paint(self, painter: QPainter, *_: Any) -> None:
        for place, entry in enumerate(self._entries):
            self._paint_entry(painter, entry, *self._corners[place])


class EndLabels(_Names):
    """It stands at the right of `view`. Labels that would overlap are moved apart."""

    def __init__(self, view: pg.ViewBox) -> None:
        super().__init__()
        self._view = view

    def show_entries(self, entries: Sequence[Entry], font: QFont, width: float) -> None:
        self.setFixedWidth(max(self._keep(entries, font, width), default=0) + _SAMPLE)

    def boundingRect(self) -> QRectF:
        return QRectF(self.rect()).adjusted(0, -10, 0, 30)

    def paint(self, painter: QPainter, *_: Any) -> None:
        if not self._entries:
            return
        ends = np.array(
            [self._view.mapFromViewToItem(self, QPointF(0, e.y)).y() for e in self._entries]
        )
        middles = moved_apart(ends, 0.9 * self._line, self.height())
        for entry, end, middle in zip(self._entries, ends, middles, strict=True):
            self._paint_entry(painter, entry, _SAMPLE - _GAP, middle - self._line / 2)
            painter.setPen(QPen(entry.ink, 0.6))
            painter.drawLine(QLineF(0, end, _SAMPLE - _GAP, middle))


def moved_apart(wanted: Coordinates, gap: float, room: float) -> Coordinates:
    """The places nearest to `wanted`, from 0 to `room` if they fit, that are `gap` apart."""
    order, steps = np.argsort(wanted, kind="stable"), gap * np.arange(len(wanted))
    # Less their steps, they need only be in order: each run that is not shares its mean.
    runs: list[list[float]] = []
    for place in wanted[order] - steps:
        runs.append([place])
        while len(runs) > 1 and np.mean(runs[-2]) > np.mean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    level = np.concatenate([[np.mean(run)] * len(run) for run in runs])
    result: Coordinates = (np.maximum(np.minimum(level, room - steps[-1]), 0) + steps)[
        np.argsort(order)
    ]
    return result
