from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QMessageBox

from workbench.core.errors import WorkbenchError
from workbench.corpus.splits import Method, Split
from workbench.features.inspect.curation import add_rules, find_rule
from workbench.features.inspect.hodyne_runs import hodyne_runs
from workbench.features.inspect.weights.table import NO_LINK
from workbench.grammar.kinds.constituent import ConstituentRule
from workbench.grammar.rules import Limits, Prohibition
from workbench.models.settings import Settings, Stage, Tuples
from workbench.services.runs.parser_lab import ParserLab
from workbench.services.runs.plan import Plan
from workbench.store.runs import MODEL_FILE


@pytest.fixture
def panel(inspect, press, settle):
    press("Alt+3")
    settle()
    return inspect.rules


def cells(panel, text):
    table = panel.table.table
    row = table.rows[table.keys.index(text)]
    return {column.title: cell for column, cell in zip(table.columns, row, strict=True)}


@pytest.fixture(autouse=True)
def questions(monkeypatch):
    """The questions that were asked. Those about [ DET are answered with No."""
    asked, buttons = [], QMessageBox.StandardButton

    def answer(parent, title, text):
        asked.append(text)
        return buttons.No if "[ DET" in text else buttons.Yes

    monkeypatch.setattr(QMessageBox, "question", answer)
    return asked


def test_a_rule_is_added_edited_disabled_and_deleted_with_undo(
    panel, qtbot, press, settle, screenshot
):
    project, before = panel.project, panel.project.rules
    press("Ins")
    qtbot.keyClicks(panel.editor.text, "[ @verb")
    settle()
    assert panel.preview.tabs.views["Pruned"].list.count
    press("Tab")
    qtbot.keyClicks(panel.editor.reason, "<b>No verb opens it")
    press("Return")
    settle()
    assert find_rule(project, "[ @verb") == Prohibition(("[", "@verb"), "<b>No verb opens it")
    assert cells(panel, "[ @verb")["Prunes %"] > 1
    panel.session.open_rule(find_rule(project, "[ AUX ]"))
    assert "Redundant: [ @verb" in panel.preview.notes.text()
    screenshot(panel.window(), "inspect-rules")

    press("Ctrl+Z")
    assert project.rules == before
    project.history.redo()
    panel.session.open_rule(find_rule(project, "[ @verb"))
    press("Return", "Ctrl+A")
    qtbot.keyClicks(panel.editor.text, "after REL need AUX")
    press("Return")
    settle()
    assert project.rules.listed[1].reason == "<b>No verb opens it"
    assert find_rule(project, "[ @verb") is None
    press("Space")
    assert not project.rules.listed[1].enabled
    press("Del")
    assert project.rules == before
    for _ in range(3):
        press("Ctrl+Z")
        settle()
    assert "[ @verb" in panel.table.table.keys


def test_a_mistyped_rule_is_explained_and_kept(panel, qtbot, press):
    before = panel.project.rules
    press("Ins")
    qtbot.keyClicks(panel.editor.text, "DET VREB")
    assert panel.editor.hint.text().endswith("did you mean VERB?")
    press("Return")
    assert (panel.editor.text.text(), panel.project.rules) == ("DET VREB", before)


def test_a_harmful_rule_is_added_only_after_a_question(panel, qtbot, press, settle, questions):
    panel.context.inspect(None)  # The question is about the model in use.
    for text in ('"of" ]', "[ DET"):
        press("Ins")
        qtbot.keyClicks(panel.editor.text, text)
        press("Return")
        settle()
    assert find_rule(panel.project, '"of" ]') and not find_rule(panel.project, "[ DET")
    assert cells(panel, '"of" ]')["Effect"] == "already obeyed"
    assert panel.editor.hint.text() == "No main subject starts with a determiner."
    (question,) = questions
    assert f"and breaks {panel.preview.tabs.views['Broken'].list.count}." in question


def test_a_click_on_the_tick_turns_a_rule_off_and_on(panel, qtbot, settle):
    grid, rule = panel.table.grid, panel.table.table.keys[2]
    corner = grid.visualRect(grid.model().index(2, 0)).topLeft()
    for offset, enabled in ((10, False), (60, False), (10, True)):
        qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=corner + QPoint(offset, 9))
        settle()
        assert find_rule(panel.project, rule).enabled == enabled


