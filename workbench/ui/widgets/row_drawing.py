"""How a row of a list of sentences is laid out and painted."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from workbench.ui.theme import colour, icon, theme
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.sentence_drawing import SentenceDrawing

_PAD = 5
_ICON_ROOM = 20
_AT_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True, slots=True)
class Row:
    sentences: tuple[MarkedSentence, ...]  # several stand side by side
    captions: tuple[str, ...] = ()  # a small line above each
    lead: str = ""  # at the left, such as a number or a key
    trail: str = ""  # at the right, such as a score
    icon: str = ""  # at the left, such as a status
    tone: str = "muted"  # the colour of the icon and the trail
    shares: tuple[int, ...] = ()  # of the width, for each sentence, if they are not equal


class RowSpace(NamedTuple):
    """What a list gives each of its rows."""

    width: int
    lines: int
    lead: int  # characters
    trail: int


class _SmallPrint(NamedTuple):
    font: QFont
    digit: float
    height: float
    line: float  # the height of the sentences' lines, which it is centred on


@functools.cache
def _small_print(zoom: float) -> _SmallPrint:
    font = theme().font(0.9)
    metrics, line = QFontMetricsF(font), QFontMetricsF(theme().font()).height()
    return _SmallPrint(font, metrics.horizontalAdvance("0"), metrics.height(), line)


class RowDrawing:
    def __init__(self, row: Row, room: RowSpace) -> None:
        self.row, self.room, self._small = row, room, _small_print(theme().zoom)
        self._lead = _PAD + room.lead * self._small.digit + (_PAD if room.lead else 0)
        self._left = self._lead + (_ICON_ROOM if row.icon else 0)
        self._right = _PAD + room.trail * self._small.digit
        self._above = self._small.height if row.captions else 0
        shares, width = (
            row.shares or [1] * len(row.sentences),
            room.width - self._left - self._right,
        )
        self._widths = [width * share / sum(shares) for share in shares]
        self.sentences = [
            SentenceDrawing(shown, own - _PAD, 1.0, room.lines)
            for shown, own in zip(row.sentences, self._widths, strict=True)
        ]
        self.height = round(max(s.height for s in self.sentences) + self._above + 2 * _PAD)

    def paint(self, painter: QPainter, selected: bool) -> None:
        """At the painter's origin, which it moves."""
        if selected:
            painter.fillRect(0, 0, self.room.width, self.height, colour("raised"))
            painter.fillRect(0, 0, 3, self.height, colour("accent"))
        painter.fillRect(0, self.height - 1, self.room.width, 1, colour("grid"))
        painter.setFont(self._small.font)
        self._paint_margins(painter)
        painter.translate(self._left, _PAD)
        self._paint_captions(painter)
        painter.translate(0, self._above)
        for sentence, width in zip(self.sentences, self._widths, strict=True):
            sentence.paint(painter)
            painter.translate(width, 0)

    def _paint_margins(self, painter: QPainter) -> None:
        row, top, line = self.row, _PAD + self._above + 3, self._small.line
        texts = (
            (row.lead, "muted", 0.0, self._lead),
            (row.trail, row.tone, self.room.width - self._right, self._right),
        )
        for text, tone, left, width in texts:
            if text:
                painter.setPen(colour(tone))
                painter.drawText(QRectF(left, top, width - _PAD, line), _AT_RIGHT, text)
        if row.icon:
            place = QRectF(self._lead, top + line / 2 - 8, 16, 16)
            icon(row.icon, row.tone).paint(painter, place.toRect())

    def _paint_captions(self, painter: QPainter) -> None:
        for place, caption in enumerate(self.row.captions):
            painter.setPen(colour("bad" if self.row.tone == "bad" else "muted"))
            elided = Qt.TextElideMode.ElideRight
            left, width = sum(self._widths[:place]), self._widths[place]
            text = painter.fontMetrics().elidedText(caption, elided, int(width))
            painter.drawText(QRectF(left + 3, -2, width, self._above), text)
