"""What has been worked out for each word, kept within a bound on memory."""

from collections.abc import Callable
from typing import Any, TypeVar

_MOST_WORDS = 50_000

Worked = TypeVar("Worked")


class WordCache(dict[str, Worked]):
    """It calls `work_out` for a word when that is first looked up.

    A sentence can be mapped through `__getitem__`, which runs no Python code for a known word.
    """

    def __init__(self, work_out: Callable[[str], Worked]) -> None:
        """`work_out` must be fit to pickle, since a model is sent to other processes."""
        self._work_out = work_out

    def __missing__(self, word: str) -> Worked:
        make_room(self)
        value = self[word] = self._work_out(word)
        return value


def make_room(cache: dict[Any, Any]) -> None:
    """The words that came first are mostly the common ones, so in a full cache they stay."""
    if len(cache) >= _MOST_WORDS:
        for late in list(cache)[_MOST_WORDS * 3 // 4 :]:
            cache.pop(late, None)