def test_a_word_list_is_saved_and_named_by_a_rule(panel, qtbot, press, settle, screenshot):
    lists = panel.word_lists
    lists.reveal()
    lists.name.setFocus()
    qtbot.keyClicks(lists.name, "Articles")
    press("Tab")
    qtbot.keyClicks(lists.words, "The, a an")
    press("Ctrl+Return", "Ins")
    qtbot.keyClicks(panel.editor.text, "$articles ]")
    press("Return")
    settle()
    assert cells(panel, "$articles ]")["Prunes %"] > 1
    lists.reveal()
    lists.delete.trigger()
    assert "delete the rule first" in lists.notice.text
    screenshot(panel.window(), "inspect-word-lists")
    assert panel.project.rules.word_lists[0].words == ("the", "a", "an")


def test_limits_are_edited_and_list_what_they_exclude(panel, press, settle):
    panel.session.open_rule(panel.project.rules.limits)
    press("Tab", "Ctrl+A", "2", "Return")
    settle()
    assert panel.project.rules.limits == Limits(15, 2, 3)
    first, end = panel.too_long.list.row(0).sentences[0].subject
    assert end - first > 2
    press("Down", "Down")
    assert panel.project.rules.limits.subject is None


def test_a_new_annotation_that_contradicts_a_rule_is_listed(panel, press, settle):
    project, known = panel.project, panel.conflicts.list.count
    sentence = next(s for s in project.sentences.annotated() if s.declarative)
    gold = replace(sentence.annotation, tags=("POSS",) * len(sentence.words), fine_tags=None)
    project.sentences.annotate(sentence.id, gold)
    settle()
    assert panel.conflicts.list.count == known + 1
    assert cells(panel, "[ POSS")["Conflicts"] == 1
    panel.session.open_rule(find_rule(project, "[ POSS"))
    settle()
    assert panel.preview.tabs.currentWidget().listing.ids == [sentence.id]


def test_a_released_rule_is_learned_as_a_no_only_link(inspect, panel, settle):
    panel.session.open_rule(find_rule(panel.project, "STOP ]"))
    panel.release.trigger()
    settle()
    assert find_rule(panel.project, "STOP ]") is None
    assert inspect.weights.isVisible()
    name, _, yes, no, *_ = inspect.weights.table.table.rows[0]
    assert (name, yes) == ("STOP ]", NO_LINK)
    assert no > 0


def test_a_release_outlives_a_run_of_pairs_whose_test_file_has_moved(
    inspect, panel, hodyne_file, tmp_path, settle
):
    project, settings = panel.project, Settings(tuples=Tuples.PAIRS, stage=Stage.SUBJECT, epochs=3)
    record = {
        "settings": Plan(settings, Split(Method.FILE, file=str(tmp_path / "gone.conllu"))).to_dict()
    }
    project.runs.add(ParserLab.name, "Pairs", project.stamp, record, {MODEL_FILE: hodyne_file})
    panel.session.open_rule(find_rule(project, "[ PREP ]"))
    panel.release.trigger()
    settle()
    name, _, yes, *_ = inspect.weights.table.table.rows[0]
    assert (name, yes) == ("[ PREP ]", NO_LINK)
    assert "20% held out" in inspect.notice.text
    assert "gone.conllu" in inspect.notice.text


def test_a_released_tuple_that_another_rule_covers_is_explained(inspect, panel, settle):
    add_rules(panel.project, [ConstituentRule("PREP", "subject")])
    panel.session.open_rule(find_rule(panel.project, "[ PREP ]"))
    panel.release.trigger()
    settle()
    assert inspect.notice.text.startswith("Hodyne has no link for [ PREP ]")
    assert panel.isVisible()


def test_training_can_be_stopped(inspect, press, settle):
    context = inspect.context
    assert not context.stop.isEnabled()
    context._queue.submitted.connect(lambda: QTimer.singleShot(0, context.stop.trigger))
    press("F5")
    settle()
    assert [entry.state for entry in context._queue.entries] == ["Done", "Stopped"]
    assert len(hodyne_runs(inspect.project)) == 1
    assert (context.train.isEnabled(), context.stop.isEnabled(), inspect.notice.text) == (
        True,
        False,
        "",
    )


