"""Runs take turns on the cores, a step at a time.

With more busy threads than cores, each handover of the GIL also waits for the system's scheduler,
and the window, which needs hundreds of them to draw a plot, stutters.
"""

import threading
from collections import deque
from collections.abc import Callable

from workbench.core.steps import Result, Steps


class Turns:
    """A semaphore that serves in order. Python's lets the thread that left come straight back."""

    def __init__(self, cores: int) -> None:
        self._free, self._line, self._lock = cores, deque[threading.Event](), threading.Lock()

    def share(self, steps: Steps[Result], wanted: Callable[[], bool]) -> Steps[Result | None]:
        """The same work. It holds no core between steps, and takes none once it is not `wanted`."""
        try:
            while True:
                self._take()
                try:
                    if not wanted():
                        return None
                    record = next(steps)
                finally:
                    self._give_back()
                yield record
        except StopIteration as end:
            result: Result = end.value
            return result
        finally:
            steps.close()

    def _take(self) -> None:
        with self._lock:
            if self._free:
                self._free -= 1
                return
            self._line.append(turn := threading.Event())
        turn.wait()

    def _give_back(self) -> None:
        with self._lock:
            if self._line:
                self._line.popleft().set()
            else:
                self._free += 1
