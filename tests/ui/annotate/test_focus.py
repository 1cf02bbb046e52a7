"""After any menu, box or click, the keys belong to the sentence or the list that had them."""

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QPushButton,
    QWidget,
)

from workbench.formats import read_text

SENTENCE = "[ The/DET old/ADJ valve/NOUN { seal/NOUN } ] leaks/VERB ./STOP\n"


@pytest.fixture
def window(make_window):
    return make_window(read_text(SENTENCE * 60))


@pytest.fixture
def annotator(window):
    return window.workspace("Annotate").annotator


@pytest.fixture
def click(window, qtbot, settle):
    """Clicks through the window, as a pointer does, and closes with Esc whatever that opens."""

    def escape():
        if opened := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            qtbot.keyClick(opened, Qt.Key.Key_Escape)

    def click_on(widget, point=None):
        place = widget.mapTo(window, point or widget.rect().center())
        escaping = QTimer(interval=5)
        escaping.timeout.connect(escape)
        escaping.start()
        QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=place)
        qtbot.waitUntil(lambda: QApplication.activePopupWidget() is None)
        settle()
        escaping.stop()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)

    return click_on


def test_the_head_is_stored_where_the_arrows_lead_after_the_label_menu(
    window, annotator, click, press
):
    press("Home")
    click(annotator.marking.labels)
    press("Right", "Right", "H", "Return")
    assert window.session.project.sentences[1].annotation.head == 2


def test_no_click_in_annotate_keeps_the_keys_from_the_sentence(window, annotator, click):
    marking, workspace = annotator.marking, window.workspace("Annotate")
    tags = list(marking.view.tags.buttons.values())
    marking.notice.say("A message")
    parts = [part for part in annotator.findChildren(QWidget) if part not in tags[1:]]
    # A button may change what else there is to click, so the buttons come last.
    parts.sort(key=lambda part: isinstance(part, QAbstractButton))
    clicked = 0
    for part in parts:
        under = (
            window.childAt(part.mapTo(window, part.rect().center()))
            if part.window() is window
            else None
        )
        if (
            under is part
            and not isinstance(part, QLineEdit)
            and not isinstance(part.parent(), QLineEdit)
        ):
            annotator.worklist.search.setFocus()
            click(part)
            assert QApplication.focusWidget() is marking.view.sentence, part
            clicked += 1
    assert clicked > 20
    marking.note.setFocus()
    click(workspace.tabs.tabBar(), QPoint(10, 10))
    assert QApplication.focusWidget() is marking.view.sentence


def test_closing_a_menu_of_the_bar_returns_the_keys(window, annotator, click):
    bar = window.menuBar()
    if bar.isNativeMenuBar():
        pytest.skip("the system draws the menu bar")
    for menu in bar.actions():
        click(bar, bar.actionGeometry(menu).center())
        assert QApplication.focusWidget() is annotator.marking.view.sentence, menu.text()


def test_escape_leaves_the_search_and_the_filters(annotator, press):
    for control in annotator.worklist.search, annotator.worklist.status, annotator.worklist.list:
        control.setFocus()
        press("Esc")
        assert QApplication.focusWidget() is annotator.marking.view.sentence


@pytest.mark.parametrize("name", ["Parse", "Study"])
def test_no_box_or_menu_takes_the_keys_from_the_results(window, click, settle, name):
    workspace = window.workspace(name)
    if name == "Study":
        workspace.search("valve")
    settle()
    results = workspace.lines.list if name == "Study" else workspace.text.results.list
    menus = [button for button in workspace.findChildren(QPushButton) if button.menu()]
    controls = [c for c in (*workspace.findChildren(QComboBox), *menus) if c.isVisible()]
    assert len(controls) >= 3
    results.setFocus()
    for control in controls:
        click(control)
        assert QApplication.focusWidget() is results, control
