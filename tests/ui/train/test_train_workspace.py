from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QPushButton

from workbench.core.paths import DATA
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import LabelledSpan
from workbench.corpus.splits import Method
from workbench.services.runs.plan import VARIANTS
from workbench.store.project import Project
from workbench.ui.runs.queue import RunState
from workbench.ui.shell.drawer import Drawer
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import choose
from workbench.ui.widgets.figure_series import points_of

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def window(make_window, small_corpus):
    return make_window(small_corpus[:60])


@pytest.fixture
def train(window, settle):
    workspace = window.workspace("Train")
    workspace.form.details.epochs.setValue(2)
    settle()
    return workspace


@pytest.fixture
def evidence(window):
    shown = []
    window.session.evidence_wanted.connect(shown.append)
    return shown


@pytest.fixture
def click(qtbot, window, settle):
    def click_button(text):
        buttons = window.findChildren(QPushButton)
        qtbot.mouseClick(next(b for b in buttons if b.text() == text and b.isVisible()), LEFT)
        settle()

    return click_button


@pytest.fixture
def visit(qtbot, train, settle):
    def click_tab(panel):
        bar = train.tabs.tabBar()
        qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(train.tabs.indexOf(panel)).center())
        settle()
        return panel

    return click_tab


@pytest.fixture
def open_cell(press, settle):
    def press_enter_on(view, row, column):
        view.grid.setCurrentIndex(view.grid.model().index(row, column))
        view.setFocus()
        press("Return")
        settle()

    return press_enter_on


def test_one_button_compares_every_net_and_each_number_opens_its_sentences(
    qtbot, window, train, click, visit, open_cell, evidence, settle, screenshot
):
    click("Compare all nets")
    assert [series.name for series in train.curves.plot.figure.series] == [
        *VARIANTS,
        "English model",
    ]
    screenshot(window, "train-curves")
    assert train.runs.table.grid.verticalScrollBar().maximum() == 0

    scores = visit(train.summary).table
    assert [row[0] for row in scores.table.rows] == [*VARIANTS, "English model"]
    for place in 0, len(VARIANTS):
        open_cell(scores, place, 2)
        rows = [evidence[-1].row(place) for place in range(len(evidence[-1].ids))]
        right = 100 * sum(row.tone == "good" for row in rows) / len(rows)
        assert [len(rows), right] == pytest.approx(scores.table.rows[place][1:3])

    def click_on(plot, x, y):
        settle()
        qtbot.mouseClick(plot.canvas.viewport(), LEFT, pos=plot.position_of(x, y))
        settle()
        return evidence[-1]

    def pick(box, text):
        box.setFocus()
        while not box.currentText().startswith(text):
            qtbot.keyClick(box, Qt.Key.Key_Down)
        settle()

    view = visit(train.comparison)
    axis = view.differences.figure.x.label
    assert view.measure.currentText() in axis and view.baseline.currentText() in axis
    assert view.verdict.text() == "There are too few test sentences to tell."
    figure = view.errors.figure
    worst = figure.series[-1]
    kind = int(np.argmax(worst.y))
    opened = click_on(view.errors, points_of(figure, worst)[0][kind], worst.y[kind] / 2)
    assert opened.title == f"{worst.name}: {figure.x.names[kind]}"
    assert len(opened.ids) == worst.y[kind]
    assert [text[2:] for text in opened.row(0).captions[:2]] == [
        worst.name,
        view.baseline.currentText(),
    ]
    drawer = window.findChild(Drawer).sentences
    assert window.height() == 720 and drawer.viewport().height() >= 2 * drawer.rowHeight(0)
    screenshot(window, "train-comparison")
    window.findChild(Drawer).dismiss()

    lowest = view.differences.figure.series[-1]
    first, second = click_on(view.differences, lowest.x[0], lowest.y[0]).row(0).sentences
    assert first.words == second.words and first.subject != second.subject
    window.findChild(Drawer).dismiss()

    pick(view.where, "By length")
    pick(view.view, "Table of errors")
    grid = view.table.grid
    assert grid.verticalScrollBar().maximum() == grid.horizontalScrollBar().maximum() == 0
    assert len(view.table.table.rows) == len(VARIANTS) + 1
    open_cell(view.table, 0, 1)
    subjects = [train.project.sentences[n].annotation.subject for n in evidence[-1].ids]
    assert {str(end - first) for first, end in subjects} == {view.table.table.columns[1].title[0]}


