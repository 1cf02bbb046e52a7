"""How well each net does on sentences that it has not seen: Tables 6 to 9."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from workbench.core.steps import Steps
from workbench.core.tasks import in_parallel
from workbench.features.train.paper.replication import Division, Replication
from workbench.models.settings import Tuples
from workbench.reporting.figures import Cell, Column, Table
from workbench.reporting.measures import measure_columns
from workbench.services.runs.cases import Answer, Cases
from workbench.services.runs.experiment import train_and_test

SINGLE_LAYER = ("Perceptron", "Hodyne", "LMS")
MLPS = ("MLP, guided start", "MLP, random start")
TUPLES = (Tuples.BOTH, Tuples.PAIRS, Tuples.TRIPLES)
_SHOWN = ("correct_a", "correct_b", "correct_c", "correct_d", "always_no")


@dataclass(frozen=True, eq=False)
class Scores:
    title: str
    measures: Mapping[str, float]
    answers: Sequence[Answer]

    def cases(self, measure: str) -> Cases:
        return Cases.judged(self.title, lambda: self.answers, measure)


ScoresByNet: TypeAlias = Mapping[tuple[str, Tuples, Division], Scores]


def score_nets(replication: Replication) -> Steps[ScoresByNet]:
    kinds = [(net, tuples) for net in SINGLE_LAYER for tuples in TUPLES]
    kinds += [(net, Tuples.BOTH) for net in MLPS]
    grid = [(*kind, division) for division in replication.divisions for kind in kinds]
    works = {cell: _score(replication, *cell) for cell in grid}
    return (yield from in_parallel("Testing the nets", works))


def _score(replication: Replication, net: str, tuples: Tuples, division: Division) -> Steps[Scores]:
    settings = replication.settings_for(net, tuples)
    result = yield from train_and_test(settings, division.fold, division.data, curves=False)
    scores = {name: value for name, value in result.measures.items() if value is not None}
    return Scores(f"{net} ({tuples}) on {division.test.name}", scores, result.answers)


def results_table(
    replication: Replication, title: str, nets: Sequence[str], tested: ScoresByNet
) -> Table:
    rows, keys = list[tuple[Cell, ...]](), []
    own = ("Net", "Tuples") if len(nets) > 1 else ("Tuples",)
    for (net, tuples, division), scores in tested.items():
        if net in nets:
            named = [net, tuples.value][-len(own) :]
            sets = division.train, division.test
            rows.append((*(s.name for s in sets), *named, *map(scores.measures.get, _SHOWN)))
            cases = [s.cases() for s in sets] + [scores.cases("correct_a")] * len(own)
            keys.append(dict(enumerate([*cases, *map(scores.cases, _SHOWN)])))
    columns = [*map(Column, ("Training set", "Test set", *own))]
    tags = "the tags given" if replication.settings.given_tags else "candidate tags"
    threshold = replication.settings.threshold
    sizes = ", ".join(f"{len(division.fold.test):,}" for division in replication.divisions)
    caption = (
        f"Percent of the test sets, of {sizes} sentences, with {tags} and a threshold of "
        f"{threshold:g}%. The letters are those of the paper's correct-a to correct-d."
    )
    return Table(title, [*columns, *map(_column, _SHOWN)], rows, caption, keys)


def ratio_table(replication: Replication, tested: ScoresByNet) -> Table:
    shown = [(net, measure) for measure in ("correct_d", "correct_a") for net in SINGLE_LAYER]
    rows, keys = [], []
    for division in replication.divisions:
        cells = [(tested[net, Tuples.BOTH, division], measure) for net, measure in shown]
        rows.append((division.ratio, *(scores.measures[measure] for scores, measure in cells)))
        cases = [division.test.cases(), *(scores.cases(measure) for scores, measure in cells)]
        keys.append(dict(enumerate(cases)))
    columns = [Column(f"{net} {measure[-1]}", 1, _column(measure).about) for net, measure in shown]
    return Table(
        "Table 9. Summary by test / training ratio",
        [Column("Test / training", 2), *columns],
        rows,
        "Correct-d (strings in the right class), then correct-a (hypertags in the right places), "
        "on pairs and triples.",
        keys,
    )


def _column(measure: str) -> Column:
    """With the paper's letter for it."""
    column, letter = measure_columns()[measure], measure.partition("correct_")[2]
    return replace(column, title=f"{column.title} ({letter})") if letter else column
