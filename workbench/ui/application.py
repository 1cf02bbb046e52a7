"""The Qt application, set up so that worker threads neither stall nor crash the window."""

import gc
import sys

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from workbench.paths import RESOURCES
from workbench.ui.jobs import jobs
from workbench.ui.theme import theme

NAME = "Hypertag Workbench"
_TICKS_BETWEEN_FULL_COLLECTIONS = 600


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
        super().__init__(interval=200)
        self._ticks = 0
        self.timeout.connect(self._collect)
        # Each call from Qt into Python waits this long for a busy worker to hand over the GIL.
        sys.setswitchinterval(0.00005)
        gc.disable()
        self.start()

    def _collect(self) -> None:
        self._ticks += 1
        if self._ticks >= _TICKS_BETWEEN_FULL_COLLECTIONS and not jobs().running:
            self._ticks = 0
            gc.collect()
        else:
            gc.collect(0 if self._ticks % 5 else 1)
