"""The task queue as the window uses it: progress and results arrive on the GUI thread."""

import functools
import sys
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Epoch, Progress
from workbench.core.tasks import Task, TaskQueue, Work

BACKGROUND_TASKS = 4
"""The most that run at once. A training may hold hundreds of megabytes."""
_PROGRESS_MILLISECONDS = 50

Done = Callable[[Any], object]


class Worker(QObject):
    """Runs one task at a time for its parent. A new request stops and replaces the last one."""

    progressed = Signal(object)  # the records since the last report, as a list
    ended = Signal()  # after success, failure or a stop, and before the outcome is told
    failed = Signal(str)
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject, label: str = "", background: bool = False) -> None:
        """A `label` shows in the status bar. `background` work waits while the user types."""
        super().__init__(parent)
        self.label, self.background = label, background
        self.task: Task | None = None
        self._request: tuple[Work, Done] | None = None
        self._records = SimpleQueue[Progress | Epoch]()

    @property
    def busy(self) -> bool:
        return self in workers().busy

    def run(self, work: Work, done: Done = id) -> None:
        """Call `done` with the result of `work`, unless it fails or is replaced first.

        `work` must not touch a widget. It is begun again if a long edit interrupts it.
        """
        self.stop()
        self._request = work, done
        if not self.busy:
            workers().busy.append(self)
            self._start()
            self._announce_busy()

    def pause(self, paused: bool = True) -> None:
        if self.task is not None:
            workers().queue.pause(self.task, paused)

    def stop(self) -> None:
        """The work ends after its present step, and its result is dropped."""
        self._request = None
        if self.task is not None:
            workers().queue.stop(self.task)

    def restart(self) -> None:
        if self._request is not None:
            self.run(*self._request)

    def poll(self) -> None:
        """Pass on the task's progress and outcome, and start the request that waits."""
        if not isValid(self):  # Its parent has been deleted.
            self.stop()
        if (task := self.task) is not None:
            finished = task.future.done()
            records = [self._records.get() for _ in range(self._records.qsize())]
            if records and not task.stopped:
                self.progressed.emit(records)
            if not finished:
                return
            task.join()
            self.task = None
        if self._request is not None and (task is None or task.stopped):
            self._start()
        else:
            self._end(task)

    def _start(self) -> None:
        if self._request is not None and workers().exclusive in (None, self):
            self.task = Task(self._request[0], self.background, self._records.put)
            workers().submit(self.task)

    def _end(self, task: Task | None) -> None:
        request, self._request = self._request, None
        workers().busy.remove(self)
        try:
            if isValid(self):
                self.ended.emit()
            if task and request:
                self._tell(task, request[1])
        finally:
            self._announce_busy()

    def _tell(self, task: Task, done: Done) -> None:
        if (error := task.future.exception()) is None:
            done(task.future.result())
        elif isinstance(error, WorkbenchError):
            self.failed.emit(str(error))
        else:
            self.failed.emit(f"A fault in the program stopped this: {error!r}")
            sys.excepthook(type(error), error, error.__traceback__)

    def _announce_busy(self) -> None:
        workers().changed.emit()
        if isValid(self):
            self.busy_changed.emit(self.busy)


class Workers(QObject):
    """The window's queue, and the workers that have a task in it."""

    changed = Signal()  # which are busy
    _task_ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.queue = TaskQueue(BACKGROUND_TASKS)
        self.busy: list[Worker] = []
        self.exclusive: Worker | None = None
        self._timer = QTimer(self, interval=_PROGRESS_MILLISECONDS)
        self._timer.timeout.connect(self._poll)
        self._task_ended.connect(self._poll, Qt.ConnectionType.QueuedConnection)

    def submit(self, task: Task) -> None:
        task.future.add_done_callback(lambda _: self._task_ended.emit())
        self.queue.submit(task)
        if not self._timer.isActive():
            self._timer.start()

    def reserve(self, worker: Worker | None) -> None:
        """Until this is called with `None`, no other worker starts a task or reports one.

        Tasks under way may read half of what `worker` changes, so they begin again afterwards.
        Background tasks go on: they work on a copy.
        """
        self.exclusive = worker
        if worker is None:
            self._task_ended.emit()
            return
        for other in self.busy:
            if not other.background:
                other.restart()

    def stop_all(self) -> None:
        """Stop every task, and wait until it has ended."""
        while self.busy:
            for worker in self.busy[::-1]:  # The last first, so that none that waits is started.
                worker.stop()
            for worker in self.busy:
                if worker.task is not None:
                    worker.task.join()
            self._poll()

    def _poll(self) -> None:
        for worker in list(self.busy):
            if worker.busy and self.exclusive in (None, worker):
                worker.poll()
        if not self.busy:
            self._timer.stop()


@functools.cache
def workers() -> Workers:
    return Workers()
