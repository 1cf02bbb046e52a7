import os
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QTabBar,
    QWidget,
)

from workbench.core.steps import finish
from workbench.features.sample import manuals
from workbench.store.project import Project
from workbench.ui import model_in_use
from workbench.ui.shell.application import ThreadPolicy, application
from workbench.ui.shell.window import MainWindow
from workbench.ui.tasks.worker import workers
from workbench.ui.theme import theme
from workbench.ui.widgets import file_dialogs

# Long enough for a kernel to compile on a busy machine.
PATIENCE_MILLISECONDS = 240_000
# A timer as short as this only gathers keys or changes, before the work that they ask for.
SHORT_DELAY_MILLISECONDS = 200


@pytest.fixture(scope="package", autouse=True)
def thread_policy(qapp):
    application()
    policy = ThreadPolicy()
    yield
    policy.stop()


@pytest.fixture(autouse=True)
def no_thread_outlives_its_test(qtbot):
    yield
    workers().stop_all()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if (theme().name, theme().zoom) != ("light", 1.0):
        theme().apply("light")
    assert not [thread for thread in threading.enumerate() if thread.name == "task"]


@pytest.fixture(autouse=True)
def no_learning_unasked(monkeypatch):
    """A model that took over in the midst of a test would change its parses."""
    monkeypatch.setattr(model_in_use, "LEARN_MILLISECONDS", 10**9)


@pytest.fixture
def learning(no_learning_unasked, monkeypatch):
    """The model in use learns as soon as a sentence is checked."""
    monkeypatch.setattr(model_in_use, "LEARN_MILLISECONDS", 100)


@pytest.fixture
def deliver_events(qtbot):
    """Runs Qt's event loop until the latest change has been laid out and painted."""

    def wait():
        turn = QTimer(singleShot=True)
        for _ in ("change", "layout", "nested layout", "painting"):  # Each asks for the next.
            with qtbot.waitSignal(turn.timeout, timeout=PATIENCE_MILLISECONDS):
                turn.start(0)

    return wait


@pytest.fixture
def settle(qtbot, deliver_events):
    """Waits until no task is running or about to run, and the window has caught up."""

    def is_idle():
        timers = (t for top in QApplication.topLevelWidgets() for t in top.findChildren(QTimer))
        return not workers().busy and not any(
            t.isActive() and t.isSingleShot() and t.interval() <= SHORT_DELAY_MILLISECONDS
            for t in timers
        )

    def wait():
        deliver_events()
        while not is_idle():
            qtbot.waitUntil(is_idle, timeout=PATIENCE_MILLISECONDS)
            deliver_events()

    return wait


@pytest.fixture
def open_window(qtbot, settle):
    def open_(project):
        window = MainWindow(project)
        # A run that was still training would make the window ask before it closed.
        qtbot.addWidget(window, before_close_func=lambda _: workers().stop_all())
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        settle()
        return window

    return open_


@pytest.fixture
def window(open_window, tmp_path):
    """On the manuals of the sample project."""
    project = Project.create(tmp_path / "Sample.hypertag")
    finish(project.sentences.add(manuals()))
    project.history.forget()
    return open_window(project)


@pytest.fixture
def make_window(open_window, tmp_path):
    def make(sentences=(), tagset=None):
        project = Project.create(tmp_path / "test.hypertag", tagset)
        finish(project.sentences.add(sentences))
        project.history.forget()
        return open_window(project)

    return make


@pytest.fixture
def screenshot(deliver_events):
    """Draws the widget and, if HYPERTAG_SCREENSHOTS names a folder, keeps the picture there."""

    def take(widget, name):
        folder = os.environ.get("HYPERTAG_SCREENSHOTS")
        deliver_events()
        picture = widget.grab()
        if folder:
            Path(folder).mkdir(parents=True, exist_ok=True)
            picture.save(str(Path(folder) / f"{name}.png"))

    return take


@pytest.fixture
def cut_texts():
    """The labels, fields, drop-downs, tabs and forms in sight whose text lacks room."""

    def text_if_cut(part):
        if isinstance(part, QLabel) and part.wordWrap():
            return part.heightForWidth(part.width()) > part.height() and part.text()
        if isinstance(part, QLabel | QTabBar) and part.sizeHint().width() > part.width():
            return part.text() if isinstance(part, QLabel) else part.tabText(part.count() - 1)
        if isinstance(part, QScrollArea) and part.horizontalScrollBar().maximum():
            return part.widget().findChild(QLabel).text()
        if isinstance(part, QLineEdit | QComboBox):
            is_box = isinstance(part, QComboBox)
            text = part.currentText() if is_box else part.text() or part.placeholderText()
            margins = 30 if is_box or part.actions() else 4
            return part.fontMetrics().horizontalAdvance(text) + margins > part.width() and text
        return None

    def find(within):
        parts = (part for part in within.findChildren(QWidget) if part.isVisible())
        return list(filter(None, map(text_if_cut, parts)))

    return find


@pytest.fixture
def pick_files(monkeypatch):
    """Answers the file dialogs that follow."""
    return lambda *paths: monkeypatch.setattr(file_dialogs, "_ask", lambda dialog: list(paths))


@pytest.fixture
def press(qtbot):
    """Presses each key, such as `]` or `Ctrl+Z`, on the widget that has the focus."""

    def press_keys(*keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            qtbot.keyClick(
                QApplication.focusWidget(), combination.key(), combination.keyboardModifiers()
            )
            QApplication.processEvents()

    return press_keys


@pytest.fixture
def answer_dialog(qtbot):
    """Types into the next modal dialog, and presses Enter."""

    def answer(text=""):
        def type_it():
            dialog = QApplication.activeModalWidget()
            if dialog is None or not dialog.isActiveWindow():
                QTimer.singleShot(5, type_it)
                return
            if text:
                dialog.findChild(QLineEdit).selectAll()
                qtbot.keyClicks(dialog.findChild(QLineEdit), text)
            parent = dialog.parentWidget().window()
            qtbot.keyClick(dialog, Qt.Key.Key_Return)
            parent.activateWindow()

        QTimer.singleShot(0, type_it)

    return answer
