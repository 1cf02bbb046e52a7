"""How a sentence is laid out and painted, wherever it appears."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QStaticText

from workbench.corpus.sentence import Sentence, Span
from workbench.corpus.tagset import CLOSE, OPEN, START
from workbench.grammar.strings import string_of
from workbench.models.parse import Parse
from workbench.ui.theme import colour, theme

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
_CLINGING = frozenset(".,;:!?)")
_Box = tuple[float, float, float]  # left, top and width


@dataclass(frozen=True, slots=True)
class MarkedSentence:
    """What is drawn. Sets hold word indices, and `[` or `]` for the hypertags."""

    words: Sequence[str]
    tags: Sequence[str | None] = ()
    subject: Span | None = None
    head: int | None = None
    lit: frozenset[int | str] = frozenset()  # highlighted
    pinned: frozenset[int] = frozenset()  # tags that the user has fixed
    doubted: frozenset[int] = frozenset()  # words that a warning is about
    faded_from: int | None = None  # where the string is cut
    suggested: bool = False  # a guess that nobody has accepted: the band is pale

    @classmethod
    def of(cls, source: Sentence | Parse) -> "MarkedSentence":
        if isinstance(source, Parse):
            clash = source.disagreement
            doubted = frozenset((clash.head, clash.verb) if clash else ())
            return cls(source.words, source.tags, source.subject, source.head, doubted=doubted)
        gold = source.annotation
        return cls(source.words, gold.tags, gold.subject, gold.head) if gold else cls(source.words)

    def lighting(self, symbols: Sequence[str]) -> "MarkedSentence":
        """With every occurrence of a tuple highlighted."""
        string = string_of(self.tags, self.subject)
        places = string_of(range(len(self.tags)), self.subject)
        starts = [i for i in range(len(string)) if string[i : i + len(symbols)] == tuple(symbols)]
        found = frozenset(place for i in starts for place in places[i : i + len(symbols)])
        return replace(self, lit=found - {START})

    def differing_from(self, other: "MarkedSentence") -> "MarkedSentence":
        """With the tags, hypertags and head that differ from `other`'s highlighted."""
        pairs = enumerate(zip(self.tags, other.tags, strict=False))
        lit: set[int | str] = {i for i, (own, theirs) in pairs if own and theirs and own != theirs}
        edges = zip((OPEN, CLOSE), self.subject or (), other.subject or (-1, -1), strict=False)
        lit |= {hypertag for hypertag, own, theirs in edges if own != theirs}
        if self.subject == other.subject and self.head not in (None, other.head):
            lit.add(self.head or 0)
        return replace(self, lit=frozenset(lit))

    def up_to(self, end: int) -> "MarkedSentence":
        """With the words from `end` on left out."""
        if end >= len(self.words) - 1:
            return self
        return replace(self, words=(*self.words[:end], "…"), faded_from=end)

    def __str__(self) -> str:
        words = [f"{{ {word} }}" if i == self.head else word for i, word in enumerate(self.words)]
        return " ".join(string_of(words, self.subject)[1:])


class _Face:
    """A font, and its measures."""

    def __init__(self, scale: float, bold: bool = False) -> None:
        self.font = theme().font(scale, bold)
        self.metrics = QFontMetricsF(self.font)
        self.ascent, self.height = self.metrics.ascent(), self.metrics.height()
        self.width = functools.lru_cache(maxsize=4096)(self.metrics.horizontalAdvance)
        self.shaped = functools.lru_cache(maxsize=1024)(_shaped)


def _shaped(text: str) -> QStaticText:
    """Qt keeps its glyphs from the first time that it is drawn, which saves most of the work."""
    shaped = QStaticText(text)
    shaped.setTextFormat(Qt.TextFormat.PlainText)
    return shaped


@functools.lru_cache(maxsize=16)
def _faces(scale: float, zoom: float) -> dict[str, _Face]:
    small = 0.42 + 0.34 * scale
    return {
        "word": _Face(scale),
        "head": _Face(scale, bold=True),
        "tag": _Face(small),
        "pinned": _Face(small, bold=True),
    }


