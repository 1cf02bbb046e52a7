"""“Make a rule”, from each place that shows a wrong parse."""

import pytest
from PySide6.QtWidgets import QApplication

from workbench.core.steps import finish
from workbench.evaluation.scores import Answer
from workbench.features.inspect.inspection import Inspection
from workbench.features.inspect.rules.proposals import propose
from workbench.features.sample import manuals
from workbench.features.train.cases import Cases
from workbench.formats import read_text
from workbench.services.mistake import Mistake, NamedModel
from workbench.ui.inspect.make_rule import MakeRuleDialog
from workbench.ui.session import Evidence
from workbench.ui.shell.drawer import Drawer
from workbench.ui.train.answers import CaseOpener
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.row_drawing import Row

pytestmark = pytest.mark.usefixtures("ship_taught_model")


@pytest.fixture
def dialog(qtbot, press, settle):
    """Presses the keys of “Make a rule”, and returns its dialog once the rules are there."""

    def opened():
        press("Ctrl+M")
        settle()
        found = QApplication.activeModalWidget()
        assert isinstance(found, MakeRuleDialog)
        found.activateWindow()
        qtbot.waitUntil(found.isActiveWindow)
        return found

    return opened


def test_a_runs_mistake_becomes_a_rule(untrained, qtbot, press, settle, dialog, screenshot):
    project = untrained.session.project
    sentence = next(s for s in project.sentences.annotated() if s.annotation.subject == (0, 3))
    right, wrong = sentence.annotation, sentence.annotation.with_subject((0, 1), 0)
    answers = [Answer(sentence, found, {"correct_a": found is right}) for found in (wrong, right)]
    opener = CaseOpener(untrained.workspace("Train"))
    opener.open(Cases("Mistakes", lambda: answers, measure="correct_a"))
    settle()
    drawer = untrained.findChild(Drawer)
    press("Down")
    assert not drawer.make_rule.isEnabled()
    press("Up")
    offered = dialog()
    screenshot(offered, "make-rule")
    (rule,) = offered.table.selected_keys
    assert offered.parses.row(0).sentences[0].lit
    press("Ctrl+Return")
    assert project.history.to_undo.label == f"Make rule {rule}"
    assert project.rules.violations(project.tagset, sentence.words, wrong.tags, wrong.spans)
    assert not project.rules.violations(project.tagset, sentence.words, right.tags, right.spans)


def test_a_correction_in_annotate_becomes_a_rule(make_window, qtbot, press, dialog):
    window = make_window(read_text("The old pump is worn."))
    project, marking = window.session.project, window.workspace("Annotate").annotator.marking
    offered = dialog()
    assert "correct it first" in offered.notice.text
    press("Esc")
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    marking.view.sentence.setFocus()
    press("2")
    chosen, offered = marking.view.sentence.shown.subject, dialog()
    assert offered.table.table.rows[0][2] == "mended"
    press("Ctrl+Return")
    (parse,) = (
        window.session.shared(Inspection)
        .model_in_use()
        .using(project.rules)
        .parse([marking.draft.sentence.words])
    )
    assert parse.subject == chosen != (0, 3)


def test_an_alternative_chosen_in_parse_wins_under_the_rule(
    make_window, qtbot, press, settle, dialog, screenshot
):
    window = make_window()
    text = window.workspace("Parse").text
    text.editor.setPlainText("The old pump is worn.")
    qtbot.waitUntil(
        lambda: (
            bool(text.explainer.explained) and len(text.explainer.explained.chosen.parse.words) == 6
        )
    )
    settle()
    assert not text.explainer.make_rule.isEnabled()
    text.explainer.sentence.setFocus()
    press("2")
    screenshot(window, "parse-make-rule")
    wanted = text.explainer.explained.chosen.parse.subject
    offered = dialog()
    assert "English model" in offered.about.text()
    press("Ctrl+Return")
    qtbot.waitUntil(lambda: text.results.list.row(0).sentences[0].subject == wanted)


@pytest.mark.parametrize("can_be_mended", [True, False])
def test_enter_adds_only_a_rule_that_mends_the_parse(
    make_window, hodyne, press, dialog, screenshot, can_be_mended
):
    session = make_window().session
    rules, made_by = session.project.rules, NamedModel("Hodyne", lambda: hodyne)
    sentences = [sentence for sentence in manuals() if sentence.in_scope]
    parses = hodyne.using(rules).parse([sentence.words for sentence in sentences])
    mistakes = (
        Mistake(sentence.words, sentence.annotation, parse, made_by)
        for sentence, parse in zip(sentences, parses, strict=True)
        if parse.subject != sentence.annotation.subject
        and bool(sentence.annotation.subject) == can_be_mended
    )
    inspection = session.shared(Inspection)
    mistake = next(
        m for m in mistakes if can_be_mended != bool(finish(propose(inspection, m)).obstacle)
    )
    row = Row((MarkedSentence(mistake.words),))
    session.show_evidence(Evidence("Mistakes", [None], lambda _: row, lambda _: mistake))
    offered = dialog()
    screenshot(offered, "make-rule-advised" if can_be_mended else "make-rule-in-vain")
    assert offered.add_button.property("primary") == can_be_mended
    assert ("Hodyne always finds a subject" in offered.notice.text) != can_be_mended
    press("Return")
    assert (session.project.rules != rules) == can_be_mended
    if not can_be_mended:
        press("Esc")
