"""Moving from sentence to sentence: the lists stay rightly drawn, and the place is kept."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtWidgets import QApplication

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.checked import Origin
from workbench.features.inspect.curation import add_rules, read_rule
from workbench.formats import read_text
from workbench.services.held_out import NEVER_HELD_OUT, is_drawn
from workbench.services.subcorpora import Subcorpus, save_subcorpus


@pytest.fixture
def annotator(window):
    return window.workspace("Annotate").annotator


def on_screen(widget):
    """The pixels that the window has, which `grab` would paint anew."""
    top = widget.window()
    corner = widget.mapTo(top, widget.rect().topLeft())
    picture = top.screen().grabWindow(top.winId(), corner.x(), corner.y(), *widget.size().toTuple())
    return picture.toImage().convertToFormat(QImage.Format.Format_RGB32)


@pytest.fixture
def is_fresh(deliver_events):
    def is_fresh(listed):
        deliver_events()
        shown = on_screen(listed)
        listed.redraw()
        deliver_events()
        return on_screen(listed) == shown

    return is_fresh


def test_the_lists_look_as_if_they_were_painted_afresh(annotator, is_fresh, press):
    for keys in [["Return"]] * 9 + [["["], ["Return"], ["Down"], ["PgUp"] * 12, ["Ctrl+Z"]]:
        press(*keys)
        assert is_fresh(annotator.worklist.list), keys
        assert is_fresh(annotator.marking.view.candidates), keys


def test_a_list_that_is_scrolled_to_its_end_shows_its_last_rows_whole(
    annotator, is_fresh, deliver_events
):
    listed, bar = annotator.worklist.list, annotator.worklist.list.verticalScrollBar()
    bar.setValue(bar.maximum() - 20)
    at, still = QPointF(50, 50), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    for _ in range(12):
        notch = QWheelEvent(at, at, QPoint(), QPoint(0, -120), *still, Qt.NoScrollPhase, False)
        QApplication.sendEvent(listed.viewport(), notch)
        deliver_events()
    assert bar.value() == bar.maximum() and is_fresh(listed)


def test_a_jump_to_the_end_reaches_the_last_row(annotator, qtbot, is_fresh):
    listed = annotator.worklist.list
    qtbot.keyClick(listed.verticalScrollBar(), Qt.Key.Key_End)
    assert is_fresh(listed)
    assert (
        listed.viewport().rect().contains(listed.visualRect(listed.model().index(listed.count - 1)))
    )


def test_the_place_is_kept_without_closing(annotator, qtbot, press):
    press("PgDown")
    qtbot.waitUntil(lambda: annotator.project.place == 2)


def test_only_the_words_tag_is_checked_whatever_is_clicked(annotator, qtbot):
    buttons = annotator.marking.view.tags.buttons
    for name in ("ADJ", "ADJ", "NUM"):
        qtbot.mouseClick(buttons[name], Qt.MouseButton.LeftButton)
        assert [tag for tag, button in buttons.items() if button.isChecked()] == [name]


@pytest.fixture
def two_documents(make_window):
    texts = {"Pumps": "The pump hums. It leaks. The seal is worn.", "Fans": "Fans turn. They whir."}
    found = [replace(s, document=name) for name, text in texts.items() for s in read_text(text)]
    return make_window(found).workspace("Annotate").annotator


def pick(qtbot, box, text):
    box.setFocus()
    qtbot.keyClicks(box, text)
    assert box.currentText().startswith(text)


def test_keys_work_after_a_click_in_the_list_or_a_choice_of_filter(two_documents, qtbot, press):
    worklist, store = two_documents.worklist, two_documents.project.sentences
    place = worklist.list.visualRect(worklist.list.model().index(1)).center()
    qtbot.mouseClick(worklist.list.viewport(), Qt.MouseButton.LeftButton, pos=place)
    press("F")
    pick(qtbot, worklist.document, "F")
    press("F")
    assert [number for number in range(1, 6) if store.notes(number).flagged] == [2, 4]


def test_progress_and_an_import_keep_to_the_filter(two_documents, qtbot, press, settle):
    press("Return")
    pick(qtbot, two_documents.worklist.document, "F")
    press("Return")
    [added] = finish(two_documents.project.sentences.add(read_text("Belts slip.")))
    two_documents.session.imported.emit(added)
    settle()
    assert two_documents.worklist.progress.text() == "1 of 2 annotated"
    assert two_documents.marking.number == 5


def test_after_a_correction_enter_goes_to_the_next_to_do(two_documents, press):
    press("Return", "Return", "Return", "PgUp", "PgUp", "PgUp", "Return")
    assert two_documents.marking.number == 2
    press("0", "Return")
    assert two_documents.marking.number == 4


def test_an_annotation_records_how_it_was_reached_and_made(two_documents, qtbot, press):
    pick(qtbot, two_documents.worklist.queue, "R")
    first, second, third = two_documents.worklist.ids[:3].tolist()
    press("Return", "0", "Return")
    two_documents.session.open_sentence(third)
    press("Return")
    found = [s.annotation for s in two_documents.project.sentences.each([first, second, third])]
    assert [(each.queue, each.origin) for each in found] == [
        ("random", Origin.ACCEPTED),
        ("random", Origin.MARKED),
        ("chosen", Origin.ACCEPTED),
    ]


def test_a_checklist_lists_its_sentences_in_its_order(two_documents, press, settle):
    two_documents.session.check_sentences("Sample", [5, 2], "sample", "Study", ["object"])
    settle()
    assert (two_documents.marking.number, two_documents.worklist.list.count) == (5, 2)
    press("Return", "Return")
    done = two_documents.project.sentences.annotated()
    assert [(s.id, s.annotation.queue, s.annotation.checked) for s in done] == [
        (2, "sample", {"object"}),
        (5, "sample", {"object"}),
    ]


def test_a_note_that_cannot_be_stored_stays_until_it_can(two_documents, qtbot, press, monkeypatch):
    def refuse(*_):
        raise WorkbenchError("the disk is full")

    marking, store = two_documents.marking, two_documents.project.sentences
    with monkeypatch.context() as patch:
        patch.setattr(store, "set_notes", refuse)
        press("Ctrl+T")
        qtbot.keyClicks(marking.note, "Ask")
        press("Return", "PgDown")
        assert (marking.number, marking.note.text()) == (1, "Ask")
    press("PgDown")
    assert (marking.number, store.notes(1).note) == (2, "Ask")


def test_a_subcorpus_narrows_the_list(two_documents, qtbot, settle):
    worklist = two_documents.worklist
    assert not worklist.subcorpus.isVisible()
    save_subcorpus(two_documents.project, Subcorpus("Air", {"document": ("Fans",)}))
    pick(qtbot, worklist.subcorpus, "I")
    settle()
    assert (worklist.ids.tolist(), two_documents.marking.number) == ([4, 5], 4)


def test_a_chosen_alternative_stays_chosen_when_a_rule_ranks_them_anew(annotator, press, settle):
    project, marking = annotator.project, annotator.marking
    press("2")
    wanted = marking.draft.answer()
    add_rules(project, [read_rule(project, '"generator" ]')])
    settle()
    press("Return")
    assert project.sentences[1].annotation == wanted


def test_the_end_of_one_list_is_not_announced_over_another(two_documents, qtbot, press):
    pick(qtbot, two_documents.worklist.document, "F")
    press("Return", "Return")
    assert "left to do" in two_documents.marking.notice.text
    qtbot.keyClick(two_documents.worklist.document, Qt.Key.Key_Home)
    assert not two_documents.marking.notice.text


def test_progress_says_which_labels_it_counts(two_documents, press, settle):
    press("Return", "Return")
    worklist = two_documents.worklist
    assert not worklist.counted_for.isVisible()
    two_documents.project.labels.show(["verb", "object"])
    settle()
    assert worklist.progress.text() == "0 of 5 annotated" and worklist.counted_for.isVisible()
    assert worklist.counted_for.text().endswith("verb, object. For the main subject alone it is 2.")


def test_held_out_sentences_are_marked(make_window, screenshot):
    given = read_text("\n".join(f"[ Pump/NOUN {n}/NUM ] hums/VERB" for n in range(70)))
    held = [n for n, s in enumerate(given, 1) if n > NEVER_HELD_OUT and is_drawn(s)]
    annotator = make_window(given).workspace("Annotate").annotator
    assert annotator.session.in_use.held_out == set(held)
    assert not annotator.marking.view.held_out.isVisible()
    annotator.go_to(held[0])
    assert annotator.marking.view.held_out.isVisible()
    screenshot(annotator.window(), "annotate-held-out")
