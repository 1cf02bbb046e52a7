"""How a concordance line is painted: the hit in a fixed place, with its parts and its spans."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QPainter,
    QPen,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)

from workbench.core.direction import is_right_to_left
from workbench.corpus.spans import LabelledSpan, Span
from workbench.features.study.index import Provenance
from workbench.features.study.lines import ConcordanceLine
from workbench.ui.theme import colour, icon, theme, tint
from workbench.ui.widgets.controls import qt_position

PAD = 6
MOST_LEVELS = 3  # of nested bars
_BADGES = {
    Provenance.CHECKED: ("check-circle", "good"),
    Provenance.PARTLY_CHECKED: ("circle-half-full", "warning"),
    Provenance.PARSED: ("robot-outline", "muted"),
    Provenance.NONE: ("circle-outline", "faint"),
}
_HIT_AT, _PARTS_AT = 0.38, 0.25  # of the width, from the side at which the text begins
_LEVEL = 3  # the pixels that a bar takes
_BADGE, _PLACE_LETTERS = 14, 22
_PLACE_SHARE = 0.14  # of the width, at most
_PART_TINT, _NAME_SCALE = 0.22, 0.72
_NAME_RAISED = 28  # in percent of its height
_ISOLATED = "\u2068\u200a{}\u2069"  # A Latin name must not reorder a line that runs from the right.


def line_height(levels: int) -> int:
    """With room for so many levels of bars."""
    return round(QFontMetricsF(theme().font()).height()) + levels * _LEVEL + 2


def grounds(line: ConcordanceLine) -> list[tuple[Span, QColor]]:
    """The hit's words with their colours, in the order of painting. Each part has its own."""
    named = {
        (word, word + 1): tint(colour(place), _PART_TINT)
        for place, word in enumerate(line.named.values())
    }
    runs = [run for run in line.runs if not set(range(*run)) <= set(line.named.values())]
    return [*((run, colour("highlight")) for run in runs), *named.items()]


def paint_line(
    painter: QPainter, box: QRectF, sentence: "LaidOutLine", spans: Sequence[LabelledSpan]
) -> None:
    """Each of `spans` gets a bar: solid if it is checked, and dashed if it is parsed."""
    line, struck, font = sentence.line, sentence.struck, theme().font(0.9)
    metrics, height = QFontMetricsF(font), QFontMetricsF(theme().font()).height()
    width = min(metrics.averageCharWidth() * _PLACE_LETTERS, box.width() * _PLACE_SHARE)
    size = _BADGE * theme().zoom
    badge = QRectF(box.left() + PAD, box.top() + 1 + (height - size) / 2, size, size)
    icon(*(("close", "bad") if struck else _BADGES[line.source])).paint(painter, badge.toRect())
    painter.setFont(font)
    painter.setPen(colour("muted"))
    place = QRectF(badge.right() + PAD, badge.top(), width, size)
    text = metrics.elidedText(line.place, Qt.TextElideMode.ElideLeft, width)
    painter.drawText(place, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)
    room = box.adjusted(place.right() + PAD - box.left(), 0, -PAD, 0)
    painter.save()
    painter.setClipRect(room)
    painter.setOpacity(0.45 if struck else 1)
    _paint_sentence(painter, room, sentence, spans)
    painter.restore()


class LaidOutLine:
    """The whole of it on one line, laid out by Qt, which knows each script's direction."""

    def __init__(self, line: ConcordanceLine, struck: bool = False) -> None:
        self.line, self.right_to_left = line, is_right_to_left(line.sentence.words)
        self.struck, self.grounds = struck, grounds(line)
        self._extents: dict[Span, tuple[float, float]] = {}
        self._names = sorted(
            (line.offsets[word][1], _ISOLATED.format(name)) for name, word in line.named.items()
        )
        self._text = line.text
        for after, name in reversed(self._names):
            self._text = self._text[:after] + name + self._text[after:]
        directions, font = Qt.LayoutDirection, theme().font()
        option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
        option.setWrapMode(QTextOption.WrapMode.NoWrap)
        option.setTextDirection(
            directions.RightToLeft if self.right_to_left else directions.LeftToRight
        )
        font.setStrikeOut(struck)
        self.layout = QTextLayout(self._text, font)
        self.layout.setTextOption(option)
        self.layout.setFormats(self._name_formats())
        self.layout.beginLayout()
        self.row = self.layout.createLine()
        self.layout.endLayout()

    def extent(self, span: Span) -> tuple[float, float]:
        """The left and right edges of these words, with the name that follows the last."""
        if span not in self._extents:
            first, end = map(self._position, self.line.characters(span))
            boxes = [run.boundingRect() for run in self.row.glyphRuns(first, end - first)]
            lefts, rights = [box.left() for box in boxes], [box.right() for box in boxes]
            self._extents[span] = min(lefts, default=0), max(rights, default=0)
        return self._extents[span]

    def _position(self, characters: int) -> int:
        """Where so many of the sentence's characters end, with any names that follow them."""
        inserted = sum(len(name) for after, name in self._names if after <= characters)
        return qt_position(self._text, characters + inserted)

    def _name_formats(self) -> list[QTextLayout.FormatRange]:
        style, ranges, inserted = QTextCharFormat(), [], 0
        style.setFont(theme().font(_NAME_SCALE, bold=True))
        style.setBaselineOffset(_NAME_RAISED)  # On the line, an S would read as a plural.
        style.setForeground(colour("muted"))
        for after, name in self._names:
            own = QTextLayout.FormatRange()
            own.start = qt_position(self._text, after + inserted)
            own.length, own.format = qt_position(name, len(name)), style
            ranges.append(own)
            inserted += len(name)
        return ranges


def _paint_sentence(
    painter: QPainter, room: QRectF, sentence: LaidOutLine, spans: Sequence[LabelledSpan]
) -> None:
    line, metrics = sentence.line, QFontMetricsF(theme().font())
    left, right = sentence.extent(line.span)
    before = _HIT_AT * room.width()
    if line.named:  # Parts that lie far apart move up, to stay in sight together.
        before = min(_PARTS_AT * room.width(), max(room.width() - (right - left) - PAD, PAD))
    shift = room.right() - before - right if sentence.right_to_left else room.left() + before - left
    painter.translate(shift, room.top() + 1)
    for words, ground in sentence.grounds:
        left, right = sentence.extent(words)
        painter.fillRect(QRectF(left - 1, 0, right - left + 2, metrics.height()), ground)
    painter.setPen(colour("text"))
    # A script from another font may stand taller, so only the baseline lines the rows up.
    sentence.layout.draw(painter, QPointF(0, metrics.ascent() - sentence.row.ascent()))
    for place, labelled in enumerate(spans):
        level = sum(outer.span[1] > labelled.span[0] for outer in spans[:place])
        checked = labelled in line.checked_spans
        style = Qt.PenStyle.SolidLine if checked else Qt.PenStyle.DashLine
        painter.setPen(QPen(theme().label_colour(labelled.label), 2, style, Qt.PenCapStyle.FlatCap))
        y = round(metrics.height()) + 1 + min(level, MOST_LEVELS - 1) * _LEVEL
        left, right = sentence.extent(labelled.span)
        painter.drawLine(QPointF(left, y), QPointF(right, y))
