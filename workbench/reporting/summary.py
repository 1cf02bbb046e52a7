"""Finished runs side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from workbench.reporting.figures import Cell, Column, Estimate, Table
from workbench.reporting.run_result import RunResult


def summary_table(runs: Sequence[RunResult], columns: Mapping[str, Column]) -> Table:
    """The measures in `columns` that some run has, and the settings in which the runs differ."""
    columns = {m: c for m, c in columns.items() if any(_cell(t, m) is not None for t in runs)}
    names = dict.fromkeys(name for run in runs for name in run.settings)
    differing = [name for name in names if _tells_apart(name, runs)]
    rows = [
        [
            run.name,
            *(_cell(run, measure) for measure in columns),
            *(run.settings.get(name) for name in differing),
        ]
        for run in runs
    ]
    header = [Column("Run"), *columns.values(), *map(Column, differing)]
    table = Table("Comparison of runs", header, rows, keys=[run.key for run in runs])
    if any(run.intervals for run in runs):
        return replace(table, caption="Scores in percent, with their 95% confidence intervals.")
    return table


def _tells_apart(setting: str, runs: Sequence[RunResult]) -> bool:
    """Whether it differs among the runs that have it, unless their names open with it anyway."""
    values = {run: run.settings[setting] for run in runs if setting in run.settings}
    named = all(run.name.startswith(value) for run, value in values.items())
    return len(set(values.values())) > 1 and not named


def _cell(run: RunResult, measure: str) -> Cell:
    value = run.measures.get(measure)
    if value is None or measure not in run.intervals:
        return value
    return Estimate(value, run.intervals[measure])
