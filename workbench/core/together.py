"""Many independent works as one piece of work, on several cores."""

import os
import threading
from collections.abc import Mapping
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from workbench.core.steps import Epoch, Progress, Result, Steps, finish, relay

Key = TypeVar("Key")

_MOST_THREADS = 3  # About a third of a small run holds the GIL, so more would only wait.
_POLL_SECONDS = 0.05


def together(label: str, works: Mapping[Key, Steps[Result]]) -> Steps[dict[Key, Result]]:
    """Each work's result. A failure, or closing this, ends them all at their next yields."""
    ending = threading.Event()

    def go_on(_: object) -> None:
        if ending.is_set():
            raise CancelledError

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        futures = {key: pool.submit(finish, steps, go_on) for key, steps in works.items()}
        pending = set(futures.values())
        while pending:
            yield Progress(label, len(futures) - len(pending), len(futures))
            ended, pending = wait(pending, _POLL_SECONDS, FIRST_EXCEPTION)
            for future in ended:
                future.result()
        return {key: future.result() for key, future in futures.items()}
    finally:
        ending.set()
        pool.shutdown(cancel_futures=True)


def overlapping(label: str, *parts: Steps[Any]) -> Steps[list[Any]]:
    """The results of long parts, so run that one's compiled code fills another's idle cores."""
    latest: dict[str, Progress] = {}

    def note(record: Progress | Epoch) -> Progress | Epoch:
        if isinstance(record, Progress):
            latest[record.label] = record
        return record

    def summed(_: object) -> Progress:
        known = list(latest.values())
        return Progress(label, sum(p.done for p in known), sum(p.total for p in known))

    works = {place: relay(part, note) for place, part in enumerate(parts)}
    return list((yield from relay(together(label, works), summed)).values())
