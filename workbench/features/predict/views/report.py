"""Every view of some runs, under the headings of a report."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.features.predict.experiment import Experiment
from workbench.features.predict.views import data, learning, uncertainty
from workbench.features.predict.views.robustness import compare_on_tests
from workbench.features.predict.views.sequences import learned_sequences
from workbench.features.predict.views.states import dendrogram
from workbench.models.sequence.curves import TEST, TRAIN, UNITS
from workbench.reporting.figures import Column, Figure, Table
from workbench.reporting.run_result import RunResult
from workbench.reporting.summary import summary_table

TITLE = "Predicting the next category"
COLUMNS = {
    TEST: Column("Test %", 1, "The share that is predicted of sentences that were kept back."),
    TRAIN: Column("Train %", 1, "The share of the training stream that is predicted."),
    UNITS: Column("Hidden units", 0),
}


def report_sections(
    runs: Sequence[tuple[RunResult, Experiment]],
) -> Steps[dict[str, list[Table | Figure | str]]]:
    results, text = [run for run, _ in runs], runs[-1][1].text
    about = f"{text.name}: {data.overview(text)}"
    sections: dict[str, list[Table | Figure | str]] = {
        "Data": [about, data.frequencies(text), data.distinct_sequences(text)],
        "Scores": [summary_table(results, COLUMNS, TEST), *(yield from compare_on_tests(runs))],
    }
    if by_size := [run for run in results if learning.stage_of(run) == UNITS]:
        figure = learning.share_predicted(by_size, by_size[-1])
        sections["Scores"].append(replace(figure, title="Score against hidden units"))
    for run, experiment in runs:
        yield Progress(f"Analysing {run.name}")
        items = sections.setdefault(run.name, [])
        if run.epochs:
            items += [learning.share_predicted([run], run), learning.errors(run)]
            items += [learning.output_sum(run), learning.output_entropy(run)]
        items += [uncertainty.entropy_along_text(experiment)]
        items += [uncertainty.entropy_by_input(experiment), learned_sequences(experiment)]
        with contextlib.suppress(WorkbenchError):  # An n-gram has no hidden states.
            items.append(dendrogram(experiment))
    return sections
