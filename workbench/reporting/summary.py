"""Finished runs side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from workbench.reporting.figures import Cell, Column, Estimate, Table
from workbench.reporting.run_result import RunResult


def summary_table(trials: Sequence[RunResult], columns: Mapping[str, Column]) -> Table:
    """The measures in `columns` that some run has, and the settings in which the runs differ."""
    columns = {m: c for m, c in columns.items() if any(_cell(t, m) is not None for t in trials)}
    names = dict.fromkeys(name for trial in trials for name in trial.settings)
    differing = [name for name in names if _tells_apart(name, trials)]
    rows = [
        [
            trial.name,
            *(_cell(trial, measure) for measure in columns),
            *(trial.settings.get(name) for name in differing),
        ]
        for trial in trials
    ]
    header = [Column("Run"), *columns.values(), *map(Column, differing)]
    table = Table("Comparison of runs", header, rows, keys=[trial.key for trial in trials])
    if any(trial.intervals for trial in trials):
        return replace(table, caption="Scores in percent, with their 95% confidence intervals.")
    return table


def _tells_apart(setting: str, trials: Sequence[RunResult]) -> bool:
    """Whether it differs among the runs that have it, unless their names open with it anyway."""
    values = {trial: trial.settings[setting] for trial in trials if setting in trial.settings}
    named = all(trial.name.startswith(value) for trial, value in values.items())
    return len(set(values.values())) > 1 and not named


def _cell(trial: RunResult, measure: str) -> Cell:
    value = trial.measures.get(measure)
    if value is None or measure not in trial.intervals:
        return value
    return Estimate(value, trial.intervals[measure])
