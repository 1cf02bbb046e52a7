"""Everything that compares some finished runs, in the order of a report."""

import itertools
from collections.abc import Mapping, Sequence

from workbench.features.train.cases import Answer
from workbench.features.train.experiment import MEASURES
from workbench.features.train.mistakes import SHORTEST, Confusions, accuracy_by_length
from workbench.features.train.significance import PairedComparison
from workbench.reporting.curves import curves_figure
from workbench.reporting.figures import Column, Sections, Table
from workbench.reporting.run_result import RunResult
from workbench.reporting.summary import summary_table

Runs = Mapping[RunResult, Sequence[Answer]]


def run_sections(runs: Runs) -> Sections:
    trials = list(runs)
    curves = curves_figure(trials, "correct_a", MEASURES["correct_a"].title, log_x=True)
    confusions = (Confusions.of(trial.name, answers) for trial, answers in runs.items())
    duels = [_duels_table(runs)] if len(runs) > 1 else []
    return {
        "The nets compared": [summary_table(trials, MEASURES), curves, *duels],
        "Errors": [
            *(item for part in SHORTEST for item in accuracy_by_length(runs, part)),
            *(found.figure() for found in confusions if found.answers),
        ],
    }


def _duels_table(runs: Runs) -> Table:
    duels = [
        PairedComparison.between((first.name, second.name), runs[first], runs[second], "correct_a")
        for first, second in itertools.combinations(runs, 2)
    ]
    tallies = Column("First alone", 0), Column("Second alone", 0), Column("p", 3)
    return Table(
        "Paired tests",
        [Column("First"), Column("Second"), *tallies, Column("In plain words")],
        [(*duel.names, len(duel.wins), len(duel.losses), duel.p, duel.verdict) for duel in duels],
        "The test sentences on which one run alone has correct-a right, and McNemar's exact test. "
        "Among many tests, expect about one in twenty to look reliable by chance.",
    )
