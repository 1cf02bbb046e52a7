"""Frequencies of the hits by a variable, with their dispersion."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import Any

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.wording import counted, shortened
from workbench.features.study.hits import Hits, HitSelection
from workbench.features.study.summary import MILLION, unanalysed
from workbench.features.study.variables.finding import find_variable
from workbench.features.study.variables.variable import Kind, Values, Variable
from workbench.reporting.figures import Axis, Cell, Column, Figure, Series, Table
from workbench.services.fields import NO_VALUE, Coded, shown_value
from workbench.services.numbers import WrittenNumber

MOST_ROWS = 2_000
"""The most rows that a table has in the window or in a report."""
BARS, LETTERS = 15, 24
RATE = "rate"
"""In place of a variable's name: hits per million tokens."""
RATE_TITLE = "Hits per million tokens"
SCALED_UP = "The hits are a random sample, from which the rates are scaled up."


class Unit(StrEnum):
    HITS = "hits"
    SHARE = "share"  # of all the hits
    ROW_SHARE = "row-share"
    COLUMN_SHARE = "column-share"
    PER_MILLION = "per-million"


UNIT_TITLES = {
    Unit.HITS: "Hits",
    Unit.SHARE: "% of hits",
    Unit.ROW_SHARE: "% of the row",
    Unit.COLUMN_SHARE: "% of the column",
    Unit.PER_MILLION: RATE_TITLE,
}


@dataclass(frozen=True)
class CountSettings:
    by: str = "hit.word"
    across: str | None = None  # a second variable, whose values are the columns
    unit: str | None = None  # by default, a field alone is counted per million, and others as hits


@dataclass(frozen=True, eq=False)
class Tally:
    """The hits with each value of a variable. The arrays have an entry for each of the values."""

    hits: Hits
    variable: Variable
    values: Values  # each hit's
    groups: Coded  # of the sentences. A hit could be found in those of its own group
    counts: Ints
    words: Ints  # all the tokens in which a hit with the value could have been found
    order: Ints  # of the values that are listed

    @classmethod
    def of(cls, hits: Hits, variable: Variable) -> "Tally":
        """The most frequent values come first, unless they have an order of their own."""
        if variable.of_sentences is None:
            groups = Coded([NO_VALUE], np.zeros(len(hits.scope), np.int32))
            values = variable.of(hits)
        else:
            groups = of_sentences = variable.of_sentences(hits.index)
            values = of_sentences[hits.sentences]
        counts = values.counts()
        words = np.broadcast_to(groups.counts(hits.tokens_searched), counts.shape)
        is_listed = (counts if variable.of_sentences is None else words) > 0
        if variable.of_sentences is None and values.is_ordered and len(hits):
            is_listed |= np.array(values.values) != NO_VALUE  # An empty bin is a result too.
        order = np.flatnonzero(is_listed)
        if not values.is_ordered:
            order = order[np.argsort(-counts[order], kind="stable")]
        return cls(hits, variable, values, groups, counts, words, order)

    @property
    def of_field(self) -> bool:
        return self.variable.of_sentences is not None

    def cell(self, code: int) -> Cell:
        text, amounts = self.values.values[code], self.values.amounts
        if self.variable.kind is not Kind.NUMBER or amounts is None or np.isnan(amounts[code]):
            return shown_value(text)
        return WrittenNumber(amounts[code], text)

    def selection(self, code: int) -> HitSelection:
        return selection_of(self.hits, (self, code))

    def numbered(self) -> tuple[Ints, Floats]:
        """The listed values that are numbers, and those numbers."""
        assert self.values.amounts is not None
        codes = self.order[~np.isnan(self.values.amounts[self.order])]
        return codes, self.values.amounts[codes]

    def unnumbered(self) -> str:
        """Says how many hits a plot over the numbers leaves out, or is empty."""
        count = int(self.values.missing.sum())
        return f"Not drawn, for lack of a number: {counted(count, 'hit')}." if count else ""


