"""The steps of docs/tutorial-parser.md, and what it says that the reader will see."""

import pytest
from PySide6.QtWidgets import QScrollArea

from tests.hands import Hands
from workbench.evaluation.scorer import LEAD
from workbench.features.sample import create_sample

NETS = "Perceptron", "LMS", "Hodyne"
RULE = "PREP [ except questions"


def test_the_tutorial_goes_once_round_the_papers_loop(
    open_window, press, qtbot, screenshot, settle, tmp_path
):
    window = open_window(project := create_sample(tmp_path / "Sample.hypertag"))
    window.resize(1280, 720)
    hands = Hands(window, qtbot, press, settle)

    def pick(box, text):
        box.setFocus()
        press("Home", *["Down"] * box.findText(text))
        assert box.currentText() == text

    def picture(name):
        window.status.clearMessage()
        screenshot(window, name)

    # Annotate
    hands.keys("Ctrl+1", *["Return"] * 5)
    picture("annotate")
    hands.keys("Return")
    accepted = [project.sentences[number].annotation.subject for number in range(1, 7)]
    assert accepted == [(0, 3), (7, 8), (0, 13), None, (7, 9), (0, 5)]
    sentence = window.workspaces.current.annotator.marking.view.sentence
    assert sentence.shown.subject == (0, 4)
    hands.click(sentence.canvas, pos=sentence.word_centre(sentence.shown.words.index("first")))
    hands.keys("]", "Return")
    assert project.sentences[7].annotation.subject == (0, 5)

    # Train and compare three nets
    hands.keys("Ctrl+2")
    train = window.workspaces.current
    for net in NETS:
        pick(train.form.net, net)
        press("F5")
    settle()
    *curves, english = train.curves.plot.figure.series
    assert [curve.name for curve in curves] == [f"{net} (2)" for net in NETS]
    assert all(70 < run.measures[LEAD] < 85 for run in train.curves.comparable())
    assert (english.name, english.y[0]) == ("English model", pytest.approx(95, abs=2))
    picture("train")
    hands.tab(train.tabs, "Which is better?")
    assert train.comparison.verdict.text().endswith("but that could be chance.")
    assert not train.comparison.findChild(QScrollArea).verticalScrollBar().maximum()

    # Read the weights
    hands.keys("F6")
    inspect = window.workspaces.current
    weights = inspect.weights
    assert inspect.context.choice.currentText() == "Hodyne (2)"
    pick(weights.links, "Linked to “no” alone")
    settle()
    correct = [column.title for column in weights.table.table.columns].index("Correct")
    assert {row[correct] for row in weights.table.table.rows} == {0}

    # Prohibit a tuple
    pick(weights.size_of, "Pairs")
    hands.click(weights.search)
    hands.type("PREP [")
    hands.keys("Return")
    hands.keys("P")
    assert str(project.rules.listed[-1]) == RULE
    hands.keys("Alt+3")
    grid, preview = inspect.rules.table.grid, inspect.rules.preview
    grid.scrollToBottom()
    last = grid.model().index(grid.model().rowCount() - 1, 1)
    hands.click(grid.viewport(), pos=grid.visualRect(last).center())
    assert preview.isVisible() and preview.title.text() == RULE
    assert preview.exclusions.text() == "It contradicts no annotated sentence."
    assert "it mends 1 parse and breaks none" in preview.parses.text()
    hands.tab(preview.tabs, "Mended")
    without, with_rule = preview.tabs.currentWidget().list.row(0).sentences
    assert " ".join(without.words[slice(*without.subject)]) == "them"
    assert " ".join(with_rule.words[slice(*with_rule.subject)]) == "only one of them"
    picture("inspect")
    press("Ctrl+Z")
    assert RULE not in map(str, project.rules.listed)
