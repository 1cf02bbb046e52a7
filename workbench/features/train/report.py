"""Everything that compares some finished runs, in the order of a report."""

from collections.abc import Sequence

from workbench.evaluation.scorer import LEAD
from workbench.features.train import breakdowns
from workbench.features.train.cases import RunAnswers
from workbench.features.train.confusions import Confusions
from workbench.features.train.differences import RunComparison, sentence_columns
from workbench.reporting.curves import curves_figure
from workbench.reporting.figures import Sections, Table
from workbench.reporting.measures import measure_columns, run_columns
from workbench.reporting.run_result import RunResult, shortened
from workbench.reporting.summary import summary_table


def run_sections(runs: RunAnswers) -> Sections:
    """`runs` may include the base model."""
    named = [run for run in runs if not run.is_baseline]
    own = shortened(named)
    renamed = dict(zip(named, own, strict=True))
    runs = {renamed.get(run, run): answers for run, answers in runs.items()}
    measure, column = next(iter(sentence_columns(own).items()), (LEAD, measure_columns()[LEAD]))
    comparison = RunComparison.of(runs, measure)
    curves = curves_figure(own, measure, column.title)
    errors = [breakdown(comparison) for breakdown in breakdowns.offered(comparison).values()]
    confusions = (Confusions.of(run.name, runs[run]) for run in own)
    return {
        "The nets compared": [
            " ".join(comparison.headline()),
            comparison.figure(),
            comparison.table(),
            scores_table(named),
            curves,
        ],
        "Errors": [
            *(item for pair in errors for item in pair),
            *(of_run.figure() for of_run in confusions if of_run.answers),
        ],
    }


def scores_table(runs: Sequence[RunResult]) -> Table:
    return summary_table(runs, run_columns(runs), LEAD)