@dataclass(frozen=True, eq=False)
class Frequencies:
    tally: Tally
    unit: Unit  # which is drawn

    @property
    def hits(self) -> Hits:
        return self.tally.hits

    def records(self) -> Iterator[dict[str, Any]]:
        tally = self.tally
        for code in tally.order.tolist():
            figures = rate(tally.counts[code], tally.words[code], self.hits.share_drawn)
            yield {"value": tally.values.values[code]} | figures

    def table(self, most: int | None = MOST_ROWS) -> Table:
        tally, unit = self.tally, self.unit
        codes = self._ranked[:most]
        documents, dispersion = _spread(self.hits, tally.values, tally.groups)
        tokens = Column("Tokens", 0, "All that were searched for it, punctuation included")
        numbers = {
            Column("Hits", 0, strong=unit is Unit.HITS): tally.counts,
            Column("% of hits", 1, strong=unit is Unit.SHARE): self._sizes(Unit.SHARE),
            tokens: tally.words,
            Column("Per million", 1, strong=unit is Unit.PER_MILLION): self._sizes(
                Unit.PER_MILLION
            ),
            Column("Documents", 0, "How many documents hold such a hit"): documents,
            Column("DP", 2, "Deviation of proportions"): (
                np.where(tally.counts > 0, dispersion, np.array(None))
            ),
        }
        if not tally.of_field:  # Each row would give the same number of tokens.
            del numbers[tokens]
        cells = (each[codes].tolist() for each in numbers.values())
        rows = list(zip(map(tally.cell, codes.tolist()), *cells, strict=True))
        caption = "DP is Gries's dispersion: 0 is even over the documents, and 1 is all in one."
        if self.hits.share_drawn < 1:
            caption += f" {SCALED_UP}"
        if len(rows) < len(tally.order):
            caption = f"The first {len(rows):,} of {len(tally.order):,} values. {caption}"
        if left_out := unanalysed(self.hits):
            caption += f" {left_out}."
        keys = list(map(tally.selection, codes.tolist()))
        return Table(self._title, [Column(tally.variable.title), *numbers], rows, caption, keys)

    def figure(self) -> Figure:
        """A trend over a number, and otherwise a bar for each of the table's first rows."""
        tally, sizes, axis = self.tally, self._sizes(self.unit), Axis(UNIT_TITLES[self.unit])
        is_trend = tally.variable.kind is Kind.NUMBER
        codes = tally.numbered()[0] if is_trend else self._ranked[: bars_for(tally)]
        names = [str(tally.cell(code)) for code in codes.tolist()]
        labels = [counted(count, "hit") for count in tally.counts[codes].tolist()]
        keys = list(map(tally.selection, codes[:MOST_ROWS].tolist()))
        if not is_trend:
            bars = Series("", sizes[codes], range(len(codes)), "hbars", labels=labels, keys=keys)
            names = [shortened(name, LETTERS) for name in names]
            caption = partly_drawn((tally, len(codes)))
            return Figure(self._title, axis, Axis(names=names), [bars], caption=caption)
        x, y, keys = tally.numbered()[1], sizes[codes], keys if len(keys) == len(codes) else []
        if tally.of_field:
            series = [Series("", x, y), Series("", x, y, "points", labels=labels, keys=keys)]
        else:  # A number between two bars has no hits, which a line through them would hide.
            series = [Series("", x, y, "bars", labels=labels, keys=keys)]
        along, axis = Axis(tally.variable.title), from_zero(axis, series)
        return Figure(self._title, along, axis, series, caption=tally.unnumbered())

    @property
    def _title(self) -> str:
        return f"Counts by {in_a_sentence(self.tally.variable)}"

    @property
    def _ranked(self) -> Ints:
        """The listed values by the unit that is drawn, unless they have an order of their own."""
        order = self.tally.order
        if self.tally.values.is_ordered:
            return order
        return order[np.argsort(-self._sizes(self.unit)[order], kind="stable")]

    def _sizes(self, unit: Unit) -> Ints | Floats:
        counts = self.tally.counts
        if unit is Unit.PER_MILLION:
            return counts * MILLION / np.maximum(self.tally.words, 1) / self.hits.share_drawn
        return counts if unit is Unit.HITS else 100 * counts / max(len(self.hits), 1)


