"""Working on chosen labels, by keys and by clicks."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from workbench.corpus.analysis import Kind
from workbench.corpus.checked import Origin
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import CLAUSE_LABELS, LabelledSpan
from workbench.formats import read_text

LEFT = Qt.MouseButton.LeftButton
WORDS = ("The", "valve", "that", "feeds", "it", "shuts", "the", "pipe", "today", ".")
SPANS = MAIN, THAT, FEEDS, IT, SHUTS, PIPE = (
    LabelledSpan("subject", (0, 5), 1, 0),
    LabelledSpan("subject", (2, 3), 2, 1),
    LabelledSpan("verb", (3, 4), 3, 1),
    LabelledSpan("object", (4, 5), 4, 1),
    LabelledSpan("verb", (5, 6), 5, 0),
    LabelledSpan("object", (6, 8), 7, 0),
)
CHECKED = Sentence(
    WORDS,
    Annotation(Kind.DECLARATIVE, (None,) * 10, spans=SPANS, checked=frozenset(CLAUSE_LABELS)),
    metadata={"translation": "Das Ventil <b>schließt</b>."},
)


@pytest.fixture
def window(make_window):
    return make_window([CHECKED, *read_text("When the pump loses its prime, the valve shuts.")])


@pytest.fixture
def annotator(window):
    return window.workspace("Annotate").annotator


@pytest.fixture
def marking(annotator, pick):
    pick("Every clause")
    return annotator.marking


def stored(window, number=1):
    return window.session.project.sentences[number].annotation


def test_the_main_subject_alone_has_no_more_keys_and_keeps_other_spans(window, annotator, press):
    view = annotator.marking.view
    assert (view.sentence.drawing.spans, view.spans.isVisible()) == ((MAIN,), False)
    assert view.candidates.row(0).trail == "imported"
    press("Del", "Home", "Right", "[", "Return")
    assert stored(window).spans == (MAIN._replace(span=(1, 5)), *SPANS[1:])
    assert stored(window).checked == set(CLAUSE_LABELS)


def test_keys_move_between_spans_move_an_edge_and_change_a_head(window, marking, press, screenshot):
    assert marking.view.sentence.drawing.spans == SPANS
    assert marking.view.translation.text() == "Das Ventil <b>schließt</b>."
    press("Tab", "Tab")
    assert marking.draft.current == FEEDS
    screenshot(window, "annotate-spans")
    press("Shift+Tab", "Shift+Tab", "Shift+Tab", "Right", "]", "H")
    assert stored(window).spans == SPANS
    press("Return")
    assert stored(window).spans == (*SPANS[:5], LabelledSpan("object", (6, 9), 8, 0))
    assert (stored(window).origin, marking.number) == (Origin.MARKED, 2)


def test_keys_delete_and_add_a_span_and_undo_takes_each_back(window, marking, press):
    press("Tab", "Del")
    assert THAT not in marking.draft.spans
    press("Home", "Right", "Right", "Shift+S")
    assert marking.draft.spans == SPANS
    press("Ctrl+Z")
    assert THAT not in marking.draft.spans
    press("Esc")
    assert marking.draft.shows_stored


def test_keys_move_a_span_to_another_clause_and_choose_the_main_one(window, marking, press):
    press("Tab", "*", "Return")
    assert stored(window).subject == THAT.span
    press("PgUp", "Shift+Tab", "=", "Return")
    assert stored(window).spans[-1] == PIPE._replace(clause=2)


def test_edits_of_a_label_that_is_then_hidden_are_not_accepted(window, marking, pick, press):
    press("Shift+Tab", "Right", "]")
    pick("object")
    press("Return")
    assert stored(window).spans == SPANS


def test_a_drag_and_a_labels_button_give_a_span_new_edges(window, marking, qtbot, press):
    view = marking.view.sentence
    qtbot.mousePress(view.canvas, LEFT, pos=view.word_centre(7))
    qtbot.mouseMove(view.canvas, view.word_centre(8))
    qtbot.mouseRelease(view.canvas, LEFT, pos=view.word_centre(8))
    qtbot.mouseClick(marking.view.spans.buttons["object"], LEFT)
    press("Return")
    assert [(s.span, s.clause) for s in stored(window).spans[5:]] == [((7, 9), 0)]


def test_a_label_is_made_and_marked_and_spoils_nothing(window, annotator, pick, qtbot, press):
    def fill_in():
        dialog = QApplication.activeModalWidget()
        if dialog is None or not dialog.isActiveWindow():
            QTimer.singleShot(5, fill_in)
            return
        qtbot.keyClicks(dialog.name, "verb")
        qtbot.keyClick(dialog, Qt.Key.Key_Return)
        refusals.append(dialog.notice.text)
        dialog.name.selectAll()
        qtbot.keyClicks(dialog.name, "time")
        qtbot.keyClick(dialog, Qt.Key.Key_Return)
        window.activateWindow()

    refusals = []
    QTimer.singleShot(0, fill_in)
    pick("New label")
    assert "already" in refusals[0]
    assert annotator.worklist.progress.text() == "0 of 2 annotated"
    press("End", "Left", "Shift+T", "Return", "Return")
    assert stored(window).spans == (*SPANS, LabelledSpan("time", (8, 9), 8))
    assert stored(window).checked == {*CLAUSE_LABELS, "time"}
    second = stored(window, 2)
    assert (second.kind, second.spans, second.checked) == (Kind.TAGS_ONLY, (), {"time"})
    assert annotator.worklist.progress.text() == "2 of 2 annotated"


def test_right_to_left_keys_mark_the_subject(make_window, press):
    window = make_window([replace(CHECKED, words=("הילד", "הקטן", "ישן"), annotation=None)])
    press("Home", "[", "Left", "]", "Shift+Return")
    assert stored(window).subject == (0, 2)
