from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from tests.formats.toy_format import FORMAT
from workbench.core.paths import DATA
from workbench.formats import read_sentences
from workbench.formats.registry import FORMATS
from workbench.ui.importing.dialog import ImportDialog
from workbench.ui.importing.export import ExportDialog
from workbench.ui.theme import theme
from workbench.ui.widgets import file_dialogs
from workbench.ui.widgets.controls import choose

INPUTS = Path(__file__).parents[2] / "inputs"
CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def window(make_window):
    return make_window()


@pytest.fixture
def paste(window, qtbot, settle):
    def paste_(text):
        QApplication.clipboard().setText(text)
        qtbot.keyClick(window, Qt.Key.Key_V, CONTROL | Qt.KeyboardModifier.ShiftModifier)
        settle()
        return window.findChild(ImportDialog)

    return paste_


def click_row(qtbot, view, row):
    place = view.grid.visualRect(view.grid.model().index(row, 0)).center()
    qtbot.mouseClick(view.grid.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_the_file_menu_imports_a_folder(window, press, settle, pick_files, tmp_path):
    for genre, text in ("news", "Prices rose."), ("fiction", "She slept."):
        (folder := tmp_path / "texts" / genre).mkdir(parents=True)
        (folder / f"{genre}.txt").write_text(text)
    pick_files(tmp_path / "texts")
    press("Ctrl+Shift+I")
    settle()
    window.findChild(ImportDialog).main_button.click()
    settle()
    folders = [sentence.fields["folder"] for sentence in window.session.project.sentences]
    assert folders == ["fiction", "news"]


def test_files_are_previewed_then_imported_as_one_edit(
    window, qtbot, settle, pick_files, screenshot, tmp_path
):
    (tmp_path / "odd.pos").write_text("Oil/NN drips/QQQ ./.")
    pick_files(
        DATA / "little-reader.brackets",
        INPUTS / "short-row.conllu",
        tmp_path / "odd.pos",
        tmp_path / "gone.txt",
    )
    qtbot.keyClick(window, Qt.Key.Key_I, CONTROL)
    settle()
    dialog, sentences = window.findChild(ImportDialog), window.session.project.sentences
    preview = dialog.preview
    screenshot(dialog, "import-light")
    assert (preview.sentences.count, len(sentences)) == (118, 0)
    click_row(qtbot, preview.kinds, preview.kinds.table.keys.index("tags only"))
    assert preview.sentences.count == 1
    assert preview.tags.table.rows == [("QQQ", 1, "odd.pos, line 1")]
    qtbot.mouseClick(dialog.notice.remedy, Qt.MouseButton.LeftButton)
    assert preview.problems.isVisible() and preview.problems.grid.wordWrap()
    assert [row[:2] for row in preview.problems.table.rows] == [
        ("short-row.conllu", 6),
        ("gone.txt", None),
    ]
    theme().apply("dark")
    screenshot(dialog, "import-problems-dark")
    qtbot.mouseClick(dialog.main_button, Qt.MouseButton.LeftButton)
    settle()
    assert (len(sentences), window.findChild(ImportDialog)) == (118, None)
    window.session.project.history.undo()
    assert not len(sentences)


def test_a_dropped_folder(window, qtbot, settle):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(INPUTS)])
    buttons, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, dropped, buttons, keys))
    settle()
    dialog = window.findChild(ImportDialog)
    assert len(dialog.preview.files.table.rows) == len(list(INPUTS.iterdir()))
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    settle()
    assert len(window.session.project.sentences) == len(read_sentences(INPUTS, warn=id))


def test_pasted_text_can_be_read_otherwise_and_without_repeats(window, paste, qtbot, settle):
    dialog = paste("It runs. It runs. It stops.")
    assert dialog.main_button.text() == "Import 3 sentences"
    qtbot.keyClick(dialog.duplicates, Qt.Key.Key_Down)
    assert dialog.main_button.text() == "Import 2 sentences"
    choose(dialog.read_as, "jsonl")
    settle()
    assert not dialog.main_button.isEnabled()
    assert "No sentence could be read" in dialog.notice.text
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    settle()
    assert (window.findChild(ImportDialog), len(window.session.project.sentences)) == (None, 0)


def test_escape_during_an_import_adds_nothing(window, paste, qtbot, settle):
    dialog = paste("It runs. " * 20_000)
    qtbot.mouseClick(dialog.main_button, Qt.MouseButton.LeftButton)
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    settle()
    assert (window.findChild(ImportDialog), len(window.session.project.sentences)) == (None, 0)


