"""Tables and figures as plain data. The window draws them and the exporters write them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

if TYPE_CHECKING:  # The command line reads this module as it starts.
    from numpy.typing import NDArray

Cell: TypeAlias = str | int | float | None
Numbers: TypeAlias = "Sequence[float] | NDArray[Any]"
Style: TypeAlias = Literal["line", "dashed", "points", "bars", "segments", "hbars", "intervals"]
"""`hbars` and `intervals` are bars and points on their side: `y` has their places."""

COLUMN_MM, PAGE_MM = 85, 170
"""The usual widths of a figure in a journal: one column, and both."""


class Estimate(float):
    """A cell that sorts as its number, and is shown with any interval and count."""

    interval: Sequence[float]
    count: int | None
    wide = 3  # The ends of an interval so wide are shown without decimals.

    def __new__(cls, value: float, interval: Sequence[float], count: int | None = None) -> Self:
        estimate = super().__new__(cls, value)
        estimate.interval, estimate.count = interval, count
        return estimate

    def __format__(self, spec: str) -> str:
        text = super().__format__(spec)
        if self.interval:
            low, high = self.interval
            ends = ",.0f" if high - low >= self.wide else spec
            text += f" ({low:{ends}}{' to ' if low < 0 else '–'}{high:{ends}})"
        return text if self.count is None else f"{text}, n = {self.count:,}"


class Difference(Estimate):
    """An estimate that is shown with its sign."""

    def __format__(self, spec: str) -> str:
        numbers = (format(float(number), f"+z{spec}") for number in (self, *self.interval))
        return "{} ({} to {})".format(*numbers).replace("-", "−")


@dataclass(frozen=True)
class Column:
    title: str
    digits: int | None = None  # decimals of a column of numbers; `None` for text
    about: str = ""
    strong: bool = False  # shown in bold


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    keys: Sequence[object] = ()  # handed back when a row is opened

    def text(self, row: int, column: int) -> str:
        """The cell as a reader sees it."""
        cell, digits = self.rows[row][column], self.columns[column].digits
        if cell is None:
            return "–"
        return str(cell) if digits is None or isinstance(cell, str) else f"{cell:,.{digits}f}"


@dataclass(frozen=True)
class Axis:
    label: str = ""
    log: bool = False
    limits: tuple[float, float] | None = None
    names: Sequence[str] = ()  # of the positions 0, 1, 2 and so on


@dataclass(frozen=True, eq=False)
class Series:
    name: str  # for the legend; empty keeps it out
    x: Numbers
    y: Numbers
    style: Style = "line"
    colour: str | int = 0  # a theme's colour, such as a net's name, or a place in its cycle
    band: tuple[Numbers, Numbers] | None = None  # low and high
    labels: Sequence[str] = ()  # each point's read-out
    keys: Sequence[object] = ()  # handed back when a point is clicked

    @property
    def has_bars(self) -> bool:
        return self.style in ("bars", "hbars")

    @property
    def horizontal(self) -> bool:
        return self.style in ("hbars", "intervals")


@dataclass(frozen=True)
class Note:
    """Text in a figure: at a point or, without `y`, on an upright line."""

    text: str
    x: float
    y: float | None = None
    colour: str | int = "muted"
    anchor: tuple[float, float] = (0.5, 0.5)


@dataclass(frozen=True, eq=False)
class Grid:
    """A heat map. Its rows and columns are named by the figure's axes; NaN is blank."""

    values: "NDArray[Any]"
    label: str
    digits: int | None = None  # write the values in their cells
    keys: Mapping[tuple[int, int], object] | None = None  # handed back for a clicked cell


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    x: Axis | None  # `None` hides the axis, for a diagram
    y: Axis | None
    series: Sequence[Series] = ()
    grid: Grid | None = None
    notes: Sequence[Note] = ()
    caption: str = ""
    styles: Mapping[Style, str] | None = None  # for the legend: what a style means in any colour
    end_labels: bool = False  # lines are named at their ends, and not in the legend

    def data(self) -> Table:
        """The numbers that are drawn."""
        x, y = self.x or Axis(), self.y or Axis()
        rows: list[tuple[Cell, ...]]
        if self.grid is not None:
            rows = [
                (name, *(None if value != value else value for value in values))
                for name, values in zip(y.names, self.grid.values.tolist(), strict=True)
            ]
            return Table(self.title, [Column(y.label), *(Column(n, 4) for n in x.names)], rows)
        rows = [
            (
                series.name,
                _position(x, series.x[i]),
                _position(y, series.y[i]),
                *((float(edge[i]) for edge in series.band) if series.band else (None, None)),
                series.labels[i] if series.labels else None,
            )
            for series in self.series
            for i in range(len(series.x))
        ]
        numbers = [Column(name, 4) for name in (x.label or "x", y.label or "y", "low", "high")]
        return Table(self.title, [Column("series"), *numbers, Column("label")], rows)


Section: TypeAlias = Sequence[Table | Figure | str]
Sections: TypeAlias = Mapping[str, Section]
"""A report: under each heading, tables, figures and paragraphs."""


def _position(axis: Axis, value: float) -> Cell:
    return axis.names[int(value)] if value in range(len(axis.names)) else float(value)
