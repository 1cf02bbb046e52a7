"""Array types and operations that searching and counting share."""

import array
from collections.abc import Hashable, Iterable
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Item = TypeVar("Item", bound=Hashable)
_AT_ONCE = 1 << 20


class Numbering(dict[Item, int], Generic[Item]):
    """Gives each item the next number when it is first looked up."""

    def __init__(self, *first: Item) -> None:
        super().__init__((item, number) for number, item in enumerate(first))

    def __missing__(self, item: Item) -> int:
        number = self[item] = len(self)
        return number

    def encode(self, items: Iterable[Item]) -> Ints:
        return np.frombuffer(array.array("i", map(self.__getitem__, items)), np.int32)


def ranges(firsts: Ints, counts: Ints) -> Ints:
    """`counts[i]` numbers from each `firsts[i]` upwards, end to end."""
    ends = np.cumsum(counts)
    return np.repeat(firsts - ends + counts, counts) + np.arange(ends[-1] if len(ends) else 0)


def distinct(numbers: Ints) -> Ints:
    """The distinct numbers, sorted. On nearly sorted ones, this is faster than `np.unique`."""
    ordered = np.sort(numbers, kind="stable")
    return ordered[np.diff(ordered, prepend=-1) != 0]


def among(numbers: Ints, ordered: Ints) -> Mask:
    """Which of `numbers` are in the sorted array `ordered`."""
    return np.searchsorted(ordered, numbers) < np.searchsorted(ordered, numbers, "right")


def tally(numbers: Ints, size: int) -> Ints:
    """How often each number below `size` occurs. Unlike `np.bincount`, it makes no wide copy."""
    counts, step = np.zeros(size, np.int64), max(_AT_ONCE, size)
    for start in range(0, len(numbers), step):
        counts += np.bincount(numbers[start : start + step], minlength=size)
    return counts


def running_count(flags: Mask) -> Ints:
    """How many flags are set before each position, and before the end."""
    return np.cumsum(np.concatenate([[False], flags]), dtype=np.int32)