def test_the_form_and_the_runs_are_whole_at_large_text(window, train, press, settle, cut_texts):
    theme().apply("dark", 1.5)
    train.form.more.click()
    train.form.details.epochs.setValue(0)
    settle()
    assert not cut_texts(train)
    train.form.net.setCurrentText("Hodyne")
    press("F5")
    settle()
    assert not cut_texts(train) and not train.runs.table.grid.horizontalScrollBar().maximum()
    train.runs.select(train.queue.entries)
    settle()
    assert "Net: Hodyne" in train.runs.settings.toolTip()
    assert train.runs.settings.height() < 2 * train.fontMetrics().height()


def test_a_finished_run_leads_on_in_one_click(
    qtbot, window, train, click, visit, press, settle, pick_files, tmp_path, monkeypatch
):
    choose(train.form.net, VARIANTS["Hodyne"])
    train.form.details.repeats.setValue(2)
    press("F5")
    settle()
    [entry] = train.queue.entries
    assert train.curves.plot.figure.series[0].band
    warnings = []
    monkeypatch.setattr(
        QMessageBox, "question", lambda _, title, text: warnings.append(text) or next(replies)
    )
    replies = iter([QMessageBox.StandardButton.No, QMessageBox.StandardButton.Yes])
    click("Use for parsing")
    assert "model in use" in warnings[0] and train.project.parsing_run is None
    click("Use for parsing")
    assert train.project.parsing_run == entry.run.id
    assert train.runs.table.table.rows[0][1] == "In use"

    visit(train.more_data)
    click("Measure accuracy against data")
    assert train.more_data.plot.figure.series[0].x[-1] > 40

    visit(train.summary)
    pick_files(tmp_path / "report")
    click("Export report…")
    qtbot.waitUntil(lambda: "report.html" in train.notice.text, timeout=60_000)

    train.form.details.repeats.setValue(1)
    train.reuse.trigger()
    assert train.form.plan().to_dict() == entry.settings
    with qtbot.waitSignal(window.session.run_wanted) as wanted:
        click("Inspect")
    assert wanted.args == [entry.run.id]


def test_the_usual_run_goes_on_from_the_shipped_model_and_one_label_cannot(train, press, settle):
    press("F5")
    settle()
    assert [column.title for column in train.runs.table.table.columns][4] == "Against base model"
    assert train.runs.table.table.rows[0][::4] == ("English model, adapted", "too few to tell")
    train.form.marks.setFocus()
    press("Down", "Down", "Down")
    settle()
    assert (train.form.plan().start, train.form.plan().settings.label) == (None, "verb")
    assert "your sentences alone" in train.form.about.text()
    assert "labelled “verb”; mark some" in train.form.warning.text()


def test_a_list_of_mistakes_waits_while_one_is_corrected(window, train, press, settle, evidence):
    train.form.net.setFocus()
    press("Down", "F5")
    settle()
    train.answers.open(train.queue.entries[0])
    settle()
    drawer = window.findChild(Drawer)
    press("Down", "Return")
    settle()
    assert window.workspaces.current.name == "Annotate" and not drawer.isVisible()
    press("Ctrl+2")
    settle()
    assert drawer.isVisible() and drawer.sentences.current == 1 and drawer.sentences.hasFocus()
    made_by = evidence[-1].mistake(0).made_by
    assert (
        made_by.load().settings == train.project.runs.model(train.queue.entries[0].run.id).settings
    )
    press("Esc", "Ctrl+1", "Ctrl+2")
    assert not drawer.isVisible()


def test_the_form_says_what_a_split_would_do(train, click, pick_files, settle, press):
    assert "The test has" in train.form.outlook.text()
    choose(train.form.test.method, Method.FILE)
    press("F5")
    settle()
    assert train.form.notice.text == "Choose the file to test on."
    assert not train.queue.entries
    pick_files(DATA / "little-reader.brackets")
    click("Choose…")
    assert "trains on 60 sentences" in train.form.outlook.text()
    assert not train.form.notice.isVisible()


