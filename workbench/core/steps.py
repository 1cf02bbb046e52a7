"""Long work is a generator of records, so that every caller drives the same loop.

Pause and cancel fall between yields: cancelling is closing the generator.
"""

import threading
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Progress:
    """How far the work has come. A `total` of 0 means that the end is not known."""

    label: str
    done: int = 0
    total: int = 0


@dataclass(frozen=True, slots=True)
class Epoch:
    """One point of a training curve. Measures have names such as `test correct_a`."""

    number: int
    seconds: float
    measures: Mapping[str, float]
    limit: int = 0
    stage: str = ""
    repeat: int = 0  # which fold or seed of the run


Steps: TypeAlias = Generator[Progress | Epoch, None, Result]


def finish(
    steps: Steps[Result], watch: Callable[[Progress | Epoch], object] | None = None
) -> Result:
    """Run `steps` to the end, show each record to `watch`, and return the result."""
    try:
        while True:
            record = next(steps)
            if watch is not None:
                watch(record)
    except StopIteration as end:
        result: Result = end.value
        return result
    finally:
        steps.close()


def relay(
    steps: Steps[Result], change: Callable[[Progress | Epoch], Progress | Epoch]
) -> Steps[Result]:
    """The same work, with each record passed through `change`."""
    try:
        while True:
            yield change(next(steps))
    except StopIteration as end:
        result: Result = end.value
        return result
    finally:
        steps.close()


def masked(steps: Steps[Result], progress: Progress) -> Steps[Result]:
    """The same work as one step of something larger, which shows only as `progress`."""
    return relay(steps, lambda _: progress)


def recording(steps: Steps[Result], epochs: list[Epoch]) -> Steps[Result]:
    """The same work, with each of its epochs added to `epochs` too."""

    def note(record: Progress | Epoch) -> Progress | Epoch:
        if isinstance(record, Epoch):
            epochs.append(record)
        return record

    return relay(steps, note)


class SharedSteps(Generic[Result]):
    """Work that is done once for several tasks. Whichever is running takes the next step."""

    def __init__(self, work: Callable[[], Steps[Result]]) -> None:
        self._work, self._lock = work, threading.Lock()
        self._steps: Steps[Result] | None = None
        self._results: list[Result] = []

    def result(self) -> Steps[Result]:
        while True:
            with self._lock:
                if self._results:
                    return self._results[0]
                # If a step raises, none is kept, and the next task starts the work again.
                steps, self._steps = self._steps or self._work(), None
                try:
                    record = next(steps)
                except StopIteration as end:
                    self._results.append(end.value)
                    continue
                self._steps = steps
            yield record
