"""The hits counted by two variables at once."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.wording import counted, shortened
from workbench.features.study.hits import Hits, HitSelection
from workbench.features.study.statistics.counts import (
    LETTERS,
    MOST_ROWS,
    SCALED_UP,
    UNIT_TITLES,
    CountSettings,
    Frequencies,
    Tally,
    Unit,
    bars_for,
    countable,
    frequencies,
    from_zero,
    in_a_sentence,
    partly_drawn,
    rate,
    selection_of,
)
from workbench.features.study.summary import MILLION, unanalysed
from workbench.features.study.variables.finding import find_variable
from workbench.features.study.variables.variable import Kind
from workbench.reporting.figures import Axis, Cell, Column, Figure, Grid, Series, Table

MOST_COLUMNS = 40
ALL = "All"
_MOST_SERIES, _GRID_COLUMNS, _MOST_POINTS = 4, 10, 200
_CAPTIONS = {
    Unit.HITS: "Numbers of hits",
    Unit.SHARE: "Percentages of all the hits",
    Unit.ROW_SHARE: "Percentages of each row's hits",
    Unit.COLUMN_SHARE: "Percentages of each column's hits",
    Unit.PER_MILLION: "Hits per million of the tokens searched for each cell",
}


@dataclass(frozen=True)
class RowSelection(HitSelection):
    """The lines of a row, each of whose cells has lines of its own."""

    cell: Callable[[int], HitSelection] = field(compare=False)  # by the place of its column


@dataclass(frozen=True, eq=False)
class CrossTable:
    hits: Hits
    rows: Tally
    columns: Tally
    unit: Unit

    def records(self) -> Iterator[dict[str, Any]]:
        """A pair without hits is listed if one of the two is a field, and it has tokens."""
        rows, columns = self.rows, self.columns
        lists_zeros, order = rows.of_field or columns.of_field, columns.order
        for row in rows.order.tolist():
            [counts], [words] = self._counts(np.array([row]), order)
            for place in np.flatnonzero(words if lists_zeros else counts).tolist():
                values = rows.values.values[row], columns.values.values[order[place]]
                pair = dict(zip(("value", "second_value"), values, strict=True))
                yield pair | rate(counts[place], words[place], self.hits.share_drawn)

    def table(self, most: int | None = MOST_ROWS) -> Table:
        rows, columns = self.rows.order[:most], self.columns.order[:MOST_COLUMNS]
        digits, about = self._digits, self.columns.variable.title
        headings = [
            Column(str(self.columns.cell(code)), digits, about) for code in columns.tolist()
        ]
        last = Column(ALL, digits, strong=True)
        sizes = self._with_margins(rows, columns)
        numbers = np.where(np.isnan(sizes), np.array(None), sizes).tolist()
        if self.unit is Unit.HITS:
            numbers = [[None if n is None else int(n) for n in row] for row in numbers]
        names = [*map(self.rows.cell, rows.tolist()), ALL]
        cells: list[list[Cell]] = [[name, *own] for name, own in zip(names, numbers, strict=True)]
        if self.unit is Unit.ROW_SHARE:  # Each row would end in 100, which says less than its size.
            last = Column("Hits", 0, "All the hits of the row", strong=True)
            for row, size in zip(cells, [*self.rows.counts[rows], len(self.hits)], strict=True):
                row[-1] = int(size)
        keys = [self._row(columns, (self.rows, code)) for code in rows.tolist()]
        keys.append(self._row(columns))
        headings = [Column(self.rows.variable.title), *headings, last]
        return Table(self._title, headings, cells, self._caption(len(rows), len(columns)), keys)

    def figure(self) -> Figure:
        """A trend or bars for each of a few columns, and a heat map for many."""
        rows, axis = self.rows, Axis(UNIT_TITLES[self.unit])
        is_few = len(self.columns.order) <= _MOST_SERIES
        if is_few and rows.variable.kind is Kind.NUMBER and len(rows.order) <= _MOST_POINTS:
            codes, x = rows.numbered()
            series = [
                each
                for n, (name, sizes, labels, keys) in enumerate(self._series(codes))
                for each in (
                    Series(name, x, sizes, "line", n),
                    Series("", x, sizes, "points", n, None, labels, keys),
                )
            ]
            along, axis = Axis(rows.variable.title), from_zero(axis, series)
            return Figure(self._title, along, axis, series, caption=rows.unnumbered())
        codes = rows.order[: bars_for(rows)]
        names = Axis(names=_names(rows, codes))
        if is_few:
            series = [
                Series(name, sizes, range(len(codes)), "hbars", n, None, labels, keys)
                for n, (name, sizes, labels, keys) in enumerate(self._series(codes))
            ]
            caption = partly_drawn((rows, len(codes)))
            return Figure(self._title, axis, names, series, caption=caption)
        columns = self.columns.order[:_GRID_COLUMNS]
        sizes = self._with_margins(codes, columns)[:-1, :-1]
        cells = {
            (r, c): self._cell(row, column)
            for r, row in enumerate(codes.tolist())
            for c, column in enumerate(columns.tolist())
        }
        across = Axis(self.columns.variable.title, names=_names(self.columns, columns))
        grid = Grid(sizes, axis.label, 0, cells)
        caption = partly_drawn((rows, len(codes)), (self.columns, len(columns)))
        return Figure(self._title, across, names, grid=grid, caption=caption)

    @property
    def _title(self) -> str:
        first, second = (in_a_sentence(each.variable) for each in (self.rows, self.columns))
        return f"Counts by {first} and {second}"

    @property
    def _digits(self) -> int:
        return 0 if self.unit is Unit.HITS else 1

    @functools.cached_property
    def _hits_of_pairs(self) -> "_Sums":
        return _Sums.of(self.rows.values.codes, self.columns.values.codes)

    @functools.cached_property
    def _tokens_of_groups(self) -> "_Sums":
        return _Sums.of(
            self.rows.groups.codes, self.columns.groups.codes, self.hits.tokens_searched
        )

    def _counts(self, rows: Ints, columns: Ints) -> tuple[Ints, Ints]:
        """The hits of each cell, and the tokens in which they could have been found."""
        row_groups = rows if self.rows.of_field else np.zeros_like(rows)
        column_groups = columns if self.columns.of_field else np.zeros_like(columns)
        words = self._tokens_of_groups.at(row_groups, column_groups)
        return self._hits_of_pairs.at(rows, columns), words

    def _with_margins(self, rows: Ints, columns: Ints) -> Floats:
        """The cells in the unit, and a last row and column for all. NaN has no denominator."""
        counts, words = self._counts(rows, columns)
        counts = _framed(
            counts, self.rows.counts[rows], self.columns.counts[columns], len(self.hits)
        )
        total = int(self.hits.tokens_searched.sum())
        words = _framed(words, self.rows.words[rows], self.columns.words[columns], total)
        wholes = {
            Unit.HITS: np.ones_like(counts),
            Unit.SHARE: counts[-1:, -1:] / 100,
            Unit.ROW_SHARE: counts[:, -1:] / 100,
            Unit.COLUMN_SHARE: counts[-1:, :] / 100,
            Unit.PER_MILLION: words * self.hits.share_drawn / MILLION,
        }[self.unit]
        # Where no text has both values there could be no hit, which is not a count of 0.
        has_number = (wholes > 0) & (words > 0)
        sizes: Floats = np.divide(counts, wholes, np.full(counts.shape, np.nan), where=has_number)
        return sizes

    def _series(self, rows: Ints) -> Iterator[tuple[str, Floats, list[str], list[HitSelection]]]:
        columns = self.columns.order
        sizes, (counts, _) = self._with_margins(rows, columns), self._counts(rows, columns)
        for place, name in enumerate(_names(self.columns, columns)):
            labels = [counted(count, "hit") for count in counts[:, place].tolist()]
            yield name, sizes[:-1, place], labels, [self._cell(row, columns[place]) for row in rows]

    def _cell(self, row: int, column: int) -> HitSelection:
        return selection_of(self.hits, (self.rows, row), (self.columns, column))

    def _row(self, columns: Ints, *row: tuple[Tally, int]) -> RowSelection:
        whole = selection_of(self.hits, *row)

        def cell(place: int) -> HitSelection:
            if not 0 < place <= len(columns):  # The row's name and its total stand at the ends.
                return whole
            return selection_of(self.hits, *row, (self.columns, columns[place - 1]))

        return RowSelection(whole.title, whole.pick, cell)

    def _caption(self, rows: int, columns: int) -> str:
        across = in_a_sentence(self.columns.variable)
        notes = [f"{_CAPTIONS[self.unit]}, with a column for each value of {across}."]
        for name, shown, tally in ("rows", rows, self.rows), ("columns", columns, self.columns):
            if shown < len(tally.order):
                notes.append(f"The first {shown:,} of {len(tally.order):,} {name} are shown.")
        if self.unit is Unit.PER_MILLION and self.hits.share_drawn < 1:
            notes.append(SCALED_UP)
        if left_out := unanalysed(self.hits):
            notes.append(f"{left_out}.")
        return " ".join(notes)


@dataclass(frozen=True, eq=False)
class _Sums:
    """A sum for each pair of codes that occurs. Two lemmas have too many pairs for a grid."""

    pairs: Ints
    sums: Ints

    @classmethod
    def of(cls, rows: Ints, columns: Ints, weights: Ints | None = None) -> "_Sums":
        pairs, places = np.unique(_paired(rows, columns), return_inverse=True)
        sums = np.bincount(places, weights, len(pairs)).astype(np.int64)
        return cls(np.append(pairs, np.iinfo(np.int64).max), np.append(sums, 0))

    def at(self, rows: Ints, columns: Ints) -> Ints:
        wanted = _paired(rows[:, None], columns)
        places = np.searchsorted(self.pairs, wanted)
        return np.where(self.pairs[places] == wanted, self.sums[places], 0)


def count(hits: Hits, settings: CountSettings) -> Frequencies | CrossTable:
    """Count by one variable, or cross two."""
    if settings.across is None:
        return frequencies(hits, settings.by, settings.unit)
    hits = countable(hits, settings.by, settings.across)
    rows, columns = (Tally.of(hits, find_variable(hits, n)) for n in (settings.by, settings.across))
    return CrossTable(hits, rows, columns, Unit(settings.unit or Unit.HITS))


def _paired(rows: Ints, columns: Ints) -> Ints:
    return rows.astype(np.int64) << 32 | columns


def _framed(cells: Ints, of_rows: Ints, of_columns: Ints, total: int) -> Ints:
    return np.vstack([np.column_stack([cells, of_rows]), np.append(of_columns, total)])


def _names(tally: Tally, codes: Ints) -> list[str]:
    return [shortened(str(tally.cell(code)), LETTERS) for code in codes.tolist()]
