import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from workbench.core.paths import DATA
from workbench.corpus.sentence import Sentence
from workbench.corpus.splits import Method
from workbench.features.train.plan import VARIANTS
from workbench.store.project import Project
from workbench.ui.runs.queue import RunState
from workbench.ui.widgets.controls import choose

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def window(make_window, small_corpus):
    return make_window(small_corpus[:60])


@pytest.fixture
def train(window, settle):
    workspace = window.workspace("Train")
    workspace.form.epochs.setValue(2)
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
    assert {s.name for s in train.curves.plot.figure.series} == {"", *VARIANTS}
    screenshot(window, "train-curves")

    scores = visit(train.summary).table
    assert [row[0] for row in scores.table.rows] == list(VARIANTS)
    open_cell(scores, 0, 3)
    rows = [evidence[-1].row(place) for place in range(len(evidence[-1].ids))]
    right = 100 * sum(row.tone == "good" for row in rows) / len(rows)
    assert right == pytest.approx(scores.table.rows[0][3])

    errors = visit(train.mistakes)
    tag, chosen, _ = errors.table.table.rows[0]
    qtbot.wait(150)
    names = errors.plot.figure.x.names
    cell = errors.plot.position_of(names.index(chosen), names.index(tag))
    qtbot.mouseClick(errors.plot.canvas.viewport(), LEFT, pos=cell)
    settle()
    found, correct = evidence[-1].row(0).sentences
    assert (tag, chosen) in zip(correct.tags, found.tags, strict=True)
    choose(errors.view, "subject")
    settle()
    band = next(row for row in range(3) if errors.table.table.keys[row])  # 1, 2 or 3 words
    open_cell(errors.table, band, 1)
    subjects = [train.project.sentences[n].annotation.subject for n in evidence[-1].ids]
    assert {end - first for first, end in subjects} == {band + 1}

    train.runs.select([train.queue.entries[2], train.queue.entries[-1]])
    paired = visit(train.paired)
    assert "LMS alone" in paired.reasons.text() and "Structured alone" in paired.reasons.text()
    first, second = paired.sentences.row(0).sentences
    assert first.words == second.words and first.subject != second.subject
    screenshot(window, "train-paired")


def test_a_finished_run_leads_on_in_one_click(
    qtbot, window, train, click, visit, press, settle, pick_files, tmp_path
):
    train.form.seeds.setValue(2)
    press("F5")
    settle()
    [entry] = train.queue.entries
    assert all(series.band for series in train.curves.plot.figure.series)
    click("Use for parsing")
    assert train.project.parsing_run == entry.run.id
    assert train.runs.table.table.rows[0][1] == "Parsing model"

    visit(train.more_data)
    click("Measure accuracy against data")
    assert train.more_data.plot.figure.series[0].x[-1] > 40

    visit(train.summary)
    pick_files(tmp_path / "report")
    click("Export report…")
    qtbot.waitUntil(lambda: "report.html" in train.notice.text, timeout=60_000)

    train.form.seeds.setValue(1)
    train.reuse.trigger()
    assert train.form.plan().to_dict() == entry.settings
    with qtbot.waitSignal(window.session.run_wanted) as wanted:
        click("Inspect")
    assert wanted.args == [entry.run.id]


def test_the_form_says_what_a_split_would_do(train, click, pick_files, settle, press):
    assert "is tested on" in train.form.outlook.text()
    choose(train.form.method, Method.FILE)
    press("F5")
    settle()
    assert train.form.notice.text == "Choose the file to test on."
    assert not train.queue.entries
    pick_files(DATA / "little-reader.brackets")
    click("Choose…")
    assert "trains on 60 sentences" in train.form.outlook.text()
    assert not train.form.notice.isVisible()


def test_it_warns_when_the_shipped_lexicon_has_seen_the_test(make_window, treebank, settle):
    train = make_window(treebank("ewt-ud-train")[:50]).workspace("Train")
    settle()
    assert "The shipped lexicon has seen" in train.form.warning.text()


def test_with_nothing_annotated_it_says_what_to_do(make_window, press, settle):
    train = make_window([Sentence(("Raw", "text"))]).workspace("Train")
    settle()
    assert "annotate some" in train.form.warning.text()
    press("F5")
    settle()
    assert train.queue.entries[0].state is RunState.FAILED
    assert "annotate some" in train.runs.remark.text()


def test_closing_in_mid_run_is_clean(qtbot, window, train, press):
    train.form.epochs.setValue(50)
    train.form.threshold.setValue(100)
    train.form.seeds.setValue(20)
    press("Shift+F5")
    qtbot.waitUntil(lambda: any(entry.epochs for entry in train.queue.entries), timeout=240_000)
    window.close()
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
