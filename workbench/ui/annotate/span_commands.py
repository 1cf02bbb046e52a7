"""The keys and buttons that add, choose and delete spans. They are there while labels are shown."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QWidget

from workbench.corpus.labels import COLOURS, Label
from workbench.features.annotate.spans_draft import SpansDraft
from workbench.ui.theme import icon
from workbench.ui.widgets.controls import STRETCH, action, button, icon_button, label, literal, row
from workbench.ui.widgets.sentence_view import SentenceView

SpansEdit = Callable[[SpansDraft], SpansDraft]


class SpanCommands(QWidget):
    edited = Signal(object)  # a `SpansEdit`
    stepped = Signal(int)  # to the next or the previous span

    def __init__(self, owner: QWidget, sentence: SentenceView) -> None:
        """The keys work while the focus is inside `owner`."""
        super().__init__()
        self._owner, self._sentence = owner, sentence
        self.buttons: dict[str, QPushButton] = {}
        self._adding: list[QAction] = []

        def command(text: str, edit: SpansEdit, keys: str, icon_name: str = "") -> QAction:
            return action(owner, text, partial(self.edited.emit, edit), keys, icon_name, local=True)

        delete = command(
            "&Delete the span", SpansDraft.without_current, "Del; -", "playlist-remove"
        )
        self._commands = [
            action(owner, "&Next span", partial(self.stepped.emit, +1), "Tab", local=True),
            action(
                owner, "&Previous span", partial(self.stepped.emit, -1), "Shift+Tab", local=True
            ),
            delete,
            command("Move it to the next &clause", SpansDraft.in_next_clause, "="),
            command("Make its clause the &main one", SpansDraft.as_main_clause, "*"),
        ]
        self.menu = QMenu("&Spans", self)
        self.menu.addActions(self._commands)
        self._labels = row(gap=3)
        self.hint = label(role="caption", elide=True)
        self._delete = icon_button(delete)
        self.setLayout(row(self._labels, self.hint, STRETCH, self._delete))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def offer(self, labels: list[Label], trees: bool) -> None:
        """While `trees` are shown, spans are only added. They move and go with their arcs."""
        for command in self._commands:
            command.setEnabled(bool(labels) and not trees)
        self._delete.setVisible(not trees)
        for command in self._adding:
            self._owner.removeAction(command)
            self.menu.removeAction(command)
            command.deleteLater()
        for old in self.buttons.values():
            old.hide()
            old.deleteLater()
        self._adding = list(map(self._adding_command, labels))
        self.menu.addActions(self._adding)
        self.buttons = dict(map(self._button, labels, self._adding))
        self.setVisible(bool(labels))

    def _adding_command(self, label: Label) -> QAction:
        def add(draft: SpansDraft) -> SpansDraft:
            return draft.with_new_span(label.name, self._sentence.selection)

        text = f"Mark the selected words as {literal(label.name)}"
        keys = label.key and f"Shift+{label.key.upper()}"
        return action(self._owner, text, partial(self.edited.emit, add), keys, local=True)

    def _button(self, label: Label, command: QAction) -> tuple[str, QPushButton]:
        keys = command.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        added = button(command, literal(f"{label.name}  {keys}".strip()))
        added.setObjectName("tag")
        added.setIcon(icon("square-rounded", COLOURS.index(label.colour)))
        added.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._labels.addWidget(added)
        return label.name, added
