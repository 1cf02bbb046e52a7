"""The frames of a workspace: cards, notices, and what an empty panel says."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLayout, QPushButton, QStackedWidget, QWidget

from workbench.core.direction import with_quotes_isolated
from workbench.core.errors import WorkbenchError
from workbench.ui.theme import icon
from workbench.ui.widgets.controls import (
    GAP,
    STRETCH,
    LayoutPart,
    action,
    boxed,
    button,
    column,
    icon_button,
    label,
    restyle,
    row,
)

Tone = Literal["accent", "good", "warning", "bad"]
_ICONS = {
    "accent": "information-outline",
    "good": "check-circle-outline",
    "warning": "alert-outline",
    "bad": "alert-circle-outline",
}


def sentence_case(message: str) -> str:
    """The message with a capital and a full stop. A leading file name keeps its case."""
    first = message.split(" ", 1)[0]
    text = message[:1].upper() + message[1:] if first.isalpha() else message
    return text + "." if text[-1:].isalnum() else text


class Card(QFrame):
    """A white panel: an optional title with `tools` at its right, above the `body`."""

    def __init__(self, title: str, body: QWidget | QLayout, *tools: LayoutPart) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(title)
        self.title = label(title, "title", elide=True)
        self._header = row(self.title, STRETCH, *tools, gap=GAP // 2)
        header = [self._header] if title else []
        self.setLayout(column(*header, body, grow=body, margin=GAP + 2))

    def add_tools(self, *tools: QWidget) -> None:
        for tool in tools:
            self._header.addWidget(tool)


class Glyph(QWidget):
    def __init__(self, name: str, tone: str, size: int) -> None:
        super().__init__()
        self.setFixedSize(QSize(size, size))
        self.icon = icon(name, tone)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.icon.paint(painter, self.rect())


class Notice(QFrame):
    """A message in the panel where it arose. It is hidden while it has nothing to say."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self._glyph = Glyph(_ICONS["accent"], "accent", 18)
        self.text = ""
        self._text = label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.remedies: list[QPushButton] = []
        dismiss = icon_button(action(self, "Dismiss", self.clear, icon_name="close"))
        self._row = row(self._glyph, self._text, dismiss, grow=self._text)
        self._row.setContentsMargins(GAP, 3, 3, 3)
        self.setLayout(self._row)
        self.hide()

    @property
    def remedy(self) -> QPushButton | None:
        return next(iter(self.remedies), None)

    def say(
        self, message: str, tone: Tone = "accent", remedy: QAction | None = None, *others: QAction
    ) -> None:
        self._offer([remedy, *others] if remedy else [])
        self.text = sentence_case(message)
        self._text.setText(with_quotes_isolated(self.text))
        self.setAccessibleName(self.text)
        self._glyph.icon = icon(_ICONS[tone], tone)
        restyle(self, "tone", tone)
        self.show()

    def fail(self, message: str) -> None:
        self.say(message, "bad")

    def clear(self) -> None:
        self.text = ""
        self._text.clear()
        self.hide()

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Show here any error of the user's that the block raises."""
        try:
            yield
        except WorkbenchError as error:
            self.fail(str(error))

    def _offer(self, commands: list[QAction]) -> None:
        for old in self.remedies:
            old.hide()
            old.deleteLater()
        self.remedies = list(map(button, commands))
        for place, remedy in enumerate(self.remedies, 2):
            self._row.insertWidget(place, remedy)


class OrEmpty(QStackedWidget):
    """Shows `content` or, while there is none, what to do next."""

    def __init__(self, content: QWidget | QLayout, icon_name: str, *remedies: QAction) -> None:
        super().__init__()
        self._title, self._hint = label(role="title", wrap=True), label(role="muted", wrap=True)
        for text in (self._title, self._hint):
            text.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        glyph = row(STRETCH, Glyph(icon_name, "faint", 36), STRETCH)
        self._remedies = boxed(row(STRETCH, *map(button, remedies), STRETCH))
        parts = (glyph, self._title, self._hint, self._remedies)
        advice = QFrame()
        advice.setObjectName("empty")
        advice.setLayout(column(STRETCH, *parts, STRETCH, gap=4, margin=GAP))
        self.addWidget(advice)
        self.addWidget(content if isinstance(content, QWidget) else boxed(content))

    @property
    def empty(self) -> bool:
        return self.currentIndex() == 0

    def say(self, title: str, hint: str = "", remedies: bool = True) -> None:
        self._title.setText(title)
        self._hint.setText(sentence_case(hint))
        self._remedies.setVisible(remedies)
        self.setCurrentIndex(0)

    def fill(self) -> None:
        self.setCurrentIndex(1)
