"""The words that a CQL query names. The hits are found first, and then divided among its parts."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Ints, Mask
from workbench.features.study.queries import query as q
from workbench.features.study.queries.joins import Joins, keys, unpacked


class Division:
    """`parts` gathers each name's position in each hit. A name that takes no part keeps -1."""

    def __init__(
        self,
        joins: Joins,
        head_of: Callable[[q.Region, Ints], Ints],
        pattern: q.Pattern,
        hits: Ints,
    ) -> None:
        self._joins, self._head_of = joins, head_of
        self.parts = {name: np.full(len(hits), -1) for name in q.names_in(pattern)}
        self._divide(pattern, np.arange(len(hits)), *unpacked(hits))

    def _divide(self, pattern: q.Pattern, rows: Ints, starts: Ints, ends: Ints) -> None:
        """The pattern is known to match each of these stretches. A later name overrules."""
        if not len(rows) or not q.names_in(pattern):
            return
        match pattern:
            case q.Word():
                self._name(pattern.names, rows, starts)
            case q.RegionEdge(region, closing):
                self._name(region.names, rows, starts - closing)
            case q.Region(content=content):
                if pattern.names:
                    self._name(pattern.names, rows, self._head_of(pattern, keys(starts, ends)))
                if content is not None:
                    self._divide(content, rows, starts, ends)
            case q.Either(options):
                for option in options:
                    fits = self._fills(option, starts, ends)
                    self._divide(option, rows[fits], starts[fits], ends[fits])
                    rows, starts, ends = rows[~fits], starts[~fits], ends[~fits]
            case q.Chain(parts):
                self._divide_chain(parts, rows, starts, ends)
            case q.Repeat(inner, least, most):  # As in CQP, a name is for the last repetition.
                earlier = replace(pattern, least=max(least - 1, 0), most=most - 1)
                rows, starts, ends = (each[starts < ends] for each in (rows, starts, ends))
                reached = self._reached(earlier, keys(np.arange(len(rows)), starts), ends, 1)
                self._divide(inner, rows, self._last_start(inner, reached, ends), ends)
            case q.Filter():
                self._divide(pattern.pattern, rows, starts, ends)
                if not pattern.negated and q.names_in(pattern.other):
                    self._divide(pattern.other, rows, *self._partners(pattern, starts, ends))

    def _divide_chain(
        self, parts: tuple[q.Pattern, ...], rows: Ints, starts: Ints, ends: Ints
    ) -> None:
        """Where there is a choice, the earlier parts take as much as they can."""
        reached = [keys(np.arange(len(rows)), starts)]
        for part in parts[:-1]:
            reached.append(self._reached(part, reached[-1], ends))
        bounds = [ends]
        for part, before in zip(parts[::-1], reached[::-1], strict=True):
            bounds.insert(0, self._last_start(part, before, bounds[0]))
        for part, first, end in zip(parts, bounds, bounds[1:], strict=False):
            self._divide(part, rows, first, end)

    def _reached(self, pattern: q.Pattern, numbered: Ints, ends: Ints, spare: int = 0) -> Ints:
        """Where the pattern can lead, with `spare` words left. Each key holds a row's number."""
        reached = self._joins.extend(numbered, pattern)
        rows, positions = unpacked(reached)
        return reached[positions + spare <= ends[rows]]

    def _last_start(self, pattern: q.Pattern, reached: Ints, ends: Ints) -> Ints:
        """For each row, the last of its `reached` positions from which the pattern ends rightly."""
        rows, starts = unpacked(reached)
        fits, last = self._fills(pattern, starts, ends[rows]), np.zeros_like(ends)
        np.maximum.at(last, rows[fits], starts[fits])
        return last

    def _fills(self, pattern: q.Pattern, starts: Ints, ends: Ints) -> Mask:
        rows, reached = unpacked(self._joins.extend(keys(np.arange(len(starts)), starts), pattern))
        fills = np.zeros(len(starts), np.bool_)
        fills[rows[reached == ends[rows]]] = True
        return fills

    def _partners(self, wanted: q.Filter, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """For each stretch, the nearest match of the other pattern that holds it or lies in it."""
        firsts, lasts = unpacked(self._joins.matches(wanted.other))
        if wanted.within:
            rows, step = np.searchsorted(firsts, starts, "right") - 1, -1
        else:
            rows, step = np.searchsorted(firsts, starts), 1
        while (misses := lasts[rows] < ends if wanted.within else lasts[rows] > ends).any():
            self._joins.spend(len(rows) // 4)
            rows = rows + step * misses
        return firsts[rows], lasts[rows]

    def _name(self, names: tuple[str, ...], rows: Ints, positions: Ints) -> None:
        for name in names:
            self.parts[name][rows] = positions
