"""A list of any length, of which only the rows in sight are fetched and painted."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

ModelIndex = QModelIndex | QPersistentModelIndex


class LazyList(QTableView):
    row_chosen = Signal(int)  # it became the current row
    row_opened = Signal(int)  # by Enter or a double click

    def __init__(self, name: str) -> None:
        super().__init__()
        self._rows, self._quiet = _RowCounter(self, self.describe_row), False
        self.setModel(self._rows)
        self.setItemDelegate(_RowPainter(self, self.paint_row))
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.doubleClicked.connect(lambda index: self.row_opened.emit(index.row()))

    def paint_row(self, painter: QPainter, rect: QRect, number: int, selected: bool) -> None:
        raise NotImplementedError

    def describe_row(self, number: int, role: int) -> str | None:
        """Its text in one of Qt's roles, such as that for screen readers or for a tooltip."""
        raise NotImplementedError

    @property
    def count(self) -> int:
        return self._rows.count

    @property
    def current(self) -> int | None:
        return self.currentIndex().row() if self.currentIndex().isValid() else None

    def set_count(self, count: int, keep_place: bool) -> None:
        """Begin again with so many rows. Unless the place is kept, none is current."""
        current, top = self.current, self.verticalScrollBar().value()
        self._rows.beginResetModel()
        self._rows.count = count
        self._rows.endResetModel()
        self.executeDelayedItemsLayout()
        self.fit_rows()
        if keep_place and count:
            if current is not None:
                self.select(min(current, count - 1), quietly=True)
            self.updateGeometries()
            self.verticalScrollBar().setValue(top)

    def fit_rows(self) -> None:
        """Give the rows in sight their heights."""
        raise NotImplementedError

    def select(self, number: int | None, quietly: bool = False) -> None:
        self._quiet = quietly
        self.setCurrentIndex(self._rows.index(-1 if number is None else number))
        self._quiet = False

    def currentChanged(self, current: ModelIndex, previous: ModelIndex) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._quiet:
            self.row_chosen.emit(current.row())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_rows()
        # A chosen row that was in sight stays so when the list grows shorter.
        place = self.visualRect(self.currentIndex())
        if event.size().height() <= place.bottom() and 0 <= place.top() < event.oldSize().height():
            self.scrollTo(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current is not None:
            self.row_opened.emit(self.current)
        else:
            super().keyPressEvent(event)

    def moveCursor(
        self, move: QTableView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Home and End go to the ends of the list. In a table they would stay in their row."""
        if move in (QTableView.CursorAction.MoveHome, QTableView.CursorAction.MoveEnd):
            modifiers |= Qt.KeyboardModifier.ControlModifier
        return super().moveCursor(move, modifiers)

    def keyboardSearch(self, search: str) -> None:
        """Does nothing: Qt's own would fetch every row."""


class _RowCounter(QAbstractListModel):
    def __init__(self, view: LazyList, describe: Callable[[int, int], str | None]) -> None:
        super().__init__(view)
        self.count, self._describe = 0, describe

    def rowCount(self, parent: ModelIndex | None = None) -> int:
        return self.count

    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self._describe(index.row(), role)


class _RowPainter(QStyledItemDelegate):
    def __init__(self, view: LazyList, paint: Callable[[QPainter, QRect, int, bool], None]) -> None:
        super().__init__(view)
        self._paint = paint

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setClipRect(option.rect)
        self._paint(painter, option.rect, index.row(), selected)
        painter.restore()
