from dataclasses import replace

import pytest

from workbench.analysis.weights.table import NO_LINK
from workbench.grammar.rules import Limits, Prohibition
from workbench.project.curation import add_rules, find_rule


@pytest.fixture
def panel(inspect, press, settle):
    press("Alt+3")
    settle()
    return inspect.rules


def cells(panel, text):
    table = panel.table.table
    row = table.rows[table.keys.index(text)]
    return {column.title: cell for column, cell in zip(table.columns, row, strict=True)}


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
    assert cells(panel, "[ @verb")["Fires %"] > 1
    assert cells(panel, "[ AUX ]")["Covered by"] == "[ @verb"
    screenshot(panel.window(), "inspect-rules")

    press("Ctrl+Z")
    assert project.rules == before
    project.history.redo()
    panel.session.open_rule(find_rule(project, "[ @verb"))
    press("Return", "Ctrl+A")
    qtbot.keyClicks(panel.editor.text, "after REL need AUX")
    press("Return")
    assert project.rules.semi_local[-1].reason == "<b>No verb opens it"
    assert find_rule(project, "[ @verb") is None
    press("Space")
    assert not project.rules.semi_local[-1].enabled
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
    press("Return")
    assert panel.editor.hint.text().endswith("did you mean VERB?")
    assert (panel.editor.text.text(), panel.project.rules) == ("DET VREB", before)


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
