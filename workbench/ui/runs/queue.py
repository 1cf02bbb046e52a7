"""A lab's runs: those that wait, those that train, and those that the project keeps."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.core.steps import Epoch, Progress, Steps
from workbench.reporting.run_result import RunResult
from workbench.services.runs.lab import FinishedRun, Lab, RunSettings, carry_out, stored_epochs
from workbench.store.changes import Change, Topic
from workbench.store.runs import Run, Stamp
from workbench.ui.session import Session
from workbench.ui.tasks.worker import Worker

_TICK_MILLISECONDS = 500  # Each redrawing of the curves takes time from the runs.


class RunState(StrEnum):
    WAITING = "Waiting"
    RUNNING = "Running"
    PAUSED = "Paused"
    FAILED = "Failed"
    STOPPED = "Stopped"
    DONE = "Done"


@dataclass(eq=False)
class RunEntry:
    name: str
    settings: RunSettings
    stamp: Stamp  # of the project when the run was asked for
    state: RunState = RunState.WAITING
    run: Run | None = None  # once it is stored
    original: Run | None = None  # the run that it repeats
    epochs: list[Epoch] = field(default_factory=list)  # read them through `RunQueue.with_curves`
    progress: Progress | Epoch = field(default_factory=lambda: Progress("Starting"))
    error: str = ""
    unstored: FinishedRun | None = None  # its results, while they could not be stored
    worker: Worker | None = None  # until it has ended

    @property
    def active(self) -> bool:
        return self.state in (RunState.WAITING, RunState.RUNNING, RunState.PAUSED)


def _unpaused_state(entry: RunEntry) -> RunState:
    task = entry.worker and entry.worker.task
    return RunState.RUNNING if task and task.thread else RunState.WAITING


class RunQueue(QObject):
    changed = Signal()  # which runs there are, their names or their states
    progressed = Signal()  # a few times a second, however many runs there are
    submitted = Signal(object)  # a `RunEntry`
    ended = Signal(object)  # a `RunEntry` that is done, failed or stopped

    def __init__(self, session: Session, lab: Lab, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.project, self.lab = session, session.project, lab
        self.entries: list[RunEntry] = []  # the oldest first
        self._tick = QTimer(self, singleShot=True, interval=_TICK_MILLISECONDS)
        self._tick.timeout.connect(self.progressed)
        self._read_stored()
        session.changed.connect(self._note)

    def submit(self, name: str, settings: RunSettings, original: Run | None = None) -> RunEntry:
        taken = {entry.name for entry in self.entries}
        stem = re.sub(r" \(\d+\)$", "", name)
        names = itertools.chain([name], (f"{stem} ({n})" for n in itertools.count(2)))
        name = next(name for name in names if name not in taken)
        stamp = original.stamp if original else self.project.stamp
        entry = RunEntry(name, settings, stamp, original=original)
        self.entries.append(entry)
        self._start(entry)
        self.submitted.emit(entry)
        self.changed.emit()
        return entry

    @property
    def unstored(self) -> list[RunEntry]:
        return [entry for entry in self.entries if entry.unstored and not entry.worker]

    def store_again(self) -> None:
        for entry in self.unstored:
            entry.error = ""
            self._start(entry)
        self.changed.emit()

    def repeat(self, entry: RunEntry) -> RunEntry:
        return self.submit(entry.name, entry.settings, entry.run or entry.original)

    def pause(self, entries: list[RunEntry], paused: bool = True) -> None:
        for entry in entries:
            if entry.active and entry.worker:
                entry.worker.pause(paused)
                entry.state = RunState.PAUSED if paused else _unpaused_state(entry)
        self.changed.emit()

    def stop(self, entries: list[RunEntry]) -> None:
        for entry in entries[::-1]:  # The last first, so that none that waits is started.
            if entry.active:
                entry.state = RunState.STOPPED
            if entry.worker:
                entry.worker.stop()
        self.changed.emit()

    def rename(self, entry: RunEntry, name: str) -> None:
        if entry.run:
            self.project.runs.rename(entry.run.id, name)
        entry.name = name
        self.changed.emit()

    def delete(self, entries: list[RunEntry]) -> None:
        self.stop(entries)
        if stored := [entry.run.id for entry in entries if entry.run]:
            self.project.runs.delete(*stored)
        self.entries = [entry for entry in self.entries if entry not in entries]
        self.changed.emit()

    def results(self) -> dict[RunEntry, RunResult]:
        """Every run as tables take it. Each one's key is its entry."""
        records = [
            (e.name, e.run.record, e.run.stamp)
            if e.run
            else (e.name, {"settings": e.settings}, e.stamp)
            for e in self.entries
        ]
        pairs = zip(self.entries, self.lab.results(records), strict=True)
        return {entry: replace(result, key=entry) for entry, result in pairs}

    def with_curves(self, entries: Sequence[RunEntry]) -> list[RunResult]:
        for entry in entries:
            if entry.run and not (entry.epochs or entry.worker):
                entry.epochs = stored_epochs(self.project, entry.run)
        results = self.results()
        return [replace(results[entry], epochs=tuple(entry.epochs)) for entry in entries]

    def _start(self, entry: RunEntry) -> None:
        entry.worker = worker = Worker(self, f"Training {entry.name}", background=True)
        worker.progressed.connect(partial(self._record, entry))
        worker.failed.connect(partial(setattr, entry, "error"))
        worker.run(partial(self._carry_out, entry))
        worker.busy_changed.connect(lambda: self._end(entry))
        entry.state = _unpaused_state(entry)

    def _carry_out(self, entry: RunEntry) -> Steps[None]:
        steps = carry_out(self.lab, self.project, entry.settings, entry.original)
        entry.unstored = done = entry.unstored or (yield from steps)
        runs = self.project.runs
        # The entry must know its run before the edit is announced, or it would be listed twice.
        with self.project.history.edit("Store run", Topic.RUNS, undoable=False):
            number = runs.add(self.lab.name, entry.name, done.stamp, done.record, done.files)
            entry.run = runs.get(number)
        entry.unstored = None

    def _record(self, entry: RunEntry, records: list[Progress | Epoch]) -> None:
        known, last_stage = len(entry.epochs), entry.epochs[-1].stage if entry.epochs else None
        for record in records:
            if isinstance(record, Epoch):
                entry.epochs.append(record)
            elif entry.epochs and record.total == entry.epochs[-1].limit > 0:
                continue  # A pause within the next epoch: showing it would only flicker.
            entry.progress = record
        if entry.state is RunState.WAITING:
            entry.state = RunState.RUNNING
            self.changed.emit()
        elif any(epoch.stage != last_stage for epoch in entry.epochs[known:]):
            self.changed.emit()  # A new stage has other curves.
        if not self._tick.isActive():
            self._tick.start()

    def _end(self, entry: RunEntry) -> None:
        if entry.worker:
            entry.worker.deleteLater()
        entry.worker = None
        if entry.error:
            entry.state, entry.run = RunState.FAILED, None
        else:
            entry.state = RunState.DONE if entry.run else RunState.STOPPED
        self.changed.emit()
        self.ended.emit(entry)

    def _note(self, change: Change) -> None:
        if Topic.RUNS in change.topics:
            self._read_stored()
            self.changed.emit()

    def _read_stored(self) -> None:
        stored = {run.id: run for run in self.project.runs.all(self.lab.name)}
        for entry in list(self.entries):
            if entry.run is None:
                continue
            if run := stored.pop(entry.run.id, None):
                entry.run, entry.name = run, run.name
            elif entry.worker is None:
                self.entries.remove(entry)
        with self.project.database.decoding():
            for run in stored.values():
                later = (p for p, e in enumerate(self.entries) if not e.run or e.run.id > run.id)
                entry = RunEntry(run.name, run.record["settings"], run.stamp, RunState.DONE, run)
                self.entries.insert(next(later, len(self.entries)), entry)
