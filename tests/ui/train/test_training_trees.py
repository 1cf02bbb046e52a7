"""Models of trees in Train, as a user trains and compares them."""

from dataclasses import replace

from PySide6.QtCore import Qt

from tests.toy_treebank import toy_sentences
from workbench.core.steps import finish
from workbench.store.project import Project
from workbench.ui.widgets.controls import choose


def test_trees_are_compared_and_an_error_by_relation_opens_its_sentences(
    qtbot, open_window, tmp_path, press, settle, screenshot
):
    def blurred(sentence):
        """Some objects are called obliques for no reason, so that every model makes errors."""
        gold = sentence.annotation
        relations = ["obl" if r == "obj" and len(sentence.text) % 2 else r for r in gold.relations]
        return replace(sentence, annotation=replace(gold, relations=relations))

    project = Project.create(tmp_path / "toy.hypertag", language="qaa")
    finish(project.sentences.add(list(map(blurred, toy_sentences(160)))))
    window = open_window(project)
    train, opened = window.workspace("Train"), []
    window.session.evidence_wanted.connect(opened.append)
    train.form.marks.setFocus()
    qtbot.keyClicks(train.form.marks, "Trees")
    for seed in 0, 1:
        train.form.details.seed.setValue(seed)
        press("F5")
        settle()
    assert "Arcs right" in [column.title for column in train.runs.table.table.columns]
    assert train.curves.measure.currentText().startswith("Arcs right")
    screenshot(window, "train-trees-curves")

    panel, bar = train.comparison, train.tabs.tabBar()
    qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(1).center())
    settle()
    assert (panel.measure.currentText(), panel.where.currentText()) == (
        "Arcs right",
        "Errors by relation",
    )
    screenshot(window, "train-trees-compared")
    choose(panel.view, 2)
    panel.invalidate()
    settle()
    relation, words, wrong, _ = panel.table.table.rows[0]
    assert relation in ("obj", "obl") and 0 < wrong <= words
    panel.table.grid.setCurrentIndex(panel.table.grid.model().index(0, 2))
    panel.table.setFocus()
    press("Return")
    settle()
    [evidence] = opened
    assert evidence.title.endswith(f"wrong {relation}") and len(evidence.ids) == wrong
    mistake = evidence.mistake(0)
    assert mistake.right.relations[mistake.word] == relation
    assert evidence.row(0).sentences[0].tree.marked == {mistake.word}
    screenshot(window, "train-trees-errors")