def test_it_warns_when_the_base_lexicon_has_seen_the_test(make_window, treebank, settle):
    train = make_window(treebank("ewt-ud-train")[:50]).workspace("Train")
    settle()
    assert "learned from 100% of the test sentences" in train.form.warning.text()


def test_with_nothing_annotated_it_says_what_to_do(make_window, press, settle):
    train = make_window([Sentence(("Raw", "text"))]).workspace("Train")
    settle()
    assert "annotate some" in train.form.warning.text()
    press("F5")
    settle()
    assert train.queue.entries[0].state is RunState.FAILED
    assert "annotate some" in train.runs.remark.text()


def test_closing_in_mid_run_asks_first_and_is_clean(qtbot, window, train, press, monkeypatch):
    train.form.details.epochs.setValue(50)
    train.form.details.threshold.setValue(100)
    train.form.details.repeats.setValue(20)
    press("Shift+F5")
    qtbot.waitUntil(lambda: any(entry.epochs for entry in train.queue.entries), timeout=240_000)
    asked, answers = [], [QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No]
    monkeypatch.setattr(QMessageBox, "question", lambda *box: asked.append(box[2]) or answers.pop())
    press("Ctrl+Q")
    assert "Training has not finished" in asked[0] and "Hodyne" in asked[0]
    assert window.isVisible() and all(entry.active for entry in train.queue.entries)
    press("Ctrl+Q")
    assert {entry.state for entry in train.queue.entries} == {RunState.STOPPED}
    with Project(train.project.path) as reopened:
        assert not reopened.runs.all("parser")


def test_the_papers_analyses_follow_the_corpus(train, visit, open_cell, evidence, press, settle):
    paper = visit(train.paper)
    declaratives = [sentence.id for sentence in train.project.sentences if sentence.declarative]
    open_cell(paper.table, 0, 1)
    assert list(evidence[-1].ids) == declaratives
    train.project.sentences.delete(declaratives[:1])
    settle()
    assert paper.table.table.rows[0][1] == len(declaratives) - 1
    paper.contents.setFocus()
    press(*["Down"] * 5)
    assert paper.plot.isVisible() and paper.plot.figure.title.startswith("Figure 2")


def test_a_run_that_the_disk_has_no_room_for_is_kept_and_stored_later(train, window, click):
    database = train.project.database
    database.rows("PRAGMA max_page_count = 1")
    click("Train")
    [entry] = train.queue.entries
    assert "the disk is full" in train.runs.notice.text and window.session.unsaved
    database.rows("PRAGMA max_page_count = 100000")
    epochs = len(entry.epochs)
    click("Store again")
    assert (entry.state, len(entry.epochs)) == (RunState.DONE, epochs)
    assert [run.id for run in train.project.runs.all("parser")] == [entry.run.id]
    assert not (window.session.unsaved or train.runs.notice.text)


def test_the_sentences_behind_a_score_of_one_label_show_that_label(
    window, train, press, settle, visit, open_cell, evidence, screenshot
):
    sentences = train.project.sentences
    for sentence in list(sentences):
        gold = sentence.annotation
        verbs = [place for place, tag in enumerate(gold.tags) if tag in ("VERB", "AUX")]
        spans = (*gold.spans, *(LabelledSpan("verb", (place, place + 1)) for place in verbs))
        sentences.annotate(sentence.id, replace(gold, spans=spans, checked=frozenset(["verb"])))
    settle()
    train.form.marks.setFocus()
    press("Down", "Down", "Down", "F5")
    settle()
    scores = visit(train.summary).table
    open_cell(scores, 0, 2)
    rows = [evidence[-1].row(place) for place in range(len(evidence[-1].ids))]
    drawn = {tuple(span.label for span in s.spans_drawn) for row in rows for s in row.sentences}
    assert drawn == {("verb",)}
    right = 100 * sum(row.tone == "good" for row in rows) / len(rows)
    assert right == pytest.approx(scores.table.rows[0][2])
    screenshot(window, "train-one-label")
