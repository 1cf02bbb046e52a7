import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from workbench.ui.widgets.file_dialogs import ask_to_save

KINDS = {"CSV": ".csv", "LaTeX": ".tex"}
YES, NO = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No


@pytest.mark.parametrize(
    ("typed", "kind", "answers", "saved"),
    [
        ("new", 0, [], "new.csv"),
        ("mine", 1, [], "mine.tex"),
        ("draft 1.2", 0, [], "draft 1.2.csv"),
        ("mine", 0, [NO], None),
        ("mine", 0, [YES], "mine.csv"),
        ("mine.csv", 0, [YES], "mine.csv"),
    ],
)
def test_the_user_is_asked_once_about_the_file_that_would_be_replaced(
    qtbot, tmp_path, typed, kind, answers, saved
):
    (tmp_path / "mine.csv").write_text("mine")
    questions = []

    def type_name():
        dialog = QApplication.activeModalWidget()
        assert isinstance(dialog, QFileDialog)
        dialog.selectNameFilter(dialog.nameFilters()[kind])
        name = dialog.findChild(QLineEdit, "fileNameEdit")
        name.setText(str(tmp_path / typed))
        qtbot.keyClick(name, Qt.Key.Key_Return)

    def answer():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            questions.append(box.text())
            box.button(answers[0] if answers else NO).click()

    answering = QTimer(interval=5)
    answering.timeout.connect(answer)
    answering.start()
    QTimer.singleShot(0, type_name)
    path = ask_to_save(None, "Export table", KINDS, "table")
    answering.stop()
    assert path == (saved and tmp_path / saved)
    assert ["mine.csv" in question for question in questions] == [True] * len(answers)
