"""docs/tutorial-language.md, step by step. Its pictures are this test's screenshots."""

import conllu
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from tests.toy_spanish import as_conllu, as_text, text_rows, treebank_rows
from workbench.ui import model_in_use
from workbench.ui.importing.dialog import ImportDialog
from workbench.ui.widgets.label_chooser import LabelChooser

LEFT = Qt.MouseButton.LeftButton
CORRECTED = 10


def test_a_new_language(
    make_window, qtbot, press, settle, pick_files, screenshot, monkeypatch, tmp_path
):
    window, text = make_window(), text_rows(30)
    (tmp_path / "spanish.conllu").write_text(as_conllu(treebank_rows(60)), "utf-8")
    (tmp_path / "stories.txt").write_text(" ".join(map(as_text, text)), "utf-8")

    def come_back():
        """No window manager gives the keys back after a dialog."""
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        settle()

    def add_the_language():
        dialog = QApplication.activeModalWidget()
        try:
            qtbot.waitUntil(dialog.isActiveWindow)
            qtbot.keyClicks(QApplication.focusWidget(), "Spanish")
            pane = dialog.pane
            assert pane.download.isVisible() and "recommended" in pane.treebanks.table.rows[0][0]
            assert pane.from_files.text() == "Learn from files…"
            pick_files(tmp_path / "spanish.conllu")
            qtbot.mouseClick(pane.from_files, LEFT)
            settle()
            assert "Arcs right (LAS)" in dict(pane.scores.table.rows)
            assert dialog.main_button.text() == "Continue" and dialog.search.hasFocus()
            pick_files(tmp_path / "Stories.hypertag")
            qtbot.mouseClick(dialog.main_button, LEFT)
        except BaseException:
            dialog.done(0)
            raise

    # Add the language.
    QTimer.singleShot(0, add_the_language)
    press("Ctrl+N")
    come_back()
    project = window.session.project
    assert window.model_status.summary.text().startswith("Spanish model")

    # Import your text.
    pick_files(tmp_path / "stories.txt")
    press("Ctrl+I")
    settle()
    button = window.findChild(ImportDialog).main_button
    assert button.text() == "Import 30 sentences" and button.hasFocus()
    press("Return")
    settle()
    come_back()
    press("Ctrl+4", "F5")
    settle()
    corpus = window.workspaces.current.corpus
    assert len(corpus.ids) == 30

    # Correct some trees.
    press("Ctrl+1")
    annotator = window.workspaces.current.annotator
    marking, view, payoff = annotator.marking, annotator.marking.view, annotator.worklist.payoff
    chooser = annotator.findChild(LabelChooser)
    assert chooser.text() == "Main subject"
    QTimer.singleShot(0, lambda: qtbot.keyClick(chooser.menu(), Qt.Key.Key_T))
    qtbot.mouseClick(chooser, LEFT)
    come_back()
    assert chooser.text() == "Trees"
    assert as_text(text[0]) == "El niño busca la puerta de la cocina."
    assert marking.draft.shown.arcs[7] == (7, 2, "obl")
    for number, rows in enumerate(text[:CORRECTED], 1):
        assert marking.number == number
        for word, (*_, head, relation) in enumerate(rows):
            if marking.draft.shown.arcs[word] != (word, head - 1, relation):
                qtbot.mouseClick(view.sentence.canvas, LEFT, pos=view.sentence.word_centre(word))
                press("Space")
                qtbot.keyClicks(QApplication.focusWidget(), f"{head} {relation}")
                if (number, word) == (1, 7):
                    assert marking.trees.editor.text() == "5 nmod" and view.sentence.numbered
                    settle()
                    screenshot(window, "tutorial-language-correcting")
                press("Return")
                assert word in view.sentence.shown.tree.marked
        if number == CORRECTED:  # The reader's model learns at each pause; once will do here.
            window.session.in_use.findChild(QTimer).stop()
            monkeypatch.setattr(model_in_use, "LEARN_MILLISECONDS", 0)
        press("Return")
        settle()

    # See what the corrections gave.
    assert window.model_status.summary.text().endswith("Spanish model + 10 checked sentences")
    assert "corrections changed 20 of the other 20 suggestions" in payoff.news.text()
    with qtbot.waitSignal(window.session.evidence_wanted) as shown:
        qtbot.mouseClick(payoff.show_changed, LEFT)
    before, now = (drawn.tree for drawn in shown.args[0].row(0).sentences)
    assert (before.relations[7], now.relations[7], now.marked) == ("obl", "nmod", {7})
    press("Esc", "Ctrl+4")
    settle()
    assert "The model has changed since" in corpus.stale.text
    press("F5")
    settle()
    outcomes = [corpus.list.row(place).trail for place in range(len(corpus.ids))]
    assert outcomes == ["mended"] * 10 + ["not checked"] * 20
    corpus.list.setFocus()
    press(*["Down"] * 11, "Up")
    screenshot(window, "tutorial-language-changes")
    assert corpus.list.row(10).sentences[1].tree.marked == {7}
    press("2")
    settle()

    pick_files(tmp_path / "stories.conllu")
    press("Ctrl+E")
    settle()
    press("Return")
    settle()
    exported = conllu.parse((tmp_path / "stories.conllu").read_text("utf-8"))
    arcs = [[[word["head"], word["deprel"]] for word in sentence] for sentence in exported]
    assert arcs[:11] == [[row[4:] for row in rows] for rows in text[:11]]
    assert len(arcs) == 30 and {head for own in arcs[11:] for head, _ in own} == {None}
    assert project.language == "es"
