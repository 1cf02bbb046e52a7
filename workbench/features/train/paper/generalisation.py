"""How well each net does on sentences that it has not seen: Tables 6 to 9."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from workbench.core.steps import Steps
from workbench.core.tasks import in_parallel
from workbench.evaluation.scorer import LEAD
from workbench.evaluation.scores import ParserScores
from workbench.features.train.cases import Cases
from workbench.features.train.paper.replication import Division, Replication
from workbench.models.settings import Tuples
from workbench.reporting.figures import Cell, Column, Table
from workbench.reporting.measures import measure_columns
from workbench.services.runs.experiment import train_and_test

SINGLE_LAYER = ("Perceptron", "Hodyne", "LMS")
MLPS = ("MLP, guided start", "MLP, random start")
TUPLES = (Tuples.BOTH, Tuples.PAIRS, Tuples.TRIPLES)
_SHOWN = ("correct_a", "correct_b", "correct_c", "correct_d", "always_no")


ScoresByNet: TypeAlias = Mapping[tuple[str, Tuples, Division], ParserScores]


def score_nets(replication: Replication) -> Steps[ScoresByNet]:
    kinds = [(net, tuples) for net in SINGLE_LAYER for tuples in TUPLES]
    kinds += [(net, Tuples.BOTH) for net in MLPS]
    grid = [(*kind, division) for division in replication.divisions for kind in kinds]
    works = {cell: _score(replication, *cell) for cell in grid}
    return (yield from in_parallel("Testing the nets", works))


def _score(
    replication: Replication, net: str, tuples: Tuples, division: Division
) -> Steps[ParserScores]:
    settings = replication.settings_for(net, tuples)
    tested = yield from train_and_test(settings, division.fold, division.data)
    return tested.scores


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
            measures = [LEAD] * len(own) + list(_SHOWN)
            cases = (_cases(tested, (net, tuples, division), measure) for measure in measures)
            keys.append(dict(enumerate([*(s.cases() for s in sets), *cases])))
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
        cells = [((net, Tuples.BOTH, division), measure) for net, measure in shown]
        rows.append((division.ratio, *(tested[cell].measures[name] for cell, name in cells)))
        cases = [division.test.cases(), *(_cases(tested, cell, name) for cell, name in cells)]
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


def _cases(tested: ScoresByNet, cell: tuple[str, Tuples, Division], measure: str) -> Cases:
    net, tuples, division = cell
    return Cases.judged(
        f"{net} ({tuples}) on {division.test.name}", lambda: tested[cell].answers, measure
    )


def _column(measure: str) -> Column:
    """With the paper's letter for it."""
    column, letter = measure_columns()[measure], measure.partition("correct_")[2]
    return replace(column, title=f"{column.title} ({letter})") if letter else column
