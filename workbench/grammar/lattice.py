"""Sentences' strings as paths in lattices, so that nothing has to list them all."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import MAX_WORDS
from workbench.corpus.tagset import Tagset
from workbench.grammar.bans import NO_LOCAL_BANS, LocalBans, banned_triples, is_local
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
    local: LocalBans

    @classmethod
    def of(cls, tagset: Tagset, rules: Rules) -> "CompiledRules":
        return cls.free(tagset.symbols, rules.limits).adding(tagset, rules)

    @classmethod
    def free(cls, symbols: tuple[str, ...], limits: Limits) -> "CompiledRules":
        """Compiled rules that have limits and prohibit nothing."""
        size, local = len(symbols), LocalBans(symbols)
        constraints = Constraints(
            banned=np.zeros((size,) * 3, np.bool_),
            opens=np.zeros(size, np.int64),
            settles=np.zeros(size, np.int64),
            pendings=1,
            longest=min(limits.subject or MAX_WORDS, MAX_WORDS),
            past=min(limits.past, MAX_WORDS),
            patterns=local.patterns,
            by_word=NO_LOCAL_BANS,
        )
        return cls(symbols, limits, constraints, local)

    def adding(self, tagset: Tagset, rules: Rules) -> "CompiledRules":
        """With these rules too, but not their limits."""
        old, bans = self.constraints, rules.bans(tagset)
        opens, settles, pendings = old.opens.copy(), old.settles.copy(), old.pendings
        for rule in rules.semi_local:
            openers, closers = tagset.expand(rule.opener), rule.closers(tagset)
            opens[list(map(tagset.symbols.index, openers))] |= pendings
            settles[list(map(tagset.symbols.index, closers))] |= pendings
            pendings *= 2
        local = LocalBans(self.symbols, (*self.local.bans, *filter(is_local, bans)), rules.language)
        new = old._replace(opens=opens, settles=settles, pendings=pendings, patterns=local.patterns)
        triples = banned_triples(bans, self.symbols)
        return replace(self, constraints=new, local=local).banning(triples)

    def banning(self, triples: NDArray[np.bool_]) -> "CompiledRules":
        banned = self.constraints.banned | triples
        return replace(self, constraints=self.constraints._replace(banned=banned))

    @functools.cached_property
    def binds_tails(self) -> bool:
        """Whether a rule could be broken by the words past a string's cut."""
        tags, banned = slice(-3), self.constraints.banned
        return bool(
            self.local.bans or banned[tags, tags, tags].any() or banned[-1, tags, tags].any()
        )

    def reading_to_the_end(self) -> "CompiledRules":
        """Rules that allow a string only if the words past its cut can keep them too."""
        return replace(self, constraints=self.constraints._replace(past=MAX_WORDS))


@dataclass(frozen=True, eq=False)
class Lattice:
    """The strings that the rules allow each of some sentences, without listing them.

    The work on each sentence is linear in its length, and done without the GIL.
    """

    grammar: CompiledRules
    options: NDArray[np.int8]  # a row of symbol numbers for each word
    offsets: NDArray[np.int64]  # each sentence's first row, and one more
    marked: NDArray[np.int64]  # by sentence: least and most start, least and most end
    words: Sequence[Sequence[str]]  # by sentence; may be empty if no rule names a word
    by_word: NDArray[np.int32]  # each row's local bans

    @classmethod
    def of(
        cls,
        grammar: CompiledRules,
        sentences: Sequence[Candidates],
        marks: Sequence[Marks] | None = None,
        words: Sequence[Sequence[str]] = (),
    ) -> "Lattice":
        """With `marks`, each sentence keeps only the strings that fit its own."""
        rows: dict[tuple[str, ...], int] = {}
        chosen: list[int] = []
        offsets, marked = [0], []
        for options, fixed in zip(sentences, marks or [NO_MARKS] * len(sentences), strict=True):
            if fixed.tags:
                options = [
                    (fixed.tags[i],) if i in fixed.tags else t for i, t in enumerate(options)
                ]
            chosen += [rows.setdefault(tags, len(rows)) for tags in options]
            offsets.append(len(chosen))
            marked.append(_bounds(fixed, len(options)))
        table = np.full((len(rows), MOST_CANDIDATES), PAD, np.int8)
        for tags, row in rows.items():
            numbers = [grammar.symbols.index(tag) for tag in tags[:MOST_CANDIDATES]]
            table[row, : len(numbers)] = numbers
        bounds = np.array(marked, np.int64).reshape(-1, 4)
        by_word = grammar.local.by_word(words, offsets, len(chosen))
        return cls(grammar, table[chosen], np.array(offsets, np.int64), bounds, words, by_word)

    def __len__(self) -> int:
        return len(self.marked)

    def under(self, grammar: CompiledRules) -> "Lattice":
        """The same sentences under other rules for the same symbols."""
        by_word = grammar.local.by_word(self.words, self.offsets.tolist(), len(self.options))
        return replace(self, grammar=grammar, by_word=by_word)

    def of_sentence(self, place: int) -> "Lattice":
        one, offsets = slice(place, place + 1), self.offsets[place : place + 2]
        return replace(self, offsets=offsets, marked=self.marked[one], words=self.words[one])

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
        bounds = np.column_stack([self.marked, self.offsets[:-1]])
        if (most := self.grammar.limits.pre_subject) is not None:
            bounds[:, 1] = np.minimum(bounds[:, 1], min(most, MAX_WORDS))
        constraints = self.grammar.constraints._replace(by_word=self.by_word)
        return constraints, self.options, self.offsets, bounds

    def _blank(self, count: int) -> NDArray[np.int8]:
        rules, _, offsets, bounds = self._arguments()
        read = np.minimum(np.diff(offsets), bounds[:, 1] + rules.longest + rules.past)
        return np.full((len(self), count, read.max(initial=0) + 3), PAD, np.int8)

    def _strings(self, out: NDArray[np.int8]) -> Strings:
        sentences, rows = np.nonzero(out[:, :, 0] != PAD)
        strings = Strings(self.grammar.symbols, out[sentences, rows], sentences)
        past = self.grammar.limits.past
        return strings.cut(past) if self.grammar.constraints.past > past else strings


def _bounds(marks: Marks, words: int) -> tuple[int, int, int, int]:
    first_start, last_start, first_end, last_end = 0, words - 1, 1, words
    if marks.head is not None:
        last_start, first_end = min(last_start, marks.head), marks.head + 1
    if marks.start is not None:
        first_start, last_start = marks.start, min(last_start, marks.start)
    if marks.end is not None:
        first_end, last_end = max(first_end, marks.end), min(last_end, marks.end)
    return first_start, last_start, first_end, last_end
