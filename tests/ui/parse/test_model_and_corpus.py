from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from tests.services.test_model_in_use import NARROW, USUAL, sentences, usual_and_held_out
from tests.services.test_parsed_layer import NO_ARTICLE_FIRST
from workbench.core.steps import finish
from workbench.formats import read_text
from workbench.store.project import Project

pytestmark = pytest.mark.usefixtures("ship_taught_model")
LEFT = Qt.MouseButton.LeftButton


def wait_for(qtbot, window, text):
    qtbot.waitUntil(lambda: text in window.model_status.summary.text(), timeout=120_000)


def test_every_workspace_follows_the_learned_model_and_one_click_goes_back(
    learning, make_window, qtbot, settle, monkeypatch, screenshot
):
    monkeypatch.setattr("workbench.evaluation.learning_curve.HALVINGS", 0)
    monkeypatch.setattr("workbench.services.held_out.NEVER_HELD_OUT", 0)
    given = [
        s for age in ("old", "new") for s in sentences(NARROW.replace("old", age), queue="random")
    ]
    window = make_window(read_text("The old hose hums.") + given)
    wait_for(qtbot, window, "Your model 1  ·  from English model + ")
    parse = window.workspace("Parse")
    parse.text.editor.setPlainText("The old hose hums.")
    settle()
    assert parse.text.explainer.sentence.shown.subject == (2, 3)
    assert window.workspace("Inspect").context.source == window.session.project.parsing_run

    qtbot.mouseClick(window.model_status.summary, LEFT)
    parse.model.draw.trigger()
    settle()
    assert parse.model.isVisible() and parse.model.plot.figure.series[0].y[-1] > 90
    screenshot(window, "parse-model")
    qtbot.mouseClick(window.model_status.back_button, LEFT)
    wait_for(qtbot, window, "English model  ·  from UD English EWT  ·  subject right 0%")
    window.session.open_sentence(1)
    settle()
    assert window.workspaces.current.annotator.marking.view.sentence.shown.subject == (0, 3)

    parse.text.reveal()
    qtbot.keyClick(parse.text.model, Qt.Key.Key_Down)
    settle()
    assert parse.text.explainer.sentence.shown.subject == (2, 3)
    assert window.session.project.parsing_run is None  # Trying a model changes nothing.


def test_the_user_is_told_of_a_worse_model_and_may_choose_it(
    learning, make_window, qtbot, screenshot, monkeypatch
):
    monkeypatch.setattr("workbench.services.held_out.NEVER_HELD_OUT", 0)
    window = make_window(sentences(NARROW, held=False) + usual_and_held_out())
    wait_for(qtbot, window, "a newer one is on offer")
    qtbot.mouseClick(window.model_status.summary, LEFT)
    screenshot(window, "parse-model-declined")
    qtbot.mouseClick(window.workspaces.current.model.declined.remedy, LEFT)
    wait_for(qtbot, window, "Your model 1  ·  from")


def test_another_language_gets_suggestions_from_its_first_sentences(
    learning, open_window, tmp_path, press, qtbot, settle
):
    project = Project.create(tmp_path / "de.hypertag", language="de")
    nouns = ("Pumpe", "Lampe", "Uhr", "Biene")
    lines = "\n".join(f"Die {noun} summt ." for noun in nouns)
    finish(project.sentences.add(read_text(lines, project.tagset, format="tokenized")))
    window = open_window(project)
    marking = window.workspace("Annotate").annotator.marking
    wait_for(qtbot, window, "No model yet")
    for _ in nouns[:-1]:
        press("Home", "[", "Right", "]", "Return")
    qtbot.waitUntil(lambda: marking.view.sentence.shown.subject == (0, 2), timeout=120_000)


def test_the_parses_that_a_rule_changed_are_listed_and_checked_by_key(
    make_window, small_corpus, press, settle, screenshot
):
    known = sentences(USUAL)[:2]
    window = make_window([replace(known[0], annotation=None), known[1], *read_text("It works.")])
    project, corpus = window.session.project, window.workspace("Parse").corpus
    press("F5")
    settle()
    assert corpus.isVisible() and corpus.ids == [1, 2, 3] and not corpus.stale.text
    project.set_rules(NO_ARTICLE_FIRST)
    settle()
    assert "The rules have changed since" in corpus.stale.text
    press("F5")
    settle()
    screenshot(window, "parse-corpus")
    assert [corpus.list.row(n).trail for n in (0, 1)] == ["not checked", "broken"]
    press("1", "2")
    settle()
    assert [project.sentences[n].annotation.subject for n in (1, 2)] == [(0, 3), (0, 3)]
    assert "marked otherwise" in corpus.notice.text
    press("Return")
    settle()
    assert window.workspaces.current.annotator.marking.number == 2
