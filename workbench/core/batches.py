"""Taking a stream a few items at a time."""

import itertools
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Python 3.11 has no `itertools.batched`."""
    rest = iter(items)
    while batch := list(itertools.islice(rest, size)):
        yield batch
