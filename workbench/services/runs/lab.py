"""The interface of a kind of run (a parser's training, a prediction experiment), and its record."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import astuple, dataclass, fields, replace
from string import ascii_uppercase
from typing import Any, ClassVar

from workbench.core.steps import Epoch, Progress, Steps, recording
from workbench.reporting.figures import Column
from workbench.reporting.run_result import RunResult
from workbench.store.project import Project
from workbench.store.runs import Run, Stamp

_CURVES_FILE = "curves"

RunSettings = Mapping[str, Any]
"""All that a user chose, as JSON can hold it."""
RunRecord = Mapping[str, Any]
"""A run's settings and, once it has ended, its scores and remarks."""


@dataclass(frozen=True)
class RunOutcome:
    scores: Mapping[str, Any]  # `measures`, and any `intervals`, `counts`, `notes` and `test`
    files: Mapping[str, bytes]  # the weights go under `MODEL_FILE`, as .npz
    remarks: Sequence[str] = ()  # what the user should know of this run
    stamp: Stamp | None = None  # if it did not run on the project as it is now


class Lab(ABC):
    name: ClassVar[str]
    listed: ClassVar[Sequence[str]]  # the measures that the list of runs shows, the chief one first

    @abstractmethod
    def work(self, project: Project, settings: RunSettings) -> Steps[RunOutcome]:
        """Trains and scores a run. The epochs that it yields are the run's curves."""

    @abstractmethod
    def repeat(self, project: Project, run: Run) -> Steps[RunOutcome]:
        """The same run again, on the data as it was then."""

    @abstractmethod
    def columns(self, runs: Sequence[RunResult]) -> Mapping[str, Column]:
        """By measure, for a table or the curves of these runs."""

    @abstractmethod
    def test_of(self, settings: RunSettings) -> Hashable:
        """The settings that choose the test sentences."""

    @abstractmethod
    def describe(self, settings: RunSettings) -> dict[str, str]:
        """The settings that apply, as a reader sees them."""

    @abstractmethod
    def colour(self, settings: RunSettings) -> str:
        """The theme's name for the colour of the run's net."""

    def depends_on(self, settings: RunSettings) -> Collection[str]:
        """The parts of the `Stamp` whose change puts the run out of date."""
        return [part.name for part in fields(Stamp)]

    def position(self, epoch: Epoch) -> str:
        """How far a run has come, in words."""
        parts = [f"Epoch {epoch.number:,}", epoch.stage and f"{epoch.stage} stage"]
        parts += [f"pass {epoch.repeat + 1}"] if epoch.repeat else []
        return "  ·  ".join(filter(None, parts))

    def result(self, name: str, record: RunRecord, test: str = "") -> RunResult:
        """A run without its curves. Until it ends, its record holds only its settings."""
        colour, settings = self.colour(record["settings"]), self.describe(record["settings"])
        scores = {
            part: record.get(part, {}) for part in ("measures", "intervals", "counts", "notes")
        }
        return RunResult(name, colour, settings, test=test, **scores)

    def results(self, runs: Sequence[tuple[str, RunRecord, Stamp]]) -> list[RunResult]:
        """The runs' results, with a letter for each test and a number for each version of data."""
        results, stamps = [], [stamp for *_, stamp in runs]
        for (name, record, stamp), test in zip(runs, self._test_letters(runs), strict=True):
            result, versions = self.result(name, record, test), {}
            for part in self.depends_on(record["settings"]):
                seen = list(dict.fromkeys(getattr(other, part) for other in stamps))
                versions[f"{part.capitalize()} version"] = str(seen.index(getattr(stamp, part)) + 1)
            results.append(replace(result, settings={**result.settings, **versions}))
        return results

    def _test_letters(self, runs: Sequence[tuple[str, RunRecord, Stamp]]) -> list[str]:
        """An unfinished run takes the letter of a finished one with the same split and corpus."""
        planned = [
            (self.test_of(r["settings"]), "corpus" in self.depends_on(r["settings"]) and s.corpus)
            for _, r, s in runs
        ]
        recorded = [(plan, run[1].get("test")) for plan, run in zip(planned, runs, strict=True)]
        known = {plan: test for plan, test in recorded if test}
        tests = [test or known.get(plan, plan) for plan, test in recorded]
        places = map(list(dict.fromkeys(tests)).index, tests)
        return [ascii_uppercase[place % 26] * (1 + place // 26) for place in places]  # Z, AA, BB


@dataclass(frozen=True)
class FinishedRun:
    """A run that is ready for `Runs.add`."""

    stamp: Stamp
    record: RunRecord
    files: Mapping[str, bytes]


def carry_out(
    lab: Lab, project: Project, settings: RunSettings, original: Run | None = None
) -> Steps[FinishedRun]:
    """Do the run afresh, or repeat the `original`."""
    stamp, epochs = project.stamp, list[Epoch]()
    steps = lab.work(project, settings) if original is None else lab.repeat(project, original)
    outcome = yield from recording(steps, epochs)
    record = {"settings": settings, **outcome.scores, "remarks": outcome.remarks}
    curves = json.dumps(list(map(astuple, epochs)), default=float).encode()
    yield Progress("Storing")
    return FinishedRun(outcome.stamp or stamp, record, {**outcome.files, _CURVES_FILE: curves})


def stored_epochs(project: Project, run: Run) -> list[Epoch]:
    with project.database.decoding():
        return [Epoch(*row) for row in json.loads(project.runs.file(run.id, _CURVES_FILE))]