class SentenceDrawing:
    """Words that wrap, a tag under each, and the subject as a band between brackets."""

    def __init__(
        self, shown: MarkedSentence, width: float, scale: float = 1.0, max_lines: int | None = None
    ) -> None:
        self.shown = shown
        self._faces = _faces(scale, theme().zoom)
        self._word_height = self._faces["word"].height
        self._tag_height = self._faces["tag"].height if any(shown.tags) else 0.0
        self._bracket = round(self._word_height * 0.36)
        self.cells: list[QRectF] = []  # of the words that fit
        self._boxes: list[_Box] = []  # the same, to be read without calls into Qt
        self._lay_out(width, max_lines)
        self.height = self.cells[-1].bottom() + 2 if self.cells else 0.0

    def word_at(self, point: QPointF) -> int:
        """The nearest word on the nearest line."""

        def distance(index: int) -> tuple[float, float]:
            cell, x, y = self.cells[index], point.x(), point.y()
            return max(cell.top() - y, y - cell.bottom(), 0), max(cell.left() - x, x - cell.right())

        return min(range(len(self.cells)), key=distance)

    def is_on_tag(self, index: int, point: QPointF) -> bool:
        return bool(self._tag_height) and point.y() > self.cells[index].bottom() - self._tag_height

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        shown = self.shown
        if shown.subject is not None:
            self._paint_band(painter, *shown.subject)
        for index, cell in enumerate(self.cells):
            if index in shown.lit:
                _fill(painter, cell.adjusted(0.5, 1, -0.5, -1), "highlight")
            if index == shown.head or index in shown.doubted:
                self._underline(painter, index)
        self._paint_texts(painter)
        if self.cells and len(self.cells) < len(shown.words):
            painter.setPen(colour("faint"))
            painter.setFont(self._faces["word"].font)
            last = self.cells[-1]
            dots = QRectF(last.right() + self._bracket, last.top(), 12, self._word_height)
            painter.drawText(dots, _CENTRED, "…")

    def _lay_out(self, width: float, max_lines: int | None) -> None:
        words, x, line = self.shown.words, 1.0, 0
        first, end = self.shown.subject or (-1, -1)
        height = self._word_height + self._tag_height + 3
        following = self._width_of(0) if words else 0.0
        for index, word in enumerate(words):
            before = self._bracket if index == first else 0
            after = self._bracket if index == end - 1 else 0
            own = min(following, width - before - after - 2)
            following = self._width_of(index + 1) if index + 1 < len(words) else 0.0
            room = width - (self._word_height if line + 1 == max_lines else 1)
            if index + 1 < len(words) and words[index + 1] in _CLINGING and word not in _CLINGING:
                room -= following  # so that it never begins a line
            if index and x + before + own + after > room:
                x, line = 1.0, line + 1
                if line == max_lines:
                    return
            elif index and not self._tag_height and index not in (first, end):
                x -= self._word_height * 0.18 * (word in _CLINGING or words[index - 1] == "(")
            top = 2 + line * height * (1.2 if self._tag_height else 1.05)
            self.cells.append(QRectF(x + before, top, own, height))
            self._boxes.append((x + before, top, own))
            x += before + own + after

    def _style_of(self, index: int) -> str:
        return "head" if index == self.shown.head else "word"

    def _width_of(self, index: int) -> float:
        word = self._faces[self._style_of(index)].width(self.shown.words[index])
        if not self._tag_height:
            return word + self._word_height * 0.22
        tag = self._faces["pinned"].width(self.shown.tags[index] or "")
        return max(word, tag) + self._word_height * 0.34

    def _paint_band(self, painter: QPainter, first: int, end: int) -> None:
        lines: dict[float, QRectF] = {}
        for index, cell in enumerate(self.cells[first:end], first):
            left, right = -self._bracket * (index == first), self._bracket * (index == end - 1)
            part = cell.adjusted(left, 0, right, 0)
            lines[cell.top()] = lines.get(cell.top(), part).united(part)
        for band in lines.values():
            painter.setOpacity(0.45 if self.shown.suggested else 1.0)
            _fill(painter, band, "subject")
            painter.setOpacity(1.0)
        for hypertag, index, outward in ((OPEN, first, -1), (CLOSE, end - 1, 1)):
            if index < len(self.cells):
                self._paint_bracket(painter, hypertag, self.cells[index], outward)

    def _paint_bracket(self, painter: QPainter, hypertag: str, cell: QRectF, outward: int) -> None:
        inner = cell.right() if outward > 0 else cell.left()
        outer, top, bottom = inner + outward * (self._bracket - 1.5), cell.top(), cell.bottom()
        if hypertag in self.shown.lit:
            glow = QRectF(QPointF(inner, top - 2), QPointF(outer + outward * 4, bottom + 2))
            _fill(painter, glow.normalized(), "highlight")
        # Filled strips, since a smooth outline takes several times as long.
        ink, thick = colour("bracket"), max(1.5, self._word_height / 12)
        left, width = min(inner, outer) - thick / 2, abs(outer - inner) + thick
        top, height = top + 1 - thick / 2, bottom - top - 2 + thick
        painter.fillRect(QRectF(outer - thick / 2, top, thick, height), ink)
        for y in top, top + height - thick:
            painter.fillRect(QRectF(left, y, width, thick), ink)

    def _paint_texts(self, painter: QPainter) -> None:
        """By font and colour, since each call into Qt may wait for a worker's turn to end."""
        shown, runs = self.shown, defaultdict[tuple[str, str], list[tuple[_Box, str]]](list)
        for index, cell in enumerate(self._boxes):
            faded = shown.faded_from is not None and index >= shown.faded_from
            style = self._style_of(index)
            tone = "faint" if faded else "head" if style == "head" else "text"
            runs[style, tone].append((cell, shown.words[index]))
            if self._tag_height and not faded:
                look = ("pinned", "accent") if index in shown.pinned else ("tag", "muted")
                runs[look].append((cell, shown.tags[index] or "·"))
        for (style, tone), texts in runs.items():
            face = self._faces[style]
            painter.setFont(face.font)
            painter.setPen(colour(tone))
            down = 0.5 if style in ("word", "head") else self._word_height + 1
            for (left, top, width), text in texts:
                if face.width(text) > width:
                    text = face.metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width)
                left += (width - face.width(text)) / 2
                if text.isascii():
                    painter.drawStaticText(QPointF(left, top + down), face.shaped(text))
                else:  # It may come from another font, so only the baseline lines it up.
                    painter.drawText(QPointF(left, top + down + face.ascent), text)

    def _underline(self, painter: QPainter, index: int) -> None:
        cell, face = self.cells[index], self._faces[self._style_of(index)]
        doubted = index in self.shown.doubted
        line = Qt.PenStyle.DotLine if doubted else Qt.PenStyle.SolidLine
        painter.setPen(QPen(colour("bad" if doubted else "head"), 1.6, line))
        half, middle = min(face.width(self.shown.words[index]), cell.width()) / 2, cell.center().x()
        y = cell.top() + face.ascent + 3.5
        painter.drawLine(QPointF(middle - half, y), QPointF(middle + half, y))


def _fill(painter: QPainter, rect: QRectF, name: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(name))
    painter.drawRoundedRect(rect, 3, 3)
