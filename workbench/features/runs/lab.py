"""The interface of a kind of run (a parser's training, a prediction experiment), and its record."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, dataclass, field, fields, replace
from typing import Any, ClassVar

from workbench.core.steps import Epoch, Progress, Steps, recording
from workbench.reporting.figures import Column
from workbench.reporting.run_result import RunResult
from workbench.store.project import Project
from workbench.store.runs import Run, Stamp

_CURVES_FILE = "curves"

RunSettings = Mapping[str, Any]
"""All that a user chose, as JSON can hold it."""


@dataclass(frozen=True)
class Outcome:
    measures: Mapping[str, float | None]
    files: Mapping[str, bytes]  # the weights go under `MODEL_FILE`, as .npz
    intervals: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    remarks: Sequence[str] = ()  # what the user should know of this run
    stamp: Stamp | None = None  # if it did not run on the project as it is now


class Lab(ABC):
    name: ClassVar[str]
    columns: ClassVar[Mapping[str, Column]]  # by measure, for the comparison and the curves
    listed: ClassVar[Sequence[str]]  # the few measures that the list of runs shows

    @abstractmethod
    def work(self, project: Project, settings: RunSettings) -> Steps[Outcome]:
        """Trains and scores a run. The epochs that it yields are the run's curves."""

    @abstractmethod
    def repeat(self, project: Project, run: Run) -> Steps[Outcome]:
        """The same run again, on the data as it was then."""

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

    def result(self, name: str, record: Mapping[str, Any]) -> RunResult:
        """A run without its curves. Until it ends, its record holds only its settings."""
        colour, settings = self.colour(record["settings"]), self.describe(record["settings"])
        scores = record.get("measures", {}), record.get("intervals", {})
        return RunResult(name, colour, settings, (), *scores)

    def stored_result(self, run: Run, runs: Sequence[Run]) -> RunResult:
        """Its settings include the version of the corpus, rules and so on, counted over `runs`."""
        result, states = self.result(run.name, run.record), {}
        for part in self.depends_on(run.record["settings"]):
            seen = list(dict.fromkeys(getattr(other.stamp, part) for other in (*runs, run)))
            states[f"{part.capitalize()} version"] = str(seen.index(getattr(run.stamp, part)) + 1)
        return replace(result, settings={**result.settings, **states})


@dataclass(frozen=True)
class Finished:
    """A run that is ready for `Runs.add`."""

    stamp: Stamp
    record: Mapping[str, Any]
    files: Mapping[str, bytes]


def carry_out(
    lab: Lab, project: Project, settings: RunSettings, original: Run | None = None
) -> Steps[Finished]:
    """Do the run afresh, or repeat the `original`."""
    stamp, epochs = project.stamp, list[Epoch]()
    steps = lab.work(project, settings) if original is None else lab.repeat(project, original)
    outcome = yield from recording(steps, epochs)
    record = {
        "settings": settings,
        "measures": outcome.measures,
        "intervals": outcome.intervals,
        "remarks": outcome.remarks,
    }
    curves = json.dumps(list(map(astuple, epochs)), default=float).encode()
    yield Progress("Storing")
    return Finished(outcome.stamp or stamp, record, {**outcome.files, _CURVES_FILE: curves})


def stored_epochs(project: Project, run: Run) -> list[Epoch]:
    with project.database.decoding():
        return [Epoch(*row) for row in json.loads(project.runs.file(run.id, _CURVES_FILE))]
