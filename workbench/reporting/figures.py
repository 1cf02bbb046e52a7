"""Tables and figures as plain data. The window draws them and the exporters write them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

Cell: TypeAlias = str | int | float | None
Numbers: TypeAlias = Sequence[float] | NDArray[Any]


class Estimate(float):
    """A cell that sorts as its number and is shown with its confidence interval."""

    interval: Sequence[float]

    def __new__(cls, value: float, interval: Sequence[float]) -> "Estimate":
        estimate = super().__new__(cls, value)
        estimate.interval = interval
        return estimate

    def __format__(self, spec: str) -> str:
        return "{} ({:.0f}–{:.0f})".format(super().__format__(spec), *self.interval)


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
    style: Literal["line", "dashed", "points", "bars", "segments"] = "line"
    colour: str | int = 0  # a theme's colour, such as a net's name, or a place in its cycle
    band: tuple[Numbers, Numbers] | None = None  # low and high
    labels: Sequence[str] = ()  # each point's read-out
    keys: Sequence[object] = ()  # handed back when a point is clicked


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

    values: NDArray[Any]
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
    styles: Mapping[str, str] | None = None  # for the legend: what a style means in any colour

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


Sections: TypeAlias = Mapping[str, Sequence[Table | Figure | str]]
"""A report: under each heading, tables, figures and paragraphs."""


def _position(axis: Axis, value: float) -> Cell:
    return axis.names[int(value)] if value in range(len(axis.names)) else float(value)
