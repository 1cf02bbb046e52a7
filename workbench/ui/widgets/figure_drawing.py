"""A `Figure` as pyqtgraph items, for the screen and for export alike."""

import html
import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPen, QTextOption
from PySide6.QtWidgets import QGraphicsItem

from workbench.reporting.figures import Axis, Figure, Grid, Note, Series
from workbench.ui.theme import Colours, theme
from workbench.ui.widgets.figure_items import CellTexts, MarksItem, RoomyAxis, Upright
from workbench.ui.widgets.figure_legend import EndLabels, Entry, Legend
from workbench.ui.widgets.figure_marks import Curve
from workbench.ui.widgets.figure_series import SeriesDrawer, faded, placed, points_of

_PRINT_PIXELS = 12  # the size of text in print, whatever the window's
_NEARLY_LINEAR = 0.5  # decades, of a log axis
_TICK_ROOM = 60  # pixels, for the numbers and the label at the left
_NAMES_SHARE = 0.47  # the most of the width that names at either side may take


class FigureCanvas(pg.GraphicsLayoutWidget):
    def __init__(self, printed: bool = False) -> None:
        super().__init__()
        self.figure = Figure("", None, None)
        self.colours, self._printed = theme().colours, printed
        self._frame: object = None
        self.ci.setContentsMargins(3, 0, 1, 3)
        self.ci.setSpacing(0)
        # Not a PlotItem, whose unused controls take longer to build than all of this.
        self.view = self.addViewBox(row=1, col=1, enableMenu=False, enableMouse=False)
        self.view.disableAutoRange()
        self.axes = {side: RoomyAxis(side, linkView=self.view) for side in ("left", "bottom")}
        for axis, cell in zip(self.axes.values(), ((1, 0), (2, 1)), strict=True):
            axis.enableAutoSIPrefix(False)  # Only once: with a label it would rescale the ticks.
            self.addItem(axis, *cell)
        self.ci.layout.setRowStretchFactor(1, 100)
        self.ci.layout.setColumnStretchFactor(1, 100)
        self._marks = MarksItem()
        self._items: list[QGraphicsItem] = []  # all but the marks
        self._marks.setZValue(1)
        self.view.addItem(self._marks)
        self._end_labels, self._legend = EndLabels(self.view), Legend()
        self.addItem(self._legend, row=0, col=0, colspan=3)
        self.addItem(self._end_labels, row=1, col=2)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def draw(self, figure: Figure, colours: Colours) -> None:
        self.figure, self.colours = figure, colours
        while self._items:
            self.view.removeItem(self._items.pop())
        # Live curves are redrawn often, and their frame seldom changes.
        frame = figure.x, figure.y, figure.grid is None, colours, theme().zoom
        if frame != self._frame:
            self._frame = frame
            self.setBackground(colours["surface"])
            self._draw_axis("left", figure.y)  # first, since the other's label fits beside it
            self._draw_axis("bottom", figure.x)
        self.view.invertY(figure.grid is not None or any(s.horizontal for s in figure.series))
        if figure.grid is not None:
            self._draw_grid(figure.grid)
        drawer = SeriesDrawer(figure, colours, self._printed)
        self._marks.marks = [mark for series in figure.series for mark in drawer.marks(series)]
        for note in figure.notes:
            self._draw_note(note)
        self._fit_range()
        self._lead_to_labels()
        self._name_series()
        self.view.update()

    def resizeEvent(self, event: Any) -> None:
        if hasattr(self, "_legend"):  # pyqtgraph resizes itself while it is being built
            self._name_series()  # first, since the plot cannot become narrower than the names
            self._name_ticks("left", self.figure.y)
            self._name_ticks("bottom", self.figure.x)
        super().resizeEvent(event)

    def _font(self, scale: float) -> QFont:
        font = theme().font(scale)
        if self._printed:
            font.setPixelSize(round(_PRINT_PIXELS * scale))
            font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return font

    @property
    def _ink(self) -> str:
        return "text" if self._printed else "muted"

    def _draw_axis(self, side: str, axis: Axis | None) -> None:
        item = self.axes[side]
        if axis is None:
            item.hide()
            return
        item.show()
        item.setPen(QPen(self.colours["border"]))
        item.setTextPen(self.colours[self._ink])
        item.setTickPen(QPen(self.colours["faint"]))
        item.setStyle(tickFont=self._font(0.8 if axis.names else 0.88), maxTickLevel=0)
        item.setStyle(tickAlpha=50, autoReduceTextSpace=False, hideOverlappingLabels=False)
        item.setTickDensity(1.6)
        item.logMode = axis.log
        item.logTickValues = _log_ticks
        item.logTickStrings = lambda values, *_: _log_labels(values)
        item.setGrid(False if self.figure.grid is not None or axis.names else 50)
        item.setZValue(-1000)
        item.setLabel(html.escape(axis.label) or None, color=self.colours[self._ink].name())
        item.label.setFont(self._font(0.9))
        self._name_ticks(side, axis)

    def _name_ticks(self, side: str, axis: Axis | None) -> None:
        item, names = self.axes[side], list(axis.names if axis else ())
        metrics = QFontMetrics(self._font(0.8))
        widest = int(_NAMES_SHARE * self.width())
        names = [metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, widest) for name in names]
        widths = np.array([metrics.horizontalAdvance(name) for name in names])
        if side == "left":
            label = 1.3 * metrics.height() if axis and axis.label else 0
            item.setWidth(widths.max() + label + 10 if names else None)
        else:  # Crowded names take turns on up to four lines, so that each has room.
            step = (self.width() - 110) / max(len(names), 1)
            roomy = (n for n in (1, 2, 3) if (widths[n:] + widths[:-n] + 6 <= 2 * n * step).all())
            lines = next(roomy, 4)
            names = ["\n" * (place % lines) + name for place, name in enumerate(names)]
            item.setHeight(metrics.height() * (0.5 + lines) + self._wrap_label(axis))
        item.setTicks([list(enumerate(names))] if names else None)

    def _wrap_label(self, axis: Axis | None) -> float:
        """Keep the bottom axis's label within the plot's width, and return its height."""
        text, left = self.axes["bottom"].label, self.axes["left"]
        margin = left.maximumWidth() if self.figure.y and self.figure.y.names else _TICK_ROOM
        text.document().setDefaultTextOption(QTextOption(Qt.AlignmentFlag.AlignHCenter))
        text.setTextWidth(max(self.width() - margin, _TICK_ROOM))
        return text.boundingRect().height() - 6 if axis and axis.label else 0

    def _draw_grid(self, grid: Grid) -> None:
        self._draw_cells(~np.isfinite(grid.values), brush=self.colours["raised"])
        rows, columns = np.nonzero(np.isfinite(grid.values))
        values = grid.values[rows, columns].astype(np.float64)
        if not len(values):
            return
        strengths = np.abs(values) / (np.abs(values).max() or 1.0)
        # The square root keeps small values visible beside a few large ones.
        shades = 0.06 + 0.94 * np.sqrt(strengths)
        tones = ["bad" if value < 0 else "accent" for value in values]
        brushes = [faded(self.colours[t], s) for t, s in zip(tones, shades, strict=True)]
        self._draw_cells(np.isfinite(grid.values), brushes=brushes)
        if grid.digits is not None or self._printed:  # In grey, only a sign tells the two apart.
            centres = map(QPointF, columns.tolist(), rows.tolist())
            texts = (
                "−" * int(v < 0) if grid.digits is None else f"{v:.{grid.digits}f}" for v in values
            )
            inks = (self.colours["on-accent" if shade > 0.75 else "text"] for shade in shades)
            numbers = CellTexts(list(zip(centres, texts, inks, strict=True)), self._font(0.78))
            self._add(numbers, above=True)

    def _draw_cells(self, which: NDArray[np.bool_], **fill: object) -> None:
        if which.any():
            rows, columns = np.nonzero(which)
            cells = {"x": columns, "y": rows, "width": 0.94, "height": 0.92}
            self._add(pg.BarGraphItem(**cells, **fill, pen=pg.mkPen(None)))

    def _draw_note(self, note: Note) -> None:
        x, colour = placed(self.figure.x, [note.x])[0], self.colours[note.colour]
        if note.y is None:
            pen = QPen(faded(colour, 0.8), 1, Qt.PenStyle.DotLine)
            line = Upright(x, pen=pen)
            earlier = sum(isinstance(item, Upright) for item in self._items)
            text = pg.InfLineLabel(line, position=0.93 - 0.08 * (earlier % 4), color=colour)
            text.setFormat(note.text.replace("{", "{{").replace("}", "}}"))
            self._add(line, above=True)
        else:
            text = pg.TextItem(note.text, colour, anchor=note.anchor)
            text.setPos(x, placed(self.figure.y, [note.y])[0])
            self._add(text, above=True)
        text.setFont(self._font(0.88))

    def _labelled(self) -> dict[Series, tuple[float, float]]:
        """The series that are named at their ends, with their last points."""
        ends = {}
        for series in self.figure.series if self.figure.end_labels else ():
            x, y = points_of(self.figure, series)
            if series.name and len(known := np.flatnonzero(np.isfinite(x + y))):
                ends[series] = float(x[known[-1]]), float(y[known[-1]])
        return ends

    def _lead_to_labels(self) -> None:
        right = self.view.viewRange()[0][1]
        for series, (x, y) in self._labelled().items():
            pen = QPen(faded(self.colours[series.colour], 0.7), 0.6, Qt.PenStyle.DotLine)
            self._marks.marks.append(Curve(np.array([x, right]), np.array([y, y]), pen))

    def _name_series(self) -> None:
        figure, font, ink = self.figure, self._font(0.9), self.colours[self._ink]
        drawer, ends = SeriesDrawer(figure, self.colours, self._printed), self._labelled()
        keys = [
            Series(name, (), (), style, "muted") for style, name in (figure.styles or {}).items()
        ]
        if figure.grid is not None:
            keys += _grid_keys(figure.grid)
        elif not figure.end_labels:
            keys += {s.name: s for s in figure.series if s.name and s.style != "intervals"}.values()
        entries = [Entry(key.name, ink, drawer.sample(key)) for key in keys]
        self._legend.show_entries(entries, font, self.width() - 10)
        entries = [Entry(s.name, ink, drawer.sample(s), y) for s, (_, y) in ends.items()]
        self._end_labels.show_entries(entries, font, _NAMES_SHARE * self.width())

    def _add(self, item: QGraphicsItem, above: bool = False) -> None:
        item.setZValue(2 if above else 0)
        self._items.append(item)
        self.view.addItem(item)

    def _fit_range(self) -> None:
        x, y = (self._range(along) for along in "xy")
        self.view.setRange(xRange=x, yRange=y, padding=0)
        self.view.updateMatrix()  # Left until the painting, it would ask for a second one.

    def _range(self, along: str) -> tuple[float, float]:
        axis: Axis | None = getattr(self.figure, along)
        if axis and axis.limits:
            return _padded(placed(axis, axis.limits), 0.02)
        if axis and axis.names:
            return -0.55, len(axis.names) - 0.45
        parts = [getattr(mark, along) for mark in self._marks.marks]
        if axis is None:  # A diagram must leave room for its notes too.
            parts += [[v] for note in self.figure.notes if (v := getattr(note, along)) is not None]
        elif along == "x":
            parts += [placed(axis, [note.x]) for note in self.figure.notes if note.y is None]
        return _padded(np.concatenate([[], *parts]), 0.04 if axis else 0.08)


