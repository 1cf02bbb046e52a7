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
    results = list(runs)
    curves = curves_figure(results, "correct_a", MEASURES["correct_a"].title, log_x=True)
    confusions = (Confusions.of(run.name, answers) for run, answers in runs.items())
    tests = [_paired_table(runs)] if len(runs) > 1 else []
    return {
        "The nets compared": [summary_table(results, MEASURES), curves, *tests],
        "Errors": [
            *(item for part in SHORTEST for item in accuracy_by_length(runs, part)),
            *(found.figure() for found in confusions if found.answers),
        ],
    }


def _paired_table(runs: Runs) -> Table:
    tests = [
        PairedComparison.between((first.name, second.name), runs[first], runs[second], "correct_a")
        for first, second in itertools.combinations(runs, 2)
    ]
    tallies = Column("First alone", 0), Column("Second alone", 0), Column("p", 3)
    return Table(
        "Paired tests",
        [Column("First"), Column("Second"), *tallies, Column("In plain words")],
        [(*test.names, len(test.wins), len(test.losses), test.p, test.verdict) for test in tests],
        "The test sentences on which one run alone has correct-a right, and McNemar's exact test. "
        "Among many tests, expect about one in twenty to look reliable by chance.",
    )