def countable(hits: Hits, *names: str | None) -> Hits:
    """The hits, without those in sentences that lack what the variables read, such as tags."""
    variables = [find_variable(hits, name) for name in names if name is not None]
    reads = {part for each in variables for part in each.needs(hits.index) or each.reads}
    return hits.reading(reads) if reads else hits


def frequencies(hits: Hits, by: str, unit: str | None = None) -> Frequencies:
    """`by` is the name of a variable."""
    hits = countable(hits, by)
    tally = Tally.of(hits, find_variable(hits, by))
    chosen = Unit(unit or (Unit.PER_MILLION if tally.of_field else Unit.HITS))
    is_share = chosen in (Unit.ROW_SHARE, Unit.COLUMN_SHARE)
    return Frequencies(tally, Unit.SHARE if is_share else chosen)


def rate(count: int, words: int, share_drawn: float) -> dict[str, Any]:
    return {
        "hits": int(count),
        "words": int(words),
        "per_million": int(count) * MILLION / int(words) / share_drawn,
    }


def bars_for(tally: Tally) -> int:
    """How many of the values are drawn. Bins tell their story only together, so they get more."""
    return 2 * BARS if tally.values.is_ordered else BARS


def partly_drawn(*shown: tuple[Tally, int]) -> str:
    """A plot's caption, if it has room for only so many of a variable's values."""
    parts = [
        f"{count} of the {len(tally.order):,} values of “{tally.variable.title}”"
        for tally, count in shown
        if count < len(tally.order)
    ]
    return f"The plot shows {' and '.join(parts)}." if parts else ""


def from_zero(axis: Axis, series: list[Series]) -> Axis:
    """An axis that began at the least count would make any wavering look like a trend."""
    highest = max((np.nanmax(each.y, initial=0) for each in series), default=0)
    return replace(axis, limits=(0, float(highest) or 1))


def in_a_sentence(variable: Variable) -> str:
    """A title such as “Head word” loses its capital, but a name such as `V.lemma` keeps it."""
    return variable.title.lower() if variable.title not in variable.name else variable.title


def selection_of(hits: Hits, *cells: tuple[Tally, int]) -> HitSelection:
    """The hits that have each of these values, which are given by their codes in a tally."""
    wanted = [(tally.variable, tally.values.values[code]) for tally, code in cells]
    title = ", ".join(f"{variable.title}: {shown_value(value)}" for variable, value in wanted)
    return HitSelection(title or "All that were counted", partial(_having, hits.reads, wanted))


def _having(reads: frozenset[str], wanted: list[tuple[Variable, str]], hits: Hits) -> Hits:
    # Each variable sees all the hits, since the bins that it makes may depend on them.
    hits = hits.reading(reads)
    kept = np.ones(len(hits), np.bool_)
    for variable, value in wanted:
        kept &= variable.of(hits).having(value)
    return hits[kept]


def _spread(hits: Hits, values: Coded, groups: Coded) -> tuple[Ints, Floats]:
    """For each value, the documents that hold it, and its deviation of proportions (DP)."""
    documents, size = hits.index.fields.documents, len(values.values)
    width = max(len(documents.values), 1)
    _, cell_of = np.unique(groups.codes * np.int64(width) + documents.codes, return_inverse=True)
    group_words = groups.counts(hits.tokens_searched)[groups.codes]
    shares = np.bincount(cell_of, hits.tokens_searched)[cell_of] / np.maximum(group_words, 1)
    pairs = values.codes * np.int64(width) + documents.codes[hits.sentences]
    pairs, examples, observed = np.unique(pairs, return_index=True, return_counts=True)
    codes = pairs // width
    # Both shares add up to 1, so half their absolute differences is the sum of the excesses.
    excess = np.maximum(observed / values.counts()[codes] - shares[hits.sentences[examples]], 0)
    return np.bincount(codes, None, size), np.bincount(codes, excess, size).astype(np.float64)
