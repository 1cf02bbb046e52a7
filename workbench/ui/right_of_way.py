"""Lets the window stop background work for the moment that it takes to answer a key.

Two threads that both run Python take the GIL from each other hundreds of times in that moment,
and the answer takes two or three times as long. Work cannot be paused at its yields instead,
since those are many keys apart.
"""

import sys
import time
from collections.abc import Callable

from workbench.core.steps import Result, Steps
from workbench.store.database import Database

_CLAIM_SECONDS = 0.05


class RightOfWay:
    def __init__(self, database: Database) -> None:
        self._database, self._until = database, 0.0

    def claim(self) -> None:
        """For the next moment. A claim runs out, so the window can never wait long on a worker."""
        self._until = time.monotonic() + _CLAIM_SECONDS

    def heeded_by(self, work: Callable[[], Steps[Result]]) -> Steps[Result]:
        """The same work, for a thread of its own. It looks for a claim at every call,
        which makes it take about twice as long.
        """
        sys.setprofile(self._wait)
        try:
            return (yield from work())
        finally:
            sys.setprofile(None)

    def _wait(self, *_: object) -> None:
        if (left := self._until - time.monotonic()) > 0 and not self._database.held_by_this_thread:
            time.sleep(left)
