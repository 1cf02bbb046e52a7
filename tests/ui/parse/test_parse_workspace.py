import json
from dataclasses import replace

import pytest
from PySide6.QtCore import QRect, Qt

from workbench.core.steps import finish
from workbench.features.inspect.curation import add_rules, read_rule
from workbench.features.parse.parsed_text import ParseFilter, ParseOrder
from workbench.models.settings import Net, Settings
from workbench.models.training import train
from workbench.services.runs.parser_lab import ParserLab
from workbench.services.runs.plan import Plan
from workbench.store.model_file import model_to_bytes, save_model
from workbench.store.runs import MODEL_FILE
from workbench.ui.widgets.controls import choose

pytestmark = pytest.mark.usefixtures("ship_taught_model")


@pytest.fixture
def window(make_window):
    return make_window()


@pytest.fixture
def parse(window, press, settle):
    window.workspace("Parse")
    settle()
    return window.workspaces.current.text


def retype(parse, text, qtbot, settle):
    parse.editor.selectAll()
    qtbot.keyClicks(parse.editor, text)
    settle()


def subjects(parse):
    rows = map(parse.results.list.row, range(parse.results.list.count))
    return [row.sentences[0].subject for row in rows]


def test_it_parses_as_the_user_types_and_explains_that_sentence(
    window, parse, qtbot, settle, screenshot
):
    screenshot(window, "parse")
    retype(parse, "Open the lid. The old pump is worn.", qtbot, settle)
    assert subjects(parse) == [None, (0, 3)]
    assert "Subject: The old pump   ·   Head: pump" in parse.explainer.parts.text()


def test_the_weights_add_up_to_the_lead_over_any_rival(parse, press):
    parse.explainer.setFocus()
    press("3")
    explained = parse.explainer.explained
    lead = explained.ranked[0].parse.gamma - explained.ranked[2].parse.gamma
    assert sum(row[1] for row in parse.explainer.why.weights.table.rows) == pytest.approx(
        lead, abs=1e-3
    )
    assert lead > 0 and explained.name(2) in parse.explainer.why.verdict.text()


def test_a_dragged_span_is_told_which_rule_forbade_it(window, parse, qtbot, settle, screenshot):
    view, left = parse.explainer.sentence, Qt.MouseButton.LeftButton
    qtbot.mousePress(view.canvas, left, pos=view.word_centre(1))
    qtbot.mouseMove(view.canvas, view.word_centre(4))
    qtbot.mouseRelease(view.canvas, left, pos=view.word_centre(4))
    settle()
    assert view.shown.subject == (1, 5)
    assert "COMMA ]" in parse.explainer.notice.text
    screenshot(window, "parse-forbidden")


def test_one_key_sends_a_correction_to_the_corpus_and_none_overwrites_it(window, parse, press):
    parse.explainer.setFocus()
    press("2", "C")
    [sentence] = window.session.project.sentences
    assert sentence.annotation.subject == parse.explainer.explained.ranked[1].parse.subject
    press("1", "C")
    assert list(window.session.project.sentences) == [sentence]
    assert "Nothing was changed" in parse.explainer.notice.text
    parse.explainer.notice.remedy.click()
    [sentence] = window.session.project.sentences
    assert sentence.annotation.subject == (5, 10)


def test_a_file_is_filtered_sorted_and_exported(parse, tmp_path, pick_files, press, settle):
    (tmp_path / "notes.txt").write_text("It works. The seals is worn. The big red lamps glows.")
    pick_files(tmp_path / "notes.txt")
    press("Ctrl+Shift+O")
    settle()
    choose(parse.results.filter, ParseFilter.DISAGREEING)
    choose(parse.results.order, ParseOrder.SUBJECT)
    settle()
    assert subjects(parse) == [(0, 4), (0, 2)]
    pick_files(tmp_path / "out.jsonl")
    press("Ctrl+S")
    settle()
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["subject"] for line in lines] == [[0, 4], [0, 2]]


def test_a_long_file_shows_progress_and_can_be_cancelled(parse, tmp_path, press, qtbot, settle):
    (tmp_path / "long.txt").write_text("The old pump leaks.\n" * 1_000_000)
    parse.parse_files([tmp_path / "long.txt"])
    qtbot.waitUntil(parse.cancel_action.isEnabled, timeout=60_000)
    assert parse.progress.text().startswith("Parsed")
    press("Esc")
    settle()
    assert parse.results.text is None


def test_a_missing_file_is_reported_in_the_panel(parse, tmp_path, settle):
    parse.parse_files([tmp_path / "gone.txt"])
    settle()
    assert "gone.txt" in parse.notice.text


def test_two_models_list_only_their_differences(
    window, parse, small_corpus, tmp_path, pick_files, qtbot, settle, screenshot, press
):
    project = window.session.project
    weak = finish(train(small_corpus[:20], Settings(Net.HODYNE), project.lexicon(), project.rules))
    save_model(weak, tmp_path / "weak.npz")
    pick_files(tmp_path / "weak.npz")
    qtbot.keyClick(parse.rival, Qt.Key.Key_End)
    parse.editor.setPlainText("\n\n".join(s.written for s in small_corpus[100:160]))
    settle()
    rows = list(map(parse.results.list.row, range(parse.results.list.count)))
    assert 0 < len(rows) < 60
    assert all((a.subject, a.head) != (b.subject, b.head) for a, b in (r.sentences for r in rows))
    for side in 0, 1, 0:
        shown, own = parse.explainer.sentence.shown, rows[0].sentences[side]
        assert (shown.tags, shown.spans) == (own.tags, own.spans)
        parse.explainer.setFocus()
        press("M")
        settle()
    screenshot(window, "parse-two-models")