@pytest.mark.parametrize(("key", "enabled"), [("Space", False), ("Del", True)])
def test_saving_an_edit_heeds_what_became_of_the_rule(panel, qtbot, press, settle, key, enabled):
    panel.session.open_rule(find_rule(panel.project, "STOP ]"))
    press("F2")
    panel.table.setFocus()
    press(key)
    settle()
    panel.editor.reason.setFocus()
    press("Ctrl+A")
    qtbot.keyClicks(panel.editor.reason, "anew")
    press("Return")
    saved = find_rule(panel.project, "STOP ]")
    assert (saved.reason, saved.enabled) == ("anew", enabled)


def test_a_tuple_that_no_string_holds_draws_a_warning_as_it_is_typed(panel, qtbot, press):
    press("Ins")
    qtbot.keyClicks(panel.editor.text, "] [")
    assert panel.editor.hint.text().startswith("No string can hold “] [”")


def test_rules_are_exported_and_imported(panel, pick_files, tmp_path, settle):
    project, plain = panel.project, tmp_path / "mine.rules"
    add_rules(project, [Prohibition(("DET", "VERB"), "why")])
    rules = project.rules
    for path in (plain, tmp_path / "mine.cg3"):
        pick_files(path)
        panel.files.export.trigger()
    assert "REMOVE (VERB) IF (-1C (DET)) ;" in path.read_text(encoding="utf-8")
    assert "Left out: 13" in panel.notice.text
    assert "last reading" in panel.notice.text
    project.history.undo()
    pick_files(plain)
    panel.files.merge.trigger()
    settle()
    assert project.rules == rules
    plain.write_text("prohibit TO TO\nprohibit DET\n")
    panel.files.replace.trigger()
    settle()
    assert "mine.rules, line 2" in panel.notice.text
    assert project.rules == rules


def test_a_typed_sentence_is_traced_and_a_step_opens_its_rule(
    inspect, qtbot, press, settle, screenshot
):
    panel = inspect.trace
    last_annotated = list(panel.project.sentences)[4]
    panel.project.keep_place(last_annotated.id)
    press("Alt+4")
    settle()
    assert panel.sentence.shown.words == last_annotated.words
    qtbot.keyClicks(panel.text, "When it stops, oil drains.")
    settle()
    assert len(panel.sentence.shown.words) == 7
    (place,) = panel.table.selected
    rule, before, pruned, after, _ = panel.table.table.rows[place]
    assert before - pruned == after > 0
    assert panel.strings.views["Pruned"].list.row(0).sentences[0].lit
    screenshot(inspect.window(), "inspect-trace")
    panel.table.setFocus()
    press("Return")
    assert inspect.rules.isVisible()
    assert inspect.rules.table.selected_keys == [rule]


def test_a_search_narrows_the_table_until_a_rule_outside_it_is_wanted(panel, qtbot):
    qtbot.keyClicks(panel.search, "stop")
    assert panel.table.table.keys == ["[ STOP", "STOP ]"]
    panel.search.clear()
    qtbot.keyClicks(panel.search, "conjunct")
    assert panel.table.table.keys == ["CONJ ]"]
    panel.session.open_rule(find_rule(panel.project, "SUB ]"))
    assert (panel.search.text(), panel.table.selected_keys) == ("", ["SUB ]"])


def test_a_rule_that_cannot_be_stored_stays_until_it_can(panel, qtbot, press, settle, monkeypatch):
    def refuse(*_):
        raise WorkbenchError("the disk is full")

    press("Ins")
    qtbot.keyClicks(panel.editor.text, '"shall" ]')
    with monkeypatch.context() as patch:
        patch.setattr(panel.project, "set_rules", refuse)
        press("Return")
        settle()
    assert (panel.editor.hint.text(), panel.session.unsaved) == ("The disk is full.", {"the rule"})
    press("Return")
    settle()
    assert find_rule(panel.project, '"shall" ]') and not panel.session.unsaved
