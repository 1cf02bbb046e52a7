import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from tests.toy_treebank import toy_conllu
from tests.treebank_server import GSD, toy_archive
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.store.base_models import base_model
from workbench.store.project import Project
from workbench.ui.shell.language_dialog import LanguageDialog
from workbench.ui.theme import theme

CLICK = Qt.MouseButton.LeftButton


@pytest.fixture
def dialog(qtbot, treebank_server):
    """That of a new project, with German typed."""
    qtbot.addWidget(shown := LanguageDialog(None))
    shown.show()
    qtbot.keyClicks(shown.search, "german")
    return shown


def test_one_click_gives_a_new_project_its_model(
    dialog, treebank_server, qtbot, settle, screenshot
):
    treebank_server.answers[GSD], pane = toy_archive(), dialog.pane
    assert pane.treebanks.table.rows[0][:3] == ("GSD (recommended)", 292_769, "CC BY-SA 4.0")
    assert dialog.main_button.text() == "Continue without a model" and not treebank_server.asked
    screenshot(dialog, "languages-offered")
    qtbot.mouseClick(pane.download, CLICK)
    assert pane.bar.isVisible() and not dialog.main_button.isEnabled()
    settle()
    assert pane.title.text() == "German model" and "CC BY-SA" in pane.small_print.text()
    assert pane.scores.isVisible() and not pane.notice.text
    screenshot(dialog, "languages-learned")
    qtbot.mouseClick(dialog.main_button, CLICK)
    assert dialog.chosen_code == "de"


def test_with_large_text_the_names_of_languages_still_fit(qtbot, screenshot):
    theme().apply("dark", 1.5)
    qtbot.addWidget(shown := LanguageDialog(None))
    shown.show()
    qtbot.keyClicks(shown.search, "swedish")
    screenshot(shown, "languages-large")
    assert shown.languages.sizeHintForColumn(0) <= shown.languages.viewport().width()


def test_cancel_ends_a_stalled_download_and_a_file_is_the_way_out_of_a_failed_one(
    dialog, treebank_server, qtbot, settle, pick_files, tmp_path, screenshot
):
    pane = dialog.pane
    treebank_server.answers[GSD], treebank_server.missing_bytes = b"PK", 10
    treebank_server.stalls = True
    qtbot.mouseClick(pane.download, CLICK)
    qtbot.waitUntil(lambda: "Downloading" in pane.step.text(), timeout=60_000)
    screenshot(dialog, "languages-downloading")
    qtbot.mouseClick(dialog.cancel_button, CLICK)
    settle()
    assert dialog.isVisible() and "Nothing has changed" in pane.notice.text
    pane.treebanks.select([1])
    qtbot.mouseClick(pane.download, CLICK)
    settle()
    assert "German HDT" in pane.notice.text and "404" in pane.notice.text and not base_model("de")
    screenshot(dialog, "languages-failed")
    (tmp_path / "own.conllu").write_text(toy_conllu(20), "utf-8")
    pick_files(tmp_path / "own.conllu")
    qtbot.mouseClick(pane.from_files, CLICK)
    settle()
    assert base_model("de").card().treebank == "own.conllu" and not pane.notice.text


def test_the_open_project_follows_its_language_and_is_split_again(
    open_window, add_toy_language, qtbot, settle, press, monkeypatch, tmp_path
):
    project = Project.create(tmp_path / "de.hypertag", language="de")
    finish(project.sentences.add([Sentence(("se bafoa", "gevibed."), text="se bafoa gevibed.")]))
    window = open_window(project)
    assert window.session.in_use.model is None
    monkeypatch.setattr(LanguageDialog, "exec", lambda _: add_toy_language())
    window.projects.manage_languages()
    settle()
    assert window.model_status.summary.text().startswith("German model")
    qtbot.mouseClick(window.notice.remedy, CLICK)
    settle()
    assert [len(sentence.words) for sentence in project.sentences] == [4]
    press("Ctrl+Z")
    settle()
    assert [len(sentence.words) for sentence in project.sentences] == [2]
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Yes)
    monkeypatch.setattr(LanguageDialog, "exec", lambda d: qtbot.mouseClick(d.pane.remove, CLICK))
    window.projects.manage_languages()
    settle()
    assert window.session.in_use.model is None
    assert window.model_status.summary.text().startswith("No model yet")
