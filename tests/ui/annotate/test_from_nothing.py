import pytest
from PySide6.QtCore import Qt

from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.store.project import Project
from workbench.ui.importing.dialog import ImportDialog
from workbench.ui.shell.language_dialog import LanguageDialog

WORDS = "word,tag,gloss\nallqu,N,dog\nmisi,N,cat\npuñun,V,sleeps\nmikun,V,eats\nhatun,ADJ,big\n"
TEXT = "Hatun allqu puñun. Misi mikun. Allqu mikun. Hatun misi puñun."


def test_a_language_is_chosen_by_name_with_the_keys(qtbot):
    qtbot.addWidget(dialog := LanguageDialog(None))
    dialog.show()
    assert dialog.code == "en"
    qtbot.keyClicks(dialog.search, "quech")
    assert dialog.code == "qu"
    qtbot.keyClick(dialog.search, Qt.Key.Key_Down)
    assert dialog.code == "yum"
    qtbot.keyClicks(dialog.search, "zzz")
    qtbot.keyClick(dialog.search, Qt.Key.Key_Return)
    assert dialog.isVisible() and not dialog.code


def test_a_word_list_and_three_sentences_give_suggestions(
    learning, open_window, pick_files, press, qtbot, settle, tmp_path
):
    (tmp_path / "words.csv").write_text(WORDS, "utf-8")
    (tmp_path / "story.txt").write_text(TEXT, "utf-8")
    window = open_window(Project.create(tmp_path / "field.hypertag", language="quz"))
    annotate = window.workspace("Annotate")
    annotate.tabs.setCurrentWidget(annotate.lexicon)
    pick_files(tmp_path / "words.csv")
    annotate.lexicon.import_action.trigger()
    settle()
    assert "N, V, ADJ, PUNCT" in annotate.lexicon.notice.text
    window.projects.start_import((tmp_path / "story.txt",))
    settle()
    qtbot.mouseClick(window.findChild(ImportDialog).main_button, Qt.MouseButton.LeftButton)
    settle()
    with qtbot.waitActive(window):
        window.activateWindow()
    view = annotate.annotator.marking.view.sentence
    assert list(view.shown.tags) == ["ADJ", "N", "V", "PUNCT"]
    press("Home", "[", "Right", "]", "H", "Return")
    for _ in range(2):
        press("Home", "[", "]", "H", "Return")
    qtbot.waitUntil(lambda: view.shown.subject is not None, timeout=120_000)
    assert list(view.shown.tags) == ["ADJ", "N", "V", "PUNCT"]


@pytest.fixture
def annotating(open_window, tmp_path):
    """Opens these sentences in a language that has no model and no word list."""

    def annotating(*texts):
        project = Project.create(tmp_path / "field.hypertag", language="qaa")
        finish(project.sentences.add(Sentence(tuple(text.split())) for text in texts))
        return open_window(project).workspace("Annotate").annotator

    return annotating


def test_one_pass_tags_a_sentence_with_one_key_a_word(annotating, press, screenshot):
    annotator = annotating("Hier , le chat a bu 5 % .", "Il dort .")
    screenshot(annotator.window(), "annotate-from-nothing")
    press("B", "[", "D", "]", "H", "N", "A", "V", "M", "'", "Return")
    stored = annotator.project.sentences[1].annotation
    assert " ".join(stored.tags) == "ADV PUNCT DET NOUN AUX VERB NUM SYM PUNCT"
    assert (stored.subject, stored.head) == ((2, 4), 3)
    press("[", "]", "Return")
    assert annotator.project.sentences[2].annotation.head == 0


def test_subjects_that_were_accepted_without_tags_are_learned(learning, annotating, press, qtbot):
    annotator = annotating("Le chat dort .", "Le chien boit .", "Le rat court .", "Le coq chante !")
    view = annotator.marking.view.sentence
    for _ in range(3):
        press("Home", "[", "Right", "]", "H", "Ctrl+Return")
    qtbot.waitUntil(lambda: view.shown.subject is not None, timeout=120_000)
    assert all(view.shown.tags) and view.shown.tags[-1] == "PUNCT"
    press("Home", "[", "D", "]", "Ctrl+Return")
    stored = annotator.project.sentences[4].annotation
    assert (stored.tags, stored.subject) == (("DET", None, None, None), (0, 2))


def test_one_split_is_repeated_everywhere_and_undone_at_once(
    annotating, press, answer_dialog, qtbot, settle, screenshot
):
    annotator = annotating("l'os tombe", "l'eau coule", "L’air et l'or", "aujourd'hui l' an")
    store, marking = annotator.project.sentences, annotator.marking
    press("0", "Return")
    answer_dialog("l' eau")
    press("Ctrl+K")
    qtbot.waitUntil(marking.view.sentence.hasFocus)
    settle()
    assert "in 2 sentences, 1 of them annotated" in marking.notice.text
    screenshot(annotator.window(), "annotate-split")
    press("Ctrl+Alt+K")
    settle()
    wordings = ["l'os tombe", "l' eau coule", "L’ air et l' or", "aujourd'hui l' an"]
    assert [" ".join(sentence.words) for sentence in store] == wordings
    assert marking.view.sentence.hasFocus()
    press("Ctrl+Z")
    settle()
    assert [len(sentence.words) for sentence in store] == [2, 3, 3, 3]


def test_tags_that_were_passed_in_order_do_not_change_under_the_user(make_window, press):
    words = ("Fish", "cut", "nets", "set", "last", "left", ".")
    view = make_window([Sentence(words)]).workspace("Annotate").annotator.marking.view.sentence
    guessed, revised = list(view.shown.tags), 0
    for word in range(2, 6):
        for key in "NVD":
            press("Esc", "Home", "N", *["Right"] * (word - 1))
            read = list(view.shown.tags[:word])
            press(key)
            assert list(view.shown.tags[:word]) == read
            # Given first, the same tag still lets the model think again about the words before it.
            press("Esc", "Home", *["Right"] * word, key, "Home", "N")
            revised += list(view.shown.tags[:word]) != read
    press("Esc")
    assert revised and list(view.shown.tags) == guessed
