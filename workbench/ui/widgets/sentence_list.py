"""A list of sentences, of any length. Only the rows in sight are fetched and laid out."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QFontMetricsF, QKeyEvent, QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workbench.ui.theme import colour, icon, theme
from workbench.ui.widgets.sentence_drawing import SentenceDrawing, Shown

Index = QModelIndex | QPersistentModelIndex
_PAD = 5
_ROWS_KEPT = 256


@dataclass(frozen=True, slots=True)
class Row:
    sentences: tuple[Shown, ...]  # several stand side by side
    captions: tuple[str, ...] = ()  # a small line above each
    lead: str = ""  # at the left, such as a number or a key
    trail: str = ""  # at the right, such as a score
    icon: str = ""  # at the left, such as a status
    tone: str = "muted"  # the colour of the icon and the trail


class SentenceList(QTableView):
    row_chosen = Signal(int)  # it became the current row
    row_opened = Signal(int)  # by Enter or a double click

    def __init__(self, name: str, max_lines: int = 4, lead: int = 0, trail: int = 0) -> None:
        """`lead` and `trail` are the characters of room for those parts of a row."""
        super().__init__()
        self.max_lines, self._lead, self._trail = max_lines, lead, trail
        self._rows = _Rows(self)
        self._quiet = False
        self._drawn: dict[int, tuple[Row, float, list[SentenceDrawing]]] = {}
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
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.doubleClicked.connect(lambda index: self.row_opened.emit(index.row()))
        self.verticalScrollBar().valueChanged.connect(self._fit_rows)
        theme().changed.connect(self.redraw)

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
        self.update(self._rows.index(number))

    def select(self, number: int | None, quietly: bool = False) -> None:
        self._quiet = quietly
        self.setCurrentIndex(self._rows.index(-1 if number is None else number))
        self._quiet = False

    def currentChanged(self, current: Index, previous: Index) -> None:
        # Heights must be right before Qt works out how far to scroll.
        number, filled = current.row(), 0
        while number >= 0 and filled < self.height():
            filled += self._fit_row(number)
            number -= 1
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

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit_rows()

    def margins(self, row: Row) -> tuple[float, float, float]:
        """The room at the left, at the right, and above for captions."""
        digit, height = _small_print(theme().zoom)
        left = _PAD + self._lead * digit + (_PAD if self._lead else 0) + (20 if row.icon else 0)
        return left, _PAD + self._trail * digit, height if row.captions else 0

    def drawings(self, number: int) -> tuple[list[SentenceDrawing], float]:
        """Each of the row's sentences, and the width that each has."""
        row = self.row(number)
        left, right, _ = self.margins(row)
        width = (self.viewport().width() - left - right) / len(row.sentences)
        if self._drawn.get(number, ())[:2] != (row, width):
            if len(self._drawn) > _ROWS_KEPT:
                self._drawn.clear()
            drawn = [SentenceDrawing(s, width - _PAD, 1.0, self.max_lines) for s in row.sentences]
            self._drawn[number] = row, width, drawn
        return self._drawn[number][2], width

    def _fit_rows(self) -> None:
        number, filled = max(self.rowAt(0), 0), 0
        while self.isVisible() and number < self.count and filled < self.viewport().height() + 60:
            filled += self._fit_row(number)
            number += 1

    def _fit_row(self, number: int) -> int:
        row = self.row(number)
        tallest = max(drawing.height for drawing in self.drawings(number)[0])
        height = round(tallest + self.margins(row)[2] + 2 * _PAD)
        self.setRowHeight(number, height)
        return height


@functools.cache
def _small_print(zoom: float) -> tuple[float, float]:
    """The width of a digit, and the height of a line."""
    metrics = QFontMetricsF(theme().font(0.9))
    return metrics.horizontalAdvance("0"), metrics.height()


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
        row, rect = self._view.row(index.row()), QRectF(option.rect)
        painter.save()
        painter.setClipRect(rect)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, colour("raised"))
            painter.fillRect(QRectF(rect.left(), rect.top(), 3, rect.height()), colour("accent"))
        painter.fillRect(QRectF(rect.left(), rect.bottom() - 1, rect.width(), 1), colour("grid"))
        self._paint_margins(painter, row, rect)
        left, _, above = self._view.margins(row)
        drawings, width = self._view.drawings(index.row())
        painter.translate(rect.left() + left, rect.top() + _PAD)
        painter.setPen(colour(row.tone if row.tone == "bad" else "muted"))
        for place, caption in enumerate(row.captions):
            text = painter.fontMetrics().elidedText(
                caption, Qt.TextElideMode.ElideRight, int(width)
            )
            painter.drawText(QRectF(place * width + 3, -2, width, above), text)
        painter.translate(0, above)
        for drawing in drawings:
            drawing.paint(painter)
            painter.translate(width, 0)
        painter.restore()

    def _paint_margins(self, painter: QPainter, row: Row, rect: QRectF) -> None:
        left, right, above = self._view.margins(row)
        line = QFontMetricsF(theme().font()).height()
        top, icon_room = rect.top() + _PAD + above + 3, 20 if row.icon else 0
        align = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.setFont(theme().font(0.9))
        painter.setPen(colour("muted"))
        painter.drawText(QRectF(rect.left(), top, left - icon_room - _PAD, line), align, row.lead)
        painter.setPen(colour(row.tone))
        painter.drawText(QRectF(rect.right() - right, top, right - _PAD, line), align, row.trail)
        if row.icon:
            place = QRectF(rect.left() + left - icon_room, top + line / 2 - 8, 16, 16)
            icon(row.icon, row.tone).paint(painter, place.toRect())
