"""Batches of work on every core, in processes, since most of such work holds the GIL."""

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import resource_tracker
from multiprocessing.context import BaseContext
from typing import Any, TypeVar

from workbench.core.errors import WorkbenchError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

OBJECTS_A_COLLECTION = 100_000  # Such work makes many small objects, and no cycles.
MOST_JOBS = 61  # the limit of a process pool on Windows
PARSER_BYTES = 600 * 2**20  # a process that parses whole trees with the English model

# Less work is done before other processes could start, which is quick only by forking.
_BATCHES_ALONE = {"fork": 1, "spawn": 4}
_BATCHES_A_WORKER = 3
_SHARE_OF_MEMORY = 0.5  # for all the workers together


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_processes(
    work: Callable[[Batch], Result], batches: Iterable[Batch], jobs: int, worker_bytes: int = 0
) -> Generator[Result, None, None]:
    """Each batch's result, in order. `work`, the batches and the results must be fit to pickle.

    The first batches are done here, which also fills the caches of `work` once for all workers.
    Reading keeps only a little ahead of the results that are taken, so memory stays flat.
    `worker_bytes` is what a worker needs if it cannot share this process's memory.
    """
    batches, context = iter(batches), _context()
    for done, batch in enumerate(batches, 1):
        yield work(batch)
        if jobs > 1 and done == _BATCHES_ALONE[method := context.get_start_method()]:
            if method == "spawn" and worker_bytes:
                jobs = min(jobs, _room_for(worker_bytes))
            if jobs > 1:
                yield from _in_pool(work, batches, min(jobs, MOST_JOBS), context)


@contextlib.contextmanager
def starting_workers(context: BaseContext) -> Iterator[None]:
    """A process that is started in the block is deaf to Ctrl+C from its first moment.

    A terminal sends that to every process, and one that is still importing would print a traceback.
    """
    if sys.platform == "win32":  # It has no mask of signals for a process to inherit.
        yield
        return
    if context.get_start_method() == "spawn":  # Starting this would lift the mask.
        resource_tracker.ensure_running()
    former = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, former)


def end_with_parent() -> None:
    """Make this worker process ignore Ctrl+C, and end when its parent does, even by a kill."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def _room_for(worker_bytes: int) -> int:
    """How many workers fit. Many a laptop has more cores than gigabytes."""
    import psutil

    return int(_SHARE_OF_MEMORY * psutil.virtual_memory().total / worker_bytes)


def _context() -> BaseContext:
    """A fork would copy the locks that other threads hold, so only the main thread forks."""
    is_main = threading.current_thread() is threading.main_thread()
    forks = is_main and multiprocessing.get_start_method() == "fork"
    return multiprocessing.get_context("fork" if forks else "spawn")


def _in_pool(
    work: Callable[[Batch], Result], batches: Iterator[Batch], jobs: int, context: BaseContext
) -> Iterator[Result]:
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (work,))
    pending = deque[Future[Result]]()
    try:
        try:
            for batch in batches:
                with starting_workers(context):
                    pending.append(pool.submit(_do, batch))
                if len(pending) > _BATCHES_A_WORKER * jobs:
                    yield pending.popleft().result()
        except WorkbenchError:  # What was read before the fault is still given.
            yield from map(Future.result, pending)
            raise
        yield from map(Future.result, pending)
    except BrokenProcessPool as error:
        raise WorkbenchError(
            "a worker process was stopped, perhaps for lack of memory; try fewer --jobs"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


_work: Callable[[Any], Any]


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    gc.set_threshold(OBJECTS_A_COLLECTION)
    gc.freeze()  # A collection would copy every page that is shared with the parent.
    end_with_parent()


def _do(batch: object) -> Any:
    return _work(batch)
