"""Where a sentence's words, brackets and arcs stand, in lines that wrap and run either way."""

import functools
import itertools
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from workbench.core.direction import direction_of, is_right_to_left
from workbench.corpus.spans import LabelledSpan, Spans, whole
from workbench.ui.theme import theme
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.sentence_arcs import ArcLayout

_CLINGING = frozenset(".,;:!?)،؛؟।。，、；：！？）")
_MOST_LEVELS = 3  # Deeper nesting makes a band no taller.
_COLUMN_ORDER = ("upos", "lemmas", "feats")
_FEATURE_LETTERS = 12  # in a line
_NAME_LETTERS = 14


class Face:
    """A font, and its measures."""

    def __init__(self, scale: float, bold: bool = False) -> None:
        self.font = theme().font(scale, bold)
        self.metrics = QFontMetricsF(self.font)
        self.ascent, self.height = self.metrics.ascent(), self.metrics.height()
        self.width = functools.lru_cache(maxsize=4096)(self.metrics.horizontalAdvance)


class Faces(NamedTuple):
    word: Face
    head: Face
    small: Face
    small_bold: Face


@functools.lru_cache(maxsize=16)
def _faces(scale: float, zoom: float) -> Faces:
    small = 0.42 + 0.34 * scale
    return Faces(Face(scale), Face(scale, bold=True), Face(small), Face(small, bold=True))


