"""Bans as the arrays that every lattice consults while it grows.

A ban on tags alone is a cell of one table of triples. One that names words or a constituent is
*local*: each word lists the local bans that may end on it, so a word that no rule names costs
nothing.
"""

import functools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner
from workbench.corpus.tagset import CLOSE, OPEN, START
from workbench.grammar.rule import CONSTITUENTS, Ban
from workbench.grammar.vocabulary import folded

NO_LOCAL_BANS = np.zeros((0, 0), np.int32)

_BOUNDARIES = frozenset((START, OPEN, CLOSE))
_CONSTITUENT = 3  # a pattern's row for the constituents, after those for three symbols


def is_local(ban: Ban) -> bool:
    return bool(ban.constituent) or any(slot.words is not None for slot in ban.slots)


def banned_triples(bans: Iterable[Ban], symbols: Sequence[str]) -> NDArray[np.bool_]:
    """By symbol number: whether the third symbol may not follow the first two, whatever the words.

    A string's first pair is looked up with the start symbol written twice.
    """
    banned = np.zeros((len(symbols),) * 3, np.bool_)
    for ban in bans:
        if not is_local(ban) and not any(START in slot.symbols for slot in ban.slots[1:]):
            axes = [list(map(symbols.index, slot.symbols)) for slot in reversed(ban.slots)]
            banned.T[np.ix_(*axes)] = True
    return banned


@dataclass(frozen=True, eq=False)
class LocalBans:
    symbols: tuple[str, ...]
    bans: tuple[Ban, ...] = ()
    language: str = ""

    @functools.cached_property
    def patterns(self) -> NDArray[np.bool_]:
        """By ban: the symbols that it allows in each of three places, and then its constituents.

        The last column stands for a symbol that is not known, which only a wildcard matches.
        """
        patterns = np.ones((len(self.bans), 4, len(self.symbols) + 1), np.bool_)
        for pattern, ban in zip(patterns, self.bans, strict=True):
            for row, slot in zip(pattern[3 - len(ban.slots) :], ban.slots, strict=False):
                row[:] = [symbol in slot.symbols for symbol in (*self.symbols, None)]
            if ban.constituent:
                pattern[_CONSTITUENT, :4] = [name == ban.constituent for name in CONSTITUENTS]
        return patterns

    def by_word(
        self, sentences: Sequence[Sequence[str]], firsts: Sequence[int], rows: int
    ) -> NDArray[np.int32]:
        """For each of `rows` words: the bans whose words end there, padded with -1.

        `firsts` has each sentence's first row. There is no column if no ban applies.
        """
        if not self.bans:
            return NO_LOCAL_BANS
        anywhere, by_word = self._index
        keys = {word: folded(word, self.language) for word in set[str]().union(*sentences)}
        ending_at = defaultdict[int, list[int]](list)
        for words, first in zip(sentences, firsts, strict=False):
            for at, word in enumerate(words):
                for number, before, wanted in by_word.get(keys[word], ()):
                    stretch = words[at - before : at - before + len(wanted)] if at >= before else ()
                    if len(stretch) == len(wanted) and all(
                        among is None or keys[each] in among
                        for each, among in zip(stretch, wanted, strict=True)
                    ):
                        ending_at[first + at - before + len(wanted) - 1].append(number)
        width = len(anywhere) + max(map(len, ending_at.values()), default=0)
        table = np.full((rows, width), -1, np.int32)
        table[:, : len(anywhere)] = anywhere
        for row, numbers in ending_at.items():
            table[row, len(anywhere) : len(anywhere) + len(numbers)] = numbers
        return table

    @functools.cached_property
    def _index(
        self,
    ) -> tuple[list[int], dict[str, list[tuple[int, int, list[frozenset[str] | None]]]]]:
        """The bans that name no word; and by word, each ban in which it is the first to be named,
        with the number of words before it and the words that the ban wants in each place."""
        anywhere, by_word = [], defaultdict(list)
        for number, ban in enumerate(self.bans):
            wanted = [slot.words for slot in ban.slots if not slot.symbols & _BOUNDARIES]
            before = next((at for at, words in enumerate(wanted) if words is not None), None)
            if before is None:
                anywhere.append(number)
            else:
                for word in wanted[before] or ():
                    by_word[word].append((number, before, wanted))
        return anywhere, dict(by_word)


@inner
def is_banned_at(
    patterns: NDArray[np.bool_],
    by_word: NDArray[np.int32],
    word: int,
    triple: tuple[Any, Any, Any],
    constituent: int,
) -> bool:
    """Whether a local ban forbids the triple whose last word is `word`.

    `constituent` is the place in `CONSTITUENTS` of the one that holds the word.
    """
    for column in range(by_word.shape[1] if word >= 0 else 0):
        ban = by_word[word, column]
        if ban < 0:
            break
        if (
            patterns[ban, 2, triple[2]]
            and patterns[ban, _CONSTITUENT, constituent]
            and patterns[ban, 1, triple[1]]
            and patterns[ban, 0, triple[0]]
        ):
            return True
    return False
