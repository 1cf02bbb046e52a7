from PySide6.QtCore import Qt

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
    assert list(view.shown.tags[:3]) == ["ADJ", "N", "V"]
    press("Home", "[", "Right", "]", "H", "Return")
    for _ in range(2):
        press("Home", "[", "]", "H", "Return")
    qtbot.waitUntil(lambda: view.shown.subject is not None, timeout=120_000)
    assert list(view.shown.tags) == ["ADJ", "N", "V", "PUNCT"]
