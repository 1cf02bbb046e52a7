from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPushButton

from workbench.core.steps import finish
from workbench.corpus.tagset import Tagset, default_tagset
from workbench.features.annotate.queues import Queue
from workbench.formats import read_text
from workbench.models.settings import Net, Settings
from workbench.models.training import train
from workbench.store.project import Project
from workbench.ui.annotate import tagset_panel
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import choose

OTHER_TAGSET = """
name = "Three"
tags = [{ name = "thing", key = "t" }, { name = "deed", key = "d" }, { name = "rest", key = "r" }]
"""


def type_into(qtbot, field, text):
    field.setFocus()
    field.selectAll()
    qtbot.keyClicks(field, text)


def test_filters_and_search_narrow_the_list(window, qtbot, settle, press, screenshot):
    annotator = window.workspace("Annotate").annotator
    worklist, store = annotator.worklist, window.session.project.sentences
    screenshot(window, "annotate-sample")
    choose(worklist.status, "No subject")
    assert len(worklist.ids) and all(store[n].annotation.subject is None for n in worklist.ids)
    choose(worklist.status, "Any status")
    press("Ctrl+F")
    qtbot.keyClicks(QApplication.focusWidget(), "CARBON mono")
    settle()
    assert list(worklist.ids) == [s.id for s in store if "carbon mono" in s.written.lower()]
    assert annotator.marking.number == worklist.ids[0]


def test_each_queue_ranks(make_window, small_corpus, settle, press, screenshot):
    planted = next(s for s in small_corpus if s.declarative and s.annotation.subject == (0, 3))
    wrong = replace(planted, annotation=replace(planted.annotation, subject=(4, 5), head=4))
    fresh = [replace(sentence, annotation=None) for sentence in small_corpus[200:300]]
    window = make_window([wrong, *(s for s in small_corpus[:120] if s is not planted), *fresh])
    annotator = window.workspace("Annotate").annotator
    worklist, store = annotator.worklist, window.session.project.sentences

    choose(worklist.queue, Queue.LEAST_CONFIDENT)
    settle()
    shown = [int(worklist.list.row(n).trail[:-1]) for n in range(len(fresh))]
    assert shown == sorted(shown) and shown[0] < shown[-1]
    assert annotator.marking.number == worklist.ids[0]
    screenshot(window, "annotate-queue")
    annotator.setFocus()
    press("Return")
    assert annotator.marking.number == worklist.ids[1]
    accepted = worklist.ids[0]
    annotator.session.in_use.improved.emit()
    settle()
    press("PgUp")
    assert annotator.marking.number == accepted

    choose(worklist.queue, Queue.NETS_DISAGREE)
    settle()
    assert 0 < len(worklist.ids) < len(fresh)
    assert all(store[number].annotation is None for number in worklist.ids)

    choose(worklist.queue, Queue.LIKELY_ERRORS)
    settle()
    assert 1 in worklist.ids and len(worklist.ids) < 15


def test_a_queue_that_lacks_annotations_says_so(make_window, settle):
    worklist = make_window(read_text("It works.")).workspace("Annotate").annotator.worklist
    choose(worklist.queue, Queue.LIKELY_ERRORS)
    settle()
    assert "No sentence is annotated" in worklist.notice.text
    assert list(worklist.ids) == [1]


def test_differences_with_a_colleague_are_settled(
    make_window, small_corpus, tmp_path, pick_files, answer_dialog, settle, press, qtbot, screenshot
):
    mine = [s for s in small_corpus if s.declarative and s.annotation.subject[0]][:10]
    theirs = [
        replace(s, annotation=replace(s.annotation, subject=(0, s.annotation.subject[1])))
        for s in mine[:2]
    ]
    with Project.create(tmp_path / "second.hypertag") as other:
        finish(other.sentences.add(theirs + mine[2:]))
    window = make_window(mine)
    panel = window.workspace("Annotate").colleagues
    panel.reveal()
    settle()
    screenshot(window, "annotators-empty")
    pick_files(other.path)
    answer_dialog("Second")
    panel.import_action.trigger()
    settle()
    assert panel.figures.table.rows == [("Second", "main subject", 10, 80.0, 100.0, 1.0, 2)]
    assert "tags" in panel.figures.table.columns[5].title  # The spans differ, and kappa is 1.
    screenshot(window, "annotators")
    panel.differences.setFocus()
    press("1", "2")
    settle()
    store = window.session.project.sentences
    assert [store[1].annotation, store[2].annotation] == [mine[0].annotation, theirs[1].annotation]
    assert panel.figures.table.rows[0][-1] == 0


