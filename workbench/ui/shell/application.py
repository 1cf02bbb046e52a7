"""The Qt application, set up so that worker threads neither stall nor crash the window."""

import ctypes
import gc
import platform
import time

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QWidget

from workbench.core.paths import RESOURCES
from workbench.ui.tasks.worker import workers
from workbench.ui.theme import theme

NAME = "Hypertag Workbench"
_TYPING_PAUSE_SECONDS = 0.5
_YOUNG_MILLISECONDS = 250
_IDLE_SECONDS = 3
_OVERDUE_SECONDS = 15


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


class ThreadPolicy(QObject):
    """Until `stop`, garbage is collected on the GUI thread alone, and typing comes first.

    Python would collect on whichever thread allocates, and a widget freed by a worker crashes Qt.
    A full collection is felt, and so is a background task, so both wait for the user to pause.
    Once the collection is overdue a short pause will do, or steady work would put it off for ever.
    """

    def __init__(self) -> None:
        super().__init__()
        self._young = QTimer(self, interval=_YOUNG_MILLISECONDS)
        self._young.timeout.connect(lambda: gc.collect(1))
        self._full = QTimer(self, singleShot=True)
        self._full.timeout.connect(self._free_memory)
        self._last_freed = time.monotonic()
        workers().changed.connect(self._await_pause)
        application().focusChanged.connect(self._watch_keys)
        gc.disable()
        self._young.start()

    def stop(self) -> None:
        workers().changed.disconnect(self._await_pause)
        application().focusChanged.disconnect(self._watch_keys)
        self._young.stop()
        self._full.stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:  # It comes first, for every key.
            workers().queue.postpone(_TYPING_PAUSE_SECONDS)
            self._await_pause()
        return False

    def _watch_keys(self, old: QWidget | None, new: QWidget | None) -> None:
        if old is not None:
            old.removeEventFilter(self)
        if new is not None:
            new.installEventFilter(self)

    def _await_pause(self) -> None:
        is_overdue = time.monotonic() - self._last_freed > _OVERDUE_SECONDS
        self._full.start(round(1000 * (_TYPING_PAUSE_SECONDS if is_overdue else _IDLE_SECONDS)))

    def _free_memory(self) -> None:
        gc.collect()
        if platform.libc_ver()[0] == "glibc":  # It keeps what each thread has freed, unless asked.
            ctypes.CDLL(None).malloc_trim(0)
        self._last_freed = time.monotonic()
