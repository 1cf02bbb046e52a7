"""How a concordance line is painted: its hit in a fixed place, and a bar under each span."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QTextLayout, QTextOption

from workbench.core.direction import is_right_to_left
from workbench.corpus.spans import LabelledSpan, Span
from workbench.features.study.index import Provenance
from workbench.features.study.lines import ConcordanceLine
from workbench.ui.theme import colour, icon, theme
from workbench.ui.widgets.controls import qt_position

_BADGES = {
    Provenance.CHECKED: ("check-circle", "good"),
    Provenance.PARTLY_CHECKED: ("circle-half-full", "warning"),
    Provenance.PARSED: ("robot-outline", "muted"),
    Provenance.NONE: ("circle-outline", "faint"),
}
_HIT_AT = 0.4  # of the width, from the side at which the text begins
_LEVELS, _LEVEL = 3, 3  # of nested bars, and the pixels that each takes
_PAD, _BADGE, _PLACE_LETTERS = 6, 16, 26


def line_height() -> int:
    return round(QFontMetricsF(theme().font()).height()) + _LEVELS * _LEVEL + 1


def paint_line(
    painter: QPainter, box: QRectF, line: ConcordanceLine, drawn: Callable[[LabelledSpan], bool]
) -> None:
    """`drawn` says which spans get a bar: solid if it is checked, and dashed if it is parsed."""
    font = theme().font(0.9)
    metrics = QFontMetricsF(font)
    width = min(metrics.averageCharWidth() * _PLACE_LETTERS, box.width() / 4)
    size = _BADGE * theme().zoom
    badge = QRectF(box.left() + _PAD, box.top() + 3, size, size)
    icon(*_BADGES[line.source]).paint(painter, badge.toRect())
    painter.setFont(font)
    painter.setPen(colour("muted"))
    place = QRectF(badge.right() + _PAD, badge.top(), width, size)
    text = metrics.elidedText(line.place, Qt.TextElideMode.ElideLeft, width)
    painter.drawText(place, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)
    room = box.adjusted(place.right() + _PAD - box.left(), 0, -_PAD, 0)
    painter.setClipRect(room)
    _paint_sentence(painter, room, LaidOutLine(line), list(filter(drawn, line.spans)))


class LaidOutLine:
    """The whole of it on one line, laid out by Qt, which knows each script's direction."""

    def __init__(self, line: ConcordanceLine) -> None:
        self.line, self.right_to_left = line, is_right_to_left(line.sentence.words)
        directions = Qt.LayoutDirection
        option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
        option.setWrapMode(QTextOption.WrapMode.NoWrap)
        option.setTextDirection(
            directions.RightToLeft if self.right_to_left else directions.LeftToRight
        )
        self.layout = QTextLayout(line.text, theme().font())
        self.layout.setTextOption(option)
        self.layout.beginLayout()
        self.row = self.layout.createLine()
        self.layout.endLayout()

    def extent(self, span: Span) -> tuple[float, float]:
        """The left and right edges of these words."""
        first, end = (qt_position(self.line.text, n) for n in self.line.characters(span))
        boxes = [run.boundingRect() for run in self.row.glyphRuns(first, end - first)] or [QRectF()]
        return min(box.left() for box in boxes), max(box.right() for box in boxes)


def _paint_sentence(
    painter: QPainter, room: QRectF, sentence: LaidOutLine, spans: list[LabelledSpan]
) -> None:
    left, right = sentence.extent(sentence.line.span)
    if sentence.right_to_left:
        shift = room.right() - _HIT_AT * room.width() - right
    else:
        shift = room.left() + _HIT_AT * room.width() - left
    height = QFontMetricsF(theme().font()).height()
    painter.translate(shift, room.top() + 2)
    painter.fillRect(QRectF(left - 1, 0, right - left + 2, height), colour("highlight"))
    painter.setPen(colour("text"))
    # A script from another font may stand taller, so only the baseline lines the rows up.
    ascent = QFontMetricsF(theme().font()).ascent()
    sentence.layout.draw(painter, QPointF(0, ascent - sentence.row.ascent()))
    for place, labelled in enumerate(spans):
        level = min(sum(outer.span[1] > labelled.span[0] for outer in spans[:place]), _LEVELS - 1)
        checked = labelled in sentence.line.checked_spans
        style = Qt.PenStyle.SolidLine if checked else Qt.PenStyle.DashLine
        painter.setPen(QPen(theme().label_colour(labelled.label), 2, style, Qt.PenCapStyle.FlatCap))
        y, (left, right) = round(height) + 1 + level * _LEVEL, sentence.extent(labelled.span)
        painter.drawLine(QPointF(left, y), QPointF(right, y))
