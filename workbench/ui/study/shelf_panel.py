"""What the workspace shows until something is searched for: the shelf of constructions."""

import itertools
from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QScrollArea, QWidget

from workbench.features.study.constructions import Construction, Shelf, shelf_for
from workbench.features.study.index import Index
from workbench.store.changes import Topic
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.theme import icon
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import (
    GAP,
    STRETCH,
    boxed,
    column,
    label,
    literal,
    row,
    tooltip,
)

_HINT = "Choose a construction. Two arrows mark a choice between two forms, ready for a regression."
_NO_TREES = "Most of these constructions are found in trees, and no sentence has one yet"
_NO_TEXT = "This project has no text yet. Drop files on the window, or choose File › Import files"
_FEWEST_CASES = 10  # With fewer, a percentage says too little to be shown.
_MOST_COLUMNS, _COLUMN_CHARACTERS = 3, 44


class ShelfPanel(Panel):
    chosen = Signal(object)  # a `Construction`
    watches = frozenset({Topic.LABELS, Topic.TAGSET, Topic.PARSING_MODEL})

    def __init__(self, session: Session, analyse: QAction) -> None:
        super().__init__(session)
        self.shelf = shelf_for(self.project)
        self.about, self.basis = label(_HINT, elide=True), label(role="caption", wrap=True)
        self._index: Index | None = None
        self._analyse, self._fitting = analyse, self.worker()
        self._buttons: list[QPushButton] = []
        self._columns = _MOST_COLUMNS
        self._scroller = QScrollArea(widgetResizable=True)  # It never stretches the window.
        self._scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        parts = self.notice, self.about, self._scroller, self.basis
        self.setLayout(column(Card("", column(*parts, grow=self._scroller, gap=4))))
        self._lay_out()

    def show_index(self, index: Index) -> None:
        self._index = index
        self.invalidate()

    def refresh(self) -> None:
        self._fitting.run(partial(shelf_for, self.project, self._index), self._show)

    def resizeEvent(self, event: QResizeEvent) -> None:
        fitting = self.width() // (_COLUMN_CHARACTERS * self.fontMetrics().averageCharWidth())
        if (columns := min(max(fitting, 1), _MOST_COLUMNS)) != self._columns:
            self._columns = columns
            self._lay_out()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The construction under the pointer or the focus is explained above the shelf."""
        if event.type() in (QEvent.Type.Enter, QEvent.Type.FocusIn) and isinstance(
            watched, QWidget
        ):
            self.about.setText(watched.accessibleDescription())
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self.about.setText(_HINT)
        return False

    def _show(self, shelf: Shelf) -> None:
        if shelf.lacks_trees:
            self.notice.say(_NO_TREES, remedy=self._analyse)
        elif self._index is not None and not len(self._index.ids):
            self.notice.say(_NO_TEXT)
        else:
            self.notice.clear()
        if shelf.constructions != self.shelf.constructions:
            self.shelf = shelf
            self._lay_out()

    def _lay_out(self) -> None:
        self._buttons = []
        groups = itertools.groupby(self.shelf.constructions, attrgetter("group"))
        stacks = _balanced([list(members) for _, members in groups], self._columns)
        grids = [boxed(column(self._grid(stack), STRETCH)) for stack in stacks]
        self._scroller.setWidget(boxed(row(*grids, gap=3 * GAP)))
        self.focus_target = next(button for button in self._buttons if button.isEnabled())
        self.basis.setVisible(any(each.accuracy for each in self.shelf.constructions))
        self.basis.setText(
            "Precision is the percentage of hits that are right, and recall that of true cases "
            f"that are found. They were measured on {self.shelf.measured_on}."
        )

    def _grid(self, groups: Sequence[Sequence[Construction]]) -> QGridLayout:
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(0, 1)
        for members in groups:
            heading = label(members[0].group, "title")
            heading.setContentsMargins(4, 0, 0, 0)
            grid.setRowMinimumHeight(grid.rowCount(), GAP)
            is_measured = any(each.accuracy for each in members)
            names = ("Precision", "Recall") if is_measured else ()
            _add_row(grid, heading, [label(name, "caption") for name in names])
            for construction in members:
                _add_row(grid, self._button(construction), _figures(construction))
        return grid

    def _button(self, construction: Construction) -> QPushButton:
        button = QPushButton(literal(construction.title))
        button.setObjectName("construction")
        if construction.outcome:
            button.setIcon(icon("swap-horizontal", "accent"))
        button.setAutoDefault(True)  # Enter presses it.
        button.setEnabled(bool(construction.query))
        button.setCursor(Qt.CursorShape.PointingHandCursor)
        button.setToolTip(tooltip(construction.about))
        button.setAccessibleDescription(construction.about)
        button.clicked.connect(lambda: self.chosen.emit(construction))
        button.installEventFilter(self)
        self._buttons.append(button)
        return button


def _figures(construction: Construction) -> list[QLabel]:
    if (accuracy := construction.accuracy) is None:
        return []
    is_enough = accuracy.cases >= _FEWEST_CASES
    labels = []
    for name, value in ("Precision", accuracy.precision), ("Recall", accuracy.recall):
        labels.append(label(f"{value:.0f}" if is_enough else "–", "muted"))
        figure = f"{name}: {value:.1f}%" if is_enough else f"{name} is not known"
        labels[-1].setToolTip(tooltip(f"{figure}. The test text has {accuracy.cases:,} cases."))
        labels[-1].setAccessibleName(f"{construction.title}. {figure}")
    return labels


def _add_row(grid: QGridLayout, first: QWidget, figures: Sequence[QLabel]) -> None:
    line = grid.rowCount()
    grid.addWidget(first, line, 0, 1, 1 if figures else 3)
    for place, figure in enumerate(figures, 1):
        grid.addWidget(
            figure, line, place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        )


def _balanced(groups: list[list[Construction]], count: int) -> list[list[list[Construction]]]:
    """The groups, in their order, cut into so many columns that the longest is shortest."""

    def columns(cuts: Sequence[int]) -> list[list[list[Construction]]]:
        return [groups[first:end] for first, end in itertools.pairwise([0, *cuts, len(groups)])]

    ways = map(columns, itertools.combinations(range(1, len(groups)), count - 1))
    return min(ways, key=lambda way: max(sum(len(each) + 1 for each in own) for own in way))
