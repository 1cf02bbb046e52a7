import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.toy_datives import QUERY, datives
from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.features.study.studies import studies
from workbench.features.study.variables.finding import find_variable, study_variables
from workbench.services.numbers import Range
from workbench.ui.study.variable_dialog import Way
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import choose, chosen

MADE = datives(80)
FACTS = [each for each in MADE if each.theme]
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def study(make_window, press, settle):
    window = make_window([each.sentence for each in MADE])
    window.resize(1280, 720)
    press("Ctrl+5")
    settle()
    study = window.workspace("Study")
    study.search(QUERY)
    settle()
    return study


@pytest.fixture
def pick(qtbot, settle):
    """Clicks a control, and then each of these entries of its menu."""

    def pick_(control, *titles):
        if hasattr(control, "menu"):  # A click on a button would wait until its menu has closed.
            control.menu().popup(control.mapToGlobal(control.rect().bottomLeft()))
        else:
            qtbot.mouseClick(control, LEFT)
        menu = QApplication.activePopupWidget()
        for title in titles:
            [entry] = [a for a in menu.actions() if a.text().split("\t")[0] == title]
            qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(entry).center())
            if (menu := entry.menu()) is not None:
                qtbot.waitUntil(menu.isVisible)
        settle()
        return QApplication.activeModalWidget()

    return pick_


def test_a_further_pattern_about_words_that_the_query_no_longer_names_is_not_counted(study, settle):
    study.variables.add("whether { R -[case]-> P }")
    settle()
    assert len(study_variables(study.hits)) == 1
    [kept] = study.variables.definitions
    for query, advice in ("pattern { Verb -[obj]-> Theme }", "Verb, Theme"), ("to", "name one"):
        study.search(query)
        settle()
        assert len(study.hits) and not study_variables(study.hits)
        assert kept.name not in study.lines.columns.values
        with pytest.raises(WorkbenchError, match=f"names no word of the hit.*{advice}"):
            find_variable(study.hits, kept.name)
    study.search(QUERY)
    settle()
    assert [each.name for each in study_variables(study.hits)] == [kept.name]


def test_the_chosen_line_stays_in_sight_when_a_column_takes_room(study, settle):
    lines = study.lines.list
    lines.select(50)
    settle()
    study.variables.add("V.lemma")
    study.notice.say("A notice takes room too")
    settle()
    assert 0 < lines.visualRect(lines.currentIndex()).bottom() < lines.viewport().height()


def test_two_variables_are_crossed_and_a_cell_opens_its_lines(
    study, pick, qtbot, settle, pick_files, tmp_path
):
    counts = study.counts
    counts.reveal()
    settle()
    pick(counts.by, "The word V", "V.lemma")
    dialog = pick(counts.across, "New variable…")
    choose(dialog.way, Way.WHETHER)
    qtbot.keyClicks(dialog.pattern, "R -[case]-> P")
    qtbot.waitUntil(lambda: f"yes: {sum(not d.double for d in FACTS)}" in dialog.preview.text())
    qtbot.keyClicks(dialog.name, "with to")
    qtbot.mouseClick(dialog.main_button, LEFT)
    assert "as in with_to" in dialog.notice.text
    dialog.name.setText("with_to")
    qtbot.mouseClick(dialog.main_button, LEFT)
    settle()
    table, grid = counts.view.table, counts.view.grid
    assert [column.title for column in table.columns] == ["V.lemma", "no", "yes", "All"]
    verb, _, with_to, _ = table.rows[0]
    assert with_to == sum(d.verb == verb and not d.double for d in FACTS)
    cell = grid.visualRect(grid.model().index(0, 2)).center()
    qtbot.mouseClick(grid.viewport(), LEFT, pos=cell)
    qtbot.mouseDClick(grid.viewport(), LEFT, pos=cell)
    settle()
    assert study.lines.narrowed.text() == f"V.lemma: {verb}, with_to: yes · {with_to} lines"
    pick_files(path := tmp_path / "lines.csv")
    study.lines.export_action.trigger()
    settle()
    with path.open(encoding="utf-8-sig", newline="") as file:
        exported = [(row["V_lemma"], row["with_to"]) for row in csv.DictReader(file)]
    assert exported == [(verb, "1")] * with_to
    study.keywords.reveal()  # A keyword's lines are single words, which have no named parts.
    settle()
    _, uses, *_ = study.keywords.view.table.rows[0]
    study.keywords.view.cell_opened.emit(0, 0)
    settle()
    assert study.lines.narrowed.text().endswith(f"{uses} lines")


