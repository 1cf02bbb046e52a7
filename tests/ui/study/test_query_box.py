import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.five_trees import conllu
from workbench.formats import read_sentences

PASTED = """% Passives with no agent
pattern {
  V [upos=VERB]
  V -[aux:pass]-> A
}
without { V -[obl:agent]-> B }
"""


@pytest.fixture
def study(make_window, press, settle, tmp_path):
    (path := tmp_path / "trees.conllu").write_text(conllu(), encoding="utf-8")
    window = make_window(read_sentences(path))
    window.resize(1280, 720)
    press("Ctrl+5")
    settle()
    press("Ctrl+F")
    return window.workspace("Study")


def test_a_pattern_of_several_lines_is_pasted_read_and_pointed_into(
    study, press, settle, qtbot, screenshot
):
    box, one_line = study.query, study.query.height()
    QApplication.clipboard().setText(PASTED.replace("\n", "\r\n"))
    press("Ctrl+V", "Return")
    settle()
    assert (box.text(), len(study.hits)) == (PASTED.strip(), 1)
    assert "1 checked" in study.summary.text() and box.height() > 3 * one_line
    screenshot(study.window(), "study-pattern")
    press("Down")
    assert one_line < box.height() < 2 * one_line  # The results get the room back.
    box.setFocus()
    assert box.height() > 3 * one_line
    press("Shift+Return")
    qtbot.keyClicks(box, "with { A [Tens=Past] }")
    press("Return")
    settle()
    assert box.textCursor().selectedText() == "Tens" and study.hits is None
    press("Ctrl+A", "Delete")
    settle()
    assert box.height() == one_line


def test_what_is_typed_is_completed_and_enter_still_searches(study, settle, qtbot, screenshot):
    def type_(text, *keys):
        qtbot.keyClicks(box, text)
        settle()
        for key in keys:
            qtbot.keyClick(QApplication.activePopupWidget() or box, key)
        settle()

    box, key = study.query, Qt.Key
    type_("pattern {", key.Key_Return)
    type_("V [up", key.Key_Tab)
    type_("=VERB]; V -[nsubj")
    offered = box.popup.model()
    assert [offered.index(n, 0).data() for n in range(offered.rowCount())] == [
        "nsubj",
        "nsubj:pass",
    ]
    screenshot(box.popup, "study-completion")
    type_("", key.Key_Down, key.Key_Down, key.Key_Return)
    type_("]-> S; S.Number = ", key.Key_Escape)
    assert not box.popup.isVisible() and study.hits is None
    type_("Plur } wi", key.Key_Backspace, key.Key_Backspace, key.Key_Return)
    assert box.text() == "pattern {\nV [upos=VERB]; V -[nsubj:pass]-> S; S.Number = Plur } "
    assert len(study.hits) == 1 and not box.popup.isVisible()
    type_("", key.Key_Down)
    assert not box.hasFocus()
