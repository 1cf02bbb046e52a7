"""A figure's series as marks. In print each colour also has a pattern, for greyscale."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

from workbench.reporting.figures import Axis, Figure, Numbers, Series
from workbench.ui.theme import Colours
from workbench.ui.widgets.figure_marks import Band, Bars, Coordinates, Curve, Dots, Mark

_SMOOTH_POINTS = 600  # Beyond this, a wide antialiased line takes seconds to draw.
_DOTTED_POINTS = 6  # A line of so few measurements shows where they are.
_SHAPES_ON_A_LINE = 4


def placed(axis: Axis | None, values: Numbers) -> Coordinates:
    """Where values lie along an axis. NaN stands for those that a log axis cannot show."""
    numbers = np.asarray(values, dtype=np.float64)
    return np.log10(np.where(numbers > 0, numbers, np.nan)) if axis and axis.log else numbers


def points_of(figure: Figure, series: Series) -> tuple[Coordinates, Coordinates]:
    """Where its points are drawn. The bars of several series stand side by side."""
    x, y = placed(figure.x, series.x), placed(figure.y, series.y)
    if not series.has_bars:
        return x, y
    bars = [other for other in figure.series if other.has_bars]
    shift = (bars.index(series) - (len(bars) - 1) / 2) * bar_width(figure)
    return (x, y + shift) if series.horizontal else (x + shift, y)


def bar_width(figure: Figure) -> float:
    places = [
        placed(figure.y, series.y) if series.horizontal else placed(figure.x, series.x)
        for series in figure.series
        if series.has_bars
    ]
    return 0.8 * float(np.diff(np.unique(np.concatenate(places))).min(initial=1.0)) / len(places)


def faded(colour: QColor, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@dataclass(frozen=True)
class SeriesDrawer:
    figure: Figure
    colours: Colours
    printed: bool

    def marks(self, series: Series) -> list[Mark]:
        x, y = points_of(self.figure, series)
        if not len(x):
            return []
        if series.has_bars:
            return [self._bars(series, x, y), *self._whiskers(series, x, y)]
        if series.style in ("points", "intervals") or len(x) == 1:
            size, opacity = (7, 0.9) if len(x) < 200 else (4.5, 0.55)
            return [*self._whiskers(series, x, y), self._dots(series, x, y, size, opacity)]
        marks = [*self._band(series, x), self._line(series, x, y)]
        if series.style == "line" and series.keys and len(x) <= _DOTTED_POINTS:
            marks.append(self._dots(series, x, y))
        elif self._has_shapes(series):
            some = _spread_along(x, self._pattern(series))
            marks.append(self._dots(series, x[some], y[some]))
        return marks

    def sample(self, series: Series) -> list[Mark]:
        """Its look for a legend, in a square from 0 to 1."""
        ends, middle = np.array([0.0, 1.0]), np.array([0.5])
        if series.has_bars:
            corners = np.array([0.2, 0.85])
            return [Bars(corners, corners, self.colours[series.colour], self._pattern(series))]
        dot = self._dots(series, middle, middle)
        if series.style in ("points", "intervals"):
            return [dot]
        return [self._line(series, ends, middle.repeat(2)), *[dot] * self._has_shapes(series)]

    def _pattern(self, series: Series) -> int:
        """In print, the place of its colour among those of the named series.

        The colours are sorted, so that figures of the same nets give each the same marker.
        """
        named = {other.colour for other in self.figure.series if other.name}
        tones = sorted(named, key=lambda tone: (isinstance(tone, str), tone))
        return tones.index(series.colour) if self.printed and series.colour in tones else 0

    def _has_shapes(self, series: Series) -> bool:
        lines = {s.colour for s in self.figure.series if s.name and s.style == "line"}
        return self.printed and len(lines) > 1 and series.colour in lines

    def _dots(
        self, series: Series, x: Coordinates, y: Coordinates, size: float = 6, opacity: float = 1
    ) -> Dots:
        colour = faded(self.colours[series.colour], opacity)
        return Dots(x, y, colour, size * (0.8 if self.printed else 1), self._pattern(series))

    def _line(self, series: Series, x: Coordinates, y: Coordinates) -> Curve:
        wide = len(x) <= _SMOOTH_POINTS and series.style == "line"
        width = (1.3 if self.printed else 1.8) if wide else 1
        style = Qt.PenStyle.DashLine if series.style == "dashed" else Qt.PenStyle.SolidLine
        connect = "pairs" if series.style == "segments" else "finite"
        return Curve(x, y, QPen(self.colours[series.colour], width, style), connect)

    def _band(self, series: Series, x: Coordinates) -> list[Mark]:
        if series.band is None:
            return []
        low, high = (placed(self.figure.y, edge) for edge in series.band)
        x, low, high = np.array([x, low, high])[:, np.isfinite(x + low + high)]
        # Many bands are each fainter, or together they would hide the lines.
        bands = sum(other.band is not None for other in self.figure.series)
        tint = faded(self.colours[series.colour], min(0.18, 0.6 / bands))
        return [Band(np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]]), tint)]

    def _whiskers(self, series: Series, x: Coordinates, y: Coordinates) -> list[Mark]:
        if series.band is None:
            return []
        axis = self.figure.x if series.horizontal else self.figure.y
        ends = np.column_stack([placed(axis, edge) for edge in series.band]).ravel()
        points = (ends, y.repeat(2)) if series.horizontal else (x.repeat(2), ends)
        colour = self.colours["text" if series.has_bars else series.colour]
        width = 1.8 if series.style == "intervals" else 0.7 if self.printed else 1
        return [Curve(*points, QPen(colour, width), "pairs")]

    def _bars(self, series: Series, x: Coordinates, y: Coordinates) -> Bars:
        places, lengths = (y, x) if series.horizontal else (x, y)
        half = 0.45 * bar_width(self.figure)
        sides = np.column_stack([places - half, places + half]).ravel()
        ends = np.column_stack([np.zeros(len(lengths)), np.nan_to_num(lengths)]).ravel()
        x, y = (ends, sides) if series.horizontal else (sides, ends)
        return Bars(x, y, self.colours[series.colour], self._pattern(series))


def _spread_along(x: Coordinates, pattern: int) -> list[int]:
    """A few evenly spaced points of a line, which start further on for each pattern."""
    shares = (np.arange(_SHAPES_ON_A_LINE) + 1 - pattern * 0.37 % 1) / _SHAPES_ON_A_LINE
    wanted = np.nanmin(x) + shares * (np.nanmax(x) - np.nanmin(x))
    return [int(np.nanargmin(np.abs(x - place))) for place in wanted]
