"""What the lab's tabs share: cards of plots and tables whose parts open their sentences."""

import functools
from collections.abc import Callable
from typing import Any, ClassVar

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLayout, QWidget

from workbench.features.predict.experiment import Experiment
from workbench.features.predict.lab import stored_experiment
from workbench.features.predict.views.passages import Passages, misses
from workbench.models.sequence.categories import BOUNDARY
from workbench.models.sequence.curves import TEST, TRAIN
from workbench.reporting.run_result import RunResult
from workbench.ui.runs.queue import RunEntry
from workbench.ui.runs.run_list import RunList
from workbench.ui.runs.views import RunsPanel
from workbench.ui.session import Evidence
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import column, icon_button, label, row
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.plot_view import PlotView
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.table_view import TableView

Loader = Callable[[], list[tuple[RunResult, Experiment]]]
"""Reads runs from the project. It is for a worker."""


class ShownRuns:
    """The list of runs, and their experiments as read from the project."""

    def __init__(self, runs: RunList, run_all: QAction) -> None:
        self.runs, self.run_all = runs, run_all
        self._experiment = functools.lru_cache(16)(
            lambda run: stored_experiment(runs.project, run.id)
        )

    def loader(self, entries: list[RunEntry]) -> Loader:
        results = zip(self.runs.results(entries), entries, strict=True)
        finished = [(result, entry.run) for result, entry in results if entry.run]
        return lambda: [(result, self._experiment(run)) for result, run in finished]


class View(RunsPanel):
    """A tab. `about` says what it shows."""

    title: ClassVar[str]
    about: ClassVar[str]
    icon_name: ClassVar[str]
    is_dense: ClassVar[bool] = False  # whether large text leaves no room beside it

    def __init__(self, runs_shown: ShownRuns) -> None:
        super().__init__(runs_shown.runs)
        self.runs_shown = runs_shown
        self._finder, self.analyst = self.worker(), self.worker()

    def lay_out(self, content: QWidget | QLayout, *tools: QWidget) -> None:
        self.body = OrEmpty(content, self.icon_name, self.runs_shown.run_all)
        self.explanation = label(self.about, "muted", wrap=True)
        header = row(self.explanation, *tools, grow=self.explanation)
        self.setLayout(column(header, self.notice, self.body, grow=self.body, gap=4))

    def plot(self) -> PlotView:
        view = PlotView()
        view.opened.connect(self.open)
        return view

    def table(self, title: str, wide_column: int = 0) -> TableView:
        view = TableView(title, wide_column=wide_column)
        view.cell_opened.connect(lambda row, _: self.open(view.table.keys[row]))
        return view

    def analyse(
        self, entries: list[RunEntry], work: Callable[..., Any], show: Callable[[Any], object]
    ) -> None:
        """Show what `work` makes, on a worker, of the finished runs among `entries`."""
        self.analyst.stop()
        self.notice.clear()
        if not any(entry.run for entry in entries):
            self.say_nothing_yet("No finished run", "run a model, and see here what it has learned")
            return
        load = self.runs_shown.loader(entries)

        def done(result: Any) -> None:
            show(result)
            self.body.fill()

        self.analyst.run(lambda: work(load()), done)

    def say_nothing_yet(self, title: str, hint: str) -> None:
        if any(entry.active for entry in self.runs.shown):
            self.body.say("A run is under way", "this view fills in when it has results", False)
        else:
            self.body.say(title, hint)

    def open(self, key: object, measure: str = TEST) -> None:
        """The sentences behind a key: its `Passages`, or those in which a run makes mistakes."""
        if isinstance(key, Passages):
            self.session.show_evidence(evidence(key))
        elif isinstance(key, RunEntry) and key.run:
            load = self.runs_shown.loader([key])
            self._finder.run(lambda: misses(load()[0][1], measure == TRAIN), self.open)


def table_card(view: TableView) -> Card:
    return Card(view.grid.accessibleName(), view, icon_button(view.export_action))


def evidence(passages: Passages) -> Evidence:
    text, numbers = passages.text, passages.sentences

    def row(place: int) -> Row:
        line = text.lines[numbers[place]]
        tags = (*text.spell(line.categories), BOUNDARY)
        return Row((MarkedSentence((*line.words, "¶"), tags, lit=passages.lit(numbers[place])),))

    return Evidence(passages.title, [text.lines[number].id for number in numbers], row)
