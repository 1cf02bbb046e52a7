"""The queue of likely errors, worked through by keys and clicks."""

import pytest
from PySide6.QtCore import Qt

from tests.toy_english import plant, toy_rows, toy_sentences
from workbench.features.annotate.queues import Queue
from workbench.features.inspect import curation
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import choose, chosen

pytestmark = pytest.mark.usefixtures("ship_taught_model")


def test_each_error_is_mended_or_left_by_one_key(make_window, qtbot, settle, press, screenshot):
    rows = toy_rows(40)
    words = plant(rows[7], "det", upos="ADP"), plant(rows[20], "obj", upos="DET")
    window = make_window(toy_sentences(rows))
    project, annotator = window.session.project, window.workspace("Annotate").annotator
    curation.add_rules(project, [curation.read_rule(project, "* -[det]-> PREP", "Just so.")])
    mending, marking = annotator.mending, annotator.marking
    choose(annotator.worklist.queue, Queue.LIKELY_ERRORS)
    settle()
    assert list(annotator.worklist.ids[:2]) == [8, 21]
    assert (marking.number, marking.view.sentence.cursor_word) == (8, words[0])
    assert "breaks the rule * -[det]-> PREP (Just so)" in mending.notice.text
    for name in "dark", "light":
        theme().apply(name)
        screenshot(window, f"annotate-likely-errors-{name}")

    marking.setFocus()
    press("0")
    assert not mending.notice.isVisible()  # A mend would throw the mark away.
    press("Esc", "F4")
    assert project.sentences[8].annotation.tags[words[0]] == "DET"
    assert marking.number == 21
    press("Ctrl+Z")
    assert marking.number == 8 and mending.notice.isVisible()

    press("F3")
    assert project.sentences[8].annotation.tags[words[0]] == "PREP"
    qtbot.mouseClick(mending.notice.remedy, Qt.MouseButton.LeftButton)
    assert project.sentences[21].annotation.tags[words[1]] == "NOUN"
    assert marking.view.sentence.hasFocus()

    annotator.go_to(8)
    choose(annotator.worklist.queue, Queue.CORPUS)
    assert not mending.notice.isVisible()


def test_a_doubted_arc_brings_up_its_tree_which_fits_with_large_text(
    make_window, settle, press, screenshot
):
    rows = toy_rows(40)
    word = plant(rows[7], "obj", relation="det")
    window = make_window(toy_sentences(rows))
    project, annotator = window.session.project, window.workspace("Annotate").annotator
    theme().apply("dark", 1.5)
    choose(annotator.worklist.queue, Queue.LIKELY_ERRORS)
    settle()
    screenshot(window, "annotate-doubted-arc-large")
    view, notice = annotator.marking.view.sentence, annotator.mending.notice
    assert (view.cursor_word, view.shown.tree.relations[word]) == (word, "det")
    assert annotator.marking.view.candidates.row(0).trail == "imported"
    assert view.verticalScrollBar().maximum() == 0
    assert notice.height() >= notice.heightForWidth(notice.width())
    annotator.marking.setFocus()
    press("F4")
    assert project.sentences[8].annotation.relations[word] == "obj"


def test_cancel_goes_back_to_the_corpus(make_window, qtbot, settle, screenshot):
    window = make_window(toy_sentences(toy_rows(40)))
    worklist = window.workspace("Annotate").annotator.worklist
    choose(worklist.queue, Queue.LIKELY_ERRORS)
    assert worklist.meter.isVisible()
    qtbot.mouseClick(worklist.meter.stop, Qt.MouseButton.LeftButton)
    settle()
    assert chosen(worklist.queue) is Queue.CORPUS and len(worklist.ids) == 40
    assert not worklist.meter.isVisible() and not worklist.suspects