def test_export(make_window, small_corpus, qtbot, settle, pick_files, screenshot, tmp_path):
    window = make_window(small_corpus)
    qtbot.keyClick(window, Qt.Key.Key_E, CONTROL)
    dialog = window.findChild(ExportDialog)
    qtbot.waitUntil(dialog.isActiveWindow)  # until then, Enter is the annotator's
    qtbot.keyClick(dialog.formats.button(1), Qt.Key.Key_Space)
    pick_files(tmp_path / "absent" / "out.jsonl")
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    settle()
    assert "cannot write" in dialog.notice.text
    screenshot(dialog, "export")
    pick_files(tmp_path / "out.jsonl")
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    settle()
    assert (tmp_path / "out.jsonl").read_text(encoding="utf-8").startswith('{"words"')
    assert read_sentences(tmp_path / "out.jsonl")[-1].annotation == small_corpus[-1].annotation


def test_both_dialogs_offer_a_registered_format(window, qtbot, settle, monkeypatch, tmp_path):
    monkeypatch.setitem(FORMATS, "toy", FORMAT)
    filters, answers = [], [tmp_path / "out.toy", tmp_path / "in.toy"]
    answers[-1].write_text("It|hums\n")
    monkeypatch.setattr(
        file_dialogs, "_ask", lambda asked: filters.append(asked.nameFilters()) or [answers.pop()]
    )
    qtbot.keyClick(window, Qt.Key.Key_I, CONTROL)
    settle()
    dialog = window.findChild(ImportDialog)
    assert "Toy (*.toy)" in filters[0]
    assert dialog.read_as.findText("Toy") > 0
    qtbot.mouseClick(dialog.main_button, Qt.MouseButton.LeftButton)
    settle()
    dialog = ExportDialog(window.session, window)
    dialog.open()
    [toy] = (option for option in dialog.formats.buttons() if option.text() == "Toy")
    qtbot.keyClick(toy, Qt.Key.Key_Space)
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    settle()
    assert filters[1] == ["Toy (*.toy)"]
    assert (tmp_path / "out.toy").read_text() == "It|hums\n"


def test_a_guess_is_shown_and_can_be_changed(window, qtbot, settle, pick_files, screenshot):
    pick_files(INPUTS / "elan.eaf")
    qtbot.keyClick(window, Qt.Key.Key_I, CONTROL)
    settle()
    dialog = window.findChild(ImportDialog)
    shown = {
        name: box.currentText() for name, box in dialog.guesses.boxes.items() if box.isVisible()
    }
    assert shown == {"text_in": "transcription (guessed)"}
    qtbot.keyClick(dialog.guesses.boxes["text_in"], Qt.Key.Key_End)
    settle()
    screenshot(dialog, "import-guesses")
    qtbot.mouseClick(dialog.main_button, Qt.MouseButton.LeftButton)
    settle()
    first = next(iter(window.session.project.sentences))
    assert first.text == "Mi padre construyó este barco."
    assert first.metadata["transcription"] == "My father built this boat."


def test_a_file_that_cannot_be_decoded_offers_encodings(
    window, qtbot, settle, pick_files, screenshot, tmp_path
):
    (tmp_path / "a.txt").write_bytes("猫が寝ている。".encode("cp932"))
    pick_files(tmp_path / "a.txt")
    qtbot.keyClick(window, Qt.Key.Key_I, CONTROL)
    settle()
    dialog = window.findChild(ImportDialog)
    assert dialog.guesses.boxes["encoding"].isVisible()
    qtbot.keyClicks(dialog.guesses.boxes["encoding"], "j")
    settle()
    screenshot(dialog, "import-encoding")
    qtbot.mouseClick(dialog.main_button, Qt.MouseButton.LeftButton)
    settle()
    assert [each.text for each in window.session.project.sentences] == ["猫が寝ている。"]


def test_a_file_with_further_labels_gives_its_spans(window, paste, qtbot, settle):
    for text in ("[It] leaks/VERB oil.", "[It] leaks/VERB [:object/0 {oil}]."):
        with qtbot.waitActive(window):
            window.activateWindow()
        dialog = paste(text)
        shown = dialog.main_button.text()
        qtbot.mouseClick(dialog.main_button, Qt.MouseButton.LeftButton)
        settle()
    assert shown == "Import spans for 1 sentence"
    assert list(window.session.project.sentences)[-1].annotation.labels == {"subject", "object"}
