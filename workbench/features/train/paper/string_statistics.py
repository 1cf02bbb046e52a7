"""What the nets are given: Tables 2 to 5, and Figures 3, 4 and 6."""

import numpy as np

from workbench.features.train.cases import Cases
from workbench.features.train.paper.replication import Replication, StringSet
from workbench.grammar.strings import PAD
from workbench.models.paper.training_set import SAMPLED_STRINGS
from workbench.models.settings import Tuples
from workbench.reporting.figures import Axis, Cell, Column, Figure, Series, Table

_CLASSES = ("correct", "wrong")
_GROWTH_POINTS = 60


def splits_table(replication: Replication) -> Table:
    def sizes(part: StringSet) -> list[Cell]:
        return [part.name, len(part.training_set), len(part.strings)]

    rows: list[list[Cell]] = [[*sizes(replication.whole), None, None, None, None]]
    keys: list[object] = [replication.whole.cases()]
    for division in replication.divisions:
        rows.append([*sizes(division.train), *sizes(division.test), division.ratio])
        keys.append(dict(enumerate([division.train.cases()] * 3 + [division.test.cases()] * 4)))
    counts = Column("Sentences", 0), Column("Strings", 0)
    ratio = Column("Test / training", 2, "The ratio of their strings.")
    median = np.median(replication.whole.training_set.lattice.counts())
    return Table(
        "Table 2. Training and test sets",
        [Column("Training set"), *counts, Column("Test set"), *counts, ratio],
        rows,
        f"The rules leave the median sentence {median:,.0f} strings. Each sentence here has its "
        f"correct string and a sample of at most {SAMPLED_STRINGS} wrong ones.",
        keys,
    )


def tuples_table(replication: Replication, tuples: Tuples) -> Table:
    numbers = replication.whole.numbers(tuples)
    seen = np.count_nonzero(replication.whole.frequencies[:, numbers], axis=1).tolist()
    rows: list[list[Cell]] = [[replication.whole.name, *seen, *[None] * 5]]
    keys: list[object] = [replication.whole.cases()]
    for division in replication.divisions:
        train, test = (part.frequencies[:, numbers] > 0 for part in (division.train, division.test))
        row: list[Cell] = [division.train.name, *train.sum(axis=1).tolist(), division.test.name]
        cases = [division.train.cases()] * 3 + [division.test.cases()]
        for name, old, new in zip(_CLASSES, train, test & ~train, strict=True):
            row += [int(new.sum()), 100 * float(new.sum()) / old.sum() if old.any() else None]
            title = f"New {tuples} in the {name} strings of {division.test.name}"
            cases += [
                division.test.strings_with(title, numbers[new].tolist(), name == "correct")
            ] * 2
        rows.append(row)
        keys.append(dict(enumerate(cases)))
    columns = [Column("Training set"), *(Column(f"In {name}", 0) for name in _CLASSES)]
    columns += [Column("Test set")]
    columns += [c for name in _CLASSES for c in (Column(f"New in {name}", 0), Column("%", 1))]
    return Table(
        f"Table {3 if tuples is Tuples.PAIRS else 4}. {tuples.capitalize()} seen and new",
        columns,
        rows,
        f"Distinct {tuples} in the correct and the wrong strings of each training set, and those "
        "that only its test set has, also as a percentage of the former.",
        keys,
    )


def totals_table(whole: StringSet) -> Table:
    lengths, correct = np.count_nonzero(whole.strings.rows != PAD, axis=1), whole.examples.correct
    return Table(
        "Table 5. Tuples with repetitions",
        [Column("Tuples"), *(Column(f"In {name} strings", 0) for name in _CLASSES)],
        [
            (name, *(int((lengths[chosen] - order + 1).sum()) for chosen in (correct, ~correct)))
            for name, order in (("Pairs", 2), ("Triples", 3))
        ],
        f"Every occurrence in the strings of {whole.name}.",
        [whole.cases()] * 2,
    )


def rank_figure(whole: StringSet, tuples: Tuples) -> Figure:
    series = []
    for name, tone, counts in zip(_CLASSES, ("good", "bad"), whole.frequencies, strict=True):
        numbers = whole.numbers(tuples)
        numbers = numbers[counts[numbers] > 0]
        ranked = numbers[np.argsort(-counts[numbers], kind="stable")].tolist()
        labels = list(map(whole.tuple_name, ranked))
        keys: list[Cases] = [
            whole.strings_with(f"{label} in {name} strings", [number], name == "correct")
            for number, label in zip(ranked, labels, strict=True)
        ]
        points = np.arange(1, len(ranked) + 1), counts[ranked]
        series.append(Series(f"{name} strings", *points, "points", tone, None, labels, keys))
    return Figure(
        f"Figure {3 if tuples is Tuples.PAIRS else 4}. Rank and frequency of {tuples}",
        Axis("rank", log=True),
        Axis("strings that hold it", log=True),
        series,
        caption="Under Zipf's law the points would fall on a straight line.",
    )


def growth_figure(whole: StringSet) -> Figure:
    vectors, sentences = whole.examples.vectors, whole.training_set.sentences
    first_seen = np.full(whole.space.size, len(sentences))
    owners = np.repeat(whole.strings.sentences, np.diff(vectors.offsets))
    np.minimum.at(first_seen, vectors.numbers, owners)
    sizes = np.unique(np.geomspace(1, len(sentences), _GROWTH_POINTS).round().astype(int))
    strings = np.searchsorted(np.sort(whole.strings.sentences), sizes)
    labels = [f"{size:,} sentences" for size in sizes]
    keys = [Cases.of(f"The first {size:,} sentences", sentences[:size]) for size in sizes]
    series = []
    for colour, tuples in enumerate(Tuples):
        weights = np.searchsorted(np.sort(first_seen[whole.numbers(tuples)]), sizes)
        series.append(Series(tuples.value, strings, weights, "line", colour, None, labels, keys))
    ends = [0, min(strings[-1], series[-1].y[-1])]
    return Figure(
        "Figure 6. Examples and weights",
        Axis("training strings"),
        Axis("weights"),
        [*series, Series("one weight for each string", ends, ends, "dashed", "faint")],
        caption="A net with one output has a weight for each tuple that it has met. "
        "Below the dashed line it has more examples than weights.",
    )
