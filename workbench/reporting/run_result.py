"""A run as it is drawn and compared, whatever was trained."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from workbench.core.steps import Epoch


@dataclass(frozen=True, eq=False)
class RunResult:
    name: str
    colour: str  # of the theme
    settings: Mapping[str, str]  # as a reader sees them
    epochs: Sequence[Epoch] = ()
    measures: Mapping[str, float | None] = field(default_factory=dict)  # empty until it ends
    intervals: Mapping[str, Sequence[float]] = field(default_factory=dict)  # low and high
    key: object = None  # what its points and rows stand for


class Coloured(Protocol):
    @property
    def colour(self) -> str: ...


def shades(runs: Iterable[Coloured]) -> Iterator[str]:
    """A net keeps its colour, and its further runs take other shades of it."""
    seen = Counter[str]()
    for run in runs:
        yield f"{run.colour}/{seen[run.colour]}" if seen[run.colour] else run.colour
        seen[run.colour] += 1
