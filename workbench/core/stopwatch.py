"""Timing work that is done in steps."""

import sys
import time

from workbench.core.steps import Epoch, Progress, Result, Steps

# A thread's own clock stands still while it waits for a core. On Windows it moves only every
# 16 ms, which is longer than a small net trains, so there the time that passes is used.
_clock = time.perf_counter if sys.platform == "win32" else time.thread_time


class Stopwatch:
    """Adds up the time of the steps themselves, so a pause between two does not count."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def timing(self, steps: Steps[Result]) -> Steps[Result]:
        try:
            while True:
                yield self._next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result
        finally:
            steps.close()

    def _next(self, steps: Steps[Result]) -> Progress | Epoch:
        began = _clock()
        try:
            return next(steps)
        finally:
            self.seconds += _clock() - began
