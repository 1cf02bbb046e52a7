import csv
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPushButton

from workbench.corpus.sentence import Sentence
from workbench.features.study import chunk_reader, indexer
from workbench.features.study.lines import ConcordanceLine
from workbench.ui.importing.export import ExportDialog
from workbench.ui.study import line_drawing
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import choose

DOCUMENTS = 12


@pytest.fixture
def sentences(small_corpus):
    """Ten in each document. The genres alternate."""
    marked = [sentence for sentence in small_corpus if sentence.declarative][: 10 * DOCUMENTS]
    return [
        replace(
            s,
            document=f"text {n // 10}",
            document_metadata={"genre": ("manual", "guide")[n // 10 % 2]},
        )
        for n, s in enumerate(marked)
    ]


@pytest.fixture
def open_study(make_window, press, settle, qtbot):
    def open_(sentences):
        window = make_window(sentences)
        window.resize(1280, 720)
        press("Ctrl+5")
        settle()
        study = window.workspace("Study")

        def ask(query):
            press("Ctrl+F")
            qtbot.keyClicks(QApplication.focusWidget(), query)
            press("Return")
            settle()

        def tab(panel):
            study.tabs.setCurrentIndex(max(study.tabs.indexOf(panel), 0))
            settle()
            return panel

        study.ask, study.tab = ask, tab
        return study

    return open_


@pytest.fixture
def study(open_study, sentences):
    return open_study(sentences)


@pytest.fixture
def click(qtbot, settle):
    def click_(within, text):
        [button] = [
            b for b in within.findChildren(QPushButton) if b.text() == text and b.isVisible()
        ]
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        settle()
        return QApplication.activeModalWidget()

    return click_


def shown(study):
    return len(study.lines.list.hits)


def test_from_an_example_to_a_comparison_and_the_lines_behind_it(
    study, click, press, settle, qtbot, screenshot
):
    assert not study.tabs.isTabEnabled(1)
    click(study, "Every subject")
    assert study.summary.text().startswith("120 hits")
    assert study.summary.text().endswith("in 12 of 12 documents · 120 checked")
    assert study.lines.context.where.text() == "text 0, sentence 1 · checked"
    for panel in study.counts, study.collocates, study.keywords:
        assert len(study.tab(panel).view.table.rows) > 10
    choose(study.counts.by, "hit.length")
    study.tab(study.counts).view.select([1])
    value, count, *_ = study.counts.view.table.rows[1]
    study.counts.setFocus()
    press("Return")
    settle()
    assert study.lines.narrowed.text() == f"Length in words: {value} · {count} lines"
    assert shown(study) == count
    click(study, study.lines.narrowed.text())
    assert shown(study) == 120
    compare = study.tab(study.compare)
    choose(compare.measure, "hit.length")
    choose(compare.shown, "distribution")
    settle()
    screenshot(study.window(), "study-compare")
    assert "95% interval" in compare.finding.text()
    assert "6 documents" in compare.caution.text()
    bars = compare.plot.figure.series[0]
    place = compare.plot.position_of(0.8, bars.y[1] / 2)
    qtbot.mouseClick(compare.plot.canvas.viewport(), Qt.MouseButton.LeftButton, pos=place)
    settle()
    assert shown(study) == round(bars.y[1] * 60 / 100)
    theme().apply("dark", 1.5)
    settle()
    assert study.window().minimumSizeHint().width() <= 1280


def test_a_mistake_is_selected_in_the_query(study):
    study.ask('[word="the"] [tga="NOUN"]')
    assert study.query.textCursor().selectedText() == 'tga="NOUN"'
    assert "it has word, lemma, tag" in study.notice.text
    study.ask("the")
    assert not study.notice.text
    assert shown(study) > 50


def test_one_key_opens_a_hit_for_correction_and_the_counts_follow(study, press, settle):
    study.ask("<subject/>")
    press("Down", "Down", "Down", "Return")
    settle()
    marking = study.window().workspace("Annotate").annotator.marking
    assert marking.isVisible()
    assert marking.number == 3
    study.project.sentences.annotate(3, None)
    press("Ctrl+5")
    settle()
    assert study.summary.text().startswith("119 hits")
    assert study.lines.context.where.text().startswith("text 0, sentence 4")
    assert "1 of 120 sentences is left out" in study.notice.text


def test_sentences_without_an_analysis_are_parsed_from_here(open_study, sentences, click):
    study = open_study([replace(sentence, annotation=None) for sentence in sentences[:5]])
    study.ask("<subject/>")
    assert study.summary.text().startswith("0 hits")
    click(study, "Analyse the corpus")
    assert "parsed (model: " in study.summary.text()
    assert study.lines.context.where.text().endswith("parsed")
    assert not study.notice.text


def test_fields_are_edited_in_bulk_and_make_a_subcorpus_that_export_takes(
    study, click, qtbot, press, settle, pick_files, tmp_path
):
    documents = study.tab(study.documents)
    qtbot.keyClicks(documents.search, "guide")
    settle()
    dialog = click(documents, "Set a field…")
    qtbot.keyClicks(dialog.name, "decade")
    qtbot.keyClicks(dialog.value, "1990s")
    click(dialog, "Set")
    assert [row[-1] for row in documents.view.table.rows] == ["1990s"] * 6
    study.project.history.undo()
    (table := tmp_path / "about.csv").write_text("file,decade\ntext 1,1980s\ntext 2,1980s\n")
    pick_files(table)
    click(documents, "Join a table…")
    assert documents.notice.text.startswith("The field “decade” was set for 2 documents.")
    dialog = click(documents, "New subcorpus…")
    dialog.fields.setCurrentRow(2)
    dialog.values.setCurrentRow(1)
    qtbot.keyClick(dialog.values, Qt.Key.Key_Space)
    assert dialog.extent.text().startswith("decade is 1980s: 20 sentences")
    click(dialog, "Save")
    study.window().activateWindow()
    study.search("<subject/>")
    settle()
    assert (study.scope.currentText(), shown(study)) == ("In 1980s", 20)
    export = ExportDialog(study.session, study)
    export.show()
    export.scope.choose("1980s")
    pick_files(out := tmp_path / "part.conllu")
    click(export, "Export…")
    assert out.read_text(encoding="utf-8").count("# text =") == 20
    study.project.history.undo()
    settle()
    assert (study.scope.currentText(), shown(study)) == ("Whole corpus", 120)


def test_a_study_is_saved_opened_again_and_exported(
    study, click, press, settle, qtbot, pick_files, tmp_path
):
    study.ask("<subject/>")
    choose(study.lines.thinning.thinned, True)
    choose(study.tab(study.compare).measure, "hit.pronoun_head")
    settle()
    press("Ctrl+S")
    dialog = QApplication.activeModalWidget()
    qtbot.keyClicks(dialog.name, "R&D")
    click(dialog, "Save")
    study.search("pump")
    choose(study.lines.thinning.thinned, False)
    choose(study.compare.measure, "hit.length")
    study.studies.menu().aboutToShow.emit()
    study.studies.menu().actions()[0].trigger()
    settle()
    assert study.compare.finding.text().startswith("A pronoun as head")
    study.tab(study.lines)
    exports = {study.lines.export_action: 100, study.tidy_action: 100}
    for command, rows in exports.items():
        pick_files(path := tmp_path / "out.csv")
        command.trigger()
        settle()
        with path.open(encoding="utf-8-sig", newline="") as file:
            assert len(list(csv.DictReader(file))) == rows
    pick_files(tmp_path / "report")
    study.report_action.trigger()
    qtbot.waitUntil(lambda: "report is in" in study.notice.text, timeout=60_000)
    page = (tmp_path / "report" / "report.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("R&amp;D", "&lt;subject/&gt;", "odds ratio", "<img"))


def test_a_large_corpus_is_read_off_the_window_s_thread_and_shows_its_first_lines_early(
    make_window, sentences, monkeypatch, qtbot, settle
):
    threads, read, go_on = set(), chunk_reader.read_flat, threading.Event()

    def slowly(database, ids, *others):
        threads.add(threading.current_thread())
        assert len(ids) == 10 or go_on.wait(60)
        return read(database, ids, *others)

    monkeypatch.setattr(chunk_reader, "read_flat", slowly)
    monkeypatch.setattr(indexer, "FIRST_LOOK", 10)
    study = make_window(sentences).workspaces.bring_up("Study")
    study.search("<subject/>")
    qtbot.waitUntil(lambda: study.lines.list.current_line is not None, timeout=60_000)
    assert (shown(study), study.tabs.isTabEnabled(1)) == (10, False)
    go_on.set()
    settle()
    assert (shown(study), study.tabs.isTabEnabled(1)) == (120, True)
    assert threading.main_thread() not in threads


@pytest.mark.parametrize("words", [("😀", "left", "hit", "right"), ("IBM", "מכרה", "את", "המחשב")])
def test_a_line_runs_in_its_script_s_direction(words):
    sentence = Sentence(words)
    line = ConcordanceLine(
        sentence, 1, (2, 3), 0, (), (), frozenset(), sentence.written, sentence.offsets
    )
    laid_out = line_drawing.LaidOutLine(line)
    edges = [laid_out.extent((n, n + 1)) for n in range(4)]
    edges = [edge for pair in edges[:: -1 if words[0] == "IBM" else 1] for edge in pair]
    assert edges == sorted(set(edges))


def test_the_key_of_a_table_is_asked_for_if_it_is_not_clear(
    study, click, qtbot, settle, pick_files, screenshot, tmp_path
):
    documents = study.tab(study.documents)
    (table := tmp_path / "pairs.csv").write_text("a,b,n\ntext 1,text 2,x\ntext 2,text 1,y\n")
    pick_files(table)
    dialog = click(documents, "Join a table…")
    qtbot.keyClick(dialog.key, Qt.Key.Key_Down)
    screenshot(dialog, "study-join-key")
    click(dialog, "Join")
    settle()
    assert "by the column “b”" in documents.notice.text
    assert study.project.documents.metadata(["text 1"])["text 1"]["n"] == "y"
