"""Which of many strings hold a tuple."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from workbench.grammar.bans import is_local
from workbench.grammar.rule import Rule
from workbench.grammar.strings import Strings
from workbench.grammar.vocabulary import Vocabulary
from workbench.models.paper.tuples import TupleSpace

Slots: TypeAlias = Sequence[Sequence[str]]
"""A pair or triple, as the symbols that may stand in each of its places."""

Indexes: TypeAlias = NDArray[np.int64]

_UNTAGGED = ""


def tuple_slots(rule: Rule, vocabulary: Vocabulary) -> Slots | None:
    """What the rule forbids, if that is a tuple of tags in the main subject's string."""
    match rule.bans(vocabulary):
        case [ban] if not (ban.label or is_local(ban)):
            return [list(slot.symbols) for slot in ban.slots]
    return None


class TupleIndex:
    def __init__(self, strings: Strings) -> None:
        self._space = TupleSpace(strings.symbols)
        numbers, offsets = self._space.vectors(strings)
        held = np.ones(len(numbers), np.bool_), numbers.astype(np.int32), offsets
        by_tuple = csr_array(held, shape=(len(strings), self._space.size)).tocsc()
        self._holders, self._offsets = by_tuple.indices, by_tuple.indptr

    @classmethod
    def of(cls, symbols: tuple[str, ...], written: Sequence[Sequence[str | None]]) -> "TupleIndex":
        """One string for each sentence. No tuple reaches over a word without a tag."""
        filled = [[symbol or _UNTAGGED for symbol in string] for string in written]
        return cls(Strings.of((_UNTAGGED, *symbols), filled))

    def holding(self, slots: Slots) -> Indexes:
        """The places of the strings that hold the tuple, in order."""
        symbols, numbers = self._space.symbols, [0]
        for slot in slots:
            numbers = [n * len(symbols) + symbols.index(each) for n in numbers for each in slot]
        offsets = self._offsets[self._space.pairs * (len(slots) == 3) :]
        holders = [self._holders[offsets[number] : offsets[number + 1]] for number in numbers]
        return (
            holders[0] if len(holders) == 1 else np.unique(np.concatenate([offsets[:0], *holders]))
        )

    def holding_tuple(self, symbols: Sequence[str]) -> Indexes:
        return self.holding([(symbol,) for symbol in symbols])

    def tuples(self) -> list[tuple[str, ...]]:
        """Every tuple that some string holds."""
        return list(map(self._space.tuple_of, np.flatnonzero(np.diff(self._offsets)).tolist()))
