import csv
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog

from tests.toy_datives import QUERY, datives
from workbench.features.study.coding.columns import CodedColumn, coded_columns, save_column
from workbench.features.study.hits import LineSettings
from workbench.features.study.studies import Study, find_study
from workbench.features.study.variables.definition import Definition
from workbench.features.study.variables.finding import find_variable
from workbench.ui.study import line_coder
from workbench.ui.widgets.controls import choose


@pytest.fixture
def study(make_window, press, settle, qtbot):
    sentences = [
        replace(each.sentence, metadata={"speaker": "<b>Ann" if number % 2 else "Bo"})
        for number, each in enumerate(datives(40))
    ]
    window = make_window(sentences)
    press("Ctrl+5")
    settle()
    study = window.workspace("Study")

    def ask(query):
        study.search(query)
        settle()
        study.lines.list.setFocus()

    def dialog():
        settle()
        [shown] = [each for each in study.findChildren(QDialog) if each.isVisible()]
        qtbot.waitUntil(shown.isActiveWindow)
        return shown

    def back():
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        settle()

    study.ask, study.dialog, study.back = ask, dialog, back
    ask(QUERY)
    return study


@pytest.fixture
def coding(study, press, qtbot):
    press("Ctrl+Shift+C")
    choose(study.dialog().about, "R")
    for text, tabs in ("animacy", 2), ("human", 1), ("animal", 1), ("thing", 0):
        qtbot.keyClicks(QApplication.focusWidget(), text)
        press(*["Tab"] * tabs)
    press("Return")
    study.back()
    return study


def values(study, name="animacy"):
    return find_variable(study.hits, name).of(study.hits).texts()


def shown(study, column=-1):
    lines = study.lines.list
    return [lines.columns[column].text(row) for row in range(lines.count)]


def test_lines_are_coded_and_discarded_key_by_key(coding, press, settle, screenshot):
    lines = coding.lines.list
    assert coded_columns(coding.project)["animacy"].keys == {
        "human": "h",
        "animal": "a",
        "thing": "t",
    }
    press("H", "T", "Del", "A", "Q")
    assert (shown(coding)[:5], lines.current) == (["human", "thing", "", "animal", ""], 4)
    settle()
    assert values(coding)[:4] == ["human", "thing", "animal", ""]
    assert coding.summary.text().startswith("31 hits (32 found, 1 discarded)")
    assert coding.lines.key_bar.progress.text() == "3 of 31 coded"
    assert lines.viewport().height() // lines.rowHeight(0) >= 18
    screenshot(coding.window(), "study-coding")

    press("Ctrl+Z")
    assert (shown(coding)[3], lines.current) == ("", 3)
    press("Up", "Del", "Up", "Backspace", "Down", "Shift+Down", "Shift+Down", "T")
    settle()
    assert values(coding)[:6] == ["human", "", "thing", "thing", "thing", ""]
    assert lines.current == 5

    press("Ctrl+L", "A")  # The key comes before the lines have been selected.
    settle()
    lemmas = values(coding, "R.lemma")
    assert [code == "animal" for code in values(coding)] == [each == lemmas[5] for each in lemmas]
    for key, row in ("End", 31), ("Home", 0):
        press(key)
        assert lines.selected_rows.tolist() == [row]
    press(
        "End", "Backspace", "H"
    )  # After the last line, it goes round to the first without a code.
    assert lines.current == 1


def test_columns_are_changed_and_many_lines_are_coded_at_once(coding, press, settle, monkeypatch):
    monkeypatch.setattr(line_coder, "MANY", 10)  # More are coded on a worker.
    press("Ctrl+A", "T")
    settle()
    press("Ctrl+A", "Del")
    settle()
    assert (len(coding.hits), coding.lines.list.count) == (0, 32)
    coding.lines.coder.restore_action.trigger()
    coding.counts.change(by="animacy")
    settle()
    coding.lines.coder.edit_action.trigger()
    dialog = coding.dialog()
    dialog.name.setText("alive")
    for box, value in zip(dialog.values, ("yes", "yes", "no"), strict=False):
        box.setText(value)
    dialog.main_button.click()
    coding.back()
    assert values(coding, coding.counts.settings.by) == ["no"] * 32

    save_column(coding.project, CodedColumn.of("given", [("old", ""), ("new", "")]))
    menu = coding.lines.columns.menu()
    for name in "given", "alive":
        menu.aboutToShow.emit()
        next(entry for entry in menu.actions() if entry.text() == name).trigger()
        settle()
        if name == "given":
            coding.lines.list.go_to(0)
            press("N", "Left", "H")
            assert (shown(coding, 0)[:2], shown(coding, 1)[:2]) == (["no", "yes"], ["new", ""])
    assert [column.name for column in coding.lines.list.columns] == ["given"]


def test_the_lines_behind_a_count_stay_put_while_they_are_coded(coding, press, settle):
    press("H", "Del")
    coding.counts.change(by="animacy")
    coding.tabs.setCurrentWidget(coding.counts)
    settle()
    table = coding.counts.view
    assert [tuple(row[:2]) for row in table.table.rows] == [
        ("human", 1),
        ("animal", 0),
        ("thing", 0),
        ("(none)", 30),
    ]
    table.cell_opened.emit(3, 0)
    settle()
    for key in "TA":
        press(key)
        settle()
    assert (shown(coding)[:3], coding.lines.list.count) == (["thing", "animal", ""], 30)


