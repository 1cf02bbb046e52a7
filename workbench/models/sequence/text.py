"""A corpus as sentences of categories, and as the one stream that a model reads."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.models.sequence.categories import Scheme

Integers: TypeAlias = NDArray[np.int64]


class CategorisedSentence(NamedTuple):
    """A sentence without its punctuation."""

    words: tuple[str, ...]
    categories: tuple[int, ...]
    id: int | None = None  # in the project, if it came from there


@dataclass(frozen=True, eq=False)
class Stream:
    """At each step a model reads an input and should predict the target."""

    inputs: Integers
    targets: Integers
    size: int  # the number of categories, the last of which is the boundary

    def __len__(self) -> int:
        return len(self.targets)

    @classmethod
    def of(cls, targets: Iterable[int], size: int) -> "Stream":
        """A stream that opens at a sentence boundary."""
        symbols = np.fromiter(itertools.chain([size - 1], targets), np.int64)
        return cls(symbols[:-1], symbols[1:], size)

    @property
    def sentence_numbers(self) -> Integers:
        """The sentence, counted from 0, that each step's target belongs to."""
        return np.cumsum(self.inputs == self.size - 1) - 1


@dataclass(frozen=True, eq=False)
class Text:
    name: str
    scheme: Scheme
    lines: tuple[CategorisedSentence, ...]
    left_out: Mapping[str, int] = field(default_factory=dict)  # sentences, by the reason

    @property
    def omissions(self) -> str:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.left_out.items())
        return f"Left out: {reasons}." if reasons else ""

    def stream(self, lines: Iterable[int] | None = None) -> Stream:
        """The stream of the lines with these numbers, in this order, or of all lines."""
        chosen = self.lines if lines is None else (self.lines[number] for number in lines)
        end = self.scheme.boundary
        return Stream.of((c for line in chosen for c in (*line.categories, end)), end + 1)

    def spell(self, categories: Iterable[int]) -> list[str]:
        return [self.scheme.names[category] for category in categories]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"scheme": self.scheme.to_dict()}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Text":
        scheme = Scheme.from_dict(data["scheme"])
        lines = tuple(
            CategorisedSentence(tuple(words), tuple(categories), id)
            for words, categories, id in data["lines"]
        )
        # Compiled code indexes by these without a check.
        if not all(c in range(scheme.boundary) for line in lines for c in line.categories):
            raise ValueError("a category is out of range")
        return cls(data["name"], scheme, lines, data["left_out"])
