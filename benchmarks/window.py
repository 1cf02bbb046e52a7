"""A real window with no display, worked by key presses."""

import contextlib
import os
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.store.project import Project
from workbench.ui.shell.application import ThreadPolicy, application
from workbench.ui.shell.window import MainWindow
from workbench.ui.tasks.worker import workers


@contextlib.contextmanager
def project_of(sentences: Iterable[Sentence], language: str = "en") -> Iterator[Path]:
    """In a folder that also takes the window's preferences."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HYPERTAG_HOME"] = folder
        with Project.create(Path(folder) / "benchmark.hypertag", language=language) as project:
            finish(project.sentences.add(sentences))
        yield project.path


@contextlib.contextmanager
def window_on(path: Path) -> Iterator[MainWindow]:
    application(offscreen=True)
    policy, window = ThreadPolicy(), MainWindow(Project(path))
    window.resize(1280, 720)  # A remembered size is cut down to the small offscreen display.
    window.show()
    QTest.qWaitForWindowActive(window)
    try:
        yield window
    finally:
        window.close()
        policy.stop()


def press(key: str) -> None:
    """Returns once the window has drawn what the key did."""
    combination, focused = QKeySequence(key)[0], QApplication.focusWidget()
    QTest.keyClick(focused, combination.key(), combination.keyboardModifiers())
    for _ in range(2):  # A painting may leave work for the next turn.
        QApplication.processEvents()


def pause(milliseconds: int) -> None:
    """Leave the window to itself."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait_until(done: Callable[[], object] = lambda: not workers().busy) -> None:
    QApplication.processEvents()
    while not done():
        time.sleep(0.002)
        QApplication.processEvents()
