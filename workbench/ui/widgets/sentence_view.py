"""One sentence, which the user can point at, drag over and walk through."""

from PySide6.QtCore import QPoint, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from workbench.corpus.analysis import ROOT
from workbench.corpus.spans import Span
from workbench.ui.theme import colour, theme
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.sentence_arcs import paint_arc
from workbench.ui.widgets.sentence_drawing import SentenceDrawing

_TREE_SCALE = 1.05  # Smaller words make fewer lines, and so fewer arcs between lines.
_LONG_TREE_WORDS, _LONG_TREE_SCALE = 30, 0.9  # Forty words then fit two lines of a small window.


class SentenceView(QScrollArea):
    """As tall as its words need, up to the room that it has. Then it scrolls.

    Where it shows a tree, the cursor's word picks out its arc, and dragging a word draws an arc.
    """

    cursor_moved = Signal(int)
    span_dragged = Signal(int, int)  # first, last + 1; also by Shift and the arrow keys
    word_clicked = Signal(int)  # on the word, its arc or anything under it
    word_double_clicked = Signal(int)
    tag_clicked = Signal(int)
    cell_clicked = Signal(int, str)  # a word, and its column of a tree, such as “relations”
    arc_dragged = Signal(int, int)  # a word, and the governor that it was dropped on
    span_clicked = Signal(object)  # a `LabelledSpan`; in any view, interactive or not

    def __init__(self, interactive: bool = False, scale: float = 1.3) -> None:
        super().__init__()
        self.interactive, self._scale = interactive, scale
        self.cursor_word = 0
        self.keeps_selection = False  # after a drag
        self.numbered = False  # whether each word's number covers its tag
        self.drawing = SentenceDrawing(MarkedSentence(()), 0)
        self._anchor: int | None = None  # where a drag or a Shift selection began
        self.canvas = _Canvas(self)
        self.setWidget(self.canvas)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setAccessibleName("Sentence")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if interactive else Qt.FocusPolicy.NoFocus)
        theme().changed.connect(self._lay_out)
        theme().labels_changed.connect(self._lay_out)

    @property
    def shown(self) -> MarkedSentence:
        return self.drawing.shown

    @property
    def selection(self) -> Span:
        """The words from the anchor to the cursor."""
        anchor = self.cursor_word if self._anchor is None else self._anchor
        return min(anchor, self.cursor_word), max(anchor, self.cursor_word) + 1

    @property
    def rightwards(self) -> int:
        """The step from a word's index to that of the word at its right."""
        return -1 if self.drawing.right_to_left else 1

    def show_sentence(self, shown: MarkedSentence) -> None:
        if shown.words != self.shown.words:
            self.cursor_word, self._anchor = 0, None
            self.verticalScrollBar().setValue(0)
        self.drawing.shown = shown
        self.setAccessibleDescription(str(shown))
        self._lay_out()
        self._reveal_cursor()

    def move_cursor(self, index: int, extend: bool = False) -> None:
        if not self.drawing.cells:
            return
        if not extend or self._anchor is None:
            self._anchor = self.cursor_word if extend else None
        self.cursor_word = min(max(index, 0), len(self.drawing.cells) - 1)
        self._reveal_cursor()
        self.canvas.update()
        self.cursor_moved.emit(self.cursor_word)

    def show_numbers(self, numbered: bool) -> None:
        self.numbered = numbered
        self.canvas.update()

    def word_centre(self, index: int) -> QPoint:
        """On the `canvas`."""
        cell = self.drawing.cells[index]
        return QPoint(round(cell.center().x()), round(cell.top() + cell.height() / 3))

    def sizeHint(self) -> QSize:
        most = 900 if self.shown.tree else 260
        return QSize(300, min(round(self.drawing.height) + 4, round(most * theme().zoom)))

    def minimumSizeHint(self) -> QSize:
        return QSize(120, min(self.sizeHint().height(), round(100 * theme().zoom)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._room() != self.canvas.width():
            self._lay_out()
        self._reveal_cursor()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        targets = {
            Qt.Key.Key_Left: self.cursor_word - self.rightwards,
            Qt.Key.Key_Right: self.cursor_word + self.rightwards,
            Qt.Key.Key_Home: 0,
            Qt.Key.Key_End: len(self.shown.words),
        }
        target = next((index for key, index in targets.items() if key == event.key()), None)
        if target is None or not self.drawing.cells:
            super().keyPressEvent(event)
            return
        extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self.move_cursor(target, extend)
        if extend:
            self.span_dragged.emit(*self.selection)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.canvas.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.canvas.update()

    def _reveal_cursor(self) -> None:
        if self.cursor_word < len(self.drawing.cells):
            centre = self.word_centre(self.cursor_word)
            if self.shown.tree:  # Its arcs too, as far as there is room.
                whole = self.drawing.with_arcs(self.cursor_word)
                for y in whole.top(), whole.bottom():
                    self.ensureVisible(centre.x(), round(y), 0, 4)
            self.ensureVisible(centre.x(), centre.y(), 0, 30)

    def _room(self) -> int:
        # Room for the scroll bar is always left, so that its coming does not wrap the words anew.
        return self.width() - self.verticalScrollBar().sizeHint().width()

    def _lay_out(self) -> None:
        width = self._room()
        of_tree = _LONG_TREE_SCALE if len(self.shown.words) > _LONG_TREE_WORDS else _TREE_SCALE
        scale = min(self._scale, of_tree) if self.shown.tree else self._scale
        self.drawing = SentenceDrawing(self.shown, width, scale)
        self.canvas.resize(width, round(self.drawing.height) + 2)
        self.canvas.update()
        self.updateGeometry()


class _Canvas(QWidget):
    def __init__(self, view: SentenceView) -> None:
        super().__init__()
        self._view = view
        self._pressed: QPoint | None = None
        self._dragging = False
        self._draws_arc = False  # whether a drag does so, or selects words
        self._governor: int | None = None  # where the arc that is being dragged would come from
        self._was_current = False  # whether the cursor was on the pressed word already

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self._view
        with QPainter(self) as painter:
            view.drawing.paint(painter, view.cursor_word if view.interactive else None)
            if view.numbered:
                view.drawing.paint_numbers(painter)
            self._paint_dragged_arc(painter)
            if view.interactive:
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.setPen(QPen(colour("accent" if view.hasFocus() else "border"), 1.2))
                for cell in view.drawing.cells[slice(*view.selection)]:
                    painter.drawRoundedRect(cell.adjusted(0.5, -1, -0.5, 1), 4, 4)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        view = self._view
        if view.interactive and view.drawing.cells and event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._dragging = event.position().toPoint(), False
            view.setFocus()
            drawing, point = view.drawing, event.position()
            word = drawing.arcs.word_at(point) if drawing.arcs else None
            word = drawing.word_at(point) if word is None else word
            is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._draws_arc = drawing.arcs is not None and not is_shifted
            self._was_current = word == view.cursor_word
            view.move_cursor(word)
        elif view.drawing.cells and (span := view.drawing.span_at(event.position())):
            view.span_clicked.emit(span)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and self._view.drawing.cells:
            self._dragging |= (event.position().toPoint() - self._pressed).manhattanLength() > 5
            if self._dragging and self._draws_arc:
                self._governor = self._governor_at(event.position())
                self._view.ensureVisible(0, round(event.position().y()), 0, 12)
                self.update()
            elif self._dragging:
                self._view.move_cursor(self._view.drawing.word_at(event.position()), extend=True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        view, pressed, self._pressed = self._view, self._pressed, None
        if pressed is None or not view.drawing.cells:
            return
        word, point = view.cursor_word, event.position()
        column = view.drawing.column_at(word, point)
        if not self._dragging:
            view.word_clicked.emit(word)
        if self._dragging and self._draws_arc:
            self._governor = None
            self.update()
            if (governor := self._governor_at(point)) is not None:
                view.arc_dragged.emit(word, governor)
        elif self._dragging:
            span = view.selection
            view.move_cursor(view.cursor_word, extend=view.keeps_selection)
            view.span_dragged.emit(*span)
        elif column == "tags":
            view.tag_clicked.emit(word)
        elif column is not None:
            if self._was_current or column != "relations":  # A first click only selects an arc.
                view.cell_clicked.emit(word, column)
        elif found := view.drawing.span_at(event.position()):
            view.span_clicked.emit(found)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        view = self._view
        if view.interactive and view.drawing.cells:
            view.word_double_clicked.emit(view.drawing.word_at(event.position()))

    def _governor_at(self, point: QPointF) -> int | None:
        """The word there. Straight above the dragged word is the root, and on it is nothing."""
        drawing, word = self._view.drawing, self._view.cursor_word
        if not 0 <= point.x() <= self.width():
            return None
        if (nearest := drawing.word_at(point)) != word:
            return nearest
        label = drawing.relation_box(word)
        return ROOT if point.y() < label.top() - label.height() / 2 else None

    def _paint_dragged_arc(self, painter: QPainter) -> None:
        drawing, governor = self._view.drawing, self._governor
        if governor is None or drawing.arcs is None or governor >= len(drawing.cells):
            return
        label = drawing.relation_box(self._view.cursor_word)
        tip, top = QPointF(label.center().x(), label.top()), label.top() - 1.5 * label.height()
        route = [QPointF(tip.x(), top), tip]
        if governor != ROOT:
            above = drawing.relation_box(governor)
            x = above.center().x()
            route = [
                QPointF(x, above.top() if above.top() > top else drawing.cells[governor].bottom())
            ]
            route += [QPointF(x, top), QPointF(tip.x(), top), tip]
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(colour("accent"), 2))
            painter.drawRoundedRect(drawing.cells[governor], 4, 4)
        paint_arc(painter, [route], colour("accent"), drawing.arcs.unit, 2.2)
