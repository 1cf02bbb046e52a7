"""A string is one choice of tags with one placement of the hypertags."""

from collections.abc import Sequence
from typing import TypeVar

from workbench.corpus.sentence import Span
from workbench.corpus.tagset import CLOSE, OPEN, START

Item = TypeVar("Item")


def string_of(
    tags: Sequence[Item], subject: Span | None, past: int | None = None
) -> tuple[Item | str, ...]:
    """The string's symbols, cut `past` words after `]` if that is given."""
    if subject is None:
        return (START, *tags)
    first, end = subject
    predicate = tags[end:] if past is None else tags[end : end + past]
    return (START, *tags[:first], OPEN, *tags[first:end], CLOSE, *predicate)
