"""How a sentence is painted, wherever it appears."""

import functools
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.corpus.spans import SUBJECT, LabelledSpan
from workbench.corpus.tagset import CLOSE, OPEN
from workbench.ui.theme import colour, theme, tint
from workbench.ui.widgets.sentence_arcs import paint_arc
from workbench.ui.widgets.sentence_layout import Face, SentenceLayout

_RIGHT_TO_LEFT_MARK = "\u200f"  # Between two of them, a lone ( faces the right way.


class SentenceDrawing(SentenceLayout):
    """Words that wrap, a tag under each, each span as a band between brackets, and arcs above."""

    text_colour: Callable[[str], QColor] = staticmethod(colour)  # of words and arcs, by name

    def paint(self, painter: QPainter, current_arc: int | None = None) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for span in self.spans:
            self._paint_band(painter, span)
        for span in self.spans:
            self._paint_brackets(painter, span)
        for index, cell in enumerate(self.cells):
            if index in self.shown.lit:
                _fill(painter, cell.adjusted(0.5, 1, -0.5, -1), colour("highlight"))
            self._paint_word(painter, index)
        self._paint_tree(painter, current_arc)
        for token in self.shown.multiword:
            if cells := self.cells[slice(*token.words)]:
                whole = functools.reduce(QRectF.united, cells)
                self._write(
                    painter, token.written, whole, 0.5, self.faces.word, self.text_colour("text")
                )
        if self.cells and len(self.cells) < len(self.shown.words):
            em = self.faces.word.height
            last = self._boxes[-1]
            dots = QRectF(
                last.left() - em if self.right_to_left else last.right(), last.top(), em, 1
            )
            self._write(painter, "…", dots, 0.5, self.faces.word, colour("faint"))

    def paint_numbers(self, painter: QPainter) -> None:
        """Each word's number, over its tag."""
        for word in range(len(self.cells)):
            box = self.column_box("tags", word)
            _fill(painter, box.adjusted(1, 0, -1, 0), colour("highlight"))
            self._write(painter, str(word + 1), box, 0, self.faces.small_bold, colour("text"))

    def _paint_tree(self, painter: QPainter, current: int | None) -> None:
        if (tree := self.shown.tree) is None or (arcs := self.arcs) is None:
            return
        for entry in arcs.entries:
            name, box = self.name_of(entry.governor), arcs.name_box(entry)
            self._write(painter, name, box, 0, self.faces.small, self.text_colour("muted"))
        # Arcs may share a stretch, so those that should be noticed are painted last.
        for word in sorted(
            range(len(self.cells)), key=lambda n: (n == current, n in tree.marked, n in tree.unsure)
        ):
            is_marked, routes = word in tree.marked, arcs.routes(word)
            is_open = tree.governors[word] is None or not tree.relations[word]
            is_unsure = is_open or word in tree.unsure
            tone = "muted" if word in tree.guessed else "text"
            ink = self.text_colour("bad" if is_unsure else "accent" if is_marked else tone)
            box = self.relation_box(word)
            if word == current:
                paint_arc(painter, routes, colour("highlight"), arcs.unit, 6)
                _fill(painter, box, colour("highlight"))
            width = 1.8 if is_marked else 1.3 if is_unsure or word == current else 1.0
            paint_arc(painter, routes, ink, arcs.unit, width, dashed=is_unsure)
            face = self.faces.small_bold if is_marked else self.faces.small
            self._write(painter, self.relation_of(word), box, 0, face, ink)
            self._paint_columns(painter, word)

    def _paint_columns(self, painter: QPainter, word: int) -> None:
        for name, cells in self.columns.items():
            is_typed = self.shown.tree is not None and (name, word) in self.shown.tree.typed
            face = self.faces.small_bold if is_typed else self.faces.small
            ink = self.text_colour(
                "accent" if is_typed else "text" if name == "lemmas" else "muted"
            )
            box = self.column_box(name, word)
            for number, line in enumerate(cells[word]):
                self._write(painter, line, box, number * face.height, face, ink)

    def _paint_band(self, painter: QPainter, span: LabelledSpan) -> None:
        ground = colour("subject") if span.label == SUBJECT else tint(_ink(span), 0.2)
        if self.shown.suggested and span not in self.shown.settled:
            ground = tint(ground, 0.45)
        for band in self.bands(span):
            _fill(painter, band, ground)
            if span == self.shown.current:
                painter.fillRect(QRectF(band.left(), band.bottom(), band.width(), 3), _ink(span))

    def _paint_brackets(self, painter: QPainter, span: LabelledSpan) -> None:
        lit, (first, end) = self.shown.lit, self.edges[span]
        for hypertag, boxes, gap in ((OPEN, self.opening, first), (CLOSE, self.closing, end)):
            if span in boxes:
                box = self.padded(span, boxes[span])
                if gap in self.tokens and self.tokens[gap].words[0] < gap:
                    box.setTop(boxes[span].top() + self.faces.word.height)  # under the token
                if span in lit or (hypertag in lit and span.is_main_subject):
                    _fill(painter, box.adjusted(-2, -2, 2, 2), colour("highlight"))
                self._paint_bracket(painter, span, box, (hypertag == OPEN) != self.right_to_left)
                if hypertag == OPEN and (caption := self.caption(span)):
                    room = box.adjusted(2, 0, 0, 0).translated(-2 * self.right_to_left, 0)
                    self._write(painter, caption, room, 2, self.faces.small_bold, _ink(span))

    def _paint_bracket(
        self, painter: QPainter, span: LabelledSpan, box: QRectF, at_left: bool
    ) -> None:
        thick = max(1.5, self.faces.word.height / 12) * (1.5 if span == self.shown.current else 1)
        box = box.adjusted(0.5, 0.5, -0.5, -0.5)
        stem, arms = (
            box.left() if at_left else box.right() - w for w in (thick, self.bracket_width)
        )
        painter.fillRect(QRectF(stem, box.top(), thick, box.height()), _ink(span))
        for y in box.top(), box.bottom() - thick:
            painter.fillRect(QRectF(arms, y, self.bracket_width, thick), _ink(span))

    def _paint_word(self, painter: QPainter, index: int) -> None:
        shown, cell, face = self.shown, self.cells[index], self.face_of(index)
        faded = shown.faded_from is not None and index >= shown.faded_from
        headed, doubted = self.heads.get(index), index in shown.doubted
        down = self.faces.word.height + 1 if index in self.tokens else 0.5
        tone = "faint" if faded else "head" if headed and headed.label == SUBJECT else "text"
        self._write(painter, shown.words[index], cell, down, face, self.text_colour(tone))
        if doubted or headed:
            own = _ink(headed) if headed and headed.label != SUBJECT else colour("head")
            line = Qt.PenStyle.DotLine if doubted else Qt.PenStyle.SolidLine
            painter.setPen(QPen(colour("bad") if doubted else own, 1.6, line))
            half = min(face.width(shown.words[index]), cell.width()) / 2
            x, y = cell.center().x(), cell.top() + down + face.ascent + 3
            painter.drawLine(QPointF(x - half, y), QPointF(x + half, y))
        if self.tag_height and not faded and self.tag_of(index) != "":
            pinned, down = index in shown.pinned, self.faces.word.height + self.part_height + 1
            face = self.faces.small_bold if pinned else self.faces.small
            ink = self.text_colour("accent" if pinned else "muted")
            self._write(painter, self.tag_of(index) or "·", cell, down, face, ink)

    def _write(
        self, painter: QPainter, text: str, box: QRectF, down: float, face: Face, ink: QColor
    ) -> None:
        """Centred in the box's width, and on a baseline that lines up letters of any font."""
        if face.width(text) > box.width():
            text = face.metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
        start = QPointF(box.center().x() - face.width(text) / 2, box.top() + down + face.ascent)
        mark = _RIGHT_TO_LEFT_MARK * (self.right_to_left and not text.isalnum())
        painter.setFont(face.font)
        painter.setPen(ink)
        painter.drawText(start, f"{mark}{text}{mark}")


def _ink(span: LabelledSpan) -> QColor:
    return colour("bracket") if span.label == SUBJECT else theme().label_colour(span.label)


def _fill(painter: QPainter, rect: QRectF, ground: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ground)
    painter.drawRoundedRect(rect, 3, 3)
