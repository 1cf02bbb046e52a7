import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.features.inspect.rules import cross_validation
from workbench.grammar.rule_editing import RuleDecision
from workbench.ui.widgets.controls import choose


@pytest.fixture(autouse=True)
def two_folds(monkeypatch):
    """Each fold trains a net and ranks its candidates, which is most of these tests' time."""
    monkeypatch.setattr(cross_validation, "_FOLDS", 2)


def listed(panel):
    return [candidate.rule.terms for candidate in panel.table.table.keys]


def test_candidates_are_accepted_rejected_and_deferred_by_key(inspect, press, settle, screenshot):
    panel, project = inspect.candidates, inspect.project
    press("Alt+2")
    settle()
    first, second, third, fourth = listed(panel)[:4]
    assert panel.preview.title.text() == " ".join(first) + " except questions"
    assert panel.preview.tabs.views["Pruned"].list.count
    assert "Starter, cross-validated on 60 sentences" in panel.preview.parses.text()
    assert panel._status.text().endswith("that they came from, which flatters them.")
    screenshot(inspect.window(), "inspect-candidates")

    press("A", "R", "D")
    accepted = project.rules.listed[-1]
    assert (accepted.symbols, accepted.origin) == (first, "Starter")
    assert project.verdicts == {second: RuleDecision.REJECTED, third: RuleDecision.DEFERRED}
    assert [candidate.rule.terms for candidate in panel.table.selected_keys] == [fourth]

    choose(panel.pile, RuleDecision.DEFERRED)
    assert listed(panel) == [third]
    press("A")
    assert project.verdicts == {second: RuleDecision.REJECTED}
    panel.pile.setCurrentText("Recommended")
    for _ in range(4):
        press("Ctrl+Z")
        settle()
    assert listed(panel)[:4] == [first, second, third, fourth]


def test_a_point_of_the_tradeoff_selects_candidates_to_accept_in_bulk(
    inspect, qtbot, press, settle, screenshot
):
    panel, before = inspect.candidates, len(inspect.project.rules.listed)
    panel.tradeoff.reveal()
    settle()
    screenshot(inspect.window(), "inspect-tradeoff")
    points = panel.tradeoff.plot.figure.series[-1]
    at = points.labels.index("200 adopted")
    best = [candidate.rule.terms for candidate in points.keys[at]]
    assert len(listed(panel)) <= 60
    place = panel.tradeoff.plot.position_of(points.x[at], points.y[at])
    qtbot.mouseClick(panel.tradeoff.plot.canvas.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert panel.preview.title.text() == "200 rules together"
    press("A")
    assert [rule.symbols for rule in inspect.project.rules.listed[before:]] == best
    assert inspect.project.history.to_undo.label == "Accept 200 rules"


def test_the_recommended_candidates_are_accepted_together(inspect, press, settle):
    panel, project = inspect.candidates, inspect.project
    press("Alt+2")
    settle()
    assert "of Hodyne's 60 parses" in panel.headline.text()
    together = int(re.search(r"prune (\d+)%", panel.headline.text())[1])
    assert max(each.prunes for each in panel.table.table.keys) < together < 100
    assert all(cells[-1] for cells in panel.table.table.rows)
    wanted = [str(candidate.rule) for candidate in panel.table.table.keys]
    panel.recommended.trigger()
    press("A")
    assert [str(rule) for rule in project.rules.listed[-len(wanted) :]] == wanted
    assert not panel.recommended.isEnabled()
    assert not listed(panel)


def test_one_button_trains_a_hodyne_and_rejections_outlast_it(untrained, qtbot, press, settle):
    workspace = untrained.workspace("Inspect")
    panel = workspace.candidates
    panel.reveal()
    settle()
    assert panel.body.empty
    qtbot.mouseClick(panel.body.widget(0).findChild(QPushButton), Qt.MouseButton.LeftButton)
    settle()
    rejected, *others = listed(panel)
    press("R", "F5")
    settle()
    assert workspace.context.choice.currentText() == "Hodyne (2)"
    assert listed(panel) == others
    choose(panel.pile, RuleDecision.REJECTED)
    assert listed(panel) == [rejected]


def test_training_on_an_empty_project_says_what_to_do(make_window, press, settle):
    workspace = make_window().workspace("Inspect")
    for tab in "4321":
        press(f"Alt+{tab}")
        settle()
    press("F5")
    settle()
    assert "annotate some" in workspace.notice.text
    assert workspace.context.train.isEnabled()


def test_one_click_accepts_and_warns_of_annotations_that_the_net_never_saw(inspect, qtbot, settle):
    panel, project = inspect.candidates, inspect.project
    gold = Annotation(Kind.DECLARATIVE, ("DET", "VERB", "VERB"), (0, 2))
    finish(project.sentences.add([Sentence(("The", "run", "ends"), gold)]))
    panel.reveal()
    settle()
    qtbot.keyClicks(panel.search, "det verb")
    panel.table.select([listed(panel).index(("DET", "VERB"))])
    settle()
    assert panel.preview.exclusions.text() == "It contradicts 1 annotated sentence."
    accept = next(b for b in panel.findChildren(QPushButton) if b.text().startswith("Accept"))
    qtbot.mouseClick(accept, Qt.MouseButton.LeftButton)
    assert str(project.rules.listed[-1]) == "DET VERB"
    assert "contradicts annotated sentences" in panel.notice.text
