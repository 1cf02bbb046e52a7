import pytest
from PySide6.QtCore import Qt
from typer.testing import CliRunner

from workbench.cli import app
from workbench.core.paths import DATA
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation
from workbench.models.sequence.curves import TEST, TRAIN
from workbench.models.sequence.settings import PAPER_SET
from workbench.store.project import Project
from workbench.ui.runs.queue import RunState
from workbench.ui.theme import theme

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def lab(make_window, settle):
    workspace = make_window().workspace("Predict")
    settle()
    return workspace


@pytest.fixture
def run(lab, qtbot, settle):
    def run_(model="Elman net"):
        lab.form.learner.setCurrentText(model)
        qtbot.keyClick(lab.form.learner, Qt.Key.Key_F5)
        settle()
        return lab.queue.entries[-1] if lab.queue.entries else None

    return run_


@pytest.fixture
def tab(lab, qtbot, settle):
    def show(title):
        bar = lab.tabs.tabBar()
        place = [bar.tabText(number) for number in range(bar.count())].index(title)
        qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())
        settle()
        return lab.tabs.currentWidget()

    return show


@pytest.fixture
def open_text(lab, qtbot, settle, pick_files, tmp_path):
    def open_(name, content):
        (tmp_path / name).write_text(content)
        pick_files(tmp_path / name)
        modifiers = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
        qtbot.keyClick(lab.form.learner, Qt.Key.Key_O, modifiers)
        settle()
        return tmp_path / name

    return open_


def drawer_of(lab):
    return lab.window().workspaces.drawer


def test_it_opens_on_the_little_reader_and_a_row_opens_its_sentences(lab, qtbot):
    view = lab.text
    assert view.overview.text().startswith("115 sentences")
    view.frequencies.select([6])
    qtbot.keyClick(view.frequencies.grid, Qt.Key.Key_Return)
    sentences = drawer_of(lab).sentences
    [shown] = sentences.row(0).sentences
    assert sentences.count == 12 and [shown.words[place] for place in shown.lit] == ["'s"]


def test_the_filters_and_the_categories_change_the_text(lab, qtbot, settle):
    qtbot.keyClick(lab.data.longest, Qt.Key.Key_Down)
    qtbot.keyClick(lab.data.categories, Qt.Key.Key_Down)
    settle()
    view = lab.text
    assert "too long" in view.overview.text() and view.frequencies.table.rows[0][0] == "DET"


def test_every_view_fills_in_fits_and_opens_sentences(lab, run, tab, qtbot, screenshot, cut_texts):
    assert tab("Entropy").body.empty
    entries = [run(model) for model in ("N-gram", "RCC", "Elman net")]
    assert [entry.state for entry in entries] == [RunState.DONE] * 3
    assert lab.runs.table.table.text(0, -1).endswith(", n = 87")
    for name, zoom in ("dark", 1.5), ("light", 1.0):
        theme().apply(name, zoom)
        for place in range(lab.tabs.count()):
            view = tab(lab.tabs.tabText(place))
            assert not view.body.empty and not view.notice.text, view.title
            screenshot(lab.window(), f"predict-{place}-{name}")
            assert not cut_texts(lab), view.title
            assert lab.runs.isVisible() == lab.form.isVisible() == (zoom == 1 or not view.is_dense)
    tab("Curves")
    assert [s.name for s in lab.learning.scores.figure.series if s.name] == [entries[2].name]
    for box in lab.learning.stage, lab.learning.detail:
        qtbot.keyClick(box, Qt.Key.Key_Down)
    tab("Curves")
    assert [s.name for s in lab.learning.scores.figure.series if s.name] == [entries[1].name]
    assert lab.learning.details.figure.y.label == "bits"
    screenshot(lab.window(), "predict-by-size")
    lab.runs.select(entries[:1])
    knowledge = tab("Knowledge")
    assert knowledge.sequences.table.rows and "no hidden units" in knowledge.tree.figure.caption
    lab.runs.select([])
    least = lab.window().minimumSizeHint()
    assert least.width() <= 1280 and least.height() <= 720
    plot = tab("Entropy").by_input
    qtbot.mouseClick(plot.canvas.viewport(), LEFT, pos=plot.position_of(0, 0.2))
    assert drawer_of(lab).title.text() == "What follows AR"


def test_curves_grow_while_a_slow_net_trains_and_stop_keeps_nothing(lab, qtbot, settle):
    lab.form.regime.setCurrentText("Slow")
    lab.run.trigger()
    plot = lab.learning.details
    for epoch in 10, 300:
        qtbot.waitUntil(
            lambda epoch=epoch: any(s.x[-1] > epoch for s in plot.figure.series), timeout=120_000
        )
    assert lab.queue.entries[0].state is RunState.RUNNING
    qtbot.keyClick(lab.form.learner, Qt.Key.Key_F8)
    settle()
    assert lab.project.runs.all("prediction") == []


def test_the_papers_set_is_one_command(lab, qtbot):
    qtbot.keyClick(lab.form.learner, Qt.Key.Key_F5, Qt.KeyboardModifier.ShiftModifier)
    assert [entry.name for entry in lab.queue.entries] == [s.title for s in PAPER_SET]


