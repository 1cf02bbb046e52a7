import pytest
from PySide6.QtCore import Qt

from workbench.corpus.analysis import Kind
from workbench.formats import read_text
from workbench.store.project import Project

pytestmark = pytest.mark.usefixtures("ship_taught_model")
TEXT = (
    "When the pump stops, the pressure in the pipes falls quickly. Check the filter. "
    "The old valve is worn. Does it work?"
)


@pytest.fixture
def window(make_window):
    return make_window(read_text(TEXT))


@pytest.fixture
def marking(window):
    return window.workspace("Annotate").annotator.marking


def stored(window, number):
    return window.session.project.sentences[number].annotation


def test_enter_accepts_the_suggestion_and_moves_on(window, marking, press, screenshot):
    assert marking.view.sentence.shown.subject == (5, 10)
    assert stored(window, 1) is None
    screenshot(window, "annotate")
    press("Return", "Return", "Return", "Return")
    first = stored(window, 1)
    assert (first.subject, first.head, first.tags[6]) == ((5, 10), 6, "NOUN")
    assert [stored(window, n).kind for n in (2, 3)] == [Kind.NO_SUBJECT, Kind.DECLARATIVE]
    assert stored(window, 4).main_subject_checked
    assert "left to do" in marking.notice.text


def test_a_digit_chooses_a_candidate_and_stores_nothing(window, marking, press):
    candidates = [each.annotation for each in marking.draft.choices]
    assert len({each.subject for each in candidates}) == len(candidates) == 9
    press("3")
    assert marking.view.sentence.shown.subject == candidates[2].subject
    assert stored(window, 1) is None
    press("Up", "Return")
    assert stored(window, 1).subject == candidates[1].subject


def test_each_mark_reranks_the_rest(window, marking, press):
    press("Home", "Right", "[")
    assert {each.annotation.subject[0] for each in marking.draft.choices} == {1}
    press("Right", "Right", "]", "Left", "H", "Return")
    assert (stored(window, 1).subject, stored(window, 1).head) == ((1, 4), 2)


def test_dragging_marks_the_subject_and_a_double_click_the_head(window, marking, press, qtbot):
    view, left = marking.view.sentence, Qt.MouseButton.LeftButton
    qtbot.mousePress(view.canvas, left, pos=view.word_centre(8))
    qtbot.mouseMove(view.canvas, view.word_centre(9))
    qtbot.mouseRelease(view.canvas, left, pos=view.word_centre(9))
    qtbot.mouseDClick(view.canvas, left, pos=view.word_centre(8))
    press("Return")
    assert (stored(window, 1).subject, stored(window, 1).head) == ((8, 10), 8)


def test_a_tag_that_the_lexicon_lacks_is_kept_and_can_be_added(window, marking, press):
    press("M")
    assert marking.view.sentence.shown.tags[6] == "NUM"
    assert "lacks NUM for “pressure”" in marking.notice.text
    press("Ctrl+L")  # The cursor has moved on to the next word.
    assert list(window.session.project.lexicon_edits) == ["pressure"]
    assert {"NOUN", "NUM"} <= set(window.session.project.lexicon_edits["pressure"])
    press("Return")
    assert stored(window, 1).tags[6] == "NUM"


def test_a_forbidden_answer_is_named_and_kept(window, marking, press, qtbot, screenshot):
    press("Home", "Right", "[", "Right", "Right", "Right", "]", "Return")
    assert stored(window, 1).subject == (1, 5)
    assert "Sentence 1 is kept, though the prohibition COMMA ]" in marking.notice.text
    screenshot(window, "annotate-forbidden")
    with qtbot.waitSignal(window.session.rule_wanted) as wanted:
        qtbot.mouseClick(marking.notice.remedy, Qt.MouseButton.LeftButton)
    assert wanted.args[0].symbols == ("COMMA", "]")


def test_no_subject_out_of_scope_skip_flag_and_note(window, press, qtbot, marking):
    press("0", "Return", "Q", "F", "Ctrl+T")
    qtbot.keyClicks(marking.note, "ask <b>Q</b> 1")
    press("Return", "K", "Shift+Return")
    store = window.session.project.sentences
    assert [stored(window, n).kind for n in (1, 2)] == [Kind.NO_SUBJECT, Kind.OUT_OF_SCOPE]
    notes = store.notes(3)
    assert (notes.skipped, notes.flagged, notes.note) == (True, True, "ask <b>Q</b> 1")
    assert stored(window, 3) is None
    assert stored(window, 4).kind.in_scope


