"""A lab is a kind of experiment. Its runs are carried out and stored alike."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, dataclass, field, fields
from typing import Any, ClassVar

from workbench.analysis.figures import Column
from workbench.project.project import Project
from workbench.project.runs import Run, Stamp
from workbench.steps import Epoch, Progress, Steps, relay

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
        """Called on a worker thread. The epochs that it yields are the run's curves."""

    def repeat(self, project: Project, run: Run) -> Steps[Outcome]:
        return self.work(project, run.record["settings"])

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
    stamp, epochs = project.stamp, []

    def note(record: Progress | Epoch) -> Progress | Epoch:
        if isinstance(record, Epoch):
            epochs.append(astuple(record))
        return record

    steps = lab.work(project, settings) if original is None else lab.repeat(project, original)
    outcome = yield from relay(steps, note)
    record = {
        "settings": settings,
        "measures": outcome.measures,
        "intervals": outcome.intervals,
        "remarks": outcome.remarks,
    }
    files = {**outcome.files, _CURVES_FILE: json.dumps(epochs, default=float).encode()}
    yield Progress("Storing")
    return Finished(outcome.stamp or stamp, record, files)


def stored_epochs(project: Project, run: Run) -> list[Epoch]:
    with project.database.decoding():
        return [Epoch(*row) for row in json.loads(project.runs.file(run.id, _CURVES_FILE))]
