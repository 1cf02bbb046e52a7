"""A list of concordance lines, of any length, with a column for each variable."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QTableView, QWidget

from workbench.core.arrays import Ints, distinct
from workbench.corpus.spans import LabelledSpan
from workbench.features.study.coding.line_codes import LineCodes
from workbench.features.study.hits import Hits
from workbench.features.study.lines import ConcordanceLine, lines
from workbench.store.project import Project
from workbench.ui.study.line_drawing import PAD, LaidOutLine, line_height, paint_line
from workbench.ui.theme import colour, theme, tint
from workbench.ui.widgets.controls import tooltip
from workbench.ui.widgets.keyboard import latin_text
from workbench.ui.widgets.lazy_list import LazyList

_PAGE, _PAGES_KEPT = 40, 8
_COLUMN_LETTERS, _COLUMNS_SHARE = 16, 0.5  # the most that one takes, and that all take together
_SORTED = " ▾"
_PLAIN = (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier).value


@dataclass(frozen=True)
class LineColumn:
    name: str
    text: Callable[[int], str]  # by row
    samples: Sequence[str]  # of its values, by which its width is chosen
    is_coded: bool = False  # whether the keys code it now
    is_sorted: bool = False


class Concordance(LazyList):
    typed = Signal(str)  # a letter or a digit

    def __init__(self, project: Project, is_underlined: Callable[[LabelledSpan], bool]) -> None:
        super().__init__("Concordance")
        self._project, self._is_underlined = project, is_underlined
        self.hits: Hits | None = None
        self.codes: LineCodes | None = None
        self.columns: Sequence[LineColumn] = ()
        self.levels = 1  # of the bars under nested spans
        self._widths: list[float] = []
        # Each key that codes paints every line again, and laying one out is most of that.
        self._laid_out: dict[tuple[int, bool], LaidOutLine] = {}
        self.headings = _Headings(self)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        theme().changed.connect(self.fit_rows)

    @property
    def current_line(self) -> ConcordanceLine | None:
        return None if self.current is None else self._line(self.current)

    @property
    def selected_rows(self) -> Ints:
        """Those that are selected, or else the current one."""
        selection = self.selectionModel().selection()
        runs = map(selection.at, range(selection.count()))
        rows = [np.arange(run.top(), run.bottom() + 1) for run in runs]
        if not rows:
            return np.array([] if self.current is None else [self.current], np.int64)
        return distinct(np.concatenate(rows))

    def select_rows(self, rows: Ints) -> None:
        """The current line stays where it is."""
        selection, model = QItemSelection(), self.model()
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1):
            selection.select(model.index(int(run[0]), 0), model.index(int(run[-1]), 0))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def go_to(self, row: int) -> None:
        """Select this line alone, whatever keys are held, and keep a few that follow in sight."""
        model = self.model()
        self.scrollTo(model.index(min(row + 3, self.count - 1), 0))
        flags = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self.selectionModel().setCurrentIndex(model.index(row, 0), flags)

    def show_hits(self, hits: Hits, lists: Sequence[str], keep_place: bool) -> None:
        """`lists` are those of the discards that hold."""
        project = self._project

        @functools.lru_cache(_PAGES_KEPT)
        def page(number: int) -> list[ConcordanceLine]:
            return list(lines(project, hits, range(number * _PAGE, len(hits))[:_PAGE]))

        self.hits, self._page, self.columns = hits, page, ()
        self.codes = LineCodes(project, hits, lists)
        self._laid_out.clear()
        self.set_count(len(hits), keep_place)
        if self.current is None:
            self.select(0)

    def show_columns(self, columns: Sequence[LineColumn]) -> None:
        self.columns = columns
        self.headings.setVisible(bool(columns))
        self.fit_rows()

    def column_boxes(self, row: QRectF) -> list[QRectF]:
        """The columns' cells in a row. They stand at its right, and shrink if room is short."""
        widths = self._widths[: len(self.columns)]
        scale = min(1.0, _COLUMNS_SHARE * row.width() / (sum(widths) or 1))
        boxes, left = [], row.right() - scale * sum(widths)
        for width in widths:
            boxes.append(QRectF(left, row.top(), scale * width, row.height()))
            left += scale * width
        return boxes

    def fit_rows(self) -> None:
        self._laid_out.clear()
        metrics = QFontMetricsF(theme().font(0.9, bold=True))
        most = _COLUMN_LETTERS * metrics.averageCharWidth()
        self._widths = [
            min(max(map(metrics.horizontalAdvance, [own.name + _SORTED, *own.samples])), most)
            + 2 * PAD
            for own in self.columns
        ]
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(line_height(self.levels))
        self.headings.setFixedHeight(line_height(0))
        self.headings.update()
        self.viewport().update()

    def paint_row(self, painter: QPainter, rect: QRect, number: int, selected: bool) -> None:
        if selected:
            painter.fillRect(rect, colour("selection"))
        if number == self.current:  # Among several selected lines, the side panel shows this one.
            painter.fillRect(QRect(rect.left(), rect.top(), 2, rect.height()), colour("accent"))
        line, boxes, room = self._line(number), self.column_boxes(QRectF(rect)), QRectF(rect)
        room.setRight(boxes[0].left() if boxes else room.right())
        is_discarded = self.codes is not None and self.codes[number].discarded
        if (key := (number, is_discarded)) not in self._laid_out:
            if len(self._laid_out) > _PAGE * _PAGES_KEPT:
                self._laid_out.clear()
            self._laid_out[key] = LaidOutLine(line, is_discarded)
        paint_line(
            painter, room, self._laid_out[key], list(filter(self._is_underlined, line.spans))
        )
        painter.setFont(theme().font(0.9))
        for column, box in zip(self.columns, boxes, strict=True):
            if column.is_coded:
                painter.fillRect(box, tint(colour("accent"), 0.24 if selected else 0.06))
            _paint_cell(painter, box, column.text(number), "faint" if is_discarded else "text")

    def describe_row(self, number: int, role: int) -> str | None:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        line, cells = self._line(number), [(own.name, own.text(number)) for own in self.columns]
        facts = [line.place, str(line.source), *(f"{name}: {text}" for name, text in cells if text)]
        if self.codes is not None and self.codes[number].discarded:
            facts.append("discarded")
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(", ".join(facts))
        return ", ".join([*facts, " ".join(line.parts(marked=True))])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = latin_text(event)
        if key.isalnum() and key.isascii() and not event.modifiers().value & ~_PLAIN:
            self.typed.emit(key)
        else:
            super().keyPressEvent(event)

    def _line(self, number: int) -> ConcordanceLine:
        return self._page(number // _PAGE)[number % _PAGE]


class _Headings(QWidget):
    """The columns' names, to stand above the list."""

    clicked = Signal(str)

    def __init__(self, concordance: Concordance) -> None:
        super().__init__()
        self._list = concordance
        self.setToolTip(tooltip("Click a heading to sort by it, or to code in that column"))
        self.hide()

    def boxes(self) -> list[tuple[LineColumn, QRectF]]:
        viewport = self._list.viewport()
        row = QRectF(viewport.x(), 0, viewport.width(), self.height())
        return list(zip(self._list.columns, self._list.column_boxes(row), strict=True))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for column, box in self.boxes():
                painter.setFont(theme().font(0.9, bold=column.is_coded))
                title = column.name + (_SORTED if column.is_sorted else "")
                _paint_cell(painter, box, title, "accent" if column.is_coded else "muted")
            painter.fillRect(0, self.height() - 1, self.width(), 1, colour("border"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for column, box in self.boxes():
            if box.contains(event.position()):
                self.clicked.emit(column.name)


def _paint_cell(painter: QPainter, box: QRectF, text: str, tone: str) -> None:
    painter.fillRect(QRectF(box.left(), box.top(), 1, box.height()), colour("grid"))
    room = box.adjusted(PAD, 0, -2, 0)
    text = QFontMetricsF(painter.font()).elidedText(text, Qt.TextElideMode.ElideRight, room.width())
    painter.setPen(colour(tone))
    painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
