"""Moving from sentence to sentence: the lists stay rightly drawn, and the place is kept."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtWidgets import QApplication


@pytest.fixture
def annotator(window):
    return window.workspace("Annotate").annotator


def on_screen(widget):
    """The pixels that the window has, which `grab` would paint anew."""
    top = widget.window()
    corner = widget.mapTo(top, widget.rect().topLeft())
    picture = top.screen().grabWindow(top.winId(), corner.x(), corner.y(), *widget.size().toTuple())
    return picture.toImage().convertToFormat(QImage.Format.Format_RGB32)


def is_fresh(qtbot, listed):
    shown = on_screen(listed)
    listed.redraw()
    qtbot.wait(5)
    return on_screen(listed) == shown


def test_the_lists_look_as_if_they_were_painted_afresh(annotator, qtbot, press):
    for keys in [["Return"]] * 9 + [["["], ["Return"], ["Down"], ["PgUp"] * 12, ["Ctrl+Z"]]:
        press(*keys)
        qtbot.wait(5)
        assert is_fresh(qtbot, annotator.worklist.list), keys
        assert is_fresh(qtbot, annotator.marking.view.candidates), keys


def test_a_list_that_is_scrolled_to_its_end_shows_its_last_rows_whole(annotator, qtbot):
    listed, bar = annotator.worklist.list, annotator.worklist.list.verticalScrollBar()
    bar.setValue(bar.maximum() - 20)
    at, still = QPointF(50, 50), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    for _ in range(12):
        notch = QWheelEvent(at, at, QPoint(), QPoint(0, -120), *still, Qt.NoScrollPhase, False)
        QApplication.sendEvent(listed.viewport(), notch)
        qtbot.wait(1)
    assert bar.value() == bar.maximum() and is_fresh(qtbot, listed)


def test_a_jump_to_the_end_reaches_the_last_row(annotator, qtbot):
    listed = annotator.worklist.list
    qtbot.keyClick(listed.verticalScrollBar(), Qt.Key.Key_End)
    qtbot.wait(5)
    assert (
        listed.viewport().rect().contains(listed.visualRect(listed.model().index(listed.count - 1)))
    )
    assert is_fresh(qtbot, listed)


def test_the_place_is_kept_without_closing(annotator, qtbot, press):
    press("PgDown")
    qtbot.waitUntil(lambda: annotator.project.place == 2)


def test_only_the_words_tag_is_checked_whatever_is_clicked(annotator, qtbot):
    buttons = annotator.marking.view.tags.buttons
    for name in ("ADJ", "ADJ", "NUM"):
        qtbot.mouseClick(buttons[name], Qt.MouseButton.LeftButton)
        assert [tag for tag, button in buttons.items() if button.isChecked()] == [name]
