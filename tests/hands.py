"""Works a window as a user does, and waits after each key or click until it has caught up."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog


class Hands:
    def __init__(self, window, qtbot, press, settle):
        self.window, self._qtbot, self._press, self._settle = window, qtbot, press, settle

    def keys(self, *keys):
        self._press(*keys)
        self._follow()

    def type(self, text):
        self._qtbot.keyClicks(QApplication.focusWidget(), text)

    def click(self, widget, **where):
        self._qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, **where)
        self._follow()

    def button(self, name):
        shown = (each for each in self.window.findChildren(QAbstractButton) if each.isVisible())
        self.click(next(each for each in shown if name in (each.text(), each.accessibleName())))

    def tab(self, tabs, title):
        place = [tabs.tabText(n) for n in range(tabs.count())].index(title)
        self.click(tabs.tabBar(), pos=tabs.tabBar().tabRect(place).center())

    def pick(self, opener, *path):
        """Open a menu, and click an entry of it and of each branch that follows."""
        self.click(opener)
        menu = QApplication.activePopupWidget()
        for title in path:
            [entry] = [
                e for e in menu.actions() if e.text().replace("&", "").split("\t")[0] == title
            ]
            branch = entry.menu()
            self.click(menu, pos=menu.actionGeometry(entry).center())
            if menu := branch:
                self._qtbot.waitUntil(menu.isVisible)

    def _follow(self):
        """Without a window manager, nothing else gives a dialog the keys, or takes them back."""
        self._settle()
        dialogs = (each for each in self.window.findChildren(QDialog) if each.isVisible())
        (top := next(dialogs, self.window)).activateWindow()
        self._qtbot.waitUntil(top.isActiveWindow)
        self._settle()
