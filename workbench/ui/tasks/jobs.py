"""The one way to run work off the GUI thread."""

import functools
import os
import queue
import sys
import threading
import time
from collections.abc import Callable, Generator
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Epoch, Progress, finish

Work = Callable[[], Any]
"""Returns its result, or `Steps` that lead to it. It must not touch a widget."""

_REPORT_SECONDS = 0.05
_NICENESS = 10


def giving_way(work: Work) -> Work:
    """For long work: whenever the window wants a core, it gets one at once."""

    def run() -> Any:
        if sys.platform == "linux":  # Elsewhere, it would slow the whole program.
            os.nice(_NICENESS)
        return work()

    return run


class _Stopped(Exception):
    pass


class Job(QObject):
    """Work on a thread of its own. Its signals arrive on the GUI thread, so lambdas are safe."""

    progressed = Signal(object)  # the records since the last report, as a list
    succeeded = Signal(object)
    failed = Signal(str)
    ended = Signal()  # after success, failure or a stop
    _reported = Signal()
    _returned = Signal()

    def __init__(self, work: Work, label: str = "") -> None:
        """A job with a `label` shows in the status bar."""
        super().__init__()
        self.label = label
        self.stopped = False
        self._records = queue.SimpleQueue[Progress | Epoch]()
        self._last_report = 0.0
        self._unpaused = threading.Event()
        self._unpaused.set()
        self._result: Any = None
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._run, args=(work,), name="job")
        self._reported.connect(self._deliver_records, Qt.ConnectionType.QueuedConnection)
        self._returned.connect(self._deliver_outcome, Qt.ConnectionType.QueuedConnection)

    @property
    def paused(self) -> bool:
        return not self._unpaused.is_set()

    def start(self) -> None:
        jobs().add(self)
        self._thread.start()

    def pause(self, paused: bool = True) -> None:
        if paused and not self.stopped:
            self._unpaused.clear()
        else:
            self._unpaused.set()

    def stop(self) -> None:
        """The work ends at its next yield, and its result is dropped."""
        self.stopped = True
        self._unpaused.set()

    def wait(self) -> None:
        self._thread.join()

    def _run(self, work: Work) -> None:
        try:
            outcome = work()
            if isinstance(outcome, Generator):
                outcome = finish(outcome, self._between_steps)
            self._result = outcome
        except _Stopped:
            pass
        except Exception as error:
            self._error = error
        finally:
            self._returned.emit()

    def _between_steps(self, record: Progress | Epoch) -> None:
        self._records.put(record)
        if time.monotonic() - self._last_report > _REPORT_SECONDS or self.paused:
            self._last_report = time.monotonic()
            self._reported.emit()
        self._unpaused.wait()
        if self.stopped:
            raise _Stopped

    def _deliver_records(self) -> None:
        records = [self._records.get() for _ in range(self._records.qsize())]
        if records and not self.stopped:
            self.progressed.emit(records)

    def _deliver_outcome(self) -> None:
        self.wait()
        self._deliver_records()
        result, error = self._result, self._error
        self._result = self._error = None
        if not self.stopped:
            self._announce(result, error)
        jobs().remove(self)
        self.ended.emit()
        self.deleteLater()

    def _announce(self, result: Any, error: Exception | None) -> None:
        if error is None:
            self.succeeded.emit(result)
        elif isinstance(error, WorkbenchError):
            self.failed.emit(str(error))
        else:
            self.failed.emit(f"A fault in the program stopped this: {error!r}")
            sys.excepthook(type(error), error, error.__traceback__)


class Jobs(QObject):
    """Every job that has not ended. It keeps them alive, and waits for them at exit."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.running: list[Job] = []
        self.stopping = False  # so that the end of one job does not start the next

    def add(self, job: Job) -> None:
        self.running.append(job)
        self.changed.emit()

    def remove(self, job: Job) -> None:
        self.running.remove(job)
        self.changed.emit()

    def stop_all(self) -> None:
        """Stop every job and wait until it has ended."""
        self.stopping = True
        while self.running:
            for job in self.running:
                job.stop()
            self.running[0].wait()
            QCoreApplication.sendPostedEvents(self.running[0])
        self.stopping = False


@functools.cache
def jobs() -> Jobs:
    return Jobs()


class Latest(QObject):
    """Runs one job at a time for its parent. A new request stops and replaces the last one."""

    progressed = Signal(object)
    failed = Signal(str)
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject, label: str = "") -> None:
        super().__init__(parent)
        self._label = label
        self._job: Job | None = None
        self._done: Callable[[Any], object] = id
        self._waiting: tuple[Work, Callable[[Any], object]] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def run(self, work: Work, done: Callable[[Any], object]) -> None:
        """Call `done` with the result of `work`, unless it fails or is replaced first."""
        self.stop()
        self._waiting = work, done
        if self._job is None:
            self._advance()

    def stop(self) -> None:
        self._waiting = None
        if self._job is not None:
            self._job.stop()

    def _advance(self) -> None:
        self._job = None
        if self._waiting is not None and not jobs().stopping:
            (work, self._done), self._waiting = self._waiting, None
            self._job = Job(work, self._label)
            self._job.progressed.connect(self.progressed)
            self._job.failed.connect(self.failed)
            self._job.succeeded.connect(self._succeed)
            self._job.ended.connect(self._advance)
            self._job.start()
        self.busy_changed.emit(self.busy)

    def _succeed(self, result: Any) -> None:
        self._done(result)
