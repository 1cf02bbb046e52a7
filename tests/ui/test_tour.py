"""The tour, taken by keys and clicks in the window of a first launch."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPushButton, QToolButton

from workbench.features.sample import is_sample
from workbench.ui import model_in_use
from workbench.ui.shell.launch import first_window
from workbench.ui.tasks.worker import workers
from workbench.ui.theme import theme


@pytest.fixture
def launch(qtbot, settle):
    def start():
        window = first_window(None)
        qtbot.addWidget(window, before_close_func=lambda _: workers().stop_all())
        qtbot.waitUntil(window.isActiveWindow)
        settle()
        return window

    return start


@pytest.fixture
def keys(press, settle):
    def press_and_wait(*pressed):
        press(*pressed)
        settle()

    return press_and_wait


@pytest.fixture
def click(qtbot, settle):
    def click_(within, name):
        buttons = [*within.findChildren(QPushButton), *within.findChildren(QToolButton)]
        [button] = [each for each in buttons if each.isVisible() and each.text().startswith(name)]
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        settle()

    return click_


def choose_tour_from_help(window, settle):
    [help_menu] = [each.menu() for each in window.menuBar().actions() if each.text() == "&Help"]
    next(each for each in help_menu.actions() if each.text() == "&Tour").trigger()
    settle()


def test_the_tour_goes_once_round_the_loop(launch, keys, click, qtbot, settle, screenshot):
    window = launch()
    tour, project = window.tour, window.session.project

    def shows(name, done):
        screenshot(window, f"tour-{name}")
        assert tour.isVisible() and tour.step.done == done, tour.text.text()
        assert (window.width(), window.height()) == (1280, 720)
        assert QApplication.activeModalWidget() is None
        return tour.text.text()

    subject = re.search("“(.+)”", shows("1-mark", False))[1].split()
    number = window.workspaces.current.annotator.marking.number
    words = project.sentences[number].words
    first = words.index(subject[0])
    keys("Home", *["Right"] * first, "[", *["Right"] * (len(subject) - 1), "]", "Return")
    assert project.sentences[number].annotation.subject == (first, first + len(subject))
    assert re.search(r"\[( \w+)+ \]", shows("1-marked", True))

    click(tour, "Next")
    train = window.workspaces.current
    height = train.curves.height()
    for net in "Perceptron", "Hodyne", "LMS":
        assert net in shows(f"2-{net}", False)
        keys("F5")
    shows("2-trained", True)
    assert [e.name for e in train.runs.shown] == ["Perceptron (2)", "Hodyne (2)", "LMS (2)"]
    assert train.curves.plot.isVisible() and train.curves.height() == height

    rules = project.rules
    keys("F9")
    shows("3-filter", False)
    links = window.workspaces.current.weights.links
    qtbot.mouseClick(links, Qt.MouseButton.LeftButton)
    qtbot.keyClick(links.view(), Qt.Key.Key_End)
    qtbot.keyClick(links.view(), Qt.Key.Key_Return)
    window.activateWindow()  # The offscreen platform does not, once a list has closed.
    settle()
    advice = shows("3-prohibit", False)
    keys("P")
    [rule] = set(project.rules.listed) - set(rules.listed)
    assert " ".join(rule.symbols) in advice
    weights = project.runs.model(train.runs.shown[1].run.id).weights()
    link = weights.tuples.index(rule.symbols)
    assert weights.in_correct[link] == 0 < weights.in_wrong[link]
    assert "mended" in shows("3-prohibited", True)

    theme().apply("dark")
    keys("F9")
    results = window.workspaces.current.text.results
    [mended] = results.text.parses(results.current)
    assert mended.subject == project.sentences.find(mended.words).annotation.subject
    shows("4-with", False)
    keys("Ctrl+Z")
    assert results.text.parses(results.current)[0].subject != mended.subject
    shows("4-without", False)
    keys("Ctrl+Shift+Z")
    assert results.text.parses(results.current)[0].subject == mended.subject
    shows("4-again", True)

    keys("F9")
    study = window.workspaces.current
    shows("5-search", False)
    click(study, "Passive clauses")
    shows("5-lines", False)
    assert "rules changed" in study.notice.text and study.notice.property("tone") == "accent"
    tabs = study.tabs.tabBar()
    counts_tab = tabs.tabRect(study.tabs.indexOf(study.counts))
    qtbot.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=counts_tab.center())
    settle()
    shows("5-counts", True)
    assert study.counts.view.table.rows
    click(tour, "Finish")
    assert not tour.isVisible()


def test_the_first_step_needs_no_parser(launch, keys, monkeypatch):
    monkeypatch.setattr(model_in_use, "suggester_in_use", lambda project: None)  # as it compiles
    window = launch()
    keys("[", "Right", "]", "Return")
    assert window.session.project.sentences[1].annotation.subject == (0, 2)
    assert re.search(r"\[ [A-Z]+ [A-Z]+ \] [A-Z]+", window.tour.text.text())


def test_a_dismissed_tour_stays_away_until_help_reopens_it(launch, keys, click, settle):
    window = launch()
    keys("F9")
    window.close()
    window = launch()
    assert window.tour.step.title == "Watch three nets learn"
    keys("Ctrl+1")
    assert window.tour.text.text().endswith("This step waits in Train.")
    keys("Ctrl+2")
    assert "Perceptron" in window.tour.text.text()
    click(window.tour, "Close the tour")
    keys("F9")
    assert window.workspaces.current.name == "Train"
    window.close()
    window = launch()
    assert not window.tour.isVisible()
    choose_tour_from_help(window, settle)
    assert window.tour.isVisible() and window.workspaces.current.name == "Annotate"


def test_the_tour_leaves_the_users_own_project_for_the_sample(make_window, settle):
    window = make_window()
    assert not window.tour.isVisible()
    choose_tour_from_help(window, settle)
    assert is_sample(window.session.project) and window.tour.isVisible()
