"""The Qt application, set up so that worker threads neither stall nor crash the window."""

import gc
import sys
import time

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from workbench.core.paths import RESOURCES
from workbench.ui.tasks.jobs import jobs
from workbench.ui.theme import theme

NAME = "Hypertag Workbench"
_TICKS_BETWEEN_FULL_COLLECTIONS = 1200
_QUIET_TICKS = 50  # A full collection is felt, so it waits until the user has paused.
_QUIET_SECONDS = 0.005  # of the GUI thread's work in one tick


def application(offscreen: bool = False) -> QApplication:
    """The one application. `offscreen` is for drawing figures where there may be no display."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = QApplication(["hypertag", *(("-platform", "offscreen") if offscreen else ())])
    if not app.styleSheet():
        app.setApplicationName(NAME)
        app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "hypertag.svg")))
        theme().apply("light")
    return app


class ThreadPolicy(QTimer):
    """While it runs, garbage is collected on the GUI thread alone.

    Python would collect on whichever thread allocates, and a widget freed by a worker crashes Qt.
    """

    def __init__(self) -> None:
        super().__init__(interval=100)
        self._ticks = self._quiet = 0
        self._worked = time.thread_time()
        self.timeout.connect(self._collect)
        # Each call from Qt into Python waits this long for a busy worker to hand over the GIL.
        sys.setswitchinterval(0.00005)
        gc.disable()
        self.start()

    def _collect(self) -> None:
        busy = time.thread_time() - self._worked > _QUIET_SECONDS or jobs().running
        self._ticks, self._quiet = self._ticks + 1, 0 if busy else self._quiet + 1
        if self._ticks >= _TICKS_BETWEEN_FULL_COLLECTIONS and self._quiet >= _QUIET_TICKS:
            self._ticks = 0
            gc.collect()
        else:  # A collection takes as long as there are new objects, and workers make many.
            gc.collect(self._ticks % 2)
        self._worked = time.thread_time()
