import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.services.parsed_layer import analyse
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import choose

TEXTS = (
    "She gave the key to her brother .",
    "He sent a letter to the bank .",
    "We gave him the money .",
    "The dog saw them .",
    "Nobody saw her .",
    "They like it .",
    "The house was built by monks .",
)


@pytest.fixture
def raw(make_window, press, settle):
    window = make_window([Sentence(tuple(text.split())) for text in TEXTS])
    window.resize(1280, 720)
    press("Ctrl+5")
    settle()
    return window.workspace("Study")


@pytest.fixture
def study(raw, settle):
    finish(analyse(raw.project))
    settle()
    return raw


@pytest.fixture
def click(qtbot, settle):
    def click_(within, text):
        buttons = within.findChildren(QPushButton)
        [button] = [each for each in buttons if each.text() == text and each.isVisible()]
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        settle()

    return click_


def found(study):
    return [TEXTS[place] for place in study.hits.sentences]


def test_raw_text_is_parsed_from_the_shelf_and_one_click_answers_a_question(raw, click, screenshot):
    assert "no sentence has one yet" in raw.shelf.notice.text
    click(raw, "Analyse the corpus")
    assert not raw.shelf.notice.text
    assert "GUM dev" in raw.shelf.basis.text() and raw.shelf.basis.isVisible()
    figures = [label.accessibleName() for label in raw.shelf.findChildren(QLabel)]
    recall = raw.shelf.shelf["Passive clauses"].accuracy.recall
    assert f"Passive clauses. Recall: {recall}%" in figures
    screenshot(raw.window(), "study-shelf")
    click(raw, "Which verbs take pronouns as objects?")
    assert raw.tabs.currentWidget() is raw.counts
    assert [tuple(row[:2]) for row in raw.counts.view.table.rows] == [("see", 2), ("like", 1)]


def test_an_alternation_brings_its_outcome(study, click, settle):
    click(study, "Double object or “to”?")
    assert found(study) == list(TEXTS[:3])
    assert study.title.text() == "Double object or “to”?" and "recipient R" in study.title.toolTip()
    assert not study.lines.context.legend.isVisible()  # No span is drawn under a tree pattern.
    study.tabs.setCurrentWidget(study.counts)
    settle()
    assert dict(row[:2] for row in study.counts.view.table.rows) == {"yes": 2, "no": 1}
    study.studies.save("Datives")
    assert study.title.text() == "Datives"
    study.search("the")
    settle()
    assert not study.title.isVisible() and study.compare.page.sought.text() == "Looking for: the"


def test_an_empty_project_says_how_to_get_text(make_window, press, settle):
    window = make_window()
    press("Ctrl+5")
    settle()
    assert "File › Import files" in window.workspace("Study").shelf.notice.text


def test_the_shelf_works_by_keys(study, press, settle):
    press("Ctrl+F", "Down", "Down")
    assert "who acts" in study.shelf.about.text()
    press("Return")
    settle()
    assert found(study) == [TEXTS[-1]]
    press("Ctrl+Shift+B")
    settle()
    assert study.hits is None and QApplication.focusWidget().text() == "Passive clauses"


def test_the_hits_follow_the_clicks_in_a_typed_example(
    study, click, press, settle, qtbot, screenshot
):
    click(study, "Double object or “to”?")
    click(study, "By example")
    qtbot.keyClicks(QApplication.focusWidget(), "She gave the key to him.")
    press("Return")
    settle()
    view = study.example.sentence

    def click_word(word):
        qtbot.mouseClick(view.canvas, Qt.MouseButton.LeftButton, pos=view.word_centre(word))
        settle()

    click_word(3)
    click_word(4)
    assert "Head -[obl]-> Oblique" in study.query.text()
    assert found(study) == list(TEXTS[:2]) and not study.variables.definitions
    click_word(1)
    choose(study.example.choices[1], "lemma")
    settle()
    assert found(study) == [TEXTS[0]]
    screenshot(study.window(), "study-by-example")
    assert study.window().height() == 720
    click_word(4)
    assert found(study) == [TEXTS[0], TEXTS[2]]
    theme().apply("dark", 1.5)
    for place in range(study.tabs.count()):
        study.tabs.setCurrentIndex(place)
        settle()
    assert (study.window().width(), study.window().height()) == (1280, 720)
    study.search("the")
    assert not study.example.picks.words


def test_a_line_becomes_the_example_by_keys_alone(study, press, settle):
    study.search("dog")
    settle()
    press("Ctrl+F", "Down", "Ctrl+U")
    settle()
    assert study.example.text.text() == "The dog saw them ."
    press("Right", "Right", "Space", "Right", "T")
    settle()
    assert found(study) == list(TEXTS[3:6])
    press("Left", "L", "O")
    settle()
    assert study.query.text() == (
        'pattern { Verb [lemma="see"]; Object [upos=PRON]; Verb -[obj]-> Object; Verb << Object }'
    )
    assert found(study) == list(TEXTS[3:5])
    press("Esc")
    assert not study.example.isVisible() and study.query.hasFocus()


def test_the_tree_of_a_typed_example_can_be_mended(study, press, settle, qtbot):
    press("Ctrl+B")
    qtbot.keyClicks(QApplication.focusWidget(), "She gave the key to him.")
    press("Return")
    settle()
    press("End", "Left", "Left", "Space", "Right", "A", "Left", "Left", "Space")
    linked_by_the_verb = study.query.text()
    view, left = study.example.sentence, Qt.MouseButton.LeftButton
    qtbot.mousePress(view.canvas, left, pos=view.word_centre(5))
    qtbot.mouseMove(view.canvas, view.word_centre(3))
    qtbot.mouseRelease(view.canvas, left, pos=view.word_centre(3))
    settle()
    assert "Noun -[nmod]-> Word" in study.query.text()
    for _ in range(9):  # The rivals go round, and the parser's own choice is among them.
        if study.query.text() != linked_by_the_verb:
            press("G")
            settle()
    assert study.query.text() == linked_by_the_verb
    press("Ctrl+U")
    settle()
    press("G")
    settle()
    assert "correct a line's in Annotate" in study.example.notice.text


def test_an_empty_example_is_refused(raw, press, settle):
    press("Ctrl+B", "Return")
    settle()
    assert raw.example.notice.text == "Type a sentence that has the construction."