def test_ticking_a_tag_edits_the_lexicon(window, qtbot, settle, press, screenshot, cut_texts):
    panel = window.workspace("Annotate").lexicon
    panel.reveal()
    qtbot.keyClicks(panel.search, "Frobnicator")
    settle()
    word, tags, occurrences, _ = panel.words.table.rows[0]
    assert (word, occurrences) == ("frobnicator", 0) and "NOUN (guessed)" in tags
    panel.tags.setFocus()
    panel.tags.setCurrentRow(default_tagset().names.index("PREP"))
    press("Space")
    settle()
    assert "PREP" in window.session.project.lexicon().candidates("Frobnicator")
    type_into(qtbot, panel.search, "pre")
    theme().apply("light", 1.5)
    settle()
    assert panel.tags.sizeHintForColumn(0) <= panel.tags.viewport().width() and not cut_texts(panel)
    screenshot(window, "lexicon")


def test_renaming_a_tag_reaches_annotations_rules_and_suggestions(
    window, qtbot, settle, press, screenshot
):
    workspace, project = window.workspace("Annotate"), window.session.project
    panel, before = workspace.tagset, project.stamp
    panel.reveal()
    settle()
    panel.table.select([default_tagset().names.index("COMMA")])
    screenshot(window, "tagset")
    type_into(qtbot, panel.fields["Name"], "PAUSE")
    press("Return")
    settle()
    tags = {tag for sentence in project.sentences.annotated() for tag in sentence.annotation.tags}
    assert "PAUSE" in tags and "COMMA" not in tags
    assert ("PAUSE", "]") in [rule.terms for rule in project.rules.listed]
    assert "tagset" in project.stamp.changed_since(before)
    workspace.annotator.open(1)
    settle()
    shown = workspace.annotator.marking.view.sentence.shown
    assert shown.tags[shown.words.index(",")] == "PAUSE"
    press("Ctrl+Z")
    settle()
    assert project.stamp == before


def test_a_key_of_the_annotator_is_refused_for_a_tag(window, qtbot, settle):
    panel = window.workspace("Annotate").tagset
    panel.reveal()
    settle()
    type_into(qtbot, panel.fields["Key"], "h")
    qtbot.keyClick(panel.fields["Key"], Qt.Key.Key_Return)
    settle()
    assert "command of the annotator" in panel.notice.text


def test_annotating_and_training_with_another_tagset(make_window, press):
    tagset = Tagset.from_toml(OTHER_TAGSET)
    text = "Pumps hum loudly. Valves leak often. Fans spin fast. Belts slip badly."
    window = make_window(read_text(text), tagset)
    for _ in range(4):
        press("Home", "[", "]", "T", "D", "R", "R", "Return")
    project = window.session.project
    sentences = project.sentences.annotated()
    assert {s.annotation.tags for s in sentences} == {("thing", "deed", "rest", "rest")}
    for net in (Net.HODYNE, Net.STRUCTURED):
        model = finish(train(sentences, Settings(net), project.lexicon(), project.rules))
        [parse] = model.parse([("Valves", "hum", "fast", ".")])
        assert (parse.subject, parse.tags[:2]) == ((0, 1), ("thing", "deed"))


def test_loading_a_tagset_asks_before_it_costs_rules_or_lexicon_entries(
    make_window, tmp_path, pick_files, monkeypatch, qtbot, settle
):
    window, questions = make_window(read_text("Pumps hum.")), []
    project, panel = window.session.project, window.workspace("Annotate").tagset
    project.set_word_tags("hum", ["VERB"])
    rules = project.rules.listed
    (tmp_path / "three.toml").write_text(OTHER_TAGSET)
    pick_files(tmp_path / "three.toml")
    monkeypatch.setattr(tagset_panel, "confirmed", lambda *asked: questions.append(asked[2]))
    panel.reveal()
    settle()
    [load] = [b for b in panel.findChildren(QPushButton) if b.text() == "Load a tagset…"]
    qtbot.mouseClick(load, Qt.MouseButton.LeftButton)
    settle()
    assert f"removes tags from 1 word of the lexicon, {len(rules)} rules." in questions[0]
    assert (project.rules.listed, project.lexicon_edits) == (rules, {"hum": ("VERB",)})