class SentenceLayout:
    """Each word has a cell: the word, under it any part of a multiword token, then its tag.

    With a tree, its relation stands above the cell, and its other columns below the tag.
    """

    def __init__(
        self, shown: MarkedSentence, width: float, scale: float = 1.0, max_lines: int | None = None
    ) -> None:
        self.shown, self.spans = shown, shown.spans_drawn
        self.edges = {span: whole(shown.words, span.span) for span in self.spans}
        self.faces = faces = _faces(scale, theme().zoom)
        self.right_to_left = is_right_to_left(shown.words)
        self.heads = {s.head: s for s in self.spans if s.is_main_subject or _length(s) > 1}
        self.tokens = {word: token for token in shown.multiword for word in range(*token.words)}
        self.part_height = faces.small.height if self.tokens else 0.0
        self.tag_height = faces.small.height if any(shown.tags) or shown.tree else 0.0
        self.relation_height = faces.small.height if shown.tree else 0.0
        self.columns = column_lines(shown)  # by name and word, the lines that are written
        self._column_heights = {
            name: max(map(len, cells)) * faces.small.height for name, cells in self.columns.items()
        }
        self._lines: list[int] = []  # of each cell
        self.bracket_width = round(faces.word.height * 0.36)
        self.cells: list[QRectF] = []  # of the words that fit
        self.opening: dict[LabelledSpan, QRectF] = {}
        self.closing: dict[LabelledSpan, QRectF] = {}
        self._boxes: list[QRectF] = []  # the cells and the brackets, in reading order
        self._reach = defaultdict[LabelledSpan, list[int]](list)  # its brackets among the boxes
        self._padding = {s: n * faces.word.height / 6 for s, n in _levels(self.spans).items()}
        self._margin = margin = max(self._padding.values(), default=0.0)
        self._place(width, max_lines, margin)
        self._turn(width)
        self.arcs = self._make_room_for_arcs(width)
        self.height = self.cells[-1].bottom() + margin + 2 if self.cells else 0.0

    def caption(self, span: LabelledSpan) -> str:
        """Its label in short, and the number of its clause unless that is the main one."""
        if not self.shown.labels_drawn or self.shown.tree:  # A tree says both, and needs the room.
            return ""
        return f"{theme().label_caption(span.label)}{span.clause or ''}"

    def face_of(self, word: int) -> Face:
        if word in self.tokens:
            return self.faces.small_bold if word in self.heads else self.faces.small
        return self.faces.head if word in self.heads else self.faces.word

    def bands(self, span: LabelledSpan) -> list[QRectF]:
        """What the span covers of each line."""
        first, last, *_ = (*self._reach[span], len(self._boxes), len(self._boxes))
        lines = itertools.groupby(self._boxes[first : last + 1], QRectF.top)
        return [self.padded(span, functools.reduce(QRectF.united, boxes)) for _, boxes in lines]

    def padded(self, span: LabelledSpan, box: QRectF) -> QRectF:
        """Taller, so that the spans inside this one stand clear of its edges."""
        return box.adjusted(0, -self._padding[span], 0, self._padding[span])

    def tag_of(self, word: int) -> str | None:
        return self.shown.tags[word] if self.shown.tags else None

    def relation_of(self, word: int) -> str:
        """What is written above the word. A question mark is a relation that nobody has given."""
        relation = self.shown.tree.relations[word] if self.shown.tree else ""
        return "?" if relation is None else relation

    def name_of(self, governor: int) -> str:
        """What an arc from another line says of its governor."""
        word = self.shown.words[governor]
        return word if len(word) <= _NAME_LETTERS else f"{word[: _NAME_LETTERS - 1]}…"

    def relation_box(self, word: int) -> QRectF:
        cell, height = self.cells[word], self.relation_height
        return QRectF(cell.left(), cell.top() - self._margin - height - 1, cell.width(), height)

    def column_box(self, name: str, word: int) -> QRectF:
        """Where the word's tag stands or, if it is drawn, its cell of the named column."""
        cell = self.cells[word]
        top, height = cell.top() + self.faces.word.height + self.part_height + 1, self.tag_height
        for other, own_height in self._column_heights.items() if name in self.columns else ():
            top, height = top + height, own_height
            if other == name:
                break
        return QRectF(cell.left(), top, cell.width(), height)

    def with_arcs(self, word: int) -> QRectF:
        """The word's cell, and all above it that belongs to its line."""
        if self.arcs is None:
            return self.cells[word]
        line, cell = self._lines[word], QRectF(self.cells[word])
        cell.setTop(self.arcs.bases[line] - self.arcs.rooms[line])
        return cell

    def word_at(self, point: QPointF) -> int:
        """The nearest word on the nearest line."""

        def distance(index: int) -> tuple[float, float]:
            cell, x, y = self.with_arcs(index), point.x(), point.y()
            return max(cell.top() - y, y - cell.bottom(), 0), max(cell.left() - x, x - cell.right())

        return min(range(len(self.cells)), key=distance)

    def span_at(self, point: QPointF) -> LabelledSpan | None:
        """The span whose bracket is there, or else the innermost around the nearest word."""
        for span, box in (*self.opening.items(), *self.closing.items()):
            if box.contains(point):
                return span
        word = self.word_at(point)
        return next((s for s in reversed(self.spans) if word in range(*s.span)), None)

    def column_at(self, word: int, point: QPointF) -> str | None:
        """The column of the word that is written there, such as “tags” or “relations”."""
        boxes = {name: self.column_box(name, word) for name in (*self.columns, "tags")}
        boxes["relations"] = self.relation_box(word)
        return next((name for name, box in boxes.items() if box.contains(point)), None)

    def _place(self, width: float, max_lines: int | None, margin: float) -> None:
        """From the left."""
        words, em = self.shown.words, self.faces.word.height
        height = em + self.part_height + self.tag_height + sum(self._column_heights.values()) + 3
        leading = 4 if self.shown.tree else height * (0.2 if self.tag_height else 0.05)
        pitch = height + leading + 2 * margin
        opens, closes = (defaultdict[int, list[LabelledSpan]](list) for _ in range(2))
        x, line = 1.0, 0
        for span, (first, end) in self.edges.items():
            opens[first].append(span)
            closes[end - 1].insert(0, span)

        def brackets(index: int) -> float:
            before = sum(map(self._opening_width, opens[index]))
            return before + len(closes[index]) * self.bracket_width

        def box(own: float, span: LabelledSpan | None = None) -> QRectF:
            nonlocal x
            if span is not None:
                self._reach[span].append(len(self._boxes))
            self._boxes.append(QRectF(x, 2 + margin + line * pitch, own, height))
            x += own
            return self._boxes[-1]

        for index in range(len(words)):
            joined = itertools.takewhile(self._is_joined, range(index + 1, len(words)))
            needed = sum(self._width_of(n) + brackets(n) for n in (index, *joined))
            room = width - (em if line + 1 == max_lines else 1)
            if index and x + needed > room:
                x, line = 1.0, line + 1
                if line == max_lines:
                    return
            elif index and not (self.tag_height or opens[index] or closes[index - 1]):
                x -= em * 0.18 * self._is_unspaced(index)
            for span in opens[index]:
                self.opening[span] = box(self._opening_width(span), span)
            self.cells.append(box(max(min(self._width_of(index), width - brackets(index) - 2), 1)))
            self._lines.append(line)
            for span in closes[index]:
                self.closing[span] = box(self.bracket_width, span)
            x += 3 * bool(closes[index] and self.shown.labels_drawn)

    def _turn(self, width: float) -> None:
        """Mirror a right-to-left sentence. A run of words in the other direction keeps its own."""
        words, against = self.shown.words, 1 if self.right_to_left else -1
        runs = itertools.groupby(
            zip(self.cells, words, strict=False), lambda c: (c[0].top(), direction_of(c[1]))
        )
        for (_, direction), run in runs:
            cells = [cell for cell, _ in run] if direction == against else []
            if len(cells) > 1 and all(a.right() >= b.left() for a, b in itertools.pairwise(cells)):
                _mirror(cells, cells[0].left() + cells[-1].right())
        if self.right_to_left:
            _mirror(self._boxes, width)

    def _make_room_for_arcs(self, width: float) -> ArcLayout | None:
        """Lay the arcs out, and move each line down by what it and those before it need."""
        if self.shown.tree is None or not self.cells:
            return None
        small = self.faces.small
        arcs = ArcLayout(
            self.shown.tree.governors,
            [round(cell.center().x()) + 0.5 for cell in self.cells],
            self._lines,
            (width - 1, 1) if self.right_to_left else (1, width - 1),
            small.height,
            lambda governor: small.width(self.name_of(governor)) + 4,
        )
        drop = 0.0
        lines = [list(boxes) for _, boxes in itertools.groupby(self._boxes, QRectF.top)]
        for room, boxes in zip(arcs.rooms, lines, strict=True):
            drop += room + self.relation_height
            for box in boxes:
                box.translate(0, drop)
            arcs.bases.append(boxes[0].top() - self._margin - self.relation_height - 1)
        return arcs

    def _is_unspaced(self, index: int) -> bool:
        words, known = self.shown.words, self.shown.unspaced
        guessed = words[index] in _CLINGING or words[index - 1] == "("
        return guessed if known is None else index in known

    def _is_joined(self, index: int) -> bool:
        """Whether the word should not begin a line."""
        words, token = self.shown.words, self.tokens.get(index)
        clings = words[index] in _CLINGING and words[index - 1] not in _CLINGING
        return clings or (token is not None and index > token.words[0])

    def _opening_width(self, span: LabelledSpan) -> float:
        caption = self.caption(span)
        return self.bracket_width + (self.faces.small_bold.width(caption) if caption else 0)

    def _width_of(self, index: int) -> float:
        word, em = self.face_of(index).width(self.shown.words[index]), self.faces.word.height
        if token := self.tokens.get(index):
            word = max(word, self.faces.word.width(token.written) / len(range(*token.words)))
        if not self.tag_height:
            return word + em * 0.22
        small = [self.tag_of(index) or "", self.relation_of(index)]
        small += [line for cells in self.columns.values() for line in cells[index]]
        return max(word, *map(self.faces.small_bold.width, small)) + em * (
            0.28 if self.shown.tree else 0.34
        )


