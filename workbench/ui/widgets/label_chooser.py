"""The button that chooses which labels are shown and worked on, and makes the user's own."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from workbench.corpus.labels import COLOURS, Label, TreeWork, check_labels, new_label
from workbench.corpus.spans import CLAUSE_LABELS
from workbench.services.label_edits import add_label, change_label
from workbench.store.changes import Change, Topic
from workbench.ui.session import Session
from workbench.ui.tasks.worker import Worker
from workbench.ui.theme import icon
from workbench.ui.widgets.controls import (
    action,
    button,
    choice,
    choose,
    chosen,
    field,
    form,
    literal,
    tooltip,
)
from workbench.ui.widgets.dialog import Dialog

_TREES = {TreeWork.ARCS: "&Trees", TreeWork.MORPHOLOGY: "Trees, with lemmas and &features"}


class LabelChooser(QPushButton):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._labels = session, session.project.labels
        self._editor = Worker(self, "Changing the label")
        self._editor.failed.connect(session.say)
        self.setMenu(QMenu("&Labels", self))
        self.setAccessibleName("Labels shown")
        self.setToolTip(tooltip("Which constituents or trees are shown, and worked on in Annotate"))
        self.setFlat(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        session.changed.connect(self._follow)
        self._offer()

    def _follow(self, change: Change) -> None:
        if Topic.LABELS in change.topics:
            self._offer()

    def _offer(self) -> None:
        labels, menu = self._labels, self.menu()
        shown, trees = labels.shown, labels.trees
        short = shown[0] if len(shown) == 1 else f"{len(shown)} labels"
        name = {(): "Main subject", CLAUSE_LABELS: "Every clause"}.get(shown, short)
        self.setText("Trees" if trees else literal(name))
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        for text, names in ("&Main subject only", ()), ("Every &clause", CLAUSE_LABELS):
            self._add_choice(text, partial(labels.show, names), shown == names and not trees)
        for work, text in _TREES.items():
            self._add_choice(text, partial(labels.show_trees, work), work is trees)
        menu.addSeparator()
        for label in self._labels.all:
            toggled = tuple(set(shown) ^ {label.name})
            self._add_choice(
                literal(label.name), partial(labels.show, toggled), label.name in shown
            )
        menu.addSeparator()
        menu.addAction("&New label…", partial(self._edit, None))
        if own := self._labels.own:
            edits = menu.addMenu("&Edit a label")
            for label in own:
                edits.addAction(f"{literal(label.name)}…", partial(self._edit, label))

    def _add_choice(self, text: str, work: Callable[[], None], ticked: bool) -> None:
        entry = self.menu().addAction(text)
        entry.setCheckable(True)
        entry.setChecked(ticked)
        entry.triggered.connect(lambda: self._session.edit(self._editor, work))

    def _edit(self, old: Label | None) -> None:
        project = self._session.project
        work = partial(change_label, project, old.name) if old else partial(add_label, project)

        def store(new: Label | None) -> None:
            self._session.edit(self._editor, partial(work, new))

        LabelDialog(self, old, [each for each in self._labels.all if each != old], store).exec()


class LabelDialog(Dialog):
    def __init__(
        self, parent: QWidget, old: Label | None, others: list[Label], store: Callable[[Any], None]
    ) -> None:
        """`store` is given the label as it is to be, or `None` if it is to be removed."""
        super().__init__(parent, "Edit the label" if old else "New label")
        self._others, self._store = others, store
        start = old or new_label("", others)
        self.name, self.key = field("such as topic, place or hedge"), field("a letter")
        self.name.setText(start.name)
        self.key.setText(start.key.upper())
        self.key.setMaxLength(1)
        self.colour = choice("Colour", {name: name for name in COLOURS})
        for place in range(len(COLOURS)):
            self.colour.setItemIcon(place, icon("square-rounded", place))
        choose(self.colour, start.colour)
        if old is None:
            self.name.textEdited.connect(self._suggest_key)
        remove = [button(action(self, "Remove it and its spans", self._remove))] if old else []
        fields = form({"Name": self.name, "Colour": self.colour, "Key, with Shift": self.key})
        self.lay_out(fields, "Save", *remove)
        self.setMinimumWidth(380)

    def apply(self) -> None:
        name = " ".join(self.name.text().split())
        label = Label(name, chosen(self.colour), self.key.text().strip().lower())
        check_labels([*self._others, label])
        self._store(label)

    def _suggest_key(self, name: str) -> None:
        if not self.key.isModified():
            self.key.setText(new_label(name, self._others).key.upper())

    def _remove(self) -> None:
        self._store(None)
        self.accept()
