"""A list of sentences, of any length. Only the rows in sight are fetched and laid out."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSignalBlocker, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent

from workbench.ui.theme import colour, theme
from workbench.ui.widgets.lazy_list import LazyList, ModelIndex
from workbench.ui.widgets.row_drawing import Row, RowDrawing, RowSpace
from workbench.ui.widgets.showing import reporting_faults

_ROWS_KEPT = 256


class SentenceList(LazyList):
    def __init__(self, name: str, max_lines: int = 4, lead: int = 0, trail: int = 0) -> None:
        """`lead` and `trail` are the characters of room for those parts of a row."""
        self.max_lines, self._lead, self._trail = max_lines, lead, trail
        self._fetch: Callable[[int], Row] = list[Row]().__getitem__
        self._resized: int | None = None  # the first row whose new height is yet to be shown
        self._drawn: dict[int, RowDrawing] = {}
        super().__init__(name)  # It calls `currentChanged`, which needs the above.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would rewrap the rows, so an idle one is only made invisible.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.verticalScrollBar()
        bar.setEnabled(False)
        bar.rangeChanged.connect(lambda least, most: bar.setEnabled(most > least))
        bar.actionTriggered.connect(self._reach_end)
        # So that scrolling moves the pixels, and paints only the rows that come into sight.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        bar.valueChanged.connect(self.fit_rows)
        theme().changed.connect(self.redraw)
        theme().labels_changed.connect(self.redraw)

    def row(self, number: int) -> Row:
        return self._drawing(number).row

    def show_rows(self, count: int, fetch: Callable[[int], Row], keep_place: bool = False) -> None:
        self._fetch = fetch
        self._drawn.clear()
        self.set_count(count, keep_place)

    def set_margins(self, lead: int, trail: int) -> None:
        self._lead, self._trail = lead, trail

    def redraw(self) -> None:
        """Fetch the rows in sight again."""
        self._drawn.clear()
        self.fit_rows()
        self.viewport().update()

    def redraw_row(self, number: int) -> None:
        self._drawn.pop(number, None)
        self._fit_row(number)
        self._catch_up()
        self.update(self._rows.index(number))

    def paint_row(self, painter: QPainter, rect: QRect, number: int, selected: bool) -> None:
        painter.translate(rect.topLeft())
        self._drawing(number).paint(painter, selected)

    def describe_row(self, number: int, role: int) -> str | None:
        is_read_out = role == Qt.ItemDataRole.AccessibleTextRole
        if not is_read_out:
            return None
        row = self.row(number)
        return " ".join(map(str, row.sentences if row.shares else row.sentences[:1]))

    def currentChanged(self, current: ModelIndex, previous: ModelIndex) -> None:
        # Heights must be right before Qt works out how far to scroll.
        self._fit_rows_up_to(current.row())
        super().currentChanged(current, previous)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colour("surface"))
        super().paintEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        with reporting_faults():
            self.fit_rows()

    def _drawing(self, number: int) -> RowDrawing:
        room = RowSpace(self.viewport().width(), self.max_lines, self._lead, self._trail)
        known = self._drawn.get(number)
        if known is None or known.room != room:
            if len(self._drawn) > _ROWS_KEPT:
                self._drawn.clear()
            row = known.row if known else self._fetch(number)
            known = self._drawn[number] = RowDrawing(row, room)
        return known

    def fit_rows(self) -> None:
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
        height = self._drawing(number).height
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
