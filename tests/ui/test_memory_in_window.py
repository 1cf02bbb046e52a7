import gc
import weakref

from PySide6.QtCore import QTimer

from workbench.ui.shell import application
from workbench.ui.tasks.worker import workers


def test_steady_work_does_not_put_the_full_collection_off_for_ever(qtbot, monkeypatch):
    class Cycle:
        pass

    garbage = Cycle()
    garbage.itself, reference = garbage, weakref.ref(garbage)
    gc.collect()  # It is now too old for the frequent, partial collections.
    del garbage
    monkeypatch.setattr(application, "_OVERDUE_SECONDS", 0)
    monkeypatch.setattr(application, "_TYPING_PAUSE_SECONDS", 0.01)
    work = QTimer(interval=100)
    work.timeout.connect(workers().changed)
    work.start()
    try:
        qtbot.waitUntil(lambda: reference() is None, timeout=30_000)
    finally:
        work.stop()
