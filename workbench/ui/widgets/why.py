"""The Why card: a few plain reasons, with the whole table of weights one click further."""

import re
from collections.abc import Sequence
from typing import Protocol

from PySide6.QtCore import QRect, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QStackedWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from workbench.core.direction import with_quotes_isolated
from workbench.models.reasons import Reason
from workbench.reporting.figures import Table
from workbench.ui.tasks.worker import Worker
from workbench.ui.theme import colour
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import action, button, column, icon_button, label, tooltip
from workbench.ui.widgets.lazy_list import ModelIndex
from workbench.ui.widgets.table_view import TableView

_VALUE = Qt.ItemDataRole.UserRole
"""The role of a reason's value, with its size as a share of the largest."""
_PAD, _CELL_PADDING = 5, 20
_LONG_WORD = re.compile(r"\S{24}(?=\S)")
_PAUSE_MILLISECONDS = 150
_NEAR_TIE = "It is a near tie, and no one reason stands out. “All weights” has the small ones."
_WRAPPED = Qt.TextFlag.TextWordWrap


class Explained(Protocol):
    """Ranked spans or arcs, of which the first is compared with a rival."""

    @property
    def rival(self) -> int: ...

    @property
    def verdict(self) -> str: ...

    @property
    def reasons(self) -> Sequence[Reason]: ...

    @property
    def table(self) -> Table: ...

    def name(self, place: int) -> str: ...


class Why(Card):
    words_changed = Signal()

    def __init__(self) -> None:
        self.verdict, self.reasons = label(wrap=True), QListWidget()
        self.weights, self._pages = (
            TableView("Weights that separate the two", lines=2),
            QStackedWidget(),
        )
        super().__init__("Why", column(self.verdict, self._pages, grow=self._pages, gap=4))
        self._explained: Explained | None = None
        self._awaited: Explained | None = None
        self._weigher = Worker(self)
        self._weigher.failed.connect(self.verdict.setText)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._weigh)
        self.reasons.setItemDelegate(_ReasonDrawing(self.reasons))
        self.reasons.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.reasons.setAccessibleName("Reasons")
        self.reasons.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.reasons.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.weights.grid.setItemDelegateForColumn(0, _WholeName(self.weights.grid))
        self.weights.grid.verticalHeader().setSectionResizeMode(
            QHeaderView.ResizeMode.ResizeToContents
        )
        self.weights.grid.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self._pages.addWidget(self.reasons)
        self._pages.addWidget(self.weights)
        self.turn = action(self, "All &weights, or the reasons", self._turn)
        self.turn_button = button(self.turn, "All weights")
        self._export = icon_button(self.weights.export_action)
        self.add_tools(self._export, self.turn_button)
        self._export.hide()
        self.reasons.itemSelectionChanged.connect(self.words_changed)

    @property
    def words(self) -> frozenset[int]:
        """The words that the selected reason is about or, with none selected, those of all."""
        reasons = self._explained.reasons if self._explained else ()
        selected = [reasons[index.row()] for index in self.reasons.selectedIndexes()]
        return frozenset(word for reason in selected or reasons for word in reason.words)

    def show_reasons_soon(self, explained: Explained) -> None:
        """Once the user's keys pause, for reasons that take longer to work out than a key may."""
        self._forget()
        self._awaited = explained
        self._pause.start()

    def _weigh(self) -> None:
        if (explained := self._awaited) is not None and self.window().isVisible():
            self._weigher.run(lambda: explained.reasons, lambda _: self.show_reasons(explained))

    def _forget(self) -> None:
        self._weigher.stop()
        self.reasons.clear()  # It announces that the selection has gone, which `words` answers.
        self._explained = self._awaited = None
        self.verdict.clear()

    def show_reasons(self, explained: Explained) -> None:
        self._forget()
        self._explained = explained
        verdict = explained.verdict
        if not explained.reasons and explained.table.rows:
            verdict = f"{verdict}\n{_NEAR_TIE}"
        self.verdict.setText(_breakable(with_quotes_isolated(verdict)))
        largest = max((abs(reason.value) for reason in explained.reasons), default=1)
        for reason in explained.reasons:
            item = QListWidgetItem(_breakable(with_quotes_isolated(reason.text)), self.reasons)
            item.setData(_VALUE, [reason.value, abs(reason.value) / largest])
            side = explained.name(0 if reason.value > 0 else explained.rival)
            item.setToolTip(tooltip(f"{_signed(reason.value)[1:]} in favour of {side}"))
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, _signed(reason.value))
        self.weights.show_table(explained.table)

    def _turn(self) -> None:
        all_weights = self._pages.currentWidget() is self.reasons
        self._pages.setCurrentWidget(self.weights if all_weights else self.reasons)
        self._export.setVisible(all_weights)
        self.turn_button.setText("Reasons" if all_weights else "All weights")


class _ReasonDrawing(QStyledItemDelegate):
    """A reason's value over a bar of that size, and its text on as many lines as it needs."""

    def __init__(self, reasons: QListWidget) -> None:
        super().__init__(reasons)
        self._list = reasons

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        metrics, width = self._list.fontMetrics(), self._list.viewport().width()
        room = self._text_room(QRect(0, 0, width, 0))
        text = metrics.boundingRect(room, _WRAPPED, index.data())
        return QSize(width, max(text.height(), metrics.height() + _PAD) + 2 * _PAD)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        (value, share), row = index.data(_VALUE), option.rect
        tone, line = colour("good" if value > 0 else "bad"), self._list.fontMetrics().height()
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(row, colour("selection"))
        number = QRectF(row.left() + _PAD, row.top() + _PAD, self._number_width, line)
        painter.setPen(tone)
        painter.drawText(number, Qt.AlignmentFlag.AlignRight, _signed(value))
        length = max(share * number.width(), 2)
        painter.fillRect(QRectF(number.right() - length, number.bottom() + 1, length, 3), tone)
        painter.setPen(colour("text"))
        painter.drawText(self._text_room(row), _WRAPPED, index.data())
        painter.restore()

    @property
    def _number_width(self) -> int:
        return self._list.fontMetrics().horizontalAdvance("+000.0")

    def _text_room(self, row: QRect) -> QRect:
        return row.adjusted(self._number_width + 3 * _PAD, _PAD, -_PAD, 0)


class _WholeName(QStyledItemDelegate):
    """Qt wraps a cell as if it had no padding at its sides, and then cuts off its last line."""

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        room = QRect(0, 0, option.rect.width() - _CELL_PADDING, 0)
        text = option.fontMetrics.boundingRect(room, _WRAPPED, index.data())
        return QSize(option.rect.width(), text.height() + 2 * _PAD)


def _signed(value: float) -> str:
    return f"{value:+.{1 if abs(value) >= 0.1 else 2}f}".replace("-", "−")


def _breakable(text: str) -> str:
    """Let a line break inside a word that is too long for one, such as a web address."""
    return _LONG_WORD.sub("\\g<0>\u200b", text)