def test_a_run_outlives_its_file_and_its_window(lab, run, open_text, open_window, settle):
    path = open_text("text.cats", "AR NN VB\nPR VB\nNN VB JJ\n" * 4)
    measures = run("RCC").run.record["measures"]
    path.unlink()
    lab.window().close()
    reopened = open_window(Project(lab.project.path)).workspace("Predict")
    reopened.runs.repeat.trigger()
    settle()
    assert [e.run.record["measures"] for e in reopened.queue.entries] == [measures] * 2


def test_a_score_opens_the_steps_that_were_missed(lab, run, qtbot, settle):
    entry = run("N-gram")
    for measure, side in (TRAIN, "in training"), (TEST, "in the test"):
        lab.scores.summary.opened.emit(entry, measure, False)
        settle()
        assert drawer_of(lab).title.text().endswith(side)


def test_typing_a_start_shows_what_each_run_expects(lab, run, qtbot, settle):
    qtbot.keyClick(lab.form.learner, Qt.Key.Key_T, Qt.KeyboardModifier.ControlModifier)
    view = lab.trial
    qtbot.keyClicks(lab.window().focusWidget(), "He has a red")
    settle()
    assert "red/JJ" in view.reading.text() and len(view.guesses.table.rows) == 4
    run("N-gram")
    run()
    assert [row[:2] for row in view.guesses.table.rows] == [
        ("3-gram", "NN"),
        ("Elman 9, fast", "NN"),
    ]


def test_try_it_takes_the_keys_and_sets_n_grams_beside_a_net(lab, run, tab, qtbot, settle):
    run()
    view = tab("Try a sentence")
    qtbot.keyClicks(lab.window().focusWidget(), "The goat")
    settle()
    assert (view.start.text(), lab.form.learner.currentText()) == ("The goat", "Elman net")
    assert [row[0] for row in view.guesses.table.rows] == ["Elman 9, fast", "2-gram", "3-gram"]


def test_a_users_own_text_is_kept_whole(lab, open_text):
    long = "The results that we report here differ from those of every earlier study of the kind. "
    open_text("paper.txt", long * 3 + "It works.")
    assert len(lab.data.text.lines) == 4


def test_a_text_is_corrected_in_the_annotator_and_the_lab_follows(lab, open_text, settle):
    open_text("story.txt", "The dog has a bone. The cat sees a bird.")
    assert lab.data.text.spell(lab.data.text.lines[0].categories)[1] == "NN"
    lab.data.correct.trigger()
    settle()
    assert lab.window().workspaces.current.name == "Annotate" and len(lab.project.sentences) == 2
    tags = ("DET", "ADJ", "VERB", "DET", "NOUN", "STOP")
    lab.project.sentences.annotate(1, Annotation(Kind.DECLARATIVE, tags, (0, 2), 1))
    lab.window().workspace("Predict")
    settle()
    text = lab.data.text
    assert (text.name, text.spell(text.lines[0].categories)[1]) == ("story.txt", "JJ")


def test_problems_name_their_cause_in_the_panel(lab, run, tab, open_text):
    lab.form.regime.setCurrentText("Custom")
    lab.form.schedule.setText("20@100")
    assert run().state is RunState.FAILED and "diverged" in lab.form.notice.text
    open_text("odd.cats", "AR NN\nAR XX\n")
    assert "line 2: unknown category “XX”" in lab.data.notice.text
    assert tab("Text").body.empty
    open_text("tiny.cats", "AR NN VB\n")
    run("N-gram")
    assert "too small to split" in lab.form.notice.text and len(lab.queue.entries) == 1


def test_the_window_and_the_command_write_the_same_report(lab, run, qtbot, pick_files, tmp_path):
    run("N-gram")
    pick_files(tmp_path / "window")
    lab.report.trigger()
    qtbot.waitUntil(lambda: "report is in" in lab.notice.text, timeout=120_000)
    arguments = [DATA / "little-reader.brackets", "--model", "ngram", "-o", tmp_path / "command"]
    CliRunner().invoke(app, ["predict", *map(str, arguments)], catch_exceptions=False)
    window, command = (
        {path.name: path.read_text("utf-8") for path in (tmp_path / folder).glob("*.csv")}
        for folder in ("window", "command")
    )
    assert window == command and any("learned-sequences" in name for name in window)


def test_another_text_of_the_same_name_becomes_another_document(lab, open_text, settle):
    for content in ("The dog has a bone.", "The cat sees a bird.", "The dog has a bone."):
        lab.window().workspace("Predict")
        open_text("story.txt", content)
        lab.data.correct.trigger()
        settle()
    assert lab.project.sentences.catalogue.documents == ["story.txt", "story.txt (2)"]
    assert len(lab.project.sentences) == 2


def test_only_the_last_sentence_typed_counts_and_a_mistake_clears_the_answer(tab, qtbot, settle):
    view = tab("Try a sentence")

    def answer(typed):
        view.start.clear()
        qtbot.keyClicks(view.start, typed)
        settle()
        return list(view.guesses.table.rows)

    assert answer("A dog ran. The") == answer("NN VB /S, AR") == answer("AR") != answer("")
    assert answer("AR XX") == []
    assert "XX" in view.notice.text
