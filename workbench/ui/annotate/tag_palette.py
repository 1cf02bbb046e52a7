"""A button for each tag, with its key. The candidate tags of the word at the cursor stand out."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QSizePolicy, QWidget

from workbench.corpus.tagset import Tag, Tagset
from workbench.ui.widgets.controls import literal, tooltip

_MOST_BUTTONS = 30  # The rest of a large tagset is in the menu.


class _TagButton(QPushButton):
    def nextCheckState(self) -> None:
        """A click only asks for the tag. `show_word` checks the button if the word gets it."""


class TagPalette(QWidget):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QPushButton] = {}
        self.menu = QMenu("&Tag", self)
        self._grid = QGridLayout(self)
        self._grid.setSpacing(3)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._columns = 0
        self.setAccessibleName("Tags")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def offer(self, tagset: Tagset) -> None:
        for old in self.buttons.values():
            self._grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        self.buttons = {tag.name: self._button(tag) for tag in tagset.tags[:_MOST_BUTTONS]}
        self.menu.clear()
        for tag in tagset.tags:
            text = f"{tag.title}\t{tag.key.upper()}"
            self.menu.addAction(literal(text), partial(self.picked.emit, tag.name))
        self._columns = 0
        self._arrange()

    def show_word(self, tag: str | None, candidates: Collection[str]) -> None:
        """Its tag is checked and its candidates are defaults: these states need no restyling."""
        for name, button in self.buttons.items():
            button.setChecked(name == tag)
            button.setDefault(name in candidates)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _button(self, tag: Tag) -> QPushButton:
        button = _TagButton(literal(f"{tag.name}  {tag.key}".strip()), self)
        button.setObjectName("tag")
        button.setCheckable(True)
        button.setToolTip(tooltip(tag.description + (f" (key {tag.key})" if tag.key else "")))
        button.setAccessibleName(f"Tag as {tag.name}")
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.clicked.connect(lambda: self.picked.emit(tag.name))
        return button

    def _arrange(self) -> None:
        buttons = list(self.buttons.values())
        widest = max((button.sizeHint().width() for button in buttons), default=1) + 3
        lines = -(-len(buttons) // max(self.width() // widest, 4)) or 1
        if (columns := -(-len(buttons) // lines)) != self._columns:
            self._columns = columns
            for place, button in enumerate(buttons):
                self._grid.removeWidget(button)
                self._grid.addWidget(button, *divmod(place, columns))
