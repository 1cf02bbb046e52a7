import pytest
from PySide6.QtCore import QPoint, Qt

from workbench.corpus.spans import main_subject
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.sentence_list import SentenceList
from workbench.ui.widgets.sentence_view import SentenceView

PUMP = MarkedSentence(
    ("Then", "the", "old", "pump", "stops", "."),
    ("ADV", "DET", "ADJ", "NOUN", "VERB", "STOP"),
    main_subject((1, 4), 3),
)
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def view(qtbot):
    view = SentenceView(interactive=True)
    qtbot.addWidget(view)
    view.resize(600, 200)
    view.show()
    view.show_sentence(PUMP)
    return view


def test_a_tuple_lights_its_words_and_hypertags():
    assert PUMP.lighting(("NOUN", "]", "VERB")).lit == {3, "]", 4}
    assert PUMP.lighting(("<", "ADV")).lit == {0}
    assert PUMP.lighting(("NOUN", "VERB")).lit == set()


def test_differences_are_lit():
    rival = MarkedSentence(
        PUMP.words, ("ADV", "DET", "NOUN", "VERB", "NOUN", "STOP"), main_subject((1, 3), 2)
    )
    assert rival.differing_from(PUMP).lit == {2, 3, 4, "]"}


def test_words_wrap_inside_the_view(view):
    view.resize(150, 400)
    cells = view.drawing.cells
    assert len(cells) == 6
    assert len({cell.top() for cell in cells}) > 1
    assert all(cell.right() <= view.canvas.width() for cell in cells)


def test_dragging_backwards_gives_the_span(qtbot, view):
    with qtbot.waitSignal(view.span_dragged) as dragged:
        qtbot.mousePress(view.canvas, LEFT, pos=view.word_centre(3))
        qtbot.mouseMove(view.canvas, view.word_centre(2))
        qtbot.mouseRelease(view.canvas, LEFT, pos=view.word_centre(2))
    assert dragged.args == [2, 4]


def test_shift_and_arrows_give_the_span(qtbot, view):
    qtbot.keyClick(view, Qt.Key.Key_Right)
    with qtbot.waitSignal(view.span_dragged) as dragged:
        qtbot.keyClick(view, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert dragged.args == [1, 3]


def test_a_click_under_a_word_is_on_its_tag(qtbot, view):
    cell = view.drawing.cells[4]
    with qtbot.waitSignal(view.tag_clicked) as clicked:
        qtbot.mouseClick(
            view.canvas, LEFT, pos=QPoint(int(cell.center().x()), int(cell.bottom() - 4))
        )
    assert clicked.args == [4]


def test_the_chosen_row_stays_in_sight_when_the_list_grows_shorter(qtbot, deliver_events):
    qtbot.addWidget(sentences := SentenceList("Sentences"))
    sentences.resize(500, 500)
    sentences.show()
    sentences.show_rows(9, lambda _: Row((PUMP,)))
    sentences.select(5)
    deliver_events()
    sentences.resize(500, 120)
    deliver_events()
    assert sentences.viewport().rect().contains(sentences.visualRect(sentences.currentIndex()))


def test_a_long_list_fetches_only_the_rows_in_sight(qtbot):
    sentences, fetched = SentenceList("Sentences"), set()
    qtbot.addWidget(sentences)
    sentences.resize(500, 300)
    sentences.show()
    sentences.show_rows(200_000, lambda number: fetched.add(number) or Row((PUMP,)))
    sentences.select(150_000)
    qtbot.keyClick(sentences, Qt.Key.Key_Down)
    qtbot.keyClick(sentences, "x")
    with qtbot.waitSignal(sentences.row_opened) as opened:
        qtbot.keyClick(sentences, Qt.Key.Key_Return)
    assert opened.args == [150_001]
    assert sentences.viewport().rect().contains(sentences.visualRect(sentences.currentIndex()))
    assert len(fetched) < 100
