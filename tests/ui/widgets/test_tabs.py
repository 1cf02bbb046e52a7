from PySide6.QtWidgets import QLabel, QWidget

from workbench.ui.widgets.cards import Tabs
from workbench.ui.widgets.controls import boxed, column


class Bystander(QWidget):
    paintings = 0

    def paintEvent(self, event):
        self.paintings += 1


def test_new_text_repaints_no_neighbour_but_a_larger_page_still_gets_its_room(qtbot):
    tabs, text, bystander = Tabs(), QLabel("111"), Bystander()
    bystander.setMinimumSize(300, 100)
    tabs.addTab(boxed(column(text, bystander, grow=bystander)), "Page")
    qtbot.addWidget(window := boxed(column(tabs)))
    window.show()
    for number in "222", "333":
        qtbot.wait(50)
        paintings = bystander.paintings
        text.setText(number)
    qtbot.wait(50)
    assert bystander.paintings == paintings > 0

    bystander.setMinimumSize(700, 100)
    qtbot.waitUntil(lambda: window.width() >= 700)