def test_undo_returns_to_the_sentence(window, marking, press):
    press("Return", "Return", "Ctrl+Z", "Ctrl+Z")
    assert (marking.number, stored(window, 1), stored(window, 2)) == (1, None, None)
    press("Ctrl+Shift+Z")
    assert stored(window, 1).subject == (5, 10)


def test_retagging_an_annotated_sentence_keeps_its_subject(window, marking, press):
    press("4", "Return", "PgUp")
    before = stored(window, 1)
    press("End", "O", "Return")
    after = stored(window, 1)
    assert (after.subject, after.head) == (before.subject, before.head)
    assert after.tags == (*before.tags[:-1], "OTHER")


def test_reopening_returns_to_the_sentence_and_its_marks(window, press, open_window):
    press("PgDown", "PgDown", "Home", "Right", "[")
    window.close()
    again = open_window(Project(window.session.project.path))
    marking = again.workspace("Annotate").annotator.marking
    assert (marking.number, marking.view.sentence.shown.subject) == (3, (1, 3))


def test_words_and_sentences_split_and_merge(window, marking, press, answer_dialog, qtbot):
    store = window.session.project.sentences
    press("Return", "PgUp", "Home", "Right", "Ctrl+J")
    assert (store[1].words[1], stored(window, 1).subject) == ("thepump", (4, 9))
    answer_dialog("the pump")
    press("Ctrl+K")
    qtbot.waitUntil(marking.view.sentence.hasFocus)
    answer_dialog("When it stops, the water pressure in the pipes falls.")
    press("F2")
    qtbot.waitUntil(marking.view.sentence.hasFocus)
    assert (stored(window, 1).subject, stored(window, 1).head) == ((4, 10), 6)
    press("Home", *["Right"] * 4, "Ctrl+Shift+K")
    assert [s.written for s in store][:2] == [
        "When it stops,",
        "the water pressure in the pipes falls.",
    ]
    press("Ctrl+Shift+J")
    assert (len(store), stored(window, 1).subject) == (4, (4, 10))
    press("Ctrl+Del")
    qtbot.waitUntil(lambda: marking.number == 2)
    press("Ctrl+Z")
    qtbot.waitUntil(lambda: marking.number == 1)


def test_suggestions_learn_in_the_background(learning, make_window, press, qtbot, settle):
    things = ("pump", "valve", "filter", "motor", "fan", "belt")
    window = make_window(read_text(" ".join(f"The {thing} hums aloud." for thing in things)))
    annotator = window.workspace("Annotate").annotator
    assert annotator.marking.view.sentence.shown.tags[3] == "ADV"
    for _ in things[:-1]:
        press("End", "Left", "O", "Return")
    qtbot.waitUntil(lambda: "Your model" in window.model_status.summary.text(), timeout=120_000)
    settle()
    press("PgUp", "PgDown")
    assert annotator.marking.view.sentence.shown.tags[3] == "OTHER"
    assert stored(window, 6) is None


def test_undo_reaches_the_project_from_an_empty_field(window, press):
    press("Return", "Ctrl+F", "Ctrl+Z")
    assert stored(window, 1) is None


def test_ctrl_and_an_arrow_pass_over_words_with_one_tag(marking, press):
    press("Ctrl+Right")
    assert marking.draft.sentence.words[marking.view.sentence.cursor_word] not in ("the", ",")
    press("End", "Ctrl+Left")
    assert marking.draft.sentence.words[marking.view.sentence.cursor_word] == "falls"


def test_enter_fills_the_tags_that_an_edit_left_blank(window, marking, press):
    press("Return", "PgUp", "Home", "Right", "Ctrl+J")
    assert stored(window, 1).tags[1] is None
    press("Return")
    assert all(stored(window, 1).tags) and stored(window, 1).subject == (4, 9)


def test_a_note_is_stored_while_it_is_typed(window, marking, press, qtbot):
    press("Ctrl+T")
    qtbot.keyClicks(marking.note, "ask ")
    qtbot.waitUntil(lambda: window.session.project.sentences.notes(1).note == "ask")
    qtbot.keyClicks(marking.note, "again")
    press("Esc", "Return")
    assert window.session.project.sentences.notes(1).note == "ask again" and stored(window, 1)


def test_opening_a_deleted_sentence_leaves_the_annotator_working(window, press):
    window.session.open_sentence(99)
    assert "no longer" in window.workspace("Annotate").annotator.notice.text
    press("Return")
    assert stored(window, 1) is not None
