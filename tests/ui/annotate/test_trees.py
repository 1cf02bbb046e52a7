"""Making and correcting trees by keys, clicks and drags, where no model suggests any."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from tests.toy_english import toy_sentences
from workbench.core.steps import finish
from workbench.corpus.analysis import ROOT
from workbench.corpus.sentence import Sentence
from workbench.store.project import Project

LEFT = Qt.MouseButton.LeftButton
PUMP = [
    ["the", "DET", 1, "det"],
    ["pump", "NOUN", 2, "nsubj"],
    ["feeds", "VERB", -1, "root"],
    ["a", "DET", 4, "det"],
    ["tank", "NOUN", 2, "obj"],
    ["in", "ADP", 6, "case"],
    ["pipe", "NOUN", 2, "obl"],
    [".", "PUNCT", 2, "punct"],
]
HEBREW = ("המשאבה", "מזינה", "מיכל", ".")


@pytest.fixture
def window(open_window, tmp_path):
    project = Project.create(tmp_path / "trees.hypertag", language="he")
    finish(project.sentences.add([*toy_sentences([PUMP], "he"), Sentence(HEBREW)]))
    project.history.forget()
    return open_window(project)


@pytest.fixture
def annotator(window):
    return window.workspace("Annotate").annotator


@pytest.fixture
def marking(annotator, pick):
    pick("Trees")
    annotator.open(1)
    return annotator.marking


@pytest.fixture
def enter(qtbot, press):
    def enter(key, text):
        press(key)
        qtbot.keyClicks(QApplication.focusWidget(), text)
        press("Return")

    return enter


def stored(window, number=1):
    return window.session.project.sentences[number].annotation


def drag(qtbot, view, word, governor):
    qtbot.mousePress(view.canvas, LEFT, pos=view.word_centre(word))
    qtbot.mouseMove(view.canvas, view.word_centre(governor))
    qtbot.mouseRelease(view.canvas, LEFT, pos=view.word_centre(governor))


def test_a_treebanks_tree_is_shown_only_when_trees_are_chosen(annotator, pick, screenshot, window):
    view = annotator.marking.view.sentence
    assert view.shown.tree is None
    pick("Trees")
    assert view.shown.tree.governors == tuple(row[2] for row in PUMP)
    assert annotator.marking.labels.text() == "Trees"
    assert annotator.worklist.progress.text() == "1 of 2 annotated"
    screenshot(window, "annotate-treebank")
    pick("Every clause")
    assert view.shown.tree is None


def test_a_dragged_arc_moves_the_span_and_undo_takes_back_each_step(qtbot, window, marking, press):
    view, before = marking.view.sentence, stored(window)
    drag(qtbot, view, 6, 4)
    assert view.shown.tree.marked == {6} and stored(window) == before
    press("Return")
    assert stored(window).arcs[6] == (6, 4, "obl")
    assert ("object", (3, 7), 4, 0) in stored(window).spans
    assert stored(window).lemmas == before.lemmas
    press("Ctrl+Z")
    assert stored(window) == before and view.shown.tree.marked == {6}
    press("Ctrl+Z")
    assert view.shown.tree.governors == before.governors


def test_an_arc_that_would_close_a_cycle_opens_the_other(qtbot, window, marking, press):
    drag(qtbot, marking.view.sentence, 1, 0)
    assert marking.view.sentence.shown.tree.governors[:2] == (None, 0)
    press("Tab")
    assert marking.view.sentence.cursor_word == 0
    press("0", "Return")
    assert stored(window).governors[:3] == (ROOT, 0, None)
    assert not stored(window).tree_checked and not stored(window).main_subject_checked


def test_a_tree_is_typed_from_nothing_with_a_new_relation(
    window, annotator, marking, press, enter, screenshot
):
    annotator.open(2)
    assert any("tags too" in label.text() for label in marking.findChildren(QLabel))
    press("Return")
    assert "no word has an arc" in marking.notice.text.lower() and stored(window, 2) is None
    enter("Space", "2 ns")
    enter("Space", "0")
    enter("Space", "2obj:heb")
    assert "new relation" in marking.notice.text
    press("Space")
    assert marking.view.sentence.numbered
    screenshot(window, "annotate-hebrew-typing")
    press("Esc")
    assert marking.draft.marks.governors and not marking.view.sentence.numbered
    enter("Space", "pu")
    enter("Space", "2")
    press("Home", "N", "V", "N", "Return")
    gold = stored(window, 2)
    assert gold.governors == (1, ROOT, 1, 1)
    assert gold.relations == ("nsubj", "root", "obj:heb", "punct")
    assert gold.upos == ("NOUN", "VERB", "NOUN", "PUNCT") and gold.subject == (0, 1)
    assert annotator.worklist.progress.text() == "2 of 2 annotated"


@pytest.mark.parametrize("text", ["9", "1", "3 root", "3 4", "a b"])
def test_an_arc_that_cannot_be_is_refused_and_stays_to_be_put_right(marking, enter, text):
    enter("Space", text)
    assert marking.notice.text and marking.draft.untouched
    assert marking.trees.editor.hasFocus() and marking.trees.editor.text().startswith(text)


def test_lemma_features_and_upos_are_typed_in_place(qtbot, window, marking, pick, press, enter):
    pick("Trees, with lemmas and features")
    view = marking.view.sentence
    qtbot.mouseClick(view.canvas, LEFT, pos=view.drawing.column_box("lemmas", 2).center().toPoint())
    assert marking.trees.editor.text() == "feeds"
    qtbot.keyClicks(marking.trees.editor, "feed")
    press("Return", "Right", "Right")
    enter("Shift+U", "ad")
    enter("Shift+F", "Number = Plur degree=Pos")
    press("Return")
    gold = stored(window)
    assert gold.lemmas[2] == "feed" and (gold.tags[4], gold.upos[4]) == ("ADJ", "ADJ")
    assert gold.feats[4] == "degree=Pos|Number=Plur" and gold.feats[1] == "Number=Sing"


def test_a_span_that_is_marked_changes_the_tree(window, marking, press):
    press("End", "Left", "Shift+O")
    tree = marking.view.sentence.shown.tree
    assert (tree.relations[6], tree.governors[6], tree.governors[5]) == ("obj", 2, None)


def test_marking_the_main_subject_says_what_became_of_the_tree(window, annotator, press):
    annotator.open(1)
    press("[", "Return")
    assert stored(window).subject == (1, 2) and stored(window).governors[:2] == (None, 2)
    assert "1 arc" in annotator.marking.notice.text


@pytest.mark.parametrize("labels", ["Main subject only", "Every clause"])
@pytest.mark.parametrize("keys", [["Return"], ["Home", "H", "Return"], ["Home", "H", "Esc"]])
def test_marks_on_a_tree_outlast_work_on_spans(
    qtbot, window, annotator, marking, pick, press, enter, labels, keys
):
    drag(qtbot, marking.view.sentence, 5, 4)
    enter("Shift+L", "into")
    marks = marking.draft.marks
    pick(labels)
    assert marking.draft.shows_stored
    press(*keys)
    assert stored(window).governors[5] == 6
    pick("Trees")
    annotator.open(1)
    assert marking.draft.marks == marks and marks.governors and marks.lemmas


def test_a_tree_is_exported_and_removed(window, marking, press, pick_files, tmp_path):
    pick_files(tmp_path / "pump.tex")
    press("Ctrl+Shift+E", "Shift+Del")
    assert "{3}{2}{nsubj}" in (tmp_path / "pump.tex").read_text()
    assert stored(window).governors is None and stored(window).subject == (0, 2)
