"""The window when its project's file is moved or damaged."""

import contextlib
import os
import sqlite3

import pytest
from PySide6.QtCore import Qt

from workbench.core.steps import finish
from workbench.store.backups import back_up
from workbench.ui.shell import project_commands


@pytest.mark.skipif(os.name == "nt", reason="Windows lets nobody move an open file")
def test_a_note_typed_after_a_move_is_stored_once_the_file_is_found(
    open_window, project, qtbot, press, pick_files, settle, monkeypatch, screenshot
):
    window, questions = open_window(project), []
    moved = project.path.rename(project.path.with_name("moved.hypertag"))
    marking = window.workspace("Annotate").annotator.marking
    press("Ctrl+T")
    qtbot.keyClicks(marking.note, "Ask")
    press("Return")
    assert "moved, renamed or deleted" in marking.notice.text
    qtbot.waitUntil(lambda: len(window.notice.remedies) == 2, timeout=20_000)
    screenshot(window, "moved")
    monkeypatch.setattr(project_commands, "confirmed", lambda *asked: questions.append(asked))
    assert not window.close() and len(questions) == 1
    pick_files(moved)
    qtbot.mouseClick(window.notice.remedies[0], Qt.MouseButton.LeftButton)
    settle()
    assert (project.sentences.notes(1).note, window.notice.text) == ("Ask", "")
    assert window.windowTitle().startswith("moved") and window.close()


def test_damage_is_named_when_the_project_opens_and_can_be_mended(
    open_window, project, qtbot, settle, screenshot
):
    finish(back_up(project.database))
    with contextlib.closing(sqlite3.connect(project.path)) as sql, sql:
        sql.execute("UPDATE sentences SET words = replace(words, 'Belts', 'Bolts')")
    window = open_window(project)
    qtbot.waitUntil(lambda: "damaged in sentence 3 (“Bolts slip .”)" in window.notice.text)
    screenshot(window, "damaged")
    mending, restoring = window.notice.remedies
    assert restoring.text() == "Restore a backup…"
    qtbot.mouseClick(mending, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: window.windowTitle().startswith("work mended"), timeout=20_000)
    settle()
    assert (window.session.project.sentences[3].words[0], window.notice.text) == ("Belts", "")
