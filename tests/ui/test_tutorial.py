"""The steps of docs/tutorial.md, and what it says of each."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPushButton

from workbench.features.sample import create_sample
from workbench.features.study.statistics.checks import Asking


def test_the_tutorial_goes_from_question_to_figure(
    open_window, pick_files, press, qtbot, screenshot, settle, tmp_path
):
    window = open_window(project := create_sample(tmp_path / "Sample.hypertag"))

    def click(text):
        buttons = (each for each in window.findChildren(QPushButton) if each.isVisible())
        [button] = [each for each in buttons if each.text().replace("&", "") == text]
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        settle()

    def keys(*pressed):
        press(*pressed)
        settle()

    def turn_to(panel, **choices):
        study.tabs.setCurrentWidget(panel)
        settle()
        for box, text in choices.items():
            qtbot.keyClicks(getattr(panel, box), text)
            settle()

    keys("Ctrl+5")
    study = window.workspaces.current
    click("The main clause's subject")
    assert not study.notice.text

    keys("Ctrl+F", "Down")
    for _ in range(10):
        if study.lines.list.current_line.place != "to try:11":
            press("Down")
    keys("Return")
    keys("Home", "[", *["Right"] * 5, "]", "N", "Return")
    corrected = project.sentences[11].annotation
    assert (corrected.subject, corrected.tags[5]) == ((0, 6), "NOUN")
    click("Back to Study")

    turn_to(study.compare, measure="Length", second="story")
    means = re.match(
        r"Length in words: (.+) in manual and (.+) in story", study.compare.finding.text()
    )
    assert list(map(float, means.groups())) == pytest.approx([5.1, 1.6], abs=0.1)

    qtbot.waitUntil(lambda: study.compare.plot.canvas.figure is study.compare.plot.figure)
    screenshot(window, "tutorial-compare")
    click("Check a sample")
    page = study.compare.page
    while not page.count.text().startswith("Sentence 21 "):
        press({Asking.HIT: "Y", Asking.VALUE: "Return", Asking.MISSED: "N"}[page.question.asking])
    keys("Esc")
    assert "Corrected for the parser" in study.compare.corrected.text()

    pick_files(tmp_path / "figure.pdf")
    study.compare.plot.export_action.trigger()
    keys("Ctrl+S")
    qtbot.keyClicks(QApplication.activeModalWidget().name, "Subject length\r")
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
    assert study.studies.name == "Subject length"

    window.activateWindow()
    click("Constructions")
    click("Which verbs take pronouns as objects?")
    assert study.tabs.currentWidget() is study.counts
    turn_to(study.counts, across="genre")
    assert "story" in [column.title for column in study.counts.view.table.columns]
