"""Finished runs side by side."""

from collections.abc import Mapping, Sequence

from workbench.reporting.figures import Cell, Column, Difference, Estimate, Table
from workbench.reporting.run_result import GAIN, RunResult

SENTENCES = Column("Sentences", 0, "The test sentences that its score rests on.")
TEST = Column("Test", about="Only runs with the same letter were tested on the same sentences.")
_DIFFERENT_TESTS = (
    "Tests with different letters hold different sentences: do not compare their scores."
)


def summary_table(runs: Sequence[RunResult], columns: Mapping[str, Column], lead: str) -> Table:
    """The measures that some run has, and the settings in which the runs differ.

    The runs of one test stand together, and a baseline under the last run that has it.
    `lead` is the chief measure.
    """
    tests = list(dict.fromkeys(run.test for run in runs))
    listed: list[RunResult] = []
    for test in tests:
        alike = [run for run in runs if run.test == test]
        lasts = {run.baseline.name: run for run in alike if run.baseline}.values()
        for run in alike:
            listed += [run, run.baseline] if run.baseline and run in lasts else [run]
    columns = {m: c for m, c in columns.items() if any(score(r, m, lead) is not None for r in runs)}
    names = dict.fromkeys(name for run in runs for name in run.settings)
    differing = [name for name in names if _tells_apart(name, runs)]
    several = len(tests) > 1
    rows = [
        [
            run.name,
            *([run.test] if several else []),
            run.counts.get(lead),
            *(score(run, measure, lead) for measure in columns),
            *(run.settings.get(name) for name in differing),
        ]
        for run in listed
    ]
    header = [Column("Run"), *([TEST] if several else []), SENTENCES, *columns.values()]
    header += [Column("Tested on" if name == "Test" else name) for name in differing]
    notes = ["Scores in percent, with 95% intervals."] if any(r.intervals for r in runs) else []
    if several:
        notes.append(_DIFFERENT_TESTS)
    return Table("Comparison of runs", header, rows, " ".join(notes), [run.key for run in listed])


def score(run: RunResult, measure: str, lead: str) -> Cell:
    """A run's score with its interval, and with its count if that differs from `lead`'s."""
    if measure in run.notes:
        return run.notes[measure]
    value, count = run.measures.get(measure), run.counts.get(measure)
    if value is None:
        return None
    if measure == GAIN:
        return Difference(value, run.intervals[measure])
    count = None if count == run.counts.get(lead) else count
    interval = run.intervals.get(measure, ())
    return Estimate(value, interval, count) if interval or count else value


def _tells_apart(setting: str, runs: Sequence[RunResult]) -> bool:
    """Whether the setting differs among the runs, and their names do not begin with it."""
    values = {run: run.settings[setting] for run in runs if setting in run.settings}
    named = all(run.name.startswith(value) for run, value in values.items())
    return len(set(values.values())) > 1 and not named
