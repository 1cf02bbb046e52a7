from workbench.ui.panel import Panel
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