def column_lines(shown: MarkedSentence) -> dict[str, list[list[str]]]:
    """The tree's columns that have anything to show, as lines for each word."""
    columns = shown.tree.columns if shown.tree else {}
    return {
        name: [_features_in_short(c) if c and name == "feats" else [c or ""] for c in columns[name]]
        for name in _COLUMN_ORDER
        if any(columns.get(name, ()))
    }


def _features_in_short(features: str) -> list[str]:
    """Lines of their values alone. One that is just “Yes” goes by its name."""
    pairs = (feature.partition("=") for feature in features.split("|"))
    values = (name if value in ("Yes", "") else value for name, _, value in pairs)
    return textwrap.wrap(" ".join(values), _FEATURE_LETTERS, break_long_words=False)


def _mirror(boxes: Sequence[QRectF], width: float) -> None:
    for box in boxes:
        box.moveLeft(width - box.right())


def _length(span: LabelledSpan) -> int:
    return span.span[1] - span.span[0]


def _levels(spans: Spans) -> dict[LabelledSpan, int]:
    """How deep the spans are nested that begin inside each."""
    levels: dict[LabelledSpan, int] = {}
    for span in reversed(spans):
        inside = (level + 1 for other, level in levels.items() if other.span[0] < span.span[1])
        levels[span] = min(max(inside, default=0), _MOST_LEVELS)
    return levels