def test_keys_act_only_on_the_sentence_that_is_shown(window, parse, press, settle):
    parse.results.filter.setFocus()
    press("C")
    settle()
    assert not len(window.session.project.sentences)
    choose(parse.results.filter, ParseFilter.ALL)
    settle()
    parse.results.setFocus()
    press("Down", "1")
    settle()
    press("C")
    [sentence] = window.session.project.sentences
    assert (sentence.words[0], sentence.annotation.subject) == ("Check", None)


def test_a_reason_marks_its_words_and_the_weights_are_one_click_further(parse, qtbot):
    why, view = parse.explainer.why, parse.explainer.sentence
    reasons = parse.explainer.explained.reasons
    assert 1 < why.reasons.count() == len(reasons) <= 4 and not why.weights.isVisible()
    assert view.shown.lit == {word for reason in reasons for word in reason.words} != set()
    place = why.reasons.visualItemRect(why.reasons.item(1)).center()
    qtbot.mouseClick(why.reasons.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert view.shown.lit == set(reasons[1].words)
    why.show_reasons(parse.explainer.explained)  # The selection goes with the former reasons.
    assert not why.reasons.selectedItems()
    why.turn_button.click()
    assert why.weights.isVisible() and "near tie" not in why.verdict.text()
    why.show_reasons(replace(parse.explainer.explained, reasons=()))
    assert "near tie" in why.verdict.text()


def test_a_rule_that_decided_is_named_in_both_cards(window, parse, qtbot, settle, screenshot):
    retype(parse, "The old pump in the cellar is worn.", qtbot, settle)
    screenshot(window, "parse-why")
    explainer, project = parse.explainer, window.session.project
    words = explainer.explained.chosen.parse.words
    rule = read_rule(project, f'"{words[explainer.explained.chosen.span.span[1] - 1]}" ]')
    add_rules(project, [rule])
    settle()
    assert explainer.why.verdict.text().startswith("A rule decided this")
    assert str(rule) in explainer.why.verdict.text()
    assert str(rule) in explainer.alternatives.row(1).captions[0]
    screenshot(window, "parse-overruled")


def test_no_name_of_a_weight_is_cut_off(window, parse, settle, screenshot):
    parse.explainer.why.turn_button.click()
    settle()
    grid, table = parse.explainer.why.weights.grid, parse.explainer.why.weights.table
    room = QRect(0, 0, grid.columnWidth(0) - 16, 0)  # less its padding
    for place, (name, _) in enumerate(table.rows):
        needed = grid.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, name)
        assert needed.height() <= grid.rowHeight(place)
    screenshot(window, "parse-weights")


def test_eight_alternatives_are_in_sight_under_a_long_sentence(
    window, parse, qtbot, settle, screenshot
):
    clause = "the old valves that control the flow of coolant in the long pipes behind the panel"
    parse.editor.setPlainText(f"If {clause} leak, {clause} must be cleaned before {clause} fail.")
    settle()
    screenshot(window, "parse-long")
    listed = parse.explainer.alternatives
    one_line = min(map(listed.rowHeight, range(7)))
    assert listed.count == 9 and 8 * one_line <= listed.viewport().height()
    percents = [int(listed.row(n).trail.strip("%").replace("<1", "0")) for n in range(9)]
    assert percents == sorted(percents, reverse=True) and sum(percents) <= 100


def test_any_span_has_its_alternatives_and_reasons(window, parse, press, qtbot, settle, screenshot):
    project, explainer = window.session.project, parse.explainer
    project.labels.show(("subject", "verb", "object"))
    parse.editor.setPlainText("When the pump lifts the water, we open the valve.")
    settle()
    view = explainer.sentence
    span = next(each for each in view.shown.spans if each.label == "object")
    qtbot.mouseClick(view.canvas, Qt.MouseButton.LeftButton, pos=view.word_centre(span.head))
    settle()
    screenshot(window, "parse-span")
    explained = explainer.explained
    assert explained.chosen.span == span and explained.reasons
    probabilities = [option.probability for option in explained.ranked]
    assert probabilities == sorted(probabilities, reverse=True) and sum(probabilities) <= 1 + 1e-6
    press("0")
    settle()
    assert span not in view.shown.spans
    press("C")
    [sentence] = project.sentences
    assert set(sentence.annotation.spans) == set(view.shown.spans)
    assert sentence.annotation.checked == {"subject", "verb", "object"}


def test_a_paper_net_mentions_its_limit_and_is_used_only_when_asked(
    window, parse, hodyne, qtbot, settle
):
    project, files = window.session.project, {MODEL_FILE: model_to_bytes(hodyne)}
    run = project.runs.add(
        ParserLab.name, "H", project.stamp, {"settings": Plan().to_dict()}, files
    )
    qtbot.keyClick(parse.model, Qt.Key.Key_Down)
    subject = "The small red lamp on the left side of the front panel of the machine"
    retype(parse, f"{subject} flashes.", qtbot, settle)
    assert "12" in parse.explainer.notice.text and project.parsing_run is None
    parse.use_action.trigger()
    settle()
    assert project.parsing_run == run and window.model_status.summary.text().startswith("H  ·")
