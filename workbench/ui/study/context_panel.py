"""Beside the lines: the chosen hit among the sentences round it, its speaker, and its tree."""

import html
import itertools
from collections.abc import Callable, Collection

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QTextCursor, QTextOption
from PySide6.QtWidgets import QFrame, QTextBrowser, QWidget

from workbench.core.direction import is_right_to_left
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import LabelledSpan
from workbench.features.study.lines import ConcordanceLine, Context
from workbench.formats.fields import SPEAKER
from workbench.ui.study.line_drawing import grounds
from workbench.ui.theme import colour
from workbench.ui.widgets.controls import column, label, qt_position, row, split, tooltip
from workbench.ui.widgets.marked_sentence import MarkedSentence, MarkedTree
from workbench.ui.widgets.sentence_view import SentenceView

_LEAST_HEIGHT = 24
_LINES_ABOVE = 2.5  # that are kept in sight before the hit


class ContextPanel(QWidget):
    def __init__(self, is_drawn: Callable[[LabelledSpan], bool], *tools: QWidget) -> None:
        super().__init__()
        self._is_drawn = is_drawn
        self.where, self.speaker = label(role="muted", elide=True), label(elide=True)
        self.text = QTextBrowser(openLinks=False)
        self.text.setAccessibleName("The sentences round the hit")
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        self.text.setStyleSheet(
            "border: none; border-bottom: 1px solid palette(mid); border-radius: 0; padding: 0"
        )
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # A click must not end the coding.
        self.text.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.text.document().setDocumentMargin(0)
        self.sentence = SentenceView(scale=0.9)
        for pane in self.text, self.sentence:  # Both scroll, so neither need enlarge the window.
            pane.setMinimumHeight(_LEAST_HEIGHT)
        panes = split("context and tree", {self.text: 38, self.sentence: 62}, upright=True)
        top = row(self.where, *tools, grow=self.where, gap=2)
        self.legend = label(role="caption")
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        self.legend.setMinimumWidth(1)
        self.setLayout(column(top, self.speaker, panes, self.legend, grow=panes, gap=2))
        self.setMinimumWidth(200)

    def show_line(self, line: ConcordanceLine, context: Context, labels: Collection[str]) -> None:
        """`labels` are those of the spans to draw."""
        document = line.sentence.document or "No document"
        self.where.setText(f"{document}, sentence {line.number:,} · {line.source}")
        fields = line.sentence.fields.items()
        self.where.setToolTip(tooltip("\n".join(f"{name}: {value}" for name, value in fields)))
        self._show_text(line, context)
        words = [word for run in line.runs for word in range(*run)]
        tree = context.governors and MarkedTree(context.governors, context.relations)
        shown = MarkedSentence(
            line.sentence.words,
            line.tags if any(line.tags) else (),
            () if tree else tuple(filter(self._is_drawn, line.spans)),
            lit=frozenset(words),
            suggested=True,
            settled=line.checked_spans,
            labels=labels,
            tree=tree or None,
        )
        self.sentence.show_sentence(shown.written_as(line.sentence))
        self.sentence.move_cursor(words[0])  # This scrolls to it.

    def _show_text(self, line: ConcordanceLine, context: Context) -> None:
        paragraphs = [
            *((each, _escaped(each.written), "muted") for each in context.before),
            (line.sentence, _with_hit(line), "text"),
            *((each, _escaped(each.written), "muted") for each in context.after),
        ]
        speakers = [sentence.fields.get(SPEAKER, "") for sentence, _, _ in paragraphs]
        is_dialogue = len(set(speakers)) > 1  # Then each sentence is headed by its speaker.
        self.speaker.setText(f"Speaker: {speakers[len(context.before)]}")
        self.speaker.setVisible(any(speakers) and not is_dialogue)
        self.text.setHtml(
            "".join(
                _paragraph(*paragraph, speaker if is_dialogue else "")
                for paragraph, speaker in zip(paragraphs, speakers, strict=True)
            )
        )
        self._scroll_to_hit(len(context.before), line)

    def _scroll_to_hit(self, paragraph: int, line: ConcordanceLine) -> None:
        """It scrolls no further than it must, so that what came before stays in sight."""
        block, bar = (
            self.text.document().findBlockByNumber(paragraph),
            self.text.verticalScrollBar(),
        )
        cursor = QTextCursor(block)
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
        end = self.text.cursorRect(cursor).bottom()
        rest = line.text[line.characters(line.span)[0] :]
        cursor.setPosition(max(cursor.position() - qt_position(rest, len(rest)), block.position()))
        hit = self.text.cursorRect(cursor)
        wanted = end + hit.height() - self.text.viewport().height()
        bar.setValue(bar.value() + min(wanted, round(hit.top() - _LINES_ABOVE * hit.height())))


def _paragraph(sentence: Sentence, text: str, tone: str, speaker: str) -> str:
    direction = "rtl" if is_right_to_left(sentence.words) else "ltr"
    style = f"margin: 0 0 3px 0; color: {colour(tone).name()}"
    turn = f"<b>\u2068{_escaped(speaker)}\u2069:</b> " if speaker else ""
    return f'<p dir="{direction}" style="{style}">{turn}{text}</p>'


def _with_hit(line: ConcordanceLine) -> str:
    behind: list[QColor | None] = [None] * len(line.text)
    for words, ground in grounds(line):
        first, end = line.characters(words)
        behind[first:end] = [ground] * (end - first)
    pieces = []
    for own, run in itertools.groupby(zip(behind, line.text, strict=True), lambda pair: pair[0]):
        text = html.escape("".join(letter for _, letter in run))
        pieces.append(f'<span style="background: {own.name()}">{text}</span>' if own else text)
    return "".join(pieces)


def _escaped(text: str) -> str:
    return html.escape(" ".join(text.split()))
