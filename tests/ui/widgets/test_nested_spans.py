"""Nested labelled spans, multiword tokens and right-to-left sentences."""

import itertools
import random

import pytest
from PySide6.QtCore import Qt

from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import CLAUSE_LABELS, LabelledSpan, in_order
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.sentence_drawing import SentenceDrawing
from workbench.ui.widgets.sentence_view import SentenceView

WORDS = ("The", "valve", "that", "feeds", "it", "shuts", ".")
SPANS = (
    LabelledSpan("subject", (0, 5), 1, 0),
    LabelledSpan("subject", (2, 3), 2, 1),
    LabelledSpan("verb", (3, 4), 3, 1),
    LabelledSpan("object", (4, 5), 4, 1),
    LabelledSpan("verb", (5, 6), 5, 0),
)
NESTED = MarkedSentence(WORDS, spans=SPANS, labels=CLAUSE_LABELS)
HEBREW = ("הילד", "גר", "ב", "New", "York", ".")


@pytest.fixture
def view(qtbot):
    view = SentenceView(interactive=True)
    qtbot.addWidget(view)
    view.resize(700, 200)
    view.show()
    return view


def test_only_the_main_subject_is_drawn_until_labels_are_chosen(qapp):
    drawing = SentenceDrawing(MarkedSentence(WORDS, spans=SPANS), 700)
    assert (drawing.spans, drawing.caption(SPANS[0])) == (SPANS[:1], "")


def test_a_span_is_named_and_stands_clear_of_those_inside_it(qapp):
    drawing = SentenceDrawing(NESTED, 700)
    assert [drawing.caption(span) for span in SPANS] == ["S", "S1", "V1", "O1", "V"]
    [outer], [inner] = drawing.bands(SPANS[0]), drawing.bands(SPANS[3])
    assert outer.adjusted(1, 1, -1, -1).contains(inner)


@pytest.mark.parametrize("seed", range(20))
def test_no_word_or_bracket_covers_another_or_leaves_the_width(qapp, seed):
    rng = random.Random(seed)
    words = rng.choices(rng.choice([WORDS, HEBREW]), k=40)
    edges = (sorted(rng.sample(range(41), 2)) for _ in range(9))
    spans = in_order({LabelledSpan(rng.choice(CLAUSE_LABELS), tuple(edge)) for edge in edges})
    width = rng.randrange(300, 900)
    shown = MarkedSentence(words, ["X"] * 40, spans, labels=CLAUSE_LABELS)
    drawing = SentenceDrawing(shown, width)
    boxes = [*drawing.cells, *drawing.opening.values(), *drawing.closing.values()]
    assert len(boxes) == 40 + 2 * len(spans)
    assert all(box.left() >= 0 and box.right() <= width for box in boxes)
    assert all((a & b).width() < 0.01 for a, b in itertools.combinations(boxes, 2))


def test_a_click_finds_the_innermost_span_or_the_one_whose_bracket_it_hits(view, qtbot):
    view.show_sentence(NESTED)
    clicked = []
    view.span_clicked.connect(clicked.append)
    for place in view.word_centre(4), view.drawing.closing[SPANS[0]].center().toPoint():
        qtbot.mouseClick(view.canvas, Qt.MouseButton.LeftButton, pos=place)
    assert clicked == [SPANS[3], SPANS[0]]


def test_hebrew_runs_from_the_right_around_a_latin_name(view, qtbot):
    subject = LabelledSpan("subject", (0, 1), 0, 0)
    view.show_sentence(MarkedSentence(HEBREW, spans=(subject,)))
    cells = view.drawing.cells
    assert sorted(range(6), key=lambda word: cells[word].left()) == [5, 3, 4, 2, 1, 0]
    assert view.drawing.opening[subject].left() >= cells[0].right() - 0.01
    qtbot.keyClick(view, Qt.Key.Key_Left)
    assert view.cursor_word == 1


def test_a_multiword_token_stays_on_one_line(qapp):
    offsets = ((0, 5), (6, 8), (6, 8), (9, 13))
    sentence = Sentence(("parle", "de", "le", "chat"), text="parle du chat", given_offsets=offsets)
    assert sentence.multiword_tokens == (((1, 3), "du"),)
    for width in range(70, 160, 3):
        cells = SentenceDrawing(MarkedSentence.of(sentence), width).cells
        assert cells[1].top() == cells[2].top()
