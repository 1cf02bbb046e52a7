"""The task queue: work on threads, which can be paused and stopped between its steps."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import FIRST_EXCEPTION, CancelledError, Future, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from workbench.core.steps import Epoch, Progress, Result, Steps, finish

Key = TypeVar("Key")
Work = Callable[[], Any]
"""Returns its result, or `Steps` that lead to it."""

_PARALLEL_THREADS = 3  # About a third of a small run holds the GIL, so more would only wait.
_POLL_SECONDS = 0.05
_LONGEST_HOLD_SECONDS = 2.0  # in case the block waits for something that a held task has


@dataclass(eq=False)
class Task:
    work: Work
    background: bool = False  # long work, which waits for a free place
    watch: Callable[[Progress | Epoch], object] = id  # called on the task's thread
    future: Future[Any] = field(default_factory=Future)  # a stopped task raises `CancelledError`
    thread: threading.Thread | None = None  # once it has started
    paused: bool = False
    stopped: bool = False

    def join(self) -> None:
        wait([self.future])
        if self.thread is not None:
            self.thread.join()


class TaskQueue:
    """Runs `limit` background tasks at a time, in order, and any other task at once."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._tasks: list[Task] = []
        self._changed = threading.Condition()
        self._postponed_until = self._held_until = 0.0

    def submit(self, task: Task) -> Task:
        with self._changed:
            self._tasks.append(task)
            self._schedule()
        return task

    def pause(self, task: Task, paused: bool = True) -> None:
        """A paused task waits after its present step, and leaves its place to the next."""
        with self._changed:
            task.paused = paused
            self._schedule()

    def stop(self, *tasks: Task) -> None:
        """Each ends after its present step, or never starts."""
        with self._changed:
            for task in tasks:
                task.stopped = True
                if task.thread is None and task in self._tasks:
                    self._tasks.remove(task)
                    task.future.set_exception(CancelledError())
            self._schedule()

    def postpone(self, seconds: float) -> None:
        """Background tasks take no new step for so long."""
        self._postponed_until = time.monotonic() + seconds

    @contextlib.contextmanager
    def holding(self) -> Iterator[None]:
        """No task takes a new step during the block, which so has the GIL to itself."""
        self._held_until = time.monotonic() + _LONGEST_HOLD_SECONDS
        try:
            yield
        finally:
            with self._changed:
                self._held_until = 0.0
                self._changed.notify_all()

    def _schedule(self) -> None:
        ready = [task for task in self._tasks if not task.paused]
        free = self._limit - sum(task.background and task.thread is not None for task in ready)
        for task in ready:
            if task.thread is None and (free > 0 or not task.background):
                free -= task.background
                task.thread = threading.Thread(target=self._run, args=(task,), name="task")
                task.thread.start()
        self._changed.notify_all()

    def _run(self, task: Task) -> None:
        def between_steps(record: Progress | Epoch) -> None:
            task.watch(record)
            self._wait_to_continue(task)

        try:
            self._wait_to_continue(task)
            outcome = task.work()
            if isinstance(outcome, Generator):
                outcome = finish(outcome, between_steps)
            task.future.set_result(outcome)
        except BaseException as error:
            task.future.set_exception(error)
        with self._changed:
            self._tasks.remove(task)
            self._schedule()

    def _wait_to_continue(self, task: Task) -> None:
        with self._changed:
            while not task.stopped:
                postponed = self._postponed_until if task.background else 0.0
                delay = max(postponed, self._held_until) - time.monotonic()
                if not task.paused and delay <= 0:
                    return
                self._changed.wait(None if task.paused else delay)
        raise CancelledError


def in_parallel(label: str, works: Mapping[Key, Steps[Result]]) -> Steps[dict[Key, Result]]:
    """Each work's result. A failure, or closing this, stops them all.

    They have a queue of their own, so they never wait for the place that their caller holds.
    """
    queue = TaskQueue(min(os.cpu_count() or 1, _PARALLEL_THREADS))
    tasks = {key: Task(steps.__iter__, background=True) for key, steps in works.items()}
    try:
        pending = {queue.submit(task).future for task in tasks.values()}
        while pending:
            yield Progress(label, len(tasks) - len(pending), len(tasks))
            ended, pending = wait(pending, _POLL_SECONDS, FIRST_EXCEPTION)
            for future in ended:
                future.result()
        return {key: task.future.result() for key, task in tasks.items()}
    finally:
        queue.stop(*tasks.values())
        for task in tasks.values():
            if task.thread is not None:
                task.join()
