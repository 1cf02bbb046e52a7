"""Sentences' strings as paths in lattices, so that nothing has to list them all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import MAX_WORDS
from workbench.corpus.tagset import Tagset
from workbench.grammar.counting import count_all, sample_all
from workbench.grammar.graph import MOST_CANDIDATES, Constraints
from workbench.grammar.placements import best_placements
from workbench.grammar.rules import Limits, Rules
from workbench.grammar.search import best_all
from workbench.grammar.strings import PAD, Strings

Candidates: TypeAlias = Sequence[tuple[str, ...]]
"""The tags that each word of a sentence may have, the likeliest first."""


@dataclass(frozen=True, eq=False)
class CompiledRules:
    """Rules in the form that the lattice applies."""

    symbols: tuple[str, ...]  # tags, then the start symbol and the two hypertags
    limits: Limits
    constraints: Constraints

    @classmethod
    def of(cls, tagset: Tagset, rules: Rules) -> "CompiledRules":
        grammar = cls.free(tagset.symbols, rules.limits)
        opens, settles = grammar.constraints.opens, grammar.constraints.settles
        enabled = [rule for rule in rules.semi_local if rule.enabled]
        for bit, rule in enumerate(enabled):
            for bits, pattern in ((opens, rule.opener), (settles, rule.closer)):
                bits[[tagset.symbols.index(tag) for tag in tagset.expand(pattern)]] |= 1 << bit
        changes = grammar.constraints._replace(
            banned=rules.banned(tagset), pendings=2 ** len(enabled)
        )
        return replace(grammar, constraints=changes)

    @classmethod
    def free(cls, symbols: tuple[str, ...], limits: Limits) -> "CompiledRules":
        """Compiled rules that have limits and prohibit nothing."""
        size = len(symbols)
        constraints = Constraints(
            banned=np.zeros((size,) * 3, np.bool_),
            opens=np.zeros(size, np.int64),
            settles=np.zeros(size, np.int64),
            pendings=1,
            longest=min(limits.subject or MAX_WORDS, MAX_WORDS),
            past=min(limits.past, MAX_WORDS),
        )
        return cls(symbols, limits, constraints)


@dataclass(frozen=True, eq=False)
class Lattice:
    """The strings that the rules allow each of some sentences, without listing them.

    The work on each sentence is linear in its length, and done without the GIL.
    """

    grammar: CompiledRules
    options: NDArray[np.int8]  # a row of symbol numbers for each word
    offsets: NDArray[np.int64]  # each sentence's first row, and one more
    marked: NDArray[np.int64]  # by sentence: least and most start, least and most end

    @classmethod
    def of(
        cls,
        grammar: CompiledRules,
        sentences: Sequence[Candidates],
        marks: Sequence[Marks] | None = None,
    ) -> "Lattice":
        """With `marks`, each sentence keeps only the strings that fit its own."""
        rows: dict[tuple[str, ...], int] = {}
        chosen: list[int] = []
        offsets, marked = [0], []
        for words, fixed in zip(sentences, marks or [NO_MARKS] * len(sentences), strict=True):
            if fixed.tags:
                words = [(fixed.tags[i],) if i in fixed.tags else t for i, t in enumerate(words)]
            chosen += [rows.setdefault(tags, len(rows)) for tags in words]
            offsets.append(len(chosen))
            marked.append(_bounds(fixed, len(words)))
        table = np.full((len(rows), MOST_CANDIDATES), PAD, np.int8)
        for tags, row in rows.items():
            numbers = [grammar.symbols.index(tag) for tag in tags[:MOST_CANDIDATES]]
            table[row, : len(numbers)] = numbers
        bounds = np.array(marked, np.int64).reshape(-1, 4)
        return cls(grammar, table[chosen], np.array(offsets, np.int64), bounds)

    def __len__(self) -> int:
        return len(self.marked)

    def under(self, grammar: CompiledRules) -> "Lattice":
        """The same sentences under other rules for the same symbols."""
        return replace(self, grammar=grammar)

    def batches(self, size: int) -> Iterator["Lattice"]:
        """Runs of `size` sentences, so that long work can pause between them."""
        for first in range(0, len(self), size):
            offsets = self.offsets[first : first + size + 1]
            yield replace(self, offsets=offsets, marked=self.marked[first : first + size])

    def counts(self) -> NDArray[np.float64]:
        """How many strings each sentence has. Exact up to 2⁵³."""
        return count_all(*self._arguments())

    def sample(self, count: int, seed: int = 0) -> Strings:
        """`count` distinct strings of each sentence, drawn evenly; all, if it has no more."""
        out = self._blank(count)
        sample_all(*self._arguments(), seed, out)
        return self._strings(out)

    def best(
        self,
        scores: NDArray[np.float64],
        count: int = 1,
        placements: int = 0,
        normalised: bool = False,
    ) -> Strings:
        """Each sentence's `count` strings with the highest sums, the best first.

        `scores[a, b, c]` is the gain for c after a and b; the start symbol counts as written twice.
        With `placements`, it is the `count` best for each of that many best placements, which
        are compared by sum over the root of the string's length if they are to be `normalised`.
        """
        out = self._blank(count * max(placements, 1))
        rules, options, offsets, bounds = self._arguments()
        if placements:
            bounds[:, 3] = np.minimum(bounds[:, 3], bounds[:, 1] + rules.longest)
            graphs = rules._replace(longest=MAX_WORDS), options, offsets, bounds
            best_placements(*graphs, scores.ravel(), rules.longest, placements, normalised, out)
        else:
            best_all(rules, options, offsets, bounds, scores.ravel(), out)
        return self._strings(out)

    def _arguments(self) -> tuple[Constraints, NDArray[Any], NDArray[Any], NDArray[Any]]:
        bounds = self.marked.copy()
        if (most := self.grammar.limits.pre_subject) is not None:
            bounds[:, 1] = np.minimum(bounds[:, 1], min(most, MAX_WORDS))
        return self.grammar.constraints, self.options, self.offsets, bounds

    def _blank(self, count: int) -> NDArray[np.int8]:
        rules, _, offsets, bounds = self._arguments()
        read = np.minimum(np.diff(offsets), bounds[:, 1] + rules.longest + rules.past)
        return np.full((len(self), count, read.max(initial=0) + 3), PAD, np.int8)

    def _strings(self, out: NDArray[np.int8]) -> Strings:
        sentences, rows = np.nonzero(out[:, :, 0] != PAD)
        return Strings(self.grammar.symbols, out[sentences, rows], sentences)


def _bounds(marks: Marks, words: int) -> tuple[int, int, int, int]:
    first_start, last_start, first_end, last_end = 0, words - 1, 1, words
    if marks.head is not None:
        last_start, first_end = min(last_start, marks.head), marks.head + 1
    if marks.start is not None:
        first_start, last_start = marks.start, min(last_start, marks.start)
    if marks.end is not None:
        first_end, last_end = max(first_end, marks.end), min(last_end, marks.end)
    return first_start, last_start, first_end, last_end
