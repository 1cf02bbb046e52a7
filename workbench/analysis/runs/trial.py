"""A run as it is drawn and compared, whatever was trained."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from workbench.steps import Epoch


@dataclass(frozen=True, eq=False)
class Trial:
    name: str
    colour: str  # of the theme
    settings: Mapping[str, str]  # as a reader sees them
    epochs: Sequence[Epoch] = ()
    measures: Mapping[str, float | None] = field(default_factory=dict)  # empty until it ends
    intervals: Mapping[str, Sequence[float]] = field(default_factory=dict)  # low and high
    key: object = None  # what its points and rows stand for


def shades(trials: Sequence[Trial]) -> list[str]:
    """A net keeps its colour, and its further runs take other shades of it."""
    seen, colours = Counter[str](), []
    for trial in trials:
        earlier = seen[trial.colour]
        colours.append(f"{trial.colour}/{earlier}" if earlier else trial.colour)
        seen[trial.colour] += 1
    return colours
