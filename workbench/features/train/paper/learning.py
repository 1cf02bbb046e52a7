"""How each net learns one fixed set of strings: Table 10, and Figures 8 to 10."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Epoch, Progress, Steps, masked
from workbench.core.stopwatch import Stopwatch
from workbench.features.train.paper.generalisation import SINGLE_LAYER, TUPLES
from workbench.features.train.paper.replication import Replication, StringSet
from workbench.models.paper.nets.hodyne import updated
from workbench.models.paper.nets.learner import new_learner
from workbench.models.paper.tuples import Examples
from workbench.models.settings import Settings, Tuples
from workbench.reporting.figures import Axis, Cell, Column, Figure, Series, Table


@dataclass(frozen=True, eq=False)
class Fit:
    """A net that has trained until it had every string right, or until its last epoch."""

    seconds: float | None  # until it met the usual threshold, if it did
    learned: float  # percent of the strings, at its best epoch
    links: NDArray[np.float64]  # a row for each tuple; 0 is no link


FitsByNet: TypeAlias = Mapping[tuple[str, Tuples, StringSet], Fit]


def fit_nets(replication: Replication) -> Steps[FitsByNet]:
    parts = [*(division.train for division in replication.divisions), replication.whole]
    grid = [(part, tuples) for part in parts for tuples in TUPLES]
    fitted = {}
    for done, (part, tuples) in enumerate(grid):
        examples, progress = part.encoded(tuples), Progress("Timing the nets", done, len(grid))
        for net in SINGLE_LAYER:
            settings = replication.settings_for(net, tuples)
            if not done:  # So that compiling is not timed.
                yield from masked(_fit(replace(settings, epochs=1), part, examples), progress)
            fitted[net, tuples, part] = yield from masked(_fit(settings, part, examples), progress)
    return fitted


def _fit(settings: Settings, part: StringSet, examples: Examples) -> Steps[Fit]:
    # Stopped at the threshold, every kind of tuple would look as learnable as any other.
    net = new_learner(replace(settings, threshold=100), part.space.size)
    watch, seconds, learned = Stopwatch(), None, 0.0
    for record in watch.timing(net.fit(examples)):
        if isinstance(record, Epoch):
            learned = max(learned, record.measures["train correct_d"])
            if seconds is None and learned >= settings.threshold:
                seconds = watch.seconds
        yield record
    return Fit(seconds, learned, net.links)


def times_table(replication: Replication, fitted: FitsByNet) -> Table:
    sets = list(dict.fromkeys((part, tuples) for _, tuples, part in fitted))
    rows: list[tuple[Cell, ...]] = []
    for part, tuples in sets:
        fits = [fitted[net, tuples, part] for net in SINGLE_LAYER]
        rows.append((part.name, tuples, *(f.seconds for f in fits), *(f.learned for f in fits)))
    columns = [Column("Training set"), Column("Tuples")]
    columns += [Column(f"{net}, s", 3) for net in SINGLE_LAYER]
    columns += [Column(f"{net}, %", 2) for net in SINGLE_LAYER]
    return Table(
        "Table 10. Training times",
        columns,
        rows,
        f"Training time until {replication.settings.threshold:g}% of the training strings are in "
        "the right class, with a dash if they never are. Then the most that the net learns when "
        "it trains on to its last epoch.",
        [part.cases() for part, _ in sets],
    )


def weights_figure(number: int, net: str, part: StringSet, fitted: FitsByNet) -> Figure:
    links, counts = fitted[net, Tuples.BOTH, part].links, part.frequencies.sum(axis=0)
    outputs = {"link to yes": "good", "link to no": "bad"} if net == "Hodyne" else {"": net.lower()}
    series = []
    for (name, colour), weights in zip(outputs.items(), links.T, strict=True):
        linked = np.flatnonzero(weights).tolist()
        labels = list(map(part.tuple_name, linked))
        keys = [part.strings_with(label, [n]) for n, label in zip(linked, labels, strict=True)]
        points = counts[linked], weights[linked]
        series.append(Series(name, *points, "points", colour, None, labels, keys))
    return Figure(
        f"Figure {number}. {net}: weight and frequency",
        Axis("strings that hold the tuple", log=True),
        Axis("weight"),
        [*series, _trend(links, counts)],
        caption=f"After training to the end on the pairs and triples of {part.name}. The line "
        "is the mean absolute weight, for each doubling of the frequency.",
    )


def _trend(links: NDArray[np.float64], counts: NDArray[np.int64]) -> Series:
    tuples, _ = np.nonzero(links)
    sizes, frequencies = np.abs(links[links != 0]), counts[tuples]
    doublings = np.log2(frequencies).astype(int)
    bands = [doublings == doubling for doubling in np.unique(doublings)]
    x, y = ([float(values[band].mean()) for band in bands] for values in (frequencies, sizes))
    return Series("mean size", x, y, colour="text", labels=[f"{b.sum():,} links" for b in bands])


def update_figure() -> Figure:
    old = np.linspace(0, 3, 121)
    series = [
        Series(name, old, [updated(weight, delta) for weight in old], colour=colour)
        for name, delta, colour in (("raised", 1.0, "good"), ("lowered", -1.0, "bad"))
    ]
    return Figure(
        "Figure 10. Hodyne's update",
        Axis("old weight"),
        Axis("new weight"),
        [*series, Series("unchanged", old, old, "dashed", "faint")],
        caption="The step is w² / (1 + w⁴). It is largest at 1, where every link starts.",
    )
