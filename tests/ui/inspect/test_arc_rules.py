"""Rules on arcs in the window: typed, accepted from Hodyne, made from an arc, and objected to."""

import pytest
from PySide6.QtWidgets import QApplication

from tests.toy_english import plant, toy_rows, toy_sentences
from workbench.corpus.analysis import Arc
from workbench.features.inspect import curation
from workbench.features.inspect.rules.examples import Example
from workbench.grammar.rule_editing import RuleDecision
from workbench.ui.inspect.listings import row_of
from workbench.ui.inspect.make_rule import MakeRuleDialog
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import choose


@pytest.fixture
def window(make_window):
    rows = toy_rows(40)
    plant(rows[0], "det", relation="nummod")
    return make_window(toy_sentences(rows))


def test_a_typed_rule_shows_its_conflicts_and_effect(window, qtbot, settle, screenshot):
    panel = window.workspace("Inspect").rules
    panel.reveal()
    settle()
    qtbot.keyClicks(panel.editor.text, "* -[numod]-> DET")
    assert panel.editor.hint.text().endswith("did you mean nummod?")
    panel.editor.text.clear()
    qtbot.keyClicks(panel.editor.text, "* -[nummod|nmod]-> *")
    settle()
    assert panel.editor.hint.text() == "No nmod or nummod is allowed."
    assert panel.preview.exclusions.text() == "It contradicts 1 annotated sentence."
    assert "the English model, in 40 test sentences" in panel.preview.parses.text()
    (shown,) = panel.preview.tabs.currentWidget().list.row(0).sentences
    assert [relation for relation in shown.tree.relations if relation] == ["nummod"]
    for name in "dark", "light":
        theme().apply(name)
        screenshot(window, f"inspect-arc-rule-{name}")


def test_evidence_begins_near_an_arc_that_comes_late_in_a_long_sentence():
    words, arcs = [f"w{n}" for n in range(60)], [Arc(52, 50, "obj")]
    example = Example(words, ["NOUN"] * 60, lit=frozenset({52}), arcs=arcs, arcs_drawn=[52])
    (shown,) = row_of([example]).sentences
    word = shown.tree.relations.index("obj")
    assert (shown.words[word], shown.words[shown.tree.governors[word]]) == ("w52", "w50")
    assert shown.lit == {word} and word < 10 and shown.words[0] == "…"


def test_candidates_on_arcs_are_accepted_and_rejected(window, settle, press, screenshot):
    project, panel = window.session.project, window.workspace("Inspect").candidates
    panel.reveal()
    settle()
    choose(panel.about, True)
    settle()
    first, second = panel.table.table.keys[:2]
    screenshot(window, "inspect-arc-candidates")
    press("A")
    settle()
    press("R")
    settle()
    assert [(str(r), r.reason) for r in project.rules.on_arcs] == [
        (str(first.rule), str(first.wording))
    ]
    assert project.verdicts == {second.rule.key: RuleDecision.REJECTED}
    assert not {first, second} & set(panel.table.table.keys)


def test_annotate_makes_a_rule_from_an_arc_and_objects_to_one(window, settle, press, screenshot):
    project, marking = window.session.project, window.workspace("Annotate").annotator.marking
    project.labels.show_trees()
    settle()
    marking.setFocus()
    press("Home", "Ctrl+M")
    settle()
    dialog = window.findChild(MakeRuleDialog)
    assert all("-[" in str(rule) for rule in dialog.table.table.keys) and dialog.table.table.keys
    wrong, right = dialog.parses.row(0).sentences
    assert wrong.tree.relations[0] != right.tree.relations[0] == "nummod"
    screenshot(dialog, "make-arc-rule")
    dialog.reject()
    QApplication.processEvents()

    curation.add_rules(project, [curation.read_rule(project, "* -[nummod]-> DET")])
    settle()
    window.activateWindow()
    marking.setFocus()
    QApplication.processEvents()
    press("End", "2")
    assert "the prohibition * -[nummod]-> DET forbids it" in marking.notice.text
