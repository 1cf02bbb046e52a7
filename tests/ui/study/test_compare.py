from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPushButton

from workbench.core.steps import finish
from workbench.features.study.statistics.checks import Asking
from workbench.features.study.statistics.group_views import CORRECTED
from workbench.models.parse import Parse
from workbench.ui.widgets.controls import choose


@pytest.fixture
def compare(make_window, small_corpus, press, settle, qtbot):
    """Each of 120 sentences has a main subject, and the parser misses every fourth."""
    gold = [sentence for sentence in small_corpus if sentence.declarative][:120]
    genres = ("manual", "guide")
    window = make_window(
        replace(
            s, annotation=None, document=f"text {n // 10}", metadata={"genre": genres[n // 10 % 2]}
        )
        for n, s in enumerate(gold)
    )
    window.resize(1280, 720)
    press("Ctrl+5")
    settle()
    study = window.workspace("Study")
    parses = (
        Parse(a.kind, a.tags, a.tags, a.spans * (n % 4 > 0), s.words, 0, 1)
        for n, s in enumerate(gold)
        for a in [s.annotation]
    )
    finish(study.project.parses.add("A poor model", {}, enumerate(parses, 1)))
    study.search('<subject clause="main"/>')
    settle()
    study.tabs.setCurrentWidget(study.compare)
    settle()
    study.compare.study = study
    return study.compare


@pytest.fixture
def click(qtbot, settle):
    def click_(panel, text):
        [shown] = (b for b in panel.findChildren(QPushButton) if b.text() == text and b.isVisible())
        qtbot.mouseClick(shown, Qt.MouseButton.LeftButton)
        settle()

    return click_


def answer_truly(page, press, count):
    while not page.count.text().startswith(f"Sentence {count + 1} "):
        question = page.question
        is_missed = question.sentence % 4 == 0 and not question.missed
        press("Y" if question.asking is Asking.HIT or is_missed else "N")


def test_a_sample_is_checked_by_keys_and_its_estimate_joins_the_plot(
    compare, click, press, settle, qtbot, screenshot
):
    page, study = compare.page, compare.study
    assert "Correct" not in map(study.tabs.tabText, range(study.tabs.count()))
    click(compare, "Check a sample")
    answer_truly(page, press, 10)
    settle()
    screenshot(study.window(), "study-check")
    assert page.sought.text().startswith("Looking for: The main clause's subject – One subject in")
    tenth = page.question
    press("Y", "Ctrl+Z")
    settle()
    assert page.question == tenth
    press("Esc")
    settle()
    assert "10 of the sample's 120 sentences checked" in compare.progress.text()
    shown = [each.text() for each in compare.findChildren(QPushButton) if each.isVisible()]
    assert shown == ["Go on checking"]
    click(compare, "Go on checking")
    assert page.question == tenth
    answer_truly(page, press, 40)
    press("Esc")
    settle()
    screenshot(study.window(), "study-corrected")
    assert "against 90 uncorrected." in compare.count.text()
    assert "The difference is" in compare.corrected.text()
    assert [line.property("role") for line in (compare.finding, compare.corrected)] == ["", "title"]
    assert not study.notice.text
    assert all(study.project.sentences[n].annotation is None for n in range(1, 121))
    points = compare.plot.figure.series[-1]
    assert points.name == CORRECTED
    qtbot.waitUntil(lambda: compare.plot.canvas.figure is compare.plot.figure)
    place = compare.plot.position_of(points.x[1], points.y[1])
    qtbot.mouseClick(compare.plot.canvas.viewport(), Qt.MouseButton.LeftButton, pos=place)
    settle()
    assert compare.plot.figure.y.names == ["guide", "manual"] and len(study.lines.list.hits) == 42


def test_values_are_kept_typed_or_chosen_and_undoing_the_draw_ends_the_checking(
    compare, click, press, settle, qtbot
):
    page = compare.page
    choose(compare.measure, "hit.length")
    choose(compare.by, "hit.head_tag")
    settle()
    click(compare, "Check a sample")
    while page.question.asking is not Asking.HIT:
        press("N")
    press("Y")
    assert page.asked.text() == "What is “Length in words” for this hit?"
    qtbot.keyClicks(QApplication.focusWidget(), "many\r")
    assert "is not a number" in page.notice.text
    page.typed.selectAll()
    qtbot.keyClicks(QApplication.focusWidget(), "12\r")
    assert page.asked.text() == "What is “Head's tag” for this hit?"
    press("Return", "Y")
    assert page.asked.text().endswith("for the missed hit?") and page.typed.text() == ""
    qtbot.keyClicks(QApplication.focusWidget(), "3\r")
    press("1")
    assert page.asked.text() == "Is another missed here?"
    press("Ctrl+Z")
    settle()
    press("A")
    qtbot.keyClicks(QApplication.focusWidget(), "NUM\r")
    assert page.asked.text() == "Is another missed here?"
    while page.isVisible():
        press("Ctrl+Z")
        settle()
    assert compare.check.text() == "Check a sample"
