"""The lines, problems and records that readers and writers exchange."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from workbench.corpus.analysis import Cells, Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import LabelledSpan, Span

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
    warnings: Sequence[str]


@dataclass(frozen=True)
class ParsedBatch:
    """Sentences with their parses, as columns that have an entry for each sentence."""

    number: int  # Batches with different numbers share no sentence id.
    sentences: Sequence[Sentence]
    kinds: Sequence[Kind]
    tags: Sequence[Cells]
    fine_tags: Sequence[Cells | None]
    subjects: Sequence[Span | None]
    heads: Sequence[int | None]
    spans: Sequence[Sequence[tuple[Any, ...]]]  # the fields of each `LabelledSpan`
    labels: Sequence[frozenset[str]]  # those that were sought, beside the main subject
    ud_columns: Mapping[str, Sequence[Any]]
    gammas: Sequence[float]
    confidences: Sequence[float]
    warnings: Sequence[Sequence[str]]
    rules_relaxed: Sequence[bool]

    def one_by_one(self) -> Iterator[tuple[Sentence, Annotation, ParseDetails]]:
        """For a format that writes a parse as it writes a checked sentence."""
        for place, sentence in enumerate(self.sentences):
            annotation = Annotation(
                self.kinds[place],
                self.tags[place],
                fine_tags=self.fine_tags[place],
                spans=tuple(map(LabelledSpan._make, self.spans[place])),
                checked=self.labels[place],
                **{name: column[place] for name, column in self.ud_columns.items()},
            )
            scores = self.gammas[place], self.confidences[place]
            yield sentence, annotation, ParseDetails(*scores, self.warnings[place])


Item: TypeAlias = Sentence | Problem | Guess
Record: TypeAlias = tuple[Sentence, Annotation | None]
"""A sentence to write, with the analysis to give it."""
