"""The governors that each word may still take, and the questions that the layers are asked."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import kernel
from workbench.corpus.analysis import ROOT, Arc
from workbench.models.linear.softmax import ByAnswer
from workbench.models.linear.templates import MOST_COUNTED
from workbench.models.linear.word_table import NOWHERE, Indices, Questions, WordTable, ranges
from workbench.models.pipeline.tree.spanning import best_trees

SLOTS = ("word", "governor", "inner_sibling", "outer_sibling", "probability", "likeliest", "taken")
"""An arc's two ends, the governor's dependants on either side of the word in the tree so far, how
likely the arc has seemed, its likeliest relation, and how many other dependants have that."""

REACH = 30
"""The most words from a word to its governor, unless something else has pointed further."""


class Pairs(NamedTuple):
    """Words with a governor each, as rows of the word table. A root's is its sentence's end."""

    words: Indices
    governors: Indices

    @property
    def keys(self) -> NDArray[np.int64]:
        return self.words.astype(np.int64) << 32 | self.governors


NO_PAIRS = Pairs(np.empty(0, np.int32), np.empty(0, np.int32))


def pairs_of(table: WordTable, arcs: Sequence[Sequence[Arc]]) -> Pairs:
    """The arcs of each of the table's sentences."""
    rows = [
        (first + word, end if governor == ROOT else first + governor)
        for own, first, end in zip(arcs, table.firsts.tolist(), table.ends.tolist(), strict=True)
        for word, governor, _ in own
    ]
    return Pairs(*np.array(rows, np.int32).reshape(-1, 2).T)


def arc_of(table: WordTable, word: int, governor: int, relation: str) -> Arc:
    """The arc between two rows."""
    first, end = int(table["start"][word]) + 1, table["stop"][word]
    return Arc(word - first, ROOT if governor == end else governor - first, relation)


class Candidates(NamedTuple):
    """The options of every word of a table, in the order of the words."""

    words: Indices
    governors: Indices
    bounds: NDArray[np.int64]  # each word's first option, and then the end

    @classmethod
    def within_reach(cls, table: WordTable, wanted: Pairs) -> Self:
        """Every word near enough, and as far as its first attachment and the `wanted` governors."""
        rows, stops = np.arange(len(table.sentences), dtype=np.int32), table["stop"]
        lows, highs = rows - REACH, rows + REACH
        pointed = (Pairs(rows, table[column]) for column in ("parent", "backwards", "own_verb"))
        for words, governors in (wanted, *pointed):
            is_word = (governors != NOWHERE) & (governors != stops[words])
            np.minimum.at(lows, words[is_word], governors[is_word])
            np.maximum.at(highs, words[is_word], governors[is_word])
        lows = np.maximum(lows, table["start"] + 1)[table.rows]
        ends = np.minimum(highs + 1, stops)[table.rows]
        words, governors = table.rows.repeat(ends - lows), ranges(lows, ends)
        governors[words == governors] = stops[table.rows]
        return cls(words, governors, np.append(0, np.cumsum(ends - lows)))

    @property
    def pairs(self) -> Pairs:
        return Pairs(self.words, self.governors)

    def options_of(self, pairs: Pairs) -> NDArray[np.intp]:
        """Each of these must be among the options."""
        order = np.argsort(keys := self.pairs.keys)
        return order[np.searchsorted(keys[order], pairs.keys)]

    def only(self, kept: NDArray[np.bool_]) -> Self:
        bounds = np.append(0, np.cumsum(kept))[self.bounds]
        return type(self)(self.words[kept], self.governors[kept], bounds)

    def of_words(self, words: NDArray[np.intp], options: NDArray[np.intp]) -> Self:
        """For just these words, which have these options."""
        bounds = np.append(0, np.cumsum(np.diff(self.bounds)[words]))
        return type(self)(self.words[options], self.governors[options], bounds)

    def best_tree(
        self,
        table: WordTable,
        scores: NDArray[np.floating],
        sentences: NDArray[np.bool_] | None = None,
    ) -> NDArray[np.int64]:
        """The option that each word takes. They are the words of these `sentences`, or of all."""
        own = slice(None) if sentences is None else sentences
        firsts, ends, scores = table.firsts[own], table.ends[own], scores.astype(np.float64)
        return best_trees(firsts, ends, self.governors, self.bounds, scores)

    def parents(self, table: WordTable, chosen: NDArray[np.int64]) -> Indices:
        """By row: the governor in these options, which are one for each word."""
        parents = np.full_like(table.sentences, NOWHERE)
        parents[table.rows] = self.governors[chosen]
        return parents

    def questions(
        self,
        table: WordTable,
        priors: ByAnswer,
        probabilities: Indices | None = None,
        relations: Indices | None = None,
    ) -> Questions:
        """Which governor each word has, in the context of the table's tree."""
        slots = np.zeros((len(SLOTS), len(self.words)), np.int32)
        slots[0], slots[1] = self.words, self.governors
        for slot, values in ("probability", probabilities), ("likeliest", relations):
            if values is not None:
                slots[SLOTS.index(slot)] = values
        _add_siblings(slots, table["parent"], table["deprel"])
        return Questions(slots, self.bounds, priors)


@kernel
def _add_siblings(slots: Indices, parents: Indices, relations: Indices) -> None:
    # Each governor's dependants are linked in a list, from its first.
    firsts, following = np.full((2, len(parents)), NOWHERE, np.int32)
    for row in range(len(parents) - 1, -1, -1):
        if parents[row] != NOWHERE:
            following[row], firsts[parents[row]] = firsts[parents[row]], row
    for option in range(slots.shape[1]):
        word, governor, relation = slots[0, option], slots[1, option], slots[5, option]
        before = after = NOWHERE
        taken, sibling = 0, firsts[governor]
        while sibling != NOWHERE:
            taken += sibling != word and relations[sibling] == relation
            if sibling < word and (word < governor or sibling > governor):
                before = sibling
            elif sibling > word and after == NOWHERE and (word > governor or sibling < governor):
                after = sibling
            sibling = following[sibling]
        slots[2, option], slots[3, option] = (after, before) if word < governor else (before, after)
        slots[6, option] = min(taken, MOST_COUNTED)