def test_discards_follow_a_changed_query_but_stay_in_their_study(coding, press, settle):
    press("H", "Del")
    settle()
    coding.studies.save("datives")
    settle()
    coding.ask(QUERY.replace("e: ", ""))
    assert (len(coding.hits), values(coding)[0]) == (31, "human")
    assert coding.lines.notice.text.startswith("1 hit stays discarded")
    coding.lines.notice.remedy.click()
    settle()
    press("End", "Up", "Del", "Del")
    settle()
    assert len(coding.hits) == 30
    coding.open_study(find_study(coding.project, "datives"))
    settle()
    assert len(coding.hits) == 31 and coding.lines.list.codes[1].discarded
    coding.ask("")
    coding.ask(QUERY)
    assert len(coding.hits) == 32


def test_codes_are_carried_over_to_a_wider_pattern(coding, press, screenshot):
    press("H", "Del", "T")
    coding.ask(QUERY.replace("}", "; V -[nsubj]-> S }"))
    assert (coding.lines.lost.text(), len(coding.hits)) == ("3 not found", 32)
    assert "Coded hits that are not found" in coding.lines.lost.toolTip()
    coding.lines.lost.click()
    screenshot(dialog := coding.dialog(), "study-lost-hits")
    dialog.main_button.click()
    coding.back()
    assert values(coding)[:3] == ["human", "thing", ""] and len(coding.hits) == 31
    assert not coding.lines.lost.isVisible()


def test_a_sample_goes_to_a_second_coder_and_comes_back(
    coding, press, settle, pick_files, tmp_path, qtbot, screenshot
):
    coding.lines.thinning.count.setValue(4)
    choose(coding.lines.thinning.thinned, True)
    settle()
    press("H", "H", "T", "T")
    settle()
    pick_files(path := tmp_path / "second.csv")
    coding.lines.files.blind_action.trigger()
    settle()
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert [row["animacy"] for row in rows] == [""] * 4
    answers = (f"{row['hit_id']};{key}\n" for row, key in zip(rows, "httt", strict=True))
    path.write_text("hit_id;animacy\n" + "".join(answers))
    coding.lines.files.second_action.trigger()
    qtbot.keyClicks(coding.dialog().name, "B")
    press("Return")
    dialog = coding.dialog()
    assert dialog.figures.table.rows == [("animacy", 4, 75.0, 0.5, 0)]
    screenshot(dialog, "study-agreement")
    dialog.differences.select([0])
    dialog.main_button.click()
    settle()
    dialog.reject()
    assert values(coding) == ["human", "thing", "thing", "thing"]


def test_the_sheet_has_the_variables_of_the_study(coding, pick_files, settle, tmp_path):
    coding.variables.definitions = (Definition("verb", "V.lemma"),)
    coding.variables.changed.emit()
    settle()
    pick_files(path := tmp_path / "codes.csv")
    coding.lines.files.export_action.trigger()
    settle()
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert [row["verb"] for row in rows] == values(coding, "V.lemma")


def test_variables_are_columns_and_the_context_is_beside_the_lines(study, settle, qtbot):
    study.variables.definitions = (Definition("verb", "V.lemma"),)
    study.variables.changed.emit()
    settle()
    assert shown(study) == values(study, "V.lemma")
    context, line = study.lines.context, study.lines.list.current_line
    assert context.speaker.text() == "Speaker: <b>Ann"
    turns = context.text.toPlainText().replace("\u2068", "").replace("\u2069", "").splitlines()
    written = [" ".join(each.sentence.words) for each in datives(4)]
    assert turns == [f"{'<b>Ann' if n % 2 else 'Bo'}: {text}" for n, text in enumerate(written)]
    assert context.sentence.shown.tree.relations == datives(2)[1].sentence.annotation.relations
    assert context.sentence.shown.lit == set(line.named.values())
    headings = study.lines.list.headings
    qtbot.mouseClick(
        headings, Qt.MouseButton.LeftButton, pos=headings.boxes()[0][1].center().toPoint()
    )
    settle()
    assert shown(study) == sorted(values(study, "V.lemma"))

    study.open_study(Study(QUERY, lines=LineSettings(sample=5)))  # as release 2.0.0 saved it
    settle()
    assert (study.lines.narrowed.text(), len(study.hits)) == ("At random · 5 lines", 32)
    study.lines.narrowed.click()
    settle()
    assert study.lines.list.count == 32


def test_all_hits_go_to_annotate_and_open_on_their_words(study, press, settle):
    press("Del", "Ctrl+Return")
    settle()
    annotator = study.window().workspace("Annotate").annotator
    hits, view = study.hits, annotator.marking.view.sentence
    assert annotator.worklist.ids.tolist() == hits.index.ids[hits.sentences].tolist()
    for row in 0, 1:
        start = hits.index.starts[hits.sentences[row]]
        assert view.shown.tree and view.cursor_word == 1
        assert view.shown.lit == {positions[row] - start for positions in hits.parts.values()}
        press("PgDown")
        settle()
    press("Ctrl+5")
    settle()
    assert study.lines.list.hasFocus() and "object" not in study.lines.context.legend.text()
