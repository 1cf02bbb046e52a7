"""A string as a binary vector of its ordered pairs and triples."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import kernel
from workbench.grammar.strings import Strings
from workbench.models.settings import Tuples


class Vectors(NamedTuple):
    """Sparse binary rows: row r holds the tuples `numbers[offsets[r] : offsets[r + 1]]`."""

    numbers: NDArray[np.uint32]
    offsets: NDArray[np.int64]

    @classmethod
    def joined(cls, parts: Sequence["Vectors"]) -> "Vectors":
        lengths = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])
        return cls(np.concatenate([part.numbers for part in parts]), np.cumsum(lengths))


@dataclass(frozen=True)
class TupleSpace:
    """Numbers every pair of symbols, then every triple."""

    symbols: tuple[str, ...]
    tuples: Tuples = Tuples.BOTH

    @property
    def pairs(self) -> int:
        """Numbers below this are pairs."""
        return len(self.symbols) ** 2

    @property
    def size(self) -> int:
        return self.pairs + len(self.symbols) ** 3

    def tuple_of(self, number: int) -> tuple[str, ...]:
        order, place = (2, number) if number < self.pairs else (3, number - self.pairs)
        base = len(self.symbols)
        return tuple(self.symbols[place // base**power % base] for power in reversed(range(order)))

    def number_of(self, symbols: Sequence[str]) -> int:
        number = 0
        for symbol in symbols:
            number = number * len(self.symbols) + self.symbols.index(symbol)
        return number + (self.pairs if len(symbols) == 3 else 0)

    def vectors(self, strings: Strings) -> Vectors:
        """A tuple that repeats in a string counts once."""
        pairs, triples = self.tuples != Tuples.TRIPLES, self.tuples != Tuples.PAIRS
        numbers, offsets = _encode(strings.rows, len(self.symbols), pairs, triples)
        return Vectors(numbers.copy(), offsets)

    def scores(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """A weight for each tuple, in the form that the lattice adds up."""
        base = len(self.symbols)
        pairs, triples = weights[: self.pairs], weights[self.pairs :]
        return triples.reshape(base, base, base) + pairs.reshape(base, base)


@dataclass(frozen=True, eq=False)
class Examples:
    """Strings as a net learns them."""

    vectors: Vectors
    correct: NDArray[np.bool_]

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        vectors = Vectors.joined([part.vectors for part in parts])
        return cls(vectors, np.concatenate([part.correct for part in parts]))

    def __len__(self) -> int:
        return len(self.correct)

    def batch(self, first: int, count: int) -> "Examples":
        offsets = self.vectors.offsets[first : first + count + 1]
        return Examples(self.vectors._replace(offsets=offsets), self.correct[first : first + count])

    def frequencies(self, size: int) -> NDArray[np.int64]:
        """For each of `size` tuples: the correct strings that hold it, then the wrong ones."""
        return _tally(self.vectors, self.correct, size)


@kernel
def _encode(
    rows: NDArray[np.int8], base: int, pairs: bool, triples: bool
) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    numbers, offsets = np.empty(2 * rows.size, np.uint32), np.zeros(len(rows) + 1, np.int64)
    last_row_with = np.full(base**2 + base**3, -1, np.int32)
    count = 0
    for row in range(len(rows)):
        for column in range(1, rows.shape[1]):
            if rows[row, column] < 0:
                break
            pair = rows[row, column - 1] * base + rows[row, column]
            triple = (1 + rows[row, column - 2]) * base**2 + pair if column > 1 else -1
            for number in (pair if pairs else -1, triple if triples else -1):
                if number >= 0 and last_row_with[number] != row:
                    last_row_with[number], numbers[count] = row, number
                    count += 1
        offsets[row + 1] = count
    return numbers[:count], offsets


@kernel
def _tally(vectors: Vectors, correct: NDArray[np.bool_], size: int) -> NDArray[np.int64]:
    counts = np.zeros((2, size), np.int64)
    for row in range(len(correct)):
        for number in active(vectors, row):
            counts[0 if correct[row] else 1, number] += 1
    return counts


@kernel
def active(vectors: Vectors, row: int) -> NDArray[np.uint32]:
    """The tuples of one string."""
    return vectors.numbers[vectors.offsets[row] : vectors.offsets[row + 1]]


@kernel
def unit(tuples: int) -> float:
    """The value of each input, once a vector of so many is scaled to unit length."""
    return 1.0 / np.sqrt(max(tuples, 1))


@kernel
def unit_sums(vectors: Vectors, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """w·y for each string, where y has unit length."""
    numbers, offsets = vectors
    sums = np.empty(len(offsets) - 1)
    for row in range(len(sums)):
        total = 0.0
        for number in numbers[offsets[row] : offsets[row + 1]]:
            total += weights[number]
        sums[row] = total * unit(offsets[row + 1] - offsets[row])
    return sums


@kernel
def first_occurrences(
    vectors: Vectors, correct: NDArray[np.bool_], linked: NDArray[np.bool_]
) -> NDArray[np.int8]:
    """Mark new tuples as `linked`. Each gets +1 if its first string is correct, else -1."""
    signs = np.zeros(len(linked), np.int8)
    for row in range(len(correct)):
        for number in active(vectors, row):
            if not linked[number]:
                linked[number], signs[number] = True, 1 if correct[row] else -1
    return signs
