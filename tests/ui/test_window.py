import sys
from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMenu,
    QTabWidget,
    QWidget,
)

from workbench.core.steps import finish
from workbench.formats import read_text
from workbench.store import backups
from workbench.store.project import Project
from workbench.ui.preferences import recent_projects
from workbench.ui.shell import faults
from workbench.ui.shell.help import Sheet
from workbench.ui.shell.launch import first_window
from workbench.ui.shell.workspaces import WORKSPACES
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import action

CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit)


@pytest.fixture
def launch(qtbot, settle):
    def start():
        window = first_window(None)
        qtbot.addWidget(window)
        qtbot.waitUntil(window.isActiveWindow)
        settle()
        return window

    return start


def is_unnamed(widget):
    inner = isinstance(widget.parentWidget(), CONTROLS) or isinstance(widget, QHeaderView)
    text = isinstance(widget, QAbstractButton) and widget.text()
    return not (inner or text or widget.accessibleName())


def beyond_tab(window, controls, qtbot):
    """The controls that pressing Tab again and again never reaches."""
    reached = set()
    for _ in range(len(controls) + 20):
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    return [
        widget.accessibleName() or widget.text()
        for widget in controls
        if widget.isEnabled() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        if not ({widget, widget.focusProxy()} & reached or window.rail.isAncestorOf(widget))
    ]


def keys_of_two_commands(window):
    """Qt carries out neither command, and says so only in the terminal."""
    shown = [window, *(widget for widget in window.findChildren(QWidget) if widget.isVisible())]
    everywhere = Qt.ShortcutContext.WindowShortcut
    commands = {
        a for widget in shown for a in widget.actions() if a.shortcutContext() == everywhere
    }
    keys = Counter(key for each in commands for key in {k.toString() for k in each.shortcuts()})
    return [key for key, count in keys.items() if key and count > 1]


def each_page(window, press, settle):
    for number, name in enumerate(WORKSPACES, 1):
        press(f"Ctrl+{number}")
        assert window.workspaces.current.name == name
        tabs = window.workspaces.current.findChild(QTabWidget)
        for page in range(tabs.count() if tabs else 1):
            if tabs:
                tabs.setCurrentIndex(page)
            settle()
            yield f"{name.lower()}-{page}"


@pytest.mark.parametrize("state", ["empty", "sample"])
def test_every_page_fits_and_its_controls_are_named_and_reachable(
    request, state, press, settle, screenshot, qtbot
):
    get = request.getfixturevalue
    window = get("window") if state == "sample" else get("make_window")()
    window.appearance.choose("dark" if state == "sample" else "light")
    for page in each_page(window, press, settle):
        screenshot(window, f"{state}-{page}")
        assert (page, window.width(), window.height()) == (page, 1280, 720)
        shown = [widget for widget in window.findChildren(QWidget) if widget.isVisible()]
        controls = [widget for widget in shown if isinstance(widget, CONTROLS)]
        assert (page, beyond_tab(window, controls, qtbot)) == (page, [])
        assert (page, list(filter(is_unnamed, controls))) == (page, [])
        assert (page, keys_of_two_commands(window)) == (page, [])


def test_the_first_launch_opens_the_sample_and_the_next_is_as_it_was_left(launch, press):
    window = launch()
    assert len(window.session.project.sentences) > 500
    press("Ctrl+4", "Ctrl+=", "Ctrl+=")
    window.appearance.flip.trigger()
    window.close()
    theme().apply("light")
    again = launch()
    assert (again.workspaces.current.name, theme().name, theme().zoom) == ("Parse", "dark", 1.25)


def test_projects_are_created_and_reopened_from_the_menu(
    window, pick_files, press, answer_dialog, tmp_path
):
    sample = window.session.project.path
    pick_files(tmp_path / "R&D.hypertag")
    answer_dialog("turk")
    press("Ctrl+N")
    assert window.windowTitle().startswith("R&D") and not len(window.session.project.sentences)
    assert (window.session.project.language, window.session.project.tagset.name) == (
        "tr",
        "Universal",
    )
    assert recent_projects() == [tmp_path / "R&D.hypertag", sample]
    recent = next(m for m in window.findChildren(QMenu) if m.title() == "Open &recent")
    recent.aboutToShow.emit()
    assert recent.actions()[0].text().startswith("R&&D")
    recent.actions()[1].trigger()
    assert window.session.project.path == sample


def test_the_lines_of_a_closed_project_are_not_drawn_with_the_labels_of_the_next(
    window, project, settle
):
    study = window.workspace("Study")
    study.search("the")
    settle()
    assert study.lines.list.current_line
    project.labels.show_trees()
    window.show_project(project)
    settle()
    assert theme().labels_shown == project.labels.shown


def test_a_project_that_is_open_elsewhere_is_refused(
    window, pick_files, press, answer_dialog, tmp_path
):
    with Project.create(tmp_path / "busy.hypertag") as busy:
        pick_files(busy.path)
        press("Ctrl+O")
    assert "open in another window" in window.notice.text
    assert window.session.project.path.stem == "Sample"


def test_a_damaged_project_offers_its_backup(
    window, pick_files, press, answer_dialog, qtbot, tmp_path, screenshot
):
    with Project.create(tmp_path / "field.hypertag") as project:
        finish(project.sentences.add(read_text("It hums.")))
        finish(backups.back_up(project.database))
    project.path.write_bytes(b"ruined")
    pick_files(project.path)
    press("Ctrl+O")
    screenshot(window, "damaged")
    answer_dialog()
    qtbot.mouseClick(window.notice.remedy, Qt.MouseButton.LeftButton)
    restored = window.session.project
    assert (restored.path.stem, len(restored.sentences)) == ("field restored", 1)
    assert project.path.read_bytes() == b"ruined"


def test_one_sheet_lists_the_keys_of_every_workspace(window, press, screenshot):
    press("F1")
    sheet = window.findChild(Sheet)
    screenshot(sheet, "keys")
    text = sheet.page.toPlainText()
    assert all(word in text for word in (*WORKSPACES, "Ctrl+Z", "Starts here", "F5"))


@pytest.mark.qt_no_exception_capture
def test_a_fault_is_logged_and_shown_and_the_window_lives(window, press, monkeypatch, qtbot):
    reporter = faults.FaultReporter()
    monkeypatch.setattr(sys, "excepthook", reporter.report)
    action(window, "Divide", lambda: 1 / 0, "F12")
    press("F12")
    qtbot.waitUntil(reporter.dialog.isVisible)
    assert "ZeroDivisionError" in faults.log_path().read_text()
    qtbot.keyClick(reporter.dialog, Qt.Key.Key_Return)
    window.activateWindow()
    qtbot.waitUntil(lambda: QApplication.activeWindow() is window)
    press("Return")
    assert window.session.project.sentences[1].annotation is not None
