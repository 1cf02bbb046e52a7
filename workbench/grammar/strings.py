"""A string is one choice of tags with one placement of the hypertags."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.spans import Span
from workbench.corpus.tagset import CLOSE, OPEN, START

Item = TypeVar("Item")
PAD = -1


def string_of(
    tags: Sequence[Item], subject: Span | None, past: int | None = None
) -> tuple[Item | str, ...]:
    """The string's symbols, cut `past` words after `]` if that is given."""
    if subject is None:
        return (START, *tags)
    first, end = subject
    predicate = tags[end:] if past is None else tags[end : end + past]
    return (START, *tags[:first], OPEN, *tags[first:end], CLOSE, *predicate)


@dataclass(frozen=True, eq=False)
class Strings:
    """Many strings, as rows of symbol numbers that are padded to one width."""

    symbols: tuple[str, ...]  # the last two are the hypertags
    rows: NDArray[np.int8]
    sentences: NDArray[np.int64]  # the place of each string's sentence

    @classmethod
    def of(cls, symbols: tuple[str, ...], written: Sequence[Sequence[str | None]]) -> "Strings":
        """One string for each sentence. A tag that is `None` is left as padding."""
        numbers: dict[str | None, int] = {symbol: number for number, symbol in enumerate(symbols)}
        numbers[None] = PAD
        rows = np.full((len(written), max(map(len, written), default=1)), PAD, np.int8)
        for row, string in zip(rows, written, strict=True):
            row[: len(string)] = [numbers[symbol] for symbol in string]
        return cls(symbols, rows, np.arange(len(rows)))

    @classmethod
    def joined(cls, parts: Sequence["Strings"]) -> "Strings":
        width = max(part.rows.shape[1] for part in parts)
        rows = np.concatenate([part.fitted(width) for part in parts])
        return cls(parts[0].symbols, rows, np.concatenate([part.sentences for part in parts]))

    @property
    def opening(self) -> int:
        """The number of the first hypertag. Only the second is higher."""
        return len(self.symbols) - 2

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> tuple[str, ...]:
        return tuple(self.symbols[number] for number in self.rows[index].tolist() if number != PAD)

    def take(self, chosen: NDArray[Any]) -> "Strings":
        """The strings that a mask or an array of indices picks."""
        return Strings(self.symbols, self.rows[chosen], self.sentences[chosen])

    def fitted(self, width: int) -> NDArray[np.int8]:
        """The rows, cut or padded to `width`."""
        rows = np.full((len(self), width), PAD, np.int8)
        rows[:, : self.rows.shape[1]] = self.rows[:, :width]
        return rows

    def cut(self, past: int) -> "Strings":
        """The strings without the words that lie more than `past` after the second hypertag."""
        closing = np.argmax(self.rows == self.opening + 1, axis=1)
        beyond = np.arange(self.rows.shape[1]) > closing[:, None] + past
        return Strings(self.symbols, np.where(beyond, np.int8(PAD), self.rows), self.sentences)

    def ranks(self) -> NDArray[np.int64]:
        """Each string's place among those of its sentence, if the sentences are in order."""
        return np.arange(len(self)) - np.searchsorted(self.sentences, self.sentences)

    def fingerprints(self) -> NDArray[np.uint64]:
        """A number for each string that equal strings share, however they are padded."""
        return np.einsum("sc,c->s", (self.rows - PAD).view(np.uint8), _factors(self.rows.shape[1]))

    def spans(self) -> NDArray[np.int64]:
        """For each string, the first word between its hypertags and the last + 1."""
        firsts, ends = (np.argmax(self.rows == self.opening + n, axis=1) for n in (0, 1))
        return np.stack([firsts - 1, ends - 2], axis=1)

    def tags(self, index: int) -> tuple[str, ...]:
        """The tags of the words that a string reaches."""
        return tuple(symbol for symbol in self[index] if symbol not in self.symbols[-3:])


@functools.cache
def _factors(width: int) -> NDArray[np.uint64]:
    return np.random.default_rng(0).integers(2**64, size=width, dtype=np.uint64)
