from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from workbench.formats import read_text
from workbench.formats.writing import write_sentences
from workbench.models.settings import Net
from workbench.ui.importing.dialog import ImportDialog

PARAGRAPH = "If the lamp flashes, the filter is blocked. The seals on the lid are worn."


def test_import_annotate_train_prohibit_and_parse(
    make_window, small_corpus, tmp_path, pick_files, press, settle, qtbot
):
    window = make_window()
    project = window.session.project
    (tmp_path / "new.txt").write_text("After an hour, the water in the tank is warm.")
    corpus = "".join(write_sentences("conllu", small_corpus[:200]))
    (tmp_path / "corpus.conllu").write_text(corpus, encoding="utf-8")

    pick_files(tmp_path / "new.txt", tmp_path / "corpus.conllu")
    press("Ctrl+I")
    settle()
    qtbot.mouseClick(window.findChild(ImportDialog).main_button, Qt.MouseButton.LeftButton)
    settle()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    assert (len(project.sentences), len(project.sentences.annotated())) == (201, 200)

    press("Home", *["Right"] * 4, "[", *["Right"] * 4, "]", "Return")
    assert project.sentences[1].annotation.subject == (4, 9)

    press("Ctrl+2")
    settle()
    train, nets = window.workspaces.current, (Net.PERCEPTRON, Net.LMS, Net.HODYNE)
    for net in nets:
        for key in [Qt.Key.Key_Home, *[Qt.Key.Key_Down] * train.form.net.findText(net.label)]:
            qtbot.keyClick(train.form.net, key)
        press("F5")
    settle()
    assert {net.label for net in nets} <= {s.name for s in train.curves.plot.figure.series}

    press("F6")
    settle()
    press("Alt+2")
    settle()
    best = window.workspaces.current.candidates.table.table.keys[0].rule.terms
    press("A")
    assert (project.rules.listed[-1].symbols, project.rules.listed[-1].origin) == (
        best,
        "Hodyne",
    )

    QApplication.clipboard().setText(PARAGRAPH)
    press("Ctrl+4", "Ctrl+A", "Ctrl+V")
    settle()
    results = window.workspaces.current.text.results.list
    parses = window.session.in_use.model.parse([each.words for each in read_text(PARAGRAPH)])
    listed = [results.row(n).sentences[0].spans for n in range(results.count)]
    assert listed == [parse.spans for parse in parses]
