"""A run's name, settings, curves and scores, for any kind of model."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from workbench.core.steps import Epoch


@dataclass(frozen=True, eq=False)
class RunResult:
    name: str
    colour: str  # a name in the theme
    settings: Mapping[str, str]  # as a reader sees them
    epochs: Sequence[Epoch] = ()
    measures: Mapping[str, float | None] = field(default_factory=dict)  # empty until it ends
    intervals: Mapping[str, Sequence[float]] = field(default_factory=dict)  # low and high
    key: object = None  # handed back when one of its points or rows is clicked


def shades(colours: Iterable[str]) -> Iterator[str]:
    """Each of `colours`, in another shade each time that it recurs."""
    seen = Counter[str]()
    for colour in colours:
        yield f"{colour}/{seen[colour]}" if seen[colour] else colour
        seen[colour] += 1