def test_a_variable_is_added_renamed_saved_and_exported(
    study, pick, qtbot, settle, pick_files, tmp_path
):
    pick(study.variables, "The word V", "One feature", "V.Tense")
    assert [each.expression for each in study.variables.definitions] == ["V.Tense"]
    pick(study.variables, "The word T", "T.length")
    study.counts.reveal()
    settle()
    pick(study.counts.by, "T_length")
    dialog = pick(study.variables, "T_length…")
    dialog.name.setText("weight")
    qtbot.mouseClick(dialog.main_button, LEFT)
    settle()
    assert study.counts.view.table.columns[0].title == "weight"
    study.studies.save("Datives")
    qtbot.mouseClick(pick(study.variables, "weight…").remove_button, LEFT)
    settle()
    assert chosen(study.counts.by) == "hit.word"
    study.open_study(studies(study.project)["Datives"])
    settle()
    assert chosen(study.counts.by) == "weight"
    pick_files(path := tmp_path / "hits.csv")
    study.tidy_action.trigger()
    settle()
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert [int(row["weight"]) for row in csv.DictReader(file)] == [
            d.theme_length for d in FACTS
        ]


def test_large_text_is_not_cut(study, cut_texts, press, settle):
    theme().apply("dark", 1.5)
    for place in range(study.tabs.count()):
        study.tabs.setCurrentIndex(place)
        settle()
        assert (place, cut_texts(study.tabs)) == (place, [])
    study.documents.set_action.trigger()
    settle()
    dialog = QApplication.activeModalWidget()
    assert not cut_texts(dialog)
    dialog.reject()
    study.window().activateWindow()
    settle()
    press("Ctrl+Shift+N")
    dialog = QApplication.activeModalWidget()
    for way in Way:
        choose(dialog.way, way)
        settle()
        assert not cut_texts(dialog)


def test_bins_begin_with_the_number_that_is_being_counted(study, pick, qtbot, settle):
    study.counts.reveal()
    settle()
    pick(study.counts.by, "Fields", "age")
    dialog = pick(study.counts.by, "New variable…")
    choose(dialog.way, Way.BINS)
    qtbot.keyClicks(dialog.bin_width, "50")
    qtbot.mouseClick(dialog.main_button, LEFT)
    settle()
    assert [row[0] for row in study.counts.view.table.rows[:2]] == ["0–49", "50–99"]


def test_counts_are_ranked_by_the_unit_that_is_drawn(make_window, press, settle):
    texts = {"long": "so so so a b c d e f", "short": "so a"}
    window = make_window(
        [Sentence(tuple(text.split()), metadata={"genre": name}) for name, text in texts.items()]
    )
    press("Ctrl+5")
    study = window.workspace("Study")
    study.search("so")
    settle()
    study.counts.reveal()
    for unit, order in ("per-million", ["short", "long"]), ("hits", ["long", "short"]):
        study.counts.change(by="genre", unit=unit)
        settle()
        assert [row[0] for row in study.counts.view.table.rows] == order
        assert list(study.counts.plot.figure.y.names) == order


def test_each_method_of_the_collocates_tab_fills_its_table(study, pick, settle):
    panel = study.collocates
    panel.reveal()
    settle()
    for method, title in (
        ("relation", "Collocates by relation"),
        ("simple collexemes", "Collexemes"),
    ):
        choose(panel.method, method)
        settle()
        assert (panel.view.table.title, panel.view.table.columns[0].title) == (title, "Lemma")
    choose(panel.method, "distinctive collexemes")
    settle()
    pick(panel.by, "The arc e", "e.label")
    assert {chosen(panel.first), chosen(panel.second)} == {"iobj", "obl"}
    assert ("give", "iobj") in [row[:2] for row in panel.view.table.rows]
    theme().apply("light", 1.5)
    settle()
    assert study.window().minimumSizeHint().width() <= 1280


def test_a_subcorpus_is_given_a_range_of_ages(study, qtbot, settle):
    study.documents.reveal()
    settle()
    study.documents.new_action.trigger()
    dialog = QApplication.activeModalWidget()
    assert not dialog.least.isVisible()
    dialog.fields.setCurrentItem(dialog.fields.findItems("age", Qt.MatchFlag.MatchExactly)[0])
    assert [dialog.values.item(n).text().split()[0] for n in range(5)] == [
        "9",
        "28",
        "35",
        "61",
        "100",
    ]
    qtbot.keyClicks(dialog.most, "x")
    assert dialog.extent.text() == "“x” is not a number."
    qtbot.keyClicks(dialog.most, "\b35")
    assert dialog.extent.text().startswith("age is at most 35: 40 sentences")
    qtbot.mouseClick(dialog.main_button, LEFT)
    settle()
    assert study.scope.subcorpus.fields == {"age": Range(None, 35)}
    assert len(study.hits) == 32
