"""The lines, problems and records that readers and writers exchange."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from workbench.corpus.sentence import Annotation, Sentence

NumberedLine: TypeAlias = tuple[int, str]
"""A line's number, counted from 1, and its text without the line end."""

_NUMBER, _TEXT = operator.itemgetter(0), operator.itemgetter(1)


@dataclass(frozen=True, slots=True)
class Chunk:
    """Lines that can be read apart from the rest of their file, in a form that is quick to send."""

    numbers: Sequence[int]
    text: str

    @classmethod
    def of(cls, lines: Sequence[NumberedLine]) -> "Chunk":
        numbers, texts = map(_NUMBER, lines), map(_TEXT, lines)
        whole = range(lines[0][0], lines[-1][0] + 1)
        return cls(whole if len(whole) == len(lines) else list(numbers), "\n".join(texts))

    def paragraphs(self) -> Iterator["Chunk"]:
        """Its runs of lines that are not empty."""
        place = 0
        for piece in self.text.split("\n\n"):
            end = place + piece.count("\n") + 1
            if text := piece.strip("\n"):
                first, end_of_text = place + (piece[0] == "\n"), end - (piece[-1] == "\n")
                yield Chunk(self.numbers[first:end_of_text], text)
            place = end + 1

    def __iter__(self) -> Iterator[NumberedLine]:
        return zip(self.numbers, self.text.split("\n"), strict=True)


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    line: int  # 0 for the file as a whole
    message: str
    lost: bool = False  # something was left out, not merely mended
    tag: str = ""  # the tag that has no mapping, if that is the problem

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{place}: {self.message}"

    @property
    def with_outcome(self) -> str:
        return f"{self}; left out" if self.lost else str(self)


@dataclass(frozen=True, slots=True)
class Guess:
    """How an ambiguous file was read, and what else the user may choose."""

    choice: str  # a field of `Choices`
    taken: str
    possible: tuple[str, ...]


class ParseDetails(NamedTuple):
    """A parse's scores and warnings."""

    gamma: float
    confidence: float
    warnings: tuple[str, ...] | list[str] = ()
    rules_relaxed: bool = False


Item: TypeAlias = Sentence | Problem | Guess
Record: TypeAlias = tuple[Sentence, Annotation | None, ParseDetails | None]
"""A sentence to write, with the analysis to give it."""
