"""A `Figure` as pyqtgraph items, for the screen and for export alike."""

import html
import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPen
from PySide6.QtWidgets import QGraphicsItem

from workbench.reporting.figures import Axis, Figure, Grid, Note, Numbers, Series
from workbench.ui.theme import Colours, theme
from workbench.ui.widgets.figure_items import (
    Band,
    CellTexts,
    Curve,
    Dots,
    Markers,
    RoomyAxis,
    Upright,
)

_SMOOTH_POINTS = 600  # Beyond this, a wide antialiased line takes seconds to draw.
_DOTTED_POINTS = 6  # A line of so few measurements shows where they are.
_SWATCHES = {"line": "━", "dashed": "╍", "points": "●", "bars": "■", "segments": "━"}


def placed(axis: Axis | None, values: Numbers) -> NDArray[np.float64]:
    """Where values lie along an axis. NaN stands for those that a log axis cannot show."""
    numbers = np.asarray(values, dtype=np.float64)
    return np.log10(np.where(numbers > 0, numbers, np.nan)) if axis and axis.log else numbers


class FigureCanvas(pg.GraphicsLayoutWidget):
    def __init__(self) -> None:
        super().__init__()
        self.figure = Figure("", None, None)
        self.colours = theme().colours
        self._frame: object = None
        self._legend_drawn: object = None
        self.ci.setContentsMargins(3, 0, 17, 3)
        self.ci.setSpacing(0)
        self._legend = self.addLabel("", row=0, col=0, colspan=2, justify="right")
        # Not a PlotItem, whose unused controls take longer to build than all of this.
        self.view = self.addViewBox(row=1, col=1, enableMenu=False, enableMouse=False)
        self.view.disableAutoRange()
        self.axes = {side: RoomyAxis(side, linkView=self.view) for side in ("left", "bottom")}
        for axis, cell in zip(self.axes.values(), ((1, 0), (2, 1)), strict=True):
            axis.enableAutoSIPrefix(False)  # Only once: with a label it would rescale the ticks.
            self.addItem(axis, *cell)
        self.ci.layout.setRowStretchFactor(1, 100)
        self.ci.layout.setColumnStretchFactor(1, 100)
        self._marks = Markers()
        self._items: list[QGraphicsItem] = []  # all but the marks
        self._marks.setZValue(1)
        self.view.addItem(self._marks)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def draw(self, figure: Figure, colours: Colours) -> None:
        self.figure, self.colours = figure, colours
        self._marks.marks.clear()
        while self._items:
            self.view.removeItem(self._items.pop())
        # Live curves are redrawn often, and their frame seldom changes.
        frame = figure.x, figure.y, figure.grid is None, colours, theme().zoom
        if frame != self._frame:
            self._frame = frame
            self.setBackground(colours["surface"])
            self._draw_axis("bottom", figure.x)
            self._draw_axis("left", figure.y)
            self.view.invertY(figure.grid is not None)
        if figure.grid is not None:
            self._draw_grid(figure.grid)
        bars = [series for series in figure.series if series.style == "bars"]
        for series in figure.series:
            if series.style == "bars":
                self._draw_bars(series, bars.index(series), len(bars))
            elif len(series.x):
                self._draw_series(series)
        for note in figure.notes:
            self._draw_note(note)
        self._draw_legend()
        self._fit_range()
        self.view.update()

    def resizeEvent(self, event: Any) -> None:
        if hasattr(self, "view"):  # pyqtgraph resizes itself while it is being built
            self._draw_legend()  # first, since the plot cannot become narrower than it
            self._name_ticks("bottom", self.figure.x)
        super().resizeEvent(event)

    def _draw_axis(self, side: str, axis: Axis | None) -> None:
        item = self.axes[side]
        if axis is None:
            item.hide()
            return
        item.show()
        item.setPen(_pen(self.colours["border"]))
        item.setTextPen(self.colours["muted"])
        item.setTickPen(_pen(self.colours["faint"]))
        item.setStyle(tickFont=theme().font(0.8 if axis.names else 0.88), maxTickLevel=0)
        item.setStyle(tickAlpha=50, hideOverlappingLabels=False)
        item.setTickDensity(1.6)
        item.logMode = axis.log
        item.logTickValues = _log_ticks
        item.logTickStrings = lambda values, *_: [_rounded(10**value) for value in values]
        item.setGrid(False if self.figure.grid is not None or axis.names else 50)
        item.setZValue(-1000)
        item.setLabel(html.escape(axis.label) or None, color=self.colours["muted"].name())
        item.label.setFont(theme().font(0.9))
        self._name_ticks(side, axis)

    def _name_ticks(self, side: str, axis: Axis | None) -> None:
        item, names = self.axes[side], list(axis.names if axis else ())
        metrics = QFontMetrics(theme().font(0.8))
        widths = np.array([metrics.horizontalAdvance(name) for name in names])
        if side == "left":
            item.setWidth(widths.max() + 2 * metrics.height() if names else None)
        else:  # Crowded names take turns on up to four lines, so that each has room.
            step = (self.width() - 110) / max(len(names), 1)
            roomy = (n for n in (1, 2, 3) if (widths[n:] + widths[:-n] + 6 <= 2 * n * step).all())
            lines = next(roomy, 4)
            names = ["\n" * (place % lines) + name for place, name in enumerate(names)]
            item.setHeight(metrics.height() * (1.8 + lines))
        item.setTicks([list(enumerate(names))] if names else None)

    def _draw_series(self, series: Series) -> None:
        x, y = placed(self.figure.x, series.x), placed(self.figure.y, series.y)
        colour = self.colours[series.colour]
        if series.band is not None:
            self._draw_band(series, x)
        if series.style == "points" or len(x) == 1:
            size = 7 if len(x) < 200 else 4.5
            brush = _faded(colour, 0.9 if len(x) < 200 else 0.55)
            self._marks.marks.append(Dots(x, y, _pen(brush, size)))
            return
        smooth = len(x) <= _SMOOTH_POINTS
        style = Qt.PenStyle.DashLine if series.style == "dashed" else Qt.PenStyle.SolidLine
        pen = _pen(colour, 1.8 if smooth and series.style == "line" else 1, style)
        connect = "pairs" if series.style == "segments" else "finite"
        self._marks.marks.append(Curve(x, y, pen, connect))
        if series.style == "line" and series.keys and len(x) <= _DOTTED_POINTS:
            self._marks.marks.append(Dots(x, y, _pen(colour, 6)))

    def _draw_band(self, series: Series, x: NDArray[np.float64]) -> None:
        assert series.band is not None
        low, high = (placed(self.figure.y, edge) for edge in series.band)
        if series.style in ("points", "bars"):
            ends = np.repeat(x, 2), np.column_stack([low, high]).ravel()
            pen = _pen(self.colours["text" if series.style == "bars" else series.colour])
            self._marks.marks.append(Curve(*ends, pen, "pairs"))
        else:
            x, low, high = np.array([x, low, high])[:, np.isfinite(x + low + high)]
            outline = np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]])
            # Many bands are each fainter, or together they would hide the lines.
            bands = sum(other.band is not None for other in self.figure.series)
            tint = _faded(self.colours[series.colour], min(0.18, 0.35 / bands))
            self._marks.marks.append(Band(*outline, tint))

    def _draw_bars(self, series: Series, place: int, count: int) -> None:
        if not len(series.x):
            return
        x = placed(self.figure.x, series.x)
        width = 0.8 * float(np.diff(np.unique(x)).min(initial=1.0)) / count
        x = x + (place - (count - 1) / 2) * width
        heights, brush = placed(self.figure.y, series.y), self.colours[series.colour]
        bars = pg.BarGraphItem(
            x=x, height=np.nan_to_num(heights), width=width, brush=brush, pen=pg.mkPen(None)
        )
        self._add(bars)
        if series.band is not None:
            self._draw_band(series, x)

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
        brushes = [_faded(self.colours[t], s) for t, s in zip(tones, shades, strict=True)]
        self._draw_cells(np.isfinite(grid.values), brushes=brushes)
        if grid.digits is not None:
            centres = map(QPointF, columns.tolist(), rows.tolist())
            texts = (f"{value:.{grid.digits}f}" for value in values)
            inks = (self.colours["on-accent" if shade > 0.75 else "text"] for shade in shades)
            numbers = CellTexts(list(zip(centres, texts, inks, strict=True)), theme().font(0.78))
            self._add(numbers, above=True)

    def _draw_cells(self, which: NDArray[np.bool_], **fill: object) -> None:
        if which.any():
            rows, columns = np.nonzero(which)
            cells = {"x": columns, "y": rows, "width": 0.94, "height": 0.92}
            self._add(pg.BarGraphItem(**cells, **fill, pen=pg.mkPen(None)))

    def _draw_note(self, note: Note) -> None:
        x, colour = placed(self.figure.x, [note.x])[0], self.colours[note.colour]
        if note.y is None:
            pen = _pen(_faded(colour, 0.6), style=Qt.PenStyle.DotLine)
            line = Upright(x, pen=pen)
            earlier = sum(isinstance(item, Upright) for item in self._items)
            text = pg.InfLineLabel(line, position=0.93 - 0.08 * (earlier % 4), color=colour)
            text.setFormat(note.text.replace("{", "{{").replace("}", "}}"))
            self._add(line, above=True)
        else:
            text = pg.TextItem(note.text, colour, anchor=note.anchor)
            text.setPos(x, placed(self.figure.y, [note.y])[0])
            self._add(text, above=True)
        text.setFont(theme().font(0.88))

    def _draw_legend(self) -> None:
        entries = {s.name: (_SWATCHES[s.style], s.colour) for s in self.figure.series if s.name}
        styles = {name: (_SWATCHES[s], "muted") for s, name in (self.figure.styles or {}).items()}
        if (grid := self.figure.grid) is not None and np.isfinite(grid.values).any():
            low, high = np.nanmin(grid.values), np.nanmax(grid.values)
            entries = {f"{grid.label}, up to {_rounded(high)}": ("■", "accent")}
            entries |= {f"down to {_rounded(low)}": ("■", "bad")} if low < 0 else {}
        metrics, lines, used = QFontMetrics(theme().font(0.9)), [""], 0
        for name, (swatch, tone) in (styles | entries).items():
            name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, max(self.width() - 70, 80))
            width = metrics.horizontalAdvance(f"{swatch} {name}     ")
            if used and used + width > self.width() - 30:
                lines, used = [*lines, ""], 0
            mark = f'<span style="color:{self.colours[tone].name()}">{swatch}</span>'
            lines[-1] += f"&nbsp;&nbsp;&nbsp;{mark}&nbsp;{html.escape(name)}"
            used += width
        if (legend := (lines, bool(entries), self._frame)) != self._legend_drawn:
            self._legend_drawn = legend
            self._legend.item.setFont(theme().font(0.9))
            self._legend.setText("<br>".join(lines), color=self.colours["muted"])
            self._legend.setMaximumHeight(self._legend.itemRect().height() if entries else 10)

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
        bars = (item for item in self._items if isinstance(item, pg.BarGraphItem))
        parts += [item.dataBounds("xy".index(along)) for item in bars]
        if axis is None:  # A diagram must leave room for its notes too.
            parts += [[v] for note in self.figure.notes if (v := getattr(note, along)) is not None]
        return _padded(np.concatenate([[], *parts]), 0.04 if axis else 0.08)


def _padded(values: NDArray[np.float64], share: float) -> tuple[float, float]:
    if not len(values := values[np.isfinite(values)]):
        return 0.0, 1.0
    low, high = float(values.min()), float(values.max())
    margin = share * (high - low) or 0.5
    return low - margin, high + margin


def _pen(colour: QColor, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    return QPen(colour, width, style)


def _faded(colour: QColor, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _log_ticks(low: float, high: float, *_: object) -> list[tuple[None, list[float]]]:
    """The wider the range, the fewer ticks in each decade."""
    digits = (1,) if high - low > 3 else (1, 2, 5) if high - low > 0.8 else range(1, 10)
    decades = range(math.floor(low), math.ceil(high) + 1)
    ticks = (decade + math.log10(digit) for decade in decades for digit in digits)
    return [(None, [tick for tick in ticks if low <= tick <= high])]
