"""Finding a CQL pattern's matches, by joins of sorted arrays.

A match, or the beginning of one, is one number that holds its start and its end. Each step keeps
only distinct matches, so nothing backtracks, and an allowance of work bounds what is left.
"""

import numpy as np

from workbench.core.arrays import Ints, Mask, among, distinct, ranges
from workbench.core.errors import WorkbenchError
from workbench.features.study.index import SpanTable
from workbench.features.study.queries import query as q

BLOCK = 1_000_000
"""The corpus is searched in blocks of sentences, which hold about so many stretches of words."""
_ALLOWANCE = 40  # in matches handled, for each stretch of words in the block
_STEP = 2_000  # what a step costs besides its matches
_SHIFT = 32
_END = (1 << _SHIFT) - 1


def keys(starts: Ints, ends: Ints) -> Ints:
    return starts.astype(np.int64) << _SHIFT | ends


def span_keys(spans: SpanTable) -> Ints:
    return distinct(keys(spans["first"], spans["end"]))


class Joins:
    """The matches of patterns in one block of sentences."""

    def __init__(
        self,
        words: dict[q.Condition, Mask],
        spans: dict[q.Region, Ints],
        first: int,
        end: int,
        positions: Ints,
    ) -> None:
        self._words, self._spans, self._first, self._end = words, spans, first, end
        self._everywhere = keys(positions, positions)
        self._allowance = _ALLOWANCE * BLOCK
        self._whole: dict[q.Pattern, Ints] = {}

    def matches(self, pattern: q.Pattern) -> Ints:
        """All that hold a word, in order."""
        if pattern not in self._whole:
            if isinstance(pattern, q.Region):
                self._whole[pattern] = self._region(pattern)
            elif isinstance(pattern, q.Filter):
                self._whole[pattern] = self._filtered(pattern)
            else:
                extents = self.extend(self._everywhere, pattern)
                self._whole[pattern] = extents[extents >> _SHIFT < extents & _END]
        return self._whole[pattern]

    def extend(self, matches: Ints, pattern: q.Pattern) -> Ints:
        """Every way in which `pattern` can follow one of `matches`."""
        self.spend(len(matches))
        if not len(matches):
            return matches
        match pattern:
            case q.Word(condition):
                return matches[self._words[condition][matches & _END]] + 1
            case q.RegionEdge(region, closing):
                edges = unpacked(self.matches(region))[closing]
                return matches[among(matches & _END, np.sort(edges))]
            case q.Chain(parts):
                for part in parts:
                    matches = self.extend(matches, part)
                return matches
            case q.Either(options):
                return distinct(np.concatenate([self.extend(matches, each) for each in options]))
            case q.Repeat(q.Word(condition), least, most):
                return self._extend_by_run(matches, self._words[condition], least, most)
            case q.Repeat():
                return self._extend_repeatedly(matches, pattern)
        return self._join(matches, self.matches(pattern))

    def _extend_by_run(self, matches: Ints, fits: Mask, least: int, most: int) -> Ints:
        stops, ends = self._first + np.flatnonzero(~fits[self._first : self._end]), matches & _END
        longest = matches + np.minimum(stops[np.searchsorted(stops, ends)] - ends, most)
        shortest, longest = (
            each[longest >= matches + least] for each in (matches + least, longest)
        )
        # Each range begins after those before it have ended, so that no match is made twice.
        shortest[1:] = np.maximum(shortest[1:], np.maximum.accumulate(longest)[:-1] + 1)
        return self._ranges(shortest, np.maximum(longest - shortest + 1, 0))

    def _extend_repeatedly(self, matches: Ints, repeat: q.Repeat) -> Ints:
        for _ in range(repeat.least):
            matches = self.extend(matches, repeat.pattern)
        new = matches
        for _ in range(repeat.most - repeat.least):
            reached = self.extend(new, repeat.pattern)
            new = reached[~among(reached, matches)]
            if not len(new):
                break
            self.spend(len(matches) // 4)  # Merging is cheaper than the other steps.
            matches = distinct(np.concatenate([matches, new]))
        return matches

    def _join(self, matches: Ints, following: Ints) -> Ints:
        (starts, ends), (next_starts, next_ends) = unpacked(matches), unpacked(following)
        firsts = np.searchsorted(next_starts, ends)
        counts = np.searchsorted(next_starts, ends, "right") - firsts
        longer = next_ends[self._ranges(firsts, counts)]
        return distinct(keys(np.repeat(starts, counts), longer))

    def _region(self, region: q.Region) -> Ints:
        spans = self._spans[region]
        low, high = np.searchsorted(spans, [self._first << _SHIFT, self._end << _SHIFT])
        starts = spans[low:high] >> _SHIFT
        spans = spans[low:high][among(keys(starts, starts), self._everywhere)]
        if region.content is None:
            return spans
        firsts = distinct(spans >> _SHIFT)
        return spans[among(spans, self.extend(keys(firsts, firsts), region.content))]

    def _filtered(self, wanted: q.Filter) -> Ints:
        matches, others = self.matches(wanted.pattern), self.matches(wanted.other)
        self.spend(len(matches) + len(others))
        (starts, ends), (other_starts, other_ends) = unpacked(matches), unpacked(others)
        if wanted.within:  # The furthest end among those that start no later.
            furthest = np.maximum.accumulate(np.concatenate([[0], other_ends]))
            holds = furthest[np.searchsorted(other_starts, starts, "right")] >= ends
        else:  # The nearest end among those that start no earlier.
            nearest = np.minimum.accumulate(np.append(other_ends, _END)[::-1])[::-1]
            holds = nearest[np.searchsorted(other_starts, starts)] <= ends
        return matches[holds != wanted.negated]

    def _ranges(self, firsts: Ints, counts: Ints) -> Ints:
        self.spend(2 * int(counts.sum()))
        return ranges(firsts, counts)

    def spend(self, work: int) -> None:
        self._allowance -= work + _STEP
        if self._allowance < 0:
            raise WorkbenchError(
                "the query can match in too many ways; repeat less, or give each repetition a "
                "limit, as in []{0,5}"
            )


def unpacked(matches: Ints) -> tuple[Ints, Ints]:
    return matches >> _SHIFT, matches & _END
