"""A run's name, settings, curves and scores, for any kind of model."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from workbench.core.steps import Epoch

BASELINE_COLOUR = "shipped"
GAIN = "gain"
"""The measure that is a run's lead over its baseline."""


@dataclass(frozen=True, eq=False)
class RunResult:
    name: str
    colour: str  # a name in the theme
    settings: Mapping[str, str]  # as a reader sees them
    epochs: Sequence[Epoch] = ()
    measures: Mapping[str, float | None] = field(default_factory=dict)  # empty until it ends
    intervals: Mapping[str, Sequence[float]] = field(default_factory=dict)  # low and high
    key: object = None  # handed back when one of its points or rows is clicked
    counts: Mapping[str, int] = field(default_factory=dict)  # what each measure rests on
    notes: Mapping[str, str] = field(default_factory=dict)  # by measure: why it has no score
    test: str = ""  # the same for runs that were tested on the same sentences
    label: str = ""  # the one label that it marks, if that is not the main subject
    flattered: bool = False  # it has learned from its test sentences
    baseline: "RunResult | None" = None  # a model that needs no training, on the same test

    @property
    def is_baseline(self) -> bool:
        return self.colour == BASELINE_COLOUR


def short_names(names: Iterable[str]) -> list[str]:
    """The names without the settings that end them all, such as ", 5 folds"."""
    parts = [name.split(", ") for name in names]
    while len(parts) > 1 and all(len(own) > 1 and own[-1] == parts[0][-1] for own in parts):
        parts = [own[:-1] for own in parts]
    return list(map(", ".join, parts))


def shortened(runs: Sequence[RunResult]) -> list[RunResult]:
    names = short_names(run.name for run in runs)
    return [replace(run, name=name) for run, name in zip(runs, names, strict=True)]


def shades(colours: Iterable[str]) -> Iterator[str]:
    """Each of `colours`, in another shade each time that it recurs."""
    seen = Counter[str]()
    for colour in colours:
        yield f"{colour}/{seen[colour]}" if seen[colour] else colour
        seen[colour] += 1
