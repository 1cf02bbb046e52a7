from PySide6.QtWidgets import QLabel

from workbench.core.direction import direction_of
from workbench.ui.panel import Panel
from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.controls import boxed, column


class Faulty(Panel):
    def refresh(self):
        raise ValueError("a fault in the program")


def test_a_fault_while_one_panel_is_shown_is_reported_and_spares_the_next(make_window, qtbot):
    session = make_window().session
    page = boxed(column(Faulty(session), Faulty(session)))
    qtbot.addWidget(page)
    with qtbot.captureExceptions() as faults:
        page.show()
    assert [kind for kind, *_ in faults] == [ValueError, ValueError]


def test_a_notice_that_begins_with_a_hebrew_word_still_runs_from_the_left(qtbot):
    qtbot.addWidget(notice := Notice())
    notice.say("“מספר” is tagged DET.")
    [shown] = [label.text() for label in notice.findChildren(QLabel) if label.text()]
    assert direction_of(shown) == 1 and notice.text == "“מספר” is tagged DET."
