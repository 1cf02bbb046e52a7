"""A list of sentences, of any length. Only the rows in sight are fetched and laid out."""

from collections.abc import Callable

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workbench.ui.theme import colour, theme
from workbench.ui.widgets.row_drawing import Row, RowDrawing, RowSpace

Index = QModelIndex | QPersistentModelIndex
_ROWS_KEPT = 256


class SentenceList(QTableView):
    row_chosen = Signal(int)  # it became the current row
    row_opened = Signal(int)  # by Enter or a double click

    def __init__(self, name: str, max_lines: int = 4, lead: int = 0, trail: int = 0) -> None:
        """`lead` and `trail` are the characters of room for those parts of a row."""
        super().__init__()
        self.max_lines, self._lead, self._trail = max_lines, lead, trail
        self._rows = _Rows(self)
        self._quiet = False
        self._resized: int | None = None  # the first row whose new height is yet to be shown
        self._drawn: dict[int, RowDrawing] = {}
        self.setModel(self._rows)
        self.setItemDelegate(_Painter(self))
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would rewrap the rows, so an idle one is only made invisible.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.verticalScrollBar()
        bar.setEnabled(False)
        bar.rangeChanged.connect(lambda least, most: bar.setEnabled(most > least))
        bar.actionTriggered.connect(self._reach_end)
        # So that scrolling moves the pixels, and paints only the rows that come into sight.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.doubleClicked.connect(lambda index: self.row_opened.emit(index.row()))
        self.verticalScrollBar().valueChanged.connect(self._fit_rows)
        theme().changed.connect(self.redraw)
        theme().labels_changed.connect(self.redraw)

    @property
    def count(self) -> int:
        return self._rows.count

    @property
    def current(self) -> int | None:
        return self.currentIndex().row() if self.currentIndex().isValid() else None

    def row(self, number: int) -> Row:
        return self._rows.row(number)

    def show_rows(self, count: int, fetch: Callable[[int], Row], keep_place: bool = False) -> None:
        current, top = self.current, self.verticalScrollBar().value()
        self._rows.replace(count, fetch)
        self.executeDelayedItemsLayout()
        self._fit_rows()
        if keep_place and count:
            if current is not None:
                self.select(min(current, count - 1), quietly=True)
            self.updateGeometries()
            self.verticalScrollBar().setValue(top)

    def set_margins(self, lead: int, trail: int) -> None:
        self._lead, self._trail = lead, trail

    def redraw(self) -> None:
        """Fetch the rows in sight again."""
        self._rows.kept.clear()
        self._drawn.clear()
        self._fit_rows()
        self.viewport().update()

    def redraw_row(self, number: int) -> None:
        self._rows.kept.pop(number, None)
        self._fit_row(number)
        self._catch_up()
        self.update(self._rows.index(number))

    def select(self, number: int | None, quietly: bool = False) -> None:
        self._quiet = quietly
        self.setCurrentIndex(self._rows.index(-1 if number is None else number))
        self._quiet = False

    def currentChanged(self, current: Index, previous: Index) -> None:
        # Heights must be right before Qt works out how far to scroll.
        self._fit_rows_up_to(current.row())
        super().currentChanged(current, previous)
        if current.isValid() and not self._quiet:
            self.row_chosen.emit(current.row())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current is not None:
            self.row_opened.emit(self.current)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Does nothing: Qt's own would fetch every row."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_rows()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colour("surface"))
        super().paintEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit_rows()

    def drawing(self, number: int) -> RowDrawing:
        wanted = self.row(number), self._room()
        known = self._drawn.get(number)
        if known is None or (known.row, known.room) != wanted:
            if len(self._drawn) > _ROWS_KEPT:
                self._drawn.clear()
            known = self._drawn[number] = RowDrawing(*wanted)
        return known

    def _room(self) -> RowSpace:
        return RowSpace(self.viewport().width(), self.max_lines, self._lead, self._trail)

    def _fit_rows(self) -> None:
        number, filled = max(self.rowAt(0), 0), 0
        while self.isVisible() and number < self.count and filled < self.viewport().height() + 60:
            filled += self._fit_row(number)
            number += 1
        self._catch_up()

    def _fit_rows_up_to(self, number: int) -> None:
        filled = 0
        while number >= 0 and filled < self.height():
            filled += self._fit_row(number)
            number -= 1
        self._catch_up()

    def _reach_end(self) -> None:
        """The bar's range is a guess until the last rows have their heights."""
        bar = self.verticalScrollBar()
        if bar.sliderPosition() == bar.maximum() > 0:
            self._fit_rows_up_to(self.count - 1)
            bar.setSliderPosition(bar.maximum())

    def _fit_row(self, number: int) -> int:
        height = self.drawing(number).height
        if height != self.rowHeight(number):
            # Told of it, the view would catch up only after the next painting, and paint again.
            with QSignalBlocker(self.verticalHeader()):
                self.setRowHeight(number, height)
            self._resized = min(self._resized, number) if self._resized is not None else number
        return height

    def _catch_up(self) -> None:
        """Lay out the rows whose heights have changed."""
        if (first := self._resized) is not None:
            self._resized, viewport = None, self.viewport()
            viewport.update(viewport.rect().adjusted(0, self.rowViewportPosition(first), 0, 0))
            offset = self.verticalOffset()
            self.updateGeometries()
            if self.verticalOffset() != offset:  # At the end of the list, every row moves.
                viewport.update()


class _Rows(QAbstractListModel):
    def __init__(self, view: SentenceList) -> None:
        super().__init__(view)
        self.replace(0, list[Row]().__getitem__)

    def replace(self, count: int, fetch: Callable[[int], Row]) -> None:
        self.beginResetModel()
        self.count, self._fetch, self.kept = count, fetch, dict[int, Row]()
        self.endResetModel()

    def row(self, number: int) -> Row:
        if number not in self.kept:
            if len(self.kept) > _ROWS_KEPT:
                self.kept.clear()
            self.kept[number] = self._fetch(number)
        return self.kept[number]

    def rowCount(self, parent: Index | None = None) -> int:
        return self.count

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return str(self.row(index.row()).sentences[0])
        return None


class _Painter(QStyledItemDelegate):
    def __init__(self, view: SentenceList) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rect, selected = option.rect, bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setClipRect(rect)
        painter.translate(rect.topLeft())
        self._view.drawing(index.row()).paint(painter, selected)
        painter.restore()
