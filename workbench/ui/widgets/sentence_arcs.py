"""Where a tree's arcs run above lines of words, and how they are painted.

A relation is written just above its dependant, so no two labels can meet, however the arcs cross
and the lines wrap. An arc between two lines runs off the one and comes in on the other, where it
bears its governor's name.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from workbench.corpus.analysis import ROOT

_MOST_HEIGHT = 9.0  # in lines of small print; deeper nesting packs the arcs closer


class Stretch(NamedTuple):
    """The level part of one arc, or of all those that join one governor to other lines."""

    line: int
    start: float  # on the side of the governor
    end: float
    height: float = 0.0  # above the line's labels


class Entry(NamedTuple):
    """Where the arcs of a governor on another line come in."""

    governor: int
    stretch: Stretch


class ArcLayout:
    """It needs only the words' places along their lines, and says how much room each line needs."""

    def __init__(
        self,
        governors: Sequence[int | None],
        centres: Sequence[float],
        lines: Sequence[int],
        edges: tuple[float, float],
        unit: float,
        name_width: Callable[[int], float],
    ) -> None:
        """`edges` are where lines begin and end, and `unit` is the height of small print."""
        self._governors, self._centres, self._lines, self.unit = governors, centres, lines, unit
        self._edges, self._name_width = edges, name_width
        self.bases: list[float] = []  # the top of each line's labels, which the caller sets
        self._stretches = self._stacked(self._flat_stretches())
        self.rooms = [0.9 * unit] * (lines[-1] + 1 if lines else 0)
        for (kind, *_), stretch in self._stretches.items():
            above = unit if kind == "in" else 0.4 * unit
            self.rooms[stretch.line] = max(self.rooms[stretch.line], stretch.height + above)

    @property
    def entries(self) -> list[Entry]:
        return [Entry(key[1], each) for key, each in self._stretches.items() if key[0] == "in"]

    def name_box(self, entry: Entry) -> QRectF:
        """Where the governor's name stands, on top of the stretch and at the edge of the line."""
        stretch, width = entry.stretch, self._name_width(entry.governor)
        left = stretch.start if stretch.start < stretch.end else stretch.start - width
        return QRectF(left, self._y(stretch) - self.unit, width, self.unit)

    def routes(self, word: int) -> list[list[QPointF]]:
        """The corners of the word's arc, in one run or two. The last ends at the word."""
        governor, x, line = self._governors[word], self._centres[word], self._lines[word]
        tip = QPointF(x, self.bases[line])
        if governor == ROOT:
            return [[QPointF(x, tip.y() - self.rooms[line] + 1), tip]]
        if governor is None or governor >= len(self._lines):
            return []
        if self._lines[governor] == line:
            over = self._stretches["over", word, 0]
            return [[*self._rising(over), QPointF(x, self._y(over)), tip]]
        leaving = self._stretches["out", governor, int(line > self._lines[governor])]
        coming = self._stretches["in", governor, line]
        return [
            [*self._rising(leaving), QPointF(leaving.end, self._y(leaving))],
            [QPointF(coming.start, self._y(coming)), QPointF(x, self._y(coming)), tip],
        ]

    def word_at(self, point: QPointF) -> int | None:
        """The dependant of the arc that passes there, if one does."""
        distances = {
            word: min(
                _distance(point, QRectF(start, end).normalized())
                for route in routes
                for start, end in itertools.pairwise(route)
            )
            for word in range(len(self._lines))
            if (routes := self.routes(word))
        }
        nearest = min(distances, key=distances.__getitem__, default=None)
        return nearest if nearest is not None and distances[nearest] <= self.unit / 4 else None

    def _y(self, stretch: Stretch) -> float:
        return round(self.bases[stretch.line] - stretch.height) + 0.5

    def _rising(self, stretch: Stretch) -> list[QPointF]:
        base = self.bases[stretch.line]
        return [QPointF(stretch.start, base), QPointF(stretch.start, self._y(stretch))]

    def _flat_stretches(self) -> dict[tuple[str, int, int], Stretch]:
        centres, lines = self._centres, self._lines
        stretches: dict[tuple[str, int, int], Stretch] = {}

        def leaving(governor: int, end: float) -> Stretch:
            # Beside the arrow that comes down to the governor itself.
            aside = 0.42 * self.unit * (1 if end > centres[governor] else -1)
            return Stretch(lines[governor], centres[governor] + aside, end)

        for word, governor in enumerate(self._governors[: len(lines)]):
            if governor is None or not 0 <= governor < len(lines):
                continue
            if lines[governor] == lines[word]:
                stretches["over", word, 0] = leaving(governor, centres[word])
                continue
            is_onwards = lines[word] > lines[governor]
            stretches["out", governor, is_onwards] = leaving(governor, self._edges[is_onwards])
            edge, key = self._edges[not is_onwards], ("in", governor, lines[word])
            inwards = 1 if centres[word] > edge else -1
            ends = [centres[word], edge + inwards * self._name_width(governor)]
            ends += [stretches[key].end] if key in stretches else []
            stretches[key] = Stretch(lines[word], edge, max(ends, key=lambda end: abs(end - edge)))
        return stretches

    def _stacked(
        self, flat: dict[tuple[str, int, int], Stretch]
    ) -> dict[tuple[str, int, int], Stretch]:
        """Each stretch lies just above the shorter ones that it overlaps."""
        below = defaultdict[int, list[tuple[float, float, float]]](list)  # left, right and top
        heights = {}
        for key, (line, start, end, _) in sorted(
            flat.items(), key=lambda item: abs(item[1].end - item[1].start)
        ):
            left, right = sorted((start, end))
            tops = (top for a, b, top in below[line] if a < right and left < b)
            heights[key] = max(tops, default=0.25) + 0.55
            below[line].append((left, right, heights[key] + 0.55 * (key[0] == "in")))
        tallest = {line: max(top for *_, top in placed) for line, placed in below.items()}
        return {
            key: each._replace(
                height=heights[key] * self.unit * min(1, _MOST_HEIGHT / tallest[each.line])
            )
            for key, each in flat.items()
        }


def paint_arc(
    painter: QPainter,
    routes: Sequence[Sequence[QPointF]],
    ink: QColor,
    unit: float,
    width: float = 1.0,
    dashed: bool = False,
) -> None:
    """Lines with rounded corners, and an arrowhead at the end of the last."""
    if not routes:
        return
    tip, size = routes[-1][-1], unit * (0.3 + 0.05 * width)
    path = QPainterPath()
    for route in routes:
        path.moveTo(route[0])
        for before, corner, after in zip(route, route[1:], route[2:], strict=False):
            path.lineTo(_towards(corner, before, unit / 3))
            path.quadTo(corner, _towards(corner, after, unit / 3))
        path.lineTo(route[-1] - QPointF(0, size / 2) if route is routes[-1] else route[-1])
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(ink, width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
    painter.drawPath(path)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    wings = (tip + QPointF(side * 0.55 * size, -size) for side in (-1, 1))
    painter.drawPolygon(QPolygonF([tip, *wings]))


def _towards(start: QPointF, goal: QPointF, most: float) -> QPointF:
    length = (goal - start).manhattanLength()
    return start + (goal - start) * min(0.5, most / length) if length else start


def _distance(point: QPointF, box: QRectF) -> float:
    x, y = point.x(), point.y()
    return max(box.left() - x, x - box.right(), box.top() - y, y - box.bottom(), 0)
