"""A run of sentences as trees, and the clauses of a tree pattern as tests of its words.

Positions are counted from the run's start here, and the empty position stands before each
sentence. It is Grew's anchor, which governs the root.
"""

import functools
import operator
from collections.abc import Iterable, Mapping

import numpy as np

from workbench.core.arrays import Ints, Mask
from workbench.features.study.index import AT_ROOT, Index
from workbench.features.study.queries import request as r
from workbench.features.study.queries.tree_terms import Lookup, TreeTerms

NOWHERE = -1
_COMPARISONS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Forest:
    def __init__(self, index: Index, terms: TreeTerms, first: int, end: int) -> None:
        """It holds the sentences from the place `first` up to `end`."""
        self._index, self._terms = index, terms
        self.places = slice(first, end)
        self._start, self._end = int(index.starts[first]), int(index.starts[end])
        self.shift = self._start - 1
        """Added to a position here, it gives the position in the index."""
        self.anchors = index.starts[first:end] - self._start
        self._sizes = index.lengths[first:end] + 1
        self.is_word = np.ones(self._end - self._start, np.bool_)
        self.is_word[self.anchors] = False
        self._values: dict[r.Feature, Ints] = {}

    @functools.cached_property
    def sentences(self) -> Ints:
        """The number of each position's sentence, counted from the run's first."""
        return np.repeat(np.arange(len(self.anchors), dtype=np.int32), self._sizes)

    def governors(self, words: Ints) -> Ints:
        """The governor of each of these positions, or `NOWHERE`."""
        steps = self._steps[words]
        governors, roots = np.where(steps == 0, NOWHERE, words + steps), steps == AT_ROOT
        governors[roots] = self.anchors[self.sentences[words[roots]]]
        return governors

    def fitting(self, word: str, clauses: Iterable[r.Clause]) -> Mask:
        """The positions that `word` can have, by what the clauses say of it alone."""
        fits = np.ones(len(self.is_word), np.bool_)
        for clause in clauses:
            if isinstance(clause, r.WordClause) and clause.word == word:
                fits &= functools.reduce(operator.or_, map(self._passing, clause.options))
            elif isinstance(clause, r.Arc) and clause.dependant == word:
                fits &= self._passing(clause.tests) & (self._steps != 0)
            elif isinstance(clause, r.Arc) and clause.governor == word and not clause.dependant:
                dependants = np.flatnonzero(self._passing(clause.tests) & (self._steps != 0))
                governs = np.zeros_like(fits)
                governs[self.governors(dependants)] = True
                fits &= governs
        return fits

    def allowed(self, clauses: Iterable[r.Clause]) -> Mask:
        """The sentences whose fields pass the clauses."""
        allowed = np.ones(len(self.anchors), np.bool_)
        for clause in clauses:
            if isinstance(clause, r.FieldClause):
                allowed &= self._terms.fields[clause][self.places]
        return allowed

    def relates(self, clause: r.Clause, words: Mapping[str, Ints]) -> Mask:
        """For each assignment of `words`, whether a clause about several of them holds."""
        match clause:
            case r.Arc(str(governor), str(dependant)):
                return np.asarray(self.governors(words[dependant]) == words[governor])
            case r.Dominance(upper, lower):
                return self._dominates(words[upper], words[lower])
            case r.Distance(first, second, comparison, amount, signed):
                deltas = words[second] - words[first]
                compare = _COMPARISONS[comparison]
                return np.asarray(compare(deltas if signed else np.abs(deltas), amount))
            case r.Agreement(first, first_feature, second, second_feature, negated):
                one = self._numbered(first_feature)[words[first]]
                other = self._numbered(second_feature)[words[second]]
                return np.asarray((one != 0) & (other != 0) & ((one == other) != negated))
            case r.Crossing(one_arc, other_arc):
                (a, b), (c, d) = (
                    np.sort([words[w] for w in arc], 0) for arc in (one_arc, other_arc)
                )
                return np.asarray((a < c) & (c < b) & (b < d) | (c < a) & (a < d) & (d < b))
        raise ValueError(f"{clause} is about one word")

    @functools.cached_property
    def _steps(self) -> Ints:
        return self._own(self._index.analysis.column("governors"))

    def _dominates(self, upper: Ints, lower: Ints) -> Mask:
        dominates, rows = np.zeros(len(upper), np.bool_), np.arange(len(upper))
        # Checked arcs among parsed ones may form a circle, so the climb has a limit.
        for _ in range(int(self._sizes.max())):
            lower = self.governors(lower)
            is_reached = lower == upper[rows]
            dominates[rows[is_reached]] = True
            goes_on = ~is_reached & (lower != NOWHERE)
            rows, lower = rows[goes_on], lower[goes_on]
            if not len(rows):
                break
        return dominates

    def _passing(self, tests: Iterable[r.FeatureTest]) -> Mask:
        passes = np.ones(len(self.is_word), np.bool_)
        for test in tests:
            passes &= self._looked_up(self._terms.tests[test]).view(np.bool_)
        return passes

    def _numbered(self, feature: r.Feature) -> Ints:
        if feature not in self._values:
            self._values[feature] = self._looked_up(self._terms.values[feature])
        return self._values[feature]

    def _looked_up(self, lookup: Lookup) -> Ints:
        return np.asarray(lookup.table.take(self._own(lookup.codes)))

    def _own(self, column: Ints) -> Ints:
        """The run's part of a column, with its last empty position moved to the front."""
        return np.roll(column[self._start : self._end], 1)


def is_relation(clause: r.Clause) -> bool:
    """Whether the clause is for `Forest.relates`."""
    return len(r.words_of(clause)) > 1