def _padded(values: NDArray[np.float64], share: float) -> tuple[float, float]:
    if not len(values := values[np.isfinite(values)]):
        return 0.0, 1.0
    low, high = float(values.min()), float(values.max())
    margin = share * (high - low) or 0.5
    return low - margin, high + margin


def _grid_keys(grid: Grid) -> list[Series]:
    if not np.isfinite(grid.values).any():
        return []
    low, high = np.nanmin(grid.values), np.nanmax(grid.values)
    above = Series(f"{grid.label}, up to {_rounded(high)}", (), (), "bars", "accent")
    return [above, *[Series(f"down to {_rounded(low)}", (), (), "bars", "bad")] * int(low < 0)]


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _log_labels(values: list[float]) -> list[str]:
    """Ticks that lie close together get the further digits that tell them apart."""
    is_close = len(values) > 1 and max(values) - min(values) < _NEARLY_LINEAR
    return [f"{10**value:,.9g}" if is_close else _rounded(10**value) for value in values]


def _log_ticks(
    low: float, high: float, pixels: float, *_: object
) -> list[tuple[None, list[float]]]:
    """The less room a decade has, the fewer ticks."""
    if 0 < high - low < _NEARLY_LINEAR:  # Too few whole digits lie there, as from 0.9 to 1.2.
        first, last = 10**low, 10**high
        unit = 10 ** math.floor(math.log10((last - first) / 2))
        step = next(unit * n for n in (1, 2, 5) if last - first <= 8 * unit * n)
        multiples = range(math.ceil(first / step), math.floor(last / step) + 1)
        return [(None, [math.log10(step * multiple) for multiple in multiples])]
    room = pixels / (high - low or 1)
    digits: tuple[float, ...] = (1, 1.5, 2, 3, 5, 7)  # These lie about evenly in a decade.
    if high - low > 0.8:
        digits = (1,) if room < 110 and high - low > 1.5 else (1, 2, 5)
    decades = range(math.floor(low), math.ceil(high) + 1)
    ticks = (decade + math.log10(digit) for decade in decades for digit in digits)
    return [(None, [tick for tick in ticks if low <= tick <= high])]
